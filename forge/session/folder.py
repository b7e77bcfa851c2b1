"""One session on disk, held by one process at a time."""

import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any

from attrs import evolve
from filelock import BaseFileLock, FileLock, Timeout

from orkeon.compiler.backends.placement import slugify
from orkeon.compiler.fingerprint import fingerprint
from orkeon.driver.links import lock_file, unlinked
from orkeon.driver.loading import Loaded, load_crew
from orkeon.forge.session.listing import SESSIONS, session_folders, sessions_folder
from orkeon.forge.session.machine import RESTING, TABLE, State, Trigger
from orkeon.forge.session.session_record import ACTIVE, Record, read_record, write_record
from orkeon.forge.store import Changes, Store, damaged, replacing, stamped
from orkeon.grammar.diagnostics import has_errors
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frontend import Parsed
from orkeon.grammar.ir import Brief, Crew, Program
from orkeon.grammar.json.reader import read_json
from orkeon.grammar.json.writer import brief_to_json, crew_to_json
from orkeon.grammar.names import nearest
from orkeon.grammar.texts import Wording
from orkeon.runtime.events import now

SESSION, BRIEF, BLUEPRINT, VERDICT = "session.json", "brief.json", "blueprint.json", "verdict.json"
LAST_RUN, FEEDBACK, CREW, JOURNAL = "last-run.json", "repair.json", "crew", "journal"
SET_ASIDE = "untried-blueprint.json"
# The brief that crew/ was rendered with, kept only while brief.json says something else.
RENDERED_BRIEF = "rendered-brief.json"
# The crew as the session and its team last had it in common, kept once the session's has moved on.
COMMON_CREW = "promoted-crew"

_IGNORED = f"runs/\n{JOURNAL}/\n*.jsonl\n{LAST_RUN}\n.lock\n".encode()
_TITLE_LENGTH = 60


class Session(Store):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.recover()
        self.record = read_record(self.json(SESSION) | {"slug": folder.name}, str(folder / SESSION))

    def save(self, changes: Changes | None = None) -> None:
        self.record.updated_at = now()
        self.write({**(changes or {}), SESSION: _stored(self.record)})

    @contextmanager
    def moving(self, trigger: Trigger, changes: Changes | None = None) -> Iterator[Record]:
        """Follow the table. The changes, and what the block does to the record, land with the new state."""
        record = deepcopy(self.record)
        yield record
        before, record.state = record.state, TABLE[record.state, trigger]
        record.status = record.state.value if record.state in RESTING else ACTIVE
        record.error, record.updated_at = "", now()
        step = {"ts": now(), "from": before, "trigger": trigger, "to": record.state}
        history = self.with_line("history.jsonl", step)
        try:
            self.write({**(changes or {}), **history, SESSION: _stored(record)})
        finally:
            # Whether or not the write got through, memory must say what the disk says.
            self.record = Session(self.folder).record

    def move(self, trigger: Trigger, changes: Changes | None = None) -> None:
        with self.moving(trigger, changes):
            pass

    @property
    def workspace(self) -> Path:
        return Path(self.record.read or Path.cwd())

    def brief(self) -> Brief:
        if brief := self._program(BRIEF).brief:
            return brief
        raise damaged(self.folder / BRIEF, Wording("sessions.no_brief"))

    def blueprint(self) -> Crew:
        # The original's sessions may hold a crew alone.
        program = self._program(BLUEPRINT) if self.has(BLUEPRINT) else self.load().program
        if program.crew:
            return program.crew
        raise damaged(self.folder / BLUEPRINT, Wording("sessions.no_plan"))

    def load(self) -> Loaded:
        """The crew as it is rendered, hand edits included, through the sandbox's rules."""
        source = self.blueprint() if self.has(BLUEPRINT) else None
        if not self.has(RENDERED_BRIEF):
            return load_crew(self.folder / CREW, self.brief(), source, sandbox=True)
        loaded = load_crew(self.folder / CREW, self._program(RENDERED_BRIEF).brief, source, sandbox=True)
        return evolve(loaded, program=evolve(loaded.program, brief=self.brief()))

    def plan(self) -> Crew | None:
        """What crew/ says when it is sound and current, since it may hold hand edits."""
        is_rendered = self.has(CREW) and self.record.state not in (State.BLUEPRINT, State.RENDER)
        if is_rendered and not has_errors((loaded := self.load()).diagnostics):
            return loaded.program.crew
        return self.blueprint() if self.has(BLUEPRINT) else None

    def revision(self) -> str:
        """Changes whenever the brief, the plan or the verdict does, by whatever hand."""
        files = {f"/{name}": self.content(name) for name in (BRIEF, BLUEPRINT, VERDICT, "voucher.json")}
        return crew_fingerprint(self.tree(CREW) | files)

    def before_rendering(self) -> Changes:
        """What to keep before crew/ is replaced, so that `reopen` can tell which side changed what."""
        files = self.tree(CREW)
        return replacing(COMMON_CREW, files) if crew_fingerprint(files) == self.record.promoted_crew else {}

    def verdict(self) -> dict[str, Any] | None:
        """The stored verdict, unless it judged another crew than the one in crew/."""
        verdict, current = self.json(VERDICT), crew_fingerprint(self.tree(CREW))
        return verdict if verdict and verdict.get("crew", current) == current else None

    def _program(self, name: str) -> Program:
        if not self.json(name):
            raise damaged(self.folder / name, Wording("sessions.empty"))
        parsed = _parsed(self.content(name), name)
        if has_errors(parsed.diagnostics):
            raise damaged(self.folder / name, parsed.diagnostics[0].message)
        return parsed.program


