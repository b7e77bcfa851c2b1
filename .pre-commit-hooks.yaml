- id: orkeon-check
  name: orkeon check
  description: Find the faults in briefs, blueprints and crews.
  entry: orkeon check
  language: python
  files: '\.ork(\.ts)?$|(^|/)(brief|blueprint)\.json$|(^|/)crew(/((agents|tasks)/)?[^/]+)?\.ya?ml$'
  # One process sees all the files of a crew, and so reports each fault once.
  require_serial: true

- id: orkeon-fmt
  name: orkeon fmt
  description: Format .ork files.
  entry: orkeon fmt
  language: python
  files: '\.ork$'
