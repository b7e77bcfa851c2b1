"""Checks on JSON, CSV, tables and headings."""

import json
import time
from collections.abc import Iterator
from typing import Any

from attrs import evolve

from orkeon.grammar.checks.tree import Labels, Schema, Valid
from orkeon.runtime.data.headings import unit_in
from orkeon.runtime.grading.check_context import Output
from orkeon.runtime.grading.checks.wording_checks import PATTERN_SECONDS
from orkeon.runtime.grading.facts import text_parts
from orkeon.runtime.grading.facts.data_text import MalformedError, fenced_body, read_csv, read_json, tables_of
from orkeon.runtime.grading.facts.markdown import outline, starts_item, unmarked
from orkeon.runtime.grading.facts.value_finder import Words, words_of
from orkeon.runtime.grading.outcome import Outcome, Translator


def structure(check: Valid | Schema | Labels, output: Output, say: Translator) -> Outcome:
    if isinstance(check, Labels) and check.kind == "headings":
        return _headings(check, output.text, say)
    fenced = fenced_body(output.text)
    try:
        outcome = _data(check, evolve(output, text=fenced) if fenced else output, say)
    except MalformedError as error:
        outcome = say.unmet(f"invalid_{error.kind}", reason=error.reason)
    if fenced and outcome.result == "met" and isinstance(check, Valid):
        outcome = say.unverified("fenced", evidence=outcome.evidence)
    advice = say.advice("answer_with", check=say.describe(check))
    return outcome if outcome.result == "met" else evolve(outcome, advice=advice)


def _data(check: Valid | Schema | Labels, output: Output, say: Translator) -> Outcome:
    text = output.text
    match check:
        case Valid("csv"):
            table = read_csv(text)
            size = {"columns": len(table.columns), "rows": len(table.rows)}
            if table.columns[1:] and table.rows and not text.rstrip().endswith((".", "!", "?")):
                return say.met("valid_csv", **size)
            is_prose = not table.columns[1:] and len(table.columns[0].split()) > 3
            return say.outcome("unmet" if is_prose else "unverified", "prose_csv", **size)
        case Valid(name):
            if isinstance(read_json(text), {"json-object": dict, "json-array": list}.get(name, object)):
                return Outcome("met", say.describe(check))
            return say.unmet("other_json", check=say.describe(check))
        case Schema(source):
            return _schema(json.loads(source), read_json(text), say)
        case Labels("keys"):
            return _keys(check, read_json(text), say)
    headers = [[column.heading or column.name for column in table.columns] for table in output.tables]
    headers += (list(table.columns) for table in tables_of(output.written))
    outcomes = [_names(check, _by_words(header, check), say) for header in headers or [[]]]
    return min(outcomes, key=lambda outcome: outcome.result != "met")


def _by_words(header: list[str], check: Labels) -> dict[Words, str]:
    """`Amount (EUR)` is the column `amount`."""
    wanted = set(map(words_of, check.names))
    found = {}
    for name in header:
        short = words_of(name.rpartition(" ")[0] or name.rpartition("_")[0]) if unit_in(name) else ()
        found[short if short in wanted and words_of(name) not in wanted else words_of(name)] = name
    return found


def _names(check: Labels, found: dict[Any, str], say: Translator) -> Outcome:
    """`found` maps each name, in the form in which names compare, to its spelling."""
    wanted = {name if check.kind == "keys" else words_of(name): name for name in check.names}
    kind = say(f"kind_{check.kind}")
    if missing := [name for key, name in wanted.items() if key not in found]:
        return say.unmet(
            "labels_missing", kind=kind, names=say.quoted(missing), found=say.quoted(found.values())
        )
    if check.only and (extra := [name for key, name in found.items() if key not in wanted]):
        return say.unmet("labels_extra", kind=kind, names=say.quoted(extra))
    return say.met("labels_found", kind=kind, names=say.quoted(check.names))


def _keys(check: Labels, value: Any, say: Translator) -> Outcome:
    records = value if isinstance(value, list) and value else [value]
    for record in records:
        outcome = _names(check, {key: key for key in record} if isinstance(record, dict) else {}, say)
        if outcome.result != "met":
            inner = (item for item in _objects(record) if item is not record)
            if any(set(check.names) <= item.keys() for item in inner):
                return say.unverified("nested_keys")
            break
    return outcome


def _objects(value: Any) -> Iterator[dict[str, Any]]:
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, dict):
            yield item
            pending += item.values()
        elif isinstance(item, list):
            pending += item


def _schema(schema: Any, value: Any, say: Translator) -> Outcome:
    import regex
    from jsonschema import Draft202012Validator, ValidationError, validators
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    deadline = time.monotonic() + 5 * PATTERN_SECONDS

    def timed_pattern(_: Any, expression: str, item: Any, __: Any) -> Iterator[ValidationError]:
        left = max(deadline - time.monotonic(), 0.001)
        if isinstance(item, str) and not regex.search(expression, item, timeout=left):
            yield ValidationError(f"{item!r} does not match {expression!r}")

    for part in _objects(schema):
        if "patternProperties" in part:
            return say.unverified("pattern_properties")
        # It would switch to a validator without the time limit.
        part.pop("$schema", None)
    timed = validators.extend(Draft202012Validator, {"pattern": timed_pattern})  # type: ignore[no-untyped-call]
    try:
        # With an empty registry, a $ref is never fetched.
        errors = list(timed(schema, registry=Registry()).iter_errors(value))
    except (TimeoutError, RecursionError, Unresolvable, regex.error) as error:
        return say.unverified("schema_unusable", reason=error)
    if errors:
        faults = (f"{error.json_path}: {error.message[:160]}" for error in errors)
        return Outcome("unmet", say.listed(faults, "; "))
    return say.met("follows_schema")


def _headings(check: Labels, text: str, say: Translator) -> Outcome:
    def key(line: str) -> tuple[str, ...]:
        return words_of(unmarked(line.strip("*_ ")))

    found = {key(title): title for title in text_parts.parts(text, "heading")[-1]}
    # In plain text, a heading is a line of its own with something under it.
    alone = [line for line in outline(text).outside_code if line.strip()][:-1]
    wanted = set(map(words_of, check.names))
    found |= {key(line): line for line in alone if key(line) in wanted and not starts_item(line)}
    outcome = _names(check, found, say)
    if outcome.result == "met":
        return outcome
    advice = say.advice("use_headings", names=say.quoted(f"## {name}" for name in check.names))
    labels = [*found, *(key(line.partition(":")[0]) for line in text.splitlines() if ":" in line)]
    if not check.only and all(any(set(name) <= set(label) for label in labels) for name in wanted):
        return Outcome("unverified", say("heading_holds_words", evidence=outcome.evidence), advice)
    return evolve(outcome, advice=advice)
