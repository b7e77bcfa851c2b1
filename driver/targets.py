"""One path, handed to the reader of its kind. The rules have not run yet."""

import re
from collections.abc import Mapping
from pathlib import Path

from attrs import evolve

from orkeon.compiler.team_record import RECORD, TeamRecord, read_record, record_fields, restore
from orkeon.driver.sources import SCRIPT, YAML, crew_folder_of, is_crew, read_crew_files, read_text
from orkeon.driver.unfinished import require_whole
from orkeon.grammar.diagnostics import Diagnostic
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frontend import Parsed
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import CrewFormat, Program
from orkeon.grammar.texts import Wording

# JSON may open with a comment; .ork never starts with a bracket or a slash.
_JSON_START = re.compile(r"\s*[{\[/]")


@frozen
class Source:
    path: Path
    parsed: Parsed
    texts: Mapping[str, str]
    # None for .ork and JSON, which are not rendered yet.
    format: CrewFormat | None = None
    crew_folder: Path | None = None
    team: Path | None = None
    record: TeamRecord | None = None

    @property
    def has_crew(self) -> bool:
        return bool(self.format or self.parsed.program.crew)


def read_source(path: Path) -> Source:
    folder = path if path.is_dir() else crew_folder_of(path)
    if (
        folder is None
        and path.name in (SCRIPT, "config.yaml")
        and path.is_file()
        and _team_around(path.parent)
    ):
        folder = path.parent
    if folder is not None:
        return _read_folder(folder)
    if path.suffix.lower() in (".ts", ".js"):
        return _read_script(path)
    if path.suffix.lower() in YAML:
        return evolve(_read_yaml(path.parent, {path.name: read_text(path)}), path=path)
    return read_plan(read_text(path), path.as_posix(), path.suffix.lower())


def read_plan(text: str, file: str, suffix: str = "") -> Source:
    """A brief, a blueprint or both, in .ork or JSON. Without a telling suffix, the text decides."""
    if suffix == ".json" or (suffix != ".ork" and _JSON_START.match(text)):
        from orkeon.grammar.json.reader import read_json

        return Source(Path(file), read_json(text, file), {file: text})
    from orkeon.grammar.ork.reader import read_ork

    return Source(Path(file), read_ork(text, file), {file: text})


def read_crew(folder: Path) -> Source:
    script = folder / SCRIPT
    files = read_crew_files(folder)
    if script.is_file() and files:
        message = Wording("folders.two_crews", folder=folder, script=SCRIPT)
        raise OrkeonError("bad-layout", message)
    if script.is_file():
        return _read_script(script)
    if not files:
        message = Wording("folders.not_a_team", folder=folder, script=SCRIPT)
        raise OrkeonError("FORGE-SOURCE-UNREADABLE", message)
    return _read_yaml(folder, files)


def restored(source: Source, record: TeamRecord) -> Source:
    """The source, with what its crew files cannot hold put back."""
    crew = source.parsed.program.crew
    program = Program(record.brief, crew and restore(crew, evolve(record, format=source.format or "yaml")))
    return evolve(source, parsed=evolve(source.parsed, program=program))


def _team_around(folder: Path) -> Path | None:
    real = folder.resolve()
    if real.name != "crew" or not (real.parent / RECORD).is_file():
        return None
    return folder.parent if folder.name == "crew" and not folder.is_symlink() else real.parent


def _read_folder(folder: Path) -> Source:
    team = _team_around(folder)
    require_whole(team or folder)
    if team is None and (is_crew(folder / "crew") or ((folder / "crew").is_dir() and not is_crew(folder))):
        team, folder = folder, folder / "crew"
    source = evolve(read_crew(folder), team=team)
    if team is None or not (team / RECORD).is_file():
        return source
    file, text = (team / RECORD).as_posix(), read_text(team / RECORD)
    record = read_record(text, file)
    source = evolve(restored(source, record), record=record, texts={**source.texts, file: text})
    if record.brief is None and record_fields(text, file).get("brief"):
        # Running on without a damaged brief would silently drop the team's checks.
        faults = source.parsed.diagnostics + read_plan(text, file).parsed.diagnostics
        return evolve(source, parsed=evolve(source.parsed, diagnostics=faults))
    return source


def _read_yaml(folder: Path, files: Mapping[str, str]) -> Source:
    from orkeon.grammar.yaml.reader import read_crew_yaml

    prefix = f"{folder.as_posix().rstrip('/')}/" if folder.parts else ""
    texts = {prefix + name: text for name, text in files.items()}
    return Source(folder, read_crew_yaml(files, prefix), texts, "yaml", folder)


def _read_script(path: Path) -> Source:
    from orkeon.driver.script import ScriptError, evaluate
    from orkeon.grammar.yaml.reader import read_crew_data

    file, text = path.as_posix(), read_text(path)
    try:
        parsed = read_crew_data(evaluate(path), file)
    except ScriptError as error:
        parsed = Parsed(Program(), (Diagnostic(error.code, "error", error.message, error.span),))
    return Source(path, parsed, {file: text}, "script", path.parent)
