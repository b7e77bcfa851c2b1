"""From what the user typed, and the crew that it names, to a request."""

from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path

from attrs import evolve, field

from orkeon.driver.links import is_link, link_refused
from orkeon.driver.loading import Loaded
from orkeon.driver.permissions import allowed_hosts
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Crew
from orkeon.grammar.paths import CREW
from orkeon.grammar.steps import connections_named
from orkeon.grammar.texts import Wording
from orkeon.runtime.engine.preflight import named_roots
from orkeon.runtime.sandbox.mounts import Mount, parse_mount
from orkeon.runtime.service.recipe_mark import stored_voucher
from orkeon.runtime.service.request import RunRequest, with_variables
from orkeon.runtime.service.state import CASES, HISTORY
from orkeon.runtime.service.today import default_today
from orkeon.runtime.settings import Settings


@frozen
class RunOptions:
    """The options of `orkeon run`."""

    target: Path
    settings: Callable[[], Settings]
    mounts: tuple[str, ...] = ()
    variables: Mapping[str, str] = field(factory=dict)
    initial_context: str | None = None
    sample: bool = False
    today: date | None = None
    accept_removals: bool = False
    allow_tools: tuple[str, ...] = ()
    allow_hosts: tuple[str, ...] = ()
    allow_sources: tuple[str, ...] = ()
    max_tokens: int | None = None
    max_seconds: int | None = None
    max_parallel: int | None = None
    record: Path | None = None
    replay: Path | None = None
    resume: bool = False
    each: Path | None = None
    jobs: int | None = None
    cluster: str | None = None
    # The names of destinations in the settings.
    send: tuple[str, ...] = ()
    # Nobody is watching, so the run may wait for the network.
    unattended: bool = False


def request_for(options: RunOptions, loaded: Loaded) -> RunRequest:
    crew, brief = loaded.rendered or loaded.runnable, loaded.program.brief
    if crew is None:
        raise OrkeonError("RUN-NO-CREW", Wording("preflight.no_crew", path=options.target))
    team = loaded.team.absolute() if loaded.team else None
    sample = brief if options.sample else None
    context = options.initial_context
    hosts = brief.hosts if brief else ()
    request = RunRequest(
        crew,
        brief,
        crew_folder=loaded.crew_folder.absolute() if loaded.crew_folder else None,
        mounts=_mounts(options, loaded, CREW in named_roots(crew)),
        hidden=(team, team / HISTORY, team / CASES) if team else (),
        variables=sample.sample if sample else {},
        initial_context=(sample.initial_context if sample else "") if context is None else context,
        today=options.today or default_today(),
        allow_tools=options.allow_tools,
        allow_hosts=(*options.allow_hosts, *(allowed_hosts(team, hosts) if team else hosts)),
        allow_sources=(*options.allow_sources, *_own_sources(crew, options.target, team)),
        max_parallel=options.max_parallel,
        max_tokens=options.max_tokens,
        max_seconds=options.max_seconds,
        voucher=stored_voucher(loaded.record.verdict, crew, team) if loaded.record and team else None,
        team=team,
        accept_removals=options.accept_removals,
        unattended=options.unattended,
    )
    return with_variables(request, options.variables)


def _own_sources(crew: Crew, target: Path, team: Path | None) -> tuple[str, ...]:
    """A source file is the user's own writing. A folder may have come from anyone."""
    named = connections_named(crew)
    return allowed_hosts(team, named) if team else named if target.is_file() else ()


def _mounts(options: RunOptions, loaded: Loaded, reads_itself: bool) -> tuple[Mount, ...]:
    named = [parse_mount(spec) for spec in (*options.settings().mounts, *options.mounts)]
    # The folder around a lone file is not the crew's to read.
    if reads_itself and loaded.crew_folder and (loaded.team or options.target.is_dir()):
        named.append(Mount(loaded.crew_folder, CREW, writable=False))
    mounts = {mount.root: evolve(mount, folder=mount.folder.absolute()) for mount in named}
    if home := loaded.team or (options.target if options.target.is_dir() else None):
        for mount in mounts.values():
            if mount.writable:
                _refuse_links(mount, home.resolve())
    return tuple(mounts.values())


def _refuse_links(mount: Mount, team: Path) -> None:
    """A link inside the team folder may have come with it. One outside it is the user's own."""
    for path in (mount.folder, *mount.folder.parents):
        if is_link(path) and path.parent.resolve().is_relative_to(team):
            way_out = Wording("preflight.name_real_folder", root=mount.root)
            raise link_refused(mount.folder, way_out)
