"""XML, as an outline with one record a line."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from bs4.dammit import EncodingDetector
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from orkeon.grammar.texts import Wording
from orkeon.runtime.data.limits import Unreadable, require_cells, require_nesting
from orkeon.runtime.data.readers.decoding import decode
from orkeon.runtime.data.values import Document, Grid


def read(name: str, data: bytes) -> Document:
    return document(parse(data))


def document(root: Element) -> Document:
    return Document("\n".join(outline(root)), tuple(_tables(root)))


def parse(data: bytes) -> Element:
    """The tree with its namespaces dropped, so that a path can use plain names."""
    # A byte order mark outranks a declaration that an editor left behind.
    declared = EncodingDetector.find_declared_encoding(data) if data.startswith(b"<") else None
    try:
        root: Element = fromstring(decode(data, declared).lstrip())
    except ParseError as error:
        raise Unreadable(Wording("refusals.not_xml", cause=error)) from None
    except DefusedXmlException:
        raise Unreadable(Wording("refusals.entities")) from None
    pending = [(root, 0)]
    while pending:
        element, depth = pending.pop()
        require_nesting(depth)
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
        pending += [(child, depth + 1) for child in element]
    return root


def outline(element: Element, depth: int = 0) -> Iterator[str]:
    fields = _fields(element)
    shown = [f"{key}: {value}" for key, value in (fields or element.attrib).items()]
    own = [] if fields else [_squeezed(element.text)]
    yield f"{' ' * depth}{element.tag}: {' | '.join(filter(None, [*own, *shown]))}".rstrip()
    for child in () if fields else element:
        yield from outline(child, depth + 1)
        if tail := _squeezed(child.tail):
            yield " " * (depth + 1) + tail


def _fields(element: Element) -> dict[str, str]:
    """The values of an element that is a flat record; none for any other."""
    fields = {**element.attrib, **{child.tag: _squeezed(child.text) for child in element}}
    flat = not any(len(child) or child.attrib or _squeezed(child.tail) for child in element)
    whole = len(fields) == len(element.attrib) + len(element) and not _squeezed(element.text)
    return fields if flat and whole else {}


def _tables(root: Element) -> Iterator[Grid]:
    records: dict[str, list[dict[str, str]]] = {}
    for element in root.iter():
        if fields := _fields(element):
            records.setdefault(element.tag, []).append(fields)
    for tag, rows in records.items():
        columns = tuple(dict.fromkeys(key for row in rows for key in row))
        require_cells(len(columns) * len(rows))
        yield Grid(tag, columns, tuple(tuple(row.get(key, "") for key in columns) for row in rows), ".")


def _squeezed(text: str | None) -> str:
    return " ".join((text or "").split())
