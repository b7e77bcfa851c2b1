"""The IR that every spelling lowers to. It knows nothing of formats."""

from collections.abc import Mapping
from typing import Any, Literal

from attrs import field

from orkeon.grammar.frozen import frozen

Kind = Literal["must", "should"]
CrewFormat = Literal["yaml", "script"]
ColumnType = Literal["text", "integer", "decimal", "date", "datetime", "duration", "boolean"]
# What a need asks for: figures from tables, what changed, the same reading of many items, or prose.
JobKind = Literal["query", "changes", "each", "writing"]


@frozen
class Span:
    """Lines and columns count from 1; line 0 means that the source has no positions."""

    file: str = ""
    line: int = 0
    column: int = 0
    end_line: int = 0
    end_column: int = 0


@frozen
class Located:
    """`spans` is keyed by attribute (`role`), item (`tools.0`), or `""` for the entity itself."""

    spans: Mapping[str, Span] = field(factory=dict, eq=False, repr=False, kw_only=True)
    # Keys of its JSON that mean nothing here, kept to be written back.
    extra: Mapping[str, Any] = field(factory=dict, eq=False, repr=False, kw_only=True)

    def span(self, part: str = "") -> Span:
        """The position of `part`, or of the nearest thing that holds it."""
        while part and part not in self.spans:
            part = part.rpartition(".")[0]
        return self.spans.get(part, Span())


@frozen
class Input(Located):
    name: str
    description: str = ""
    example: str = ""


@frozen
class Criterion(Located):
    id: str
    statement: str
    kind: Kind = "must"
    # Check-language source, one check each. Empty: the statement's own words decide.
    checks: tuple[str, ...] = ()
    # The checks cover only part of the statement: they can fail it, never pass it.
    partial: bool = False
    # The forge proposed it, so it follows a change of goal or files.
    assumed: bool = False


@frozen
class Brief(Located):
    goal: str
    acceptance: tuple[Criterion, ...] = ()
    context: str = ""
    inputs: tuple[Input, ...] = ()
    output_format: str = ""
    output_description: str = ""
    constraints: tuple[str, ...] = ()
    tool_hints: tuple[str, ...] = ()
    variables: Mapping[str, str] = field(factory=dict)
    initial_context: str = ""
    language: str = ""
    # Virtual paths of the files that the work starts from.
    files: tuple[str, ...] = ()
    # Whether the user asked for network tools, and the hosts that they named.
    network: bool = False
    hosts: tuple[str, ...] = ()
    # None: the planner works it out.
    job: JobKind | None = None
    # Files of the folder that the work does not use.
    left_out: tuple[str, ...] = ()
    # As `--schedule` and `--send` take them. They are wishes: only a promotion acts on them.
    schedule: str = ""
    destination: str = ""

    @property
    def sample(self) -> dict[str, str]:
        """The variables of a trial: each input's example, unless the sample overrides it."""
        return {item.name: item.example for item in self.inputs if item.example} | dict(self.variables)


@frozen
class Deliverable(Located):
    path: str
    source: str = "final_message"
    format: str = ""
    schema_inline: str = ""
    schema_path: str = ""

    @staticmethod
    def usual_source(path: str) -> str:
        """Who writes the file when the source does not say: only a tool can make a binary one."""
        return "tool_call" if path.lower().endswith((".docx", ".xlsx")) else "final_message"


@frozen
class Agent(Located):
    key: str
    role: str
    goal: str
    backstory: str = ""
    tools: tuple[str, ...] = ()
    allow_delegation: bool = False
    max_iterations: int | None = None


@frozen
class Task(Located):
    key: str
    description: str
    expected_output: str
    agent: str = ""
    dependencies: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    deliverable: Deliverable | None = None
    # The answer must be JSON alone, whether or not it goes to a file.
    json_answer: bool = False
    # The JSON Schema, as text, that such an answer must meet.
    json_schema: str = ""
    # The rest has no spelling: it is what the crew's process lowers to.
    # Tasks that only come first: this one waits for them, and runs even if they failed.
    after: tuple[str, ...] = ()
    # The agent that picks one of the candidates, and reviews its work.
    manager: str = ""
    # The task's own agent first. With no manager, each one answers and then they vote.
    candidates: tuple[str, ...] = ()


@frozen
class Column(Located):
    # As SQL spells it, such as `invoice_no`.
    name: str
    type: ColumnType = "text"
    # As people read it, such as "Invoice No". Empty: the name serves.
    heading: str = ""
    # A currency's ISO code, "%" for percentage points, or a unit as it was written.
    unit: str = ""
    # Every value that it may hold. Empty: any.
    values: tuple[str, ...] = ()
    # For a field that an agent fills in, what it is to look for.
    description: str = ""
    # How the source spells it, which settles 03/04/2026 or 1,250 on a later day.
    written: Literal["", "day_first", "month_first", "decimal_comma", "decimal_point"] = ""
    # A field that the agent writes, such as a summary, rather than takes from the item.
    composed: bool = False


@frozen
class TableStep(Located):
    key: str
    # A virtual path, a pattern, a URL, `mailbox:NAME` or `database:NAME`.
    source: str
    # The sheet or table to read, when the source has several.
    part: str = ""
    # Of the files that a pattern matches, read only the latest.
    newest: bool = False
    # One row for each document, with its text, rather than the table that the source holds.
    documents: bool = False
    # Give what changed since the last successful run.
    changes: bool = False
    # The contract: the source's columns as the trial saw them, and those that tell its rows apart.
    columns: tuple[Column, ...] = ()
    row_key: tuple[str, ...] = ()


@frozen
class QueryStep(Located):
    key: str
    # One SELECT, in which each earlier step's table goes by its key.
    sql: str


@frozen
class EachStep(Located):
    key: str
    # The step whose rows are the items.
    source: str
    agent: str
    description: str
    fields: tuple[Column, ...] = ()
    # An item gives any number of records, rather than exactly one.
    many: bool = False


@frozen
class Section(Located):
    """One earlier output, as a report shows it."""

    step: str
    title: str = ""
    # The columns to add up.
    totals: tuple[str, ...] = ()
    chart: Literal["bar", "line"] | None = None


@frozen
class ReportStep(Located):
    key: str
    sections: tuple[Section, ...]
    # The deliverables, each in the format that its suffix names.
    paths: tuple[str, ...] = ()
    # Empty: the crew's goal.
    title: str = ""
    # Empty: the brief's language, or English.
    language: str = ""


Step = TableStep | QueryStep | EachStep | ReportStep


@frozen
class Crew(Located):
    """A blueprint."""

    name: str
    goal: str
    agents: tuple[Agent, ...] = ()
    tasks: tuple[Task, ...] = ()
    process: str = "sequential"
    manager: str = ""
    verbose: bool = False
    memory: bool = False
    rationale: str = ""
    # Roots that the source declares; rendering adds those that the tasks use.
    mounts: tuple[str, ...] = ()
    # Virtual paths and URLs of which the team sees only what changed since its last successful run.
    watch: tuple[str, ...] = ()
    # Steps and tasks share one set of keys, and form one graph.
    steps: tuple[Step, ...] = ()


@frozen
class Program:
    brief: Brief | None = None
    crew: Crew | None = None
