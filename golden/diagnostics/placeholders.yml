arguments: brief.json blueprint.json
files:
  brief.json: |
    {
      "goal": "Greet a client",
      "inputs": [{"name": "client"}],
      "constraints": ["End with the line Sent on {date}"],
      "acceptance": [{"id": "A1", "statement": "Names the client", "kind": "must"}]
    }
  blueprint.json: |
    {
      "crew": {"name": "greeting", "goal": "Greet a client"},
      "agents": [{"key": "writer", "role": "Writer", "goal": "Greet", "tools": ["web_scrape"]}],
      "tasks": [{
        "key": "greet",
        "agent": "writer",
        "description": "Greet {cleint} as {\"tone\": 1}, and keep {date}.",
        "expectedOutput": "A greeting for {CLIENT}, signed {shop}"
      }]
    }
output: |
  error[network-not-requested]: agent `writer` has network tool `web_scrape`, but the brief does not ask for the network
   --> blueprint.json:3:77
    |
  3 |   "agents": [{"key": "writer", "role": "Writer", "goal": "Greet", "tools": ["web_scrape"]}],
    |                                                                             ^^^^^^^^^^^^
    = help: remove the tool, or set `network` to true in the brief

  error[undeclared-placeholder]: task `greet` uses `{cleint}`, which is not an input of the brief
   --> blueprint.json:7:27
    |
  7 |     "description": "Greet {cleint} as {\"tone\": 1}, and keep {date}.",
    |                           ^^^^^^^^
    = help: did you mean `{client}`?

  warning[unfilled-placeholder]: the expected output of task `greet` holds `{shop}`, which is not an input of the brief and stays as typed
   --> blueprint.json:8:56
    |
  8 |     "expectedOutput": "A greeting for {CLIENT}, signed {shop}"
    |                                                        ^^^^^^
    = help: declare it as an input, or describe the format in words

  Checked 2 files: 2 errors, 1 warning. `orkeon explain CODE` tells more.
status: 1
