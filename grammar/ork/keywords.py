"""The words of the .ork language, and where each puts its values in the JSON form."""

from collections.abc import Mapping

from attrs import field

from orkeon.grammar.frozen import frozen


@frozen
class Word:
    # A dotted path in the enclosing record.
    key: str
    # The key holds a list, to which each statement adds.
    many: bool = False
    # For a statement that makes a record: the keys of its name and of the text after it.
    head: tuple[str, ...] = ()
    block: "Mapping[str, Word]" = field(factory=dict)
    # The words of its block may also follow it, without braces.
    trailing: bool = False
    usage: str = ""
    # The clauses that its head may have: `from`, `by`. A step needs all of its own.
    clauses: tuple[str, ...] = ()


_CHECKS = {"check": Word("checks", many=True), "partial": Word("partial"), "assumed": Word("assumed")}
_BRIEF = {
    "context": Word("context"),
    "language": Word("language"),
    "files": Word("files", many=True),
    "left_out": Word("leftOut", many=True),
    "job": Word("job"),
    "schedule": Word("schedule"),
    "destination": Word("destination"),
    "network": Word("network"),
    "hosts": Word("hosts", many=True),
    "input": Word(
        "inputs", True, ("name", "description"), {"example": Word("example")}, True, 'NAME "description"'
    ),
    "sample": Word("sample.variables", usage='NAME "value"'),
    "initial_context": Word("sample.initialContext"),
    "output": Word("expectedOutput", head=("format", "description"), usage='FORMAT "description"'),
    "constraint": Word("constraints", many=True),
    "tool_hint": Word("toolHints", many=True),
    "must": Word("acceptance", True, ("id", "statement"), _CHECKS, True, 'ID "statement"'),
    "should": Word("acceptance", True, ("id", "statement"), _CHECKS, True, 'ID "statement"'),
}
_AGENT = {
    "role": Word("role"),
    "goal": Word("goal"),
    "backstory": Word("backstory"),
    "tools": Word("tools", many=True),
    "allow_delegation": Word("allowDelegation"),
    "max_iterations": Word("maxIterations"),
}
_DELIVERABLE = {
    "source": Word("source"),
    "format": Word("format"),
    "schema_inline": Word("schemaInline"),
    "schema_path": Word("schemaPath"),
}
_TASK = {
    "after": Word("dependencies", many=True),
    "description": Word("description"),
    "expect": Word("expectedOutput"),
    "tools": Word("tools", many=True),
    "json_answer": Word("jsonAnswer"),
    "json_schema": Word("jsonSchema"),
    "deliver": Word("deliverable", head=("path",), block=_DELIVERABLE, usage='"/output/name.md"'),
}
_TYPED = {
    name: Word(name, many=name == "values") for name in ("type", "unit", "values", "written", "composed")
}
_COLUMN = _TYPED | {"about": Word("description")}
_FIELD = _TYPED | {"heading": Word("heading")}
_SHOW = {"total": Word("totals", many=True), "chart": Word("chart")}
_TABLE = {
    "part": Word("part"),
    "newest": Word("newest"),
    "documents": Word("documents"),
    "changes": Word("changes"),
    "key": Word("rowKey", many=True),
    "column": Word("columns", True, ("name", "heading"), _COLUMN, True, 'NAME "Heading"'),
}
_EACH = {
    "description": Word("description"),
    "many": Word("many"),
    "field": Word("fields", True, ("name", "description"), _FIELD, True, 'NAME "what to look for"'),
}
_REPORT = {
    "title": Word("title"),
    "language": Word("language"),
    "show": Word("sections", True, ("step", "title"), _SHOW, True, 'STEP "Title"'),
    "deliver": Word("paths", many=True),
}
_CREW = {
    "process": Word("crew.process"),
    "manager": Word("manager"),
    "verbose": Word("crew.verbose"),
    "memory": Word("crew.memory"),
    "mounts": Word("crew.mounts", many=True),
    "watch": Word("crew.watch", many=True),
    "rationale": Word("rationale"),
    "agent": Word("agents", True, ("key",), _AGENT, usage="NAME { … }"),
    "task": Word("tasks", True, ("key",), _TASK, usage="NAME by AGENT { … }", clauses=("by",)),
    "table": Word(
        "steps", True, ("key",), _TABLE, usage='NAME from "/workspace/file.csv"', clauses=("from",)
    ),
    "query": Word("steps", True, ("key",), {"sql": Word("sql")}, usage='NAME { sql "SELECT …" }'),
    "each": Word(
        "steps", True, ("key",), _EACH, usage="NAME from STEP by AGENT { … }", clauses=("from", "by")
    ),
    "report": Word("steps", True, ("key",), _REPORT, usage="NAME { … }"),
}
FILE = {
    "brief": Word("brief", head=("goal",), block=_BRIEF, usage='"goal" { … }'),
    "crew": Word("blueprint", head=("crew.name", "crew.goal"), block=_CREW, usage='NAME "goal" { … }'),
}


def trailing_words() -> dict[str, frozenset[str]]:
    """The words that may follow each statement that takes some."""
    blocks = (_BRIEF, _TABLE, _EACH, _REPORT)
    return {name: frozenset(word.block) for block in blocks for name, word in block.items() if word.trailing}


def spellings(section: str) -> dict[str, str]:
    """The word for each JSON key of a section, for messages."""
    found: dict[str, str] = {}
    blocks = [FILE[section].block]
    for block in blocks:
        for name, word in block.items():
            found.setdefault(word.key.rpartition(".")[2], name)
            blocks.append(word.block)
    return found