@lru_cache(maxsize=8)
def _parsed(content: bytes, name: str) -> Parsed:
    """Every stage asks for the brief and the plan, which seldom change."""
    return read_json(content.decode("utf-8-sig", "replace"), name, stored=True)


def _stored(record: Record) -> bytes:
    return write_record(record).encode(errors="replace")


def program_files(program: Program) -> Changes:
    files = {BRIEF: stamped(brief_to_json(program.brief))} if program.brief else {}
    return files | ({BLUEPRINT: stamped(crew_to_json(program.crew))} if program.crew else {})


def crew_fingerprint(files: Mapping[str, bytes]) -> str:
    return fingerprint("".join(f"{path}\0{fingerprint(files[path])}" for path in sorted(files)).encode())


def title_of(goal: str) -> str:
    line = " ".join(goal.split())
    return line if len(line) <= _TITLE_LENGTH else line[:_TITLE_LENGTH] + "…"


def create_session(record: Record, files: Changes) -> str:
    """The folder appears whole, under a slug that is free, which is returned."""
    root = unlinked(Path.cwd(), SESSIONS)
    root.mkdir(parents=True, exist_ok=True)
    stem = slugify(record.slug) or "forge-" + re.sub(r"[-:Z]", "", now()).replace("T", "-")
    with FileLock(lock_file(root, ".lock")), tempfile.TemporaryDirectory(prefix=".new-", dir=root) as scratch:
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        record.slug = next(name for name in names if not (root / name).exists())
        draft = Path(scratch, record.slug)
        Store(draft).write({".gitignore": _IGNORED, **files, SESSION: _stored(record)})
        draft.rename(root / record.slug)
    return record.slug


@contextmanager
def open_session(slug: str) -> Iterator[Session]:
    folder = _folder_of(slug)
    # Reading refuses a newer format, before even the lock touches the folder.
    for name in (SESSION, BRIEF, BLUEPRINT):
        Store(folder).json(name)
    lock = _lock(folder)
    try:
        yield Session(folder)
    finally:
        lock.release()


def delete_session(slug: str) -> None:
    """A damaged one too. It first leaves the list in one step, so that no half of it is ever seen."""
    folder = _folder_of(slug)
    # Windows moves no folder that holds an open file, so the lock only shows that nobody is at work.
    _lock(folder).release()
    with tempfile.TemporaryDirectory(prefix=".deleted-", dir=folder.parent) as scratch:
        folder.rename(Path(scratch, slug))


def _folder_of(slug: str) -> Path:
    slugs = [folder.name for folder in session_folders()]
    if slug not in slugs:
        near = nearest(slug, slugs)
        hint = Wording("sessions.nearest", name=near) if near else Wording("sessions.listed")
        raise OrkeonError(
            "FORGE-SESSION-UNKNOWN",
            Wording("sessions.unknown", slug=slug, folder=sessions_folder(), hint=hint),
        )
    return unlinked(Path.cwd(), f"{SESSIONS}/{slug}")


def _lock(folder: Path) -> BaseFileLock:
    lock = FileLock(lock_file(folder, ".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        message = Wording("sessions.busy", slug=folder.name)
        raise OrkeonError("FORGE-SESSION-BUSY", message) from None
    return lock
