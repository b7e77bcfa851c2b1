"""Handing a task its inputs up front, so that the model need not ask for them."""

from collections.abc import Collection

from attrs import define, evolve, field

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.paths import is_virtual, root_of, within
from orkeon.grammar.texts import Wording
from orkeon.rules.catalogue import can_read, catalogue
from orkeon.runtime.data.grid_text import table_text
from orkeon.runtime.data.values import Document
from orkeon.runtime.sandbox.locations import files_at
from orkeon.runtime.sandbox.mounts import Mounts
from orkeon.runtime.steps.failure import StepFailed
from orkeon.runtime.steps.step_context import StepContext
from orkeon.runtime.steps.task.material import Material, say

PAGE_READER = "web_scrape"
QUERY = "table_query"
LISTERS = frozenset({"directory_read", "glob"})
PREVIEW_ROWS = 10
FEW_FILES = 20


def only_reads(tool: str) -> bool:
    """Whether a tool can say nothing that the inputs, handed whole, do not."""
    if tool in LISTERS or tool in (PAGE_READER, "grep"):
        return True
    return tool != QUERY and tool in catalogue() and bool(catalogue()[tool].reads)


def changes_nothing(tool: str) -> bool:
    return tool == QUERY or only_reads(tool)


@define(eq=False, repr=False)
class TaskInputs:
    context: StepContext
    tools: Collection[str]
    materials: list[Material] = field(factory=list)
    # Nothing that the description names is left for the agent to read by itself.
    complete: bool = True
    shows_changes: bool = False
    _handed: set[str] = field(factory=set)

    def add(self, name: str) -> None:
        mounts = self.context.job.mounts
        if not is_virtual(name):
            self._hand(name, PAGE_READER if PAGE_READER in self.tools else None)
        elif root_of(name) in self.context.run.output_roots:
            written = sorted(file for file in mounts.written if within(file, name))
            self.complete &= bool(written)
            self._hand_files(name, written)
        elif any(within(name, root) for root in mounts.roots):
            watched = [file for file in self.context.run.watch.news if within(file, name)]
            if not watched and "grep" in self.tools and _is_crowded(name, mounts):
                self.complete = False  # it is there to be searched, not read
                return
            self._hand_files(name, [*files_at(name, mounts), *watched])

    def _hand_files(self, name: str, files: list[str]) -> None:
        if files == [name] or name in self.context.run.watch.news:
            self._hand(name, self._reader(name))
            return
        readable = [file for file in files if self._reader(file) or file in self.context.run.watch.news]
        if readable:
            for file in readable:
                self._hand(file, self._reader(file), one_of_many=True)
            left_out = [file for file in files if file not in readable]
            self.context.unread += [Wording("tasks.no_reader", file=file) for file in left_out]
        elif LISTERS.intersection(self.tools) or not files:
            self.materials.append(Material(f"files in {name}", Document("\n".join(files) or "(none)")))
        else:
            self.complete = False

    def _reader(self, file: str) -> str | None:
        return next((tool for tool in self.tools if can_read(tool, file)), None)

    def _hand(self, name: str, tool: str | None, one_of_many: bool = False) -> None:
        if name in self._handed:
            return
        self._handed.add(name)
        if name in self.context.run.watch.news:
            self.shows_changes = True
            sections = self.context.run.watch.sections(name)
            if not sections and not one_of_many:
                self.materials.append(Material(name, Document("(no change)")))
            for label, document in sections.items():
                self.materials.append(Material(f"{name} ({label})", document, one_of_many=True))
        elif tool is None:
            self.complete = False
        elif opened := self._open(name, tool, one_of_many):
            self.materials.append(Material(name, opened, one_of_many))

    def _open(self, name: str, tool: str, one_of_many: bool) -> Document | None:
        try:
            document = self.context.toolbox.open(name)
        except OrkeonError as error:
            self.context.count_tool(tool, ok=False)
            if not one_of_many:
                raise StepFailed(error.message) from error
            self.context.unread.append(Wording("errors.about", name=name, message=error.message))
            return None
        self.context.count_tool(tool, ok=True)
        return document


def _is_crowded(name: str, mounts: Mounts) -> bool:
    return mounts.is_dir(name) and not mounts.files(name, limit=FEW_FILES).complete


def preview(material: Material) -> Material:
    """The head of each table, for an agent that will query the rest. Other material stays as it is."""
    tables = material.document.grids
    if not can_read(QUERY, material.name) or all(len(table.rows) <= PREVIEW_ROWS for table in tables):
        return material
    heads = [
        table_text(evolve(table, rows=table.rows[:PREVIEW_ROWS]))
        + "\n"
        + say("preview", shown=min(PREVIEW_ROWS, len(table.rows)), total=len(table.rows))
        for table in tables
    ]
    return evolve(material, document=Document("\n".join(heads)))
