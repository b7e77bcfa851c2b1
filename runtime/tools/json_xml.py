"""The tools for JSON and XML. Their input is a file or the text itself."""

import re
from typing import Any
from xml.etree.ElementTree import Element

from orkeon.grammar.paths import is_virtual
from orkeon.rules.catalogue import suffix
from orkeon.runtime.data.documents import read_text, reading
from orkeon.runtime.data.readers import json_data, xml_data
from orkeon.runtime.data.values import Document
from orkeon.runtime.tools.arguments import BadArguments
from orkeon.runtime.tools.passage import Passage, lines_of
from orkeon.runtime.tools.tool_context import ToolContext, ToolError

_MAX_DESCENTS = 2


def json_tool(bench: ToolContext, input: str, operation: str = "parse", query: str = "") -> Passage:
    if operation == "query" and not query:
        raise BadArguments("the operation query needs a query")
    if not is_virtual(input) and not re.fullmatch(r"[^\n\"{\[]+\.[A-Za-z]\w*", input):
        with reading("the input"):
            return Passage(lines_of(json_data.layout(_follow(json_data.parse(input), query))))
    with bench.opened(input) as (path, data), reading(path):
        value = json_data.parse(read_text(path, data))
        document = bench.parse(path, data) if suffix(path) == ".json" else Document(json_data.layout(value))
    text = json_data.layout(_follow(value, query))
    bench.record(path, document)
    return Passage(lines_of(text), (path,))


def xml_parser(bench: ToolContext, input: str, operation: str = "parse", xpath: str = "") -> Passage:
    if operation.lower() == "query" and not xpath:
        raise BadArguments("the operation query needs an xpath")
    if input.lstrip().startswith("<"):
        with reading("the input"):
            root = xml_data.parse(re.sub(r"^\s*<\?xml[^>]*>", "", input).encode())
        return Passage(lines_of(_select(root, xpath)))
    with bench.opened(input) as (path, data), reading(path):
        root = xml_data.parse(data)
    text = _select(root, xpath)
    bench.record(path, xml_data.document(root))
    return Passage(lines_of(text), (path,))


def _follow(value: Any, query: str) -> Any:
    steps = re.findall(r"[^.\[\]'\"]+", query.strip().removeprefix("$"))
    found, many = [value], False
    for step in steps:
        if step == "*":
            found, many = [child for item in found for child in _children(item)], True
        else:
            found = [_child(item, step) for item in found]
    return found if many else found[0]


def _children(value: Any) -> list[Any]:
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []


def _child(value: Any, step: str) -> Any:
    if isinstance(value, dict):
        if step in value:
            return value[step]
        raise ToolError(f"there is no key {step!r}, only: {', '.join(list(value)[:30])}")
    if not isinstance(value, list):
        raise ToolError(f"{step!r} is asked of a single value")
    if re.fullmatch(r"-?\d{1,9}", step) and -len(value) <= int(step) < len(value):
        return value[int(step)]
    raise ToolError(f"{step!r} is asked of a list of {len(value)} items; use [0] for one or [*] for all")


def _select(root: Element, xpath: str) -> str:
    """ElementTree's subset of XPath, plus a final text() or attribute. Full XPath has no time bound."""
    if not xpath:
        return "\n".join(xml_data.outline(root))
    steps, slash, last = re.sub(r"\b[\w-]+:(?=\w)(?![^\[]*\])", "", xpath).rpartition("/")
    if last != "text()" and not last.startswith("@"):
        steps, last = steps + slash + last, ""
    above = Element("")
    above.append(root)
    try:
        if steps.count("//") > _MAX_DESCENTS or ".." in steps:
            raise SyntaxError
        steps = steps + "/*" if steps.endswith("/") else steps
        found = above.findall(f".{steps}") if steps.startswith("/") else root.findall(steps or ".")
    # What ElementTree raises for a path that it does not understand.
    except (SyntaxError, KeyError, TypeError):
        raise BadArguments(
            "the xpath may use names, *, //, [@a='v'], [tag='v'], [1], text() and @a"
        ) from None
    if last == "text()":
        lines = ["".join(element.itertext()).strip() for element in found]
    elif last:
        lines = [element.attrib[last[1:]] for element in found if last[1:] in element.attrib]
    else:
        lines = [line for element in found for line in xml_data.outline(element)]
    if not lines:
        raise ToolError(f"nothing matches {xpath}; leave the xpath out to see the whole document")
    return "\n".join(lines)
