"""Running a case. It sends nothing, and leaves the team's results, memory and history alone."""

from attrs import evolve

from orkeon.compiler.backends.placement import folder_of
from orkeon.compiler.backends.team import team_roots
from orkeon.driver.transaction import commit
from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.paths import CREW, OUTPUT, WORKSPACE
from orkeon.grammar.steps import remembers
from orkeon.grammar.texts import say
from orkeon.runtime.sandbox.mounts import Mount
from orkeon.runtime.service.cases.case_files import BEFORE, EXPECTED, Case, answer_of
from orkeon.runtime.service.cases.comparing import compare
from orkeon.runtime.service.execution import Connect, Outcome, carry_out
from orkeon.runtime.service.request import RunRequest, with_variables
from orkeon.runtime.settings import Settings
from orkeon.runtime.steps.memory import Memory, anywhere


@frozen
class CaseResult:
    name: str
    # ok: it passed. not-conforming: the answer differs. Any other: the case could not be run.
    status: Exit
    details: tuple[str, ...] = ()
    # Its expected values were compared, which says more than that its criteria were met.
    compared: bool = False
    updated: bool = False
    seconds: float = 0

    @property
    def ok(self) -> bool:
        return self.status is Exit.OK


def try_case(
    case: Case, team: RunRequest, settings: Settings, connect: Connect, update: bool = False
) -> CaseResult:
    """`team` says what to run; the case says on what. An outage or a spent budget is raised."""
    try:
        outcome = _run(case, team, settings, connect)
        result = _judged(case, outcome, team)
        if update and not outcome.status and not (result.ok and case.expected()):
            home = f"{case.path}/{EXPECTED}"
            files = {f"{home}/{name}": data for name, data in answer_of(outcome.run).items()}
            commit(case.team, {home: None, **files})
            result = evolve(_judged(case, outcome, team), details=result.details, updated=True)
    except OrkeonError as error:
        if error.code.startswith(("MODEL-", "FORGE-LLM-", "FORGE-BUDGET-")):
            raise
        return CaseResult(case.name, Exit.FAILED, (error.message,))
    return evolve(result, seconds=outcome.run.log.duration_ms / 1000)


def _judged(case: Case, outcome: Outcome, team: RunRequest) -> CaseResult:
    if outcome.status is Exit.FAILED:
        return CaseResult(case.name, Exit.FAILED, outcome.problems)
    details, compared = list(outcome.problems), False
    for name, data in case.expected().items():
        differences = compare(name, data, outcome.run, team.crew, team.language)
        if outcome.run.log.nothing_new and differences is None:
            differences = (
                [] if data.strip() == outcome.run.log.output.encode().strip() else [outcome.run.log.output]
            )
        compared |= differences is not None
        details += [f"{name}: {line}" for line in differences or ()]
    criteria = outcome.verdict.criteria if outcome.verdict else ()
    if not (details or compared or any(row.result == "met" for row in criteria)):
        details.append(say(team.language, "cases.proves_nothing"))
    return CaseResult(case.name, Exit.NOT_CONFORMING if details else Exit.OK, tuple(details), compared)


def _run(case: Case, team: RunRequest, settings: Settings, connect: Connect) -> Outcome:
    setup, brief = case.setup(), team.brief
    request = evolve(
        team,
        mounts=_mounts(case, team, folder_of(WORKSPACE)),
        hidden=(),
        variables=brief.sample if brief else {},
        initial_context=(brief.initial_context if brief else "") if setup.context is None else setup.context,
        today=setup.today or team.today,
        trial=setup.trial,
        sends=False,
        memory=Memory() if remembers(team.crew) and not setup.trial else None,
        team=None,
        cache=None,
    )
    request = with_variables(request, setup.variables)
    if request.memory is not None and case.part(BEFORE).is_dir():
        first = carry_out(evolve(request, mounts=_mounts(case, team, BEFORE)), settings, connect)
        if first.status:
            return first
        request = evolve(request, memory=anywhere(first.run.log.memory or Memory()), accept_removals=True)
    return carry_out(request, settings, connect)


def _mounts(case: Case, team: RunRequest, workspace: str) -> tuple[Mount, ...]:
    """What the run writes is only staged, so the folders that it writes to need not exist."""
    roots = {OUTPUT: "rw", **team_roots(team.brief, team.crew)}
    folders = {root: case.part(workspace if root == WORKSPACE else folder_of(root)) for root in roots}
    mounts = [Mount(folders[root], root, rights == "rw") for root, rights in roots.items()]
    own = [Mount(team.crew_folder, CREW, writable=False)] if team.crew_folder else []
    return (*(mount for mount in mounts if mount.writable or mount.folder.is_dir()), *own)
