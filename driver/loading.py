"""From paths to a checked program. Every command loads through here, so all meet the same rules."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

from orkeon.compiler.checking import check
from orkeon.compiler.diagnostic_output import as_text, summary
from orkeon.compiler.passes import lower
from orkeon.compiler.passes.steering import lift
from orkeon.compiler.team_record import TeamRecord, notes_of
from orkeon.driver.policies import read_rules
from orkeon.driver.targets import Source, read_crew, read_plan, read_source, restored
from orkeon.grammar.diagnostics import Diagnostic, has_errors
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frontend import Parsed
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Brief, Crew, CrewFormat, Program
from orkeon.grammar.texts import Wording
from orkeon.rules.rulebook import Rulebook


@frozen
class Loaded:
    # The source form: what rendering wrote into the tasks is lifted out again.
    program: Program
    diagnostics: tuple[Diagnostic, ...]
    # The text of every file that was read, by the name that diagnostics give it.
    sources: Mapping[str, str]
    format: CrewFormat = "yaml"
    team: Path | None = None
    record: TeamRecord | None = None
    crew_folder: Path | None = None
    # The crew as its YAML or script has it; None for .ork and JSON.
    rendered: Crew | None = None

    @cached_property
    def runnable(self) -> Crew | None:
        """Exactly what runs; None when there is no crew, or it has errors."""
        if self.program.crew is None or has_errors(self.diagnostics):
            return None
        # Rendered files were steered already, and a hand edit of that counts.
        return lower(self.rendered) if self.rendered else lower(self.program.crew, self.program.brief)

    def require(self) -> Self:
        """This, unless it has errors."""
        if errors := [item for item in self.diagnostics if item.severity == "error"]:
            raise OrkeonError(
                "FORGE-VALIDATION-FAILED", f"{summary(errors)}\n\n{as_text(errors, self.sources)}"
            )
        return self


def load(*paths: Path, sandbox: bool = False, rules: Path | None = None) -> Loaded:
    """Read and check one program. Its brief and its crew may come from two paths.

    Faults in the sources come back as diagnostics; a path that cannot be read raises OrkeonError.
    """
    sources = [read_source(Path(path)) for path in dict.fromkeys(paths)]
    return link(sources, sandbox=sandbox, rules=read_rules(rules))


def load_crew(
    folder: Path, brief: Brief | None, source_crew: Crew | None = None, sandbox: bool = False
) -> Loaded:
    """A crew/ with no forge.json beside it. `source_crew` is the plan that it was rendered from."""
    record = TeamRecord(brief=brief, plan=notes_of(source_crew) if source_crew else None)
    return link([restored(read_crew(folder), record)], sandbox=sandbox)


def load_text(text: str, file: str, brief: Brief | None = None, sandbox: bool = False) -> Loaded:
    """An edited plan, in .ork or JSON. `brief` stands in when the text holds none."""
    sources = [read_plan(text.removeprefix("\ufeff").replace("\r\n", "\n"), file)]
    if sources[0].parsed.program.brief is None:
        sources.append(Source(Path(file), Parsed(Program(brief)), {}))
    return link(sources, sandbox=sandbox)


def link(sources: Sequence[Source], *, sandbox: bool = False, rules: Rulebook | None = None) -> Loaded:
    """Join the sources of one program, and run the rules on it."""
    brief = _only("brief", [source for source in sources if source.parsed.program.brief]).parsed.program.brief
    main = _only("crew", [source for source in sources if source.has_crew])
    crew = main.parsed.program.crew
    rendered = crew if main.format else None
    program = Program(brief, lift(rendered, brief) if rendered else crew)
    texts = {file: text for source in sources for file, text in source.texts.items()}
    faults = tuple(item for source in sources for item in source.parsed.diagnostics)
    diagnostics = check(Parsed(program, faults), sandbox=sandbox, rules=rules, sources=texts)
    return Loaded(
        program, diagnostics, texts, main.format or "yaml", main.team, main.record, main.crew_folder, rendered
    )


def _only(part: str, sources: Sequence[Source]) -> Source:
    if len(sources) > 1:
        message = Wording("folders.two_parts", first=sources[0].path, second=sources[1].path, part=part)
        raise OrkeonError("bad-layout", message)
    return sources[0] if sources else Source(Path(), Parsed(Program()), {})
