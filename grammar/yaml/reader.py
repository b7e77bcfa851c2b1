"""Reads the original Orkeon's crew YAML in its three layouts, and the same shape as plain data."""

from collections.abc import Mapping
from typing import Any

from attrs import evolve

from orkeon.grammar.bounds import MAX_NESTING
from orkeon.grammar.frontend import Parsed, Report
from orkeon.grammar.ir import Program, Span
from orkeon.grammar.lowering import lower_crew
from orkeon.grammar.names import fold, quoted
from orkeon.grammar.nodes import Entry, Fields, Items, Node, Scalar
from orkeon.grammar.schemas import CREW
from orkeon.grammar.validation import Record, Validator, as_fields
from orkeon.grammar.yaml.composer import Composer

_GROUPS = ("agents", "tasks", "steps")


def read_crew_yaml(files: Mapping[str, str], prefix: str = "") -> Parsed:
    """`files` maps paths inside the crew's folder to their text; `prefix` goes before them in spans."""
    report = Report()
    composer = Composer(report)

    def load(path: str) -> Node:
        return composer.compose(files[path], prefix + path)

    def start(path: str) -> Span:
        return Span(prefix + path, 1, 1, 1, 1)

    main = _main_file(files)
    if main is None:
        hint = "add a config.yaml with the crew's `name` and `goal`"
        report.error(
            "bad-layout", "the crew has no config.yaml or crew.yaml", start(min(files, default="")), hint
        )
        return report.parsed()
    root = as_fields(load(main), "the crew", report)
    if (
        not root.lost
        and {fold(entry.key) for entry in root.entries}.isdisjoint(("name", *_GROUPS))
        and len(files) == 1
    ):
        hint = "a crew has a `name`, a `goal`, `agents` and `tasks`; for several files, give the folder"
        report.error("bad-layout", "this file is not a whole crew", start(main), hint)
        return report.parsed()
    for group in _GROUPS:
        flat = f"{group}.yaml"
        paths = sorted(path for path in files if path.rpartition("/")[0] == group)
        for path in paths:
            if path.lower().endswith((".yml", ".yaml")) and not path.endswith(".yaml"):
                report.error(
                    "bad-layout", f"{quoted(path)} would not be read", start(path), "end its name in `.yaml`"
                )
        members = [
            Entry(path[len(group) + 1 : -len(".yaml")], start(path), load(path))
            for path in paths
            if path.endswith(".yaml")
        ]
        inline = any(fold(entry.key) == group for entry in root.entries)
        is_flat = flat in files and flat != main
        if inline + is_flat + bool(members) > 1:
            hint = f"keep one of `{group}:` in {main}, {flat} and {group}/"
            where = start(flat if is_flat else main)
            report.error("bad-layout", f"the {group} are defined in more than one place", where, hint)
            root.lost.add(group)
        elif members:
            root.entries.append(Entry(group, start(main), Fields(start(main), members)))
        elif is_flat:
            root.entries.append(Entry(group, start(flat), load(flat)))
    return _lower(root, report)


def read_crew_data(data: Mapping[str, Any], file: str) -> Parsed:
    """`agents`, `tasks` and `steps` are maps, or lists of `[id, fields]` pairs."""
    report = Report()
    span = Span(file)
    root = Fields(span)
    for key, value in data.items():
        is_pairs = key in _GROUPS and isinstance(value, list) and all(_is_pair(item) for item in value)
        node = _fields(value, span, 1, report) if is_pairs else _node(value, span, 1, report)
        root.entries.append(Entry(key, span, node))
    return _lower(root, report)


def _main_file(files: Mapping[str, str]) -> str | None:
    named = [name for name in ("config.yaml", "crew.yaml") if name in files]
    if named:
        # The flat layout is led by crew.yaml, the others by config.yaml.
        return named[-1 if "agents.yaml" in files else 0]
    return next(iter(files)) if len(files) == 1 else None


def _is_pair(item: object) -> bool:
    return isinstance(item, list | tuple) and len(item) == 2


def _node(value: Any, span: Span, depth: int, report: Report) -> Node:
    if depth > MAX_NESTING:
        report.too_deep(span)
        return Scalar(None, span)
    if isinstance(value, Mapping):
        return _fields(value.items(), span, depth, report)
    if isinstance(value, list | tuple):
        return Items(span, [_node(item, span, depth + 1, report) for item in value])
    return Scalar(value, span)


def _fields(pairs: Any, span: Span, depth: int, report: Report) -> Fields:
    return Fields(span, [Entry(str(key), span, _node(item, span, depth + 1, report)) for key, item in pairs])


def _lower(root: Fields, report: Report) -> Parsed:
    for group in root.entries:
        if fold(group.key) in _GROUPS and isinstance(group.value, Fields):
            if group.value.lost:
                root.lost.add(fold(group.key))
                group.value = Scalar(None, group.span)
                continue
            kind = fold(group.key).removesuffix("s")
            for member in group.value.entries:
                if not member.key.strip():
                    report.error("invalid-value", f"the id of this {kind} is empty", member.span, "name it")
                    root.lost.add(fold(group.key))
                fields = as_fields(member.value, f"{kind} {quoted(member.key)}", report)
                member.value = evolve(fields, span=member.span)
    data = Validator(report).validate(root, CREW, "the crew")
    if not data.lacks(*_GROUPS):
        _resolve_defaults(data)
        return report.parsed(Program(crew=lower_crew(data)))
    return report.parsed()


def _resolve_defaults(crew: Record) -> None:
    """Spell out what the YAML format leaves implicit, and turn the maps into lists."""
    for group in _GROUPS:
        crew.setdefault(group, {})
    agents = crew["agents"]
    for key, agent in agents.items():
        agent.setdefault("role", key)
    for task in crew["tasks"].values():
        agent = agents.get(task.get("agent"), {})
        options = crew.get("llm", {}) | agent.get("llm", {}) | task.get("llmOverride", {})
        schema = options.get("responseSchema", {}).get("schema", "")
        wanted = options.get("responseFormat", "json_schema" if schema else "text")
        task.update(jsonAnswer=wanted != "text", jsonSchema=schema if wanted == "json_schema" else "")
        can_write = "file_write" in (*agent.get("tools", ()), *task.get("tools", ()))
        if can_write and isinstance(deliverable := task.get("deliverable"), Record):
            deliverable.setdefault("source", "tool_call")
    for group in _GROUPS:
        for key, member in crew[group].items():
            member["key"] = key
        crew[group] = list(crew[group].values())
    # A mount may carry the id that the original's settings know it by: `<id>|/root`.
    crew["mounts"] = [mount.rpartition("|")[2] for mount in crew.get("mounts", ())]
