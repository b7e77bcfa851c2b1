"""Composes YAML into nodes from the C parser's events.

PyYAML's own composer recurses without bound and leaves the cost of aliases to whoever walks the result.
"""

import re
from typing import Any

import yaml

from orkeon.grammar.bounds import MAX_ALIAS_EXPANSION, MAX_NESTING, MAX_TOKENS
from orkeon.grammar.frontend import Report
from orkeon.grammar.ir import Span
from orkeon.grammar.names import nearest, quoted
from orkeon.grammar.nodes import Entry, Fields, Items, Node, Scalar

_NULLS = ("", "~", "null", "Null", "NULL")
_ALIAS_IN_TEXT = re.compile(r"(?<![\w*])\*([\w-]+)(?![\w*])")
# What an aliased node costs beside its text.
_NODE_WEIGHT = 16


class _RefusedError(Exception):
    """The fault is reported, and the file is given up."""


class Composer:
    """The limits hold over all the files that one composer reads."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self._events = 0
        self._expansion = 0

    def compose(self, text: str, file: str) -> Node:
        self._file = file
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._texts: dict[str, str] = {}
        self._weight = 0
        start = Span(file, 1, 1, 1, 1)
        try:
            if self.report.within_size(text, file):
                return self._document(text) or Fields(start)
        except yaml.MarkedYAMLError as error:
            self._syntax_error(error)
        except yaml.reader.ReaderError as error:
            before = text.encode()[: error.position].decode(errors="ignore")
            line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
            place = Span(file, line, column, line, column + 1)
            self.report.error("syntax-error", "a control character is not allowed here", place, "remove it")
        except UnicodeError:
            hint = "remove the `%` escapes from its `!tag`"
            self.report.error("syntax-error", "the file holds something that is not text", start, hint)
        except _RefusedError:
            pass
        return Fields(start, lost={"*"})

    def _document(self, text: str) -> Node | None:
        self._stream = yaml.parse(text, yaml.CSafeLoader)
        root = None
        for event in self._stream:
            if isinstance(event, yaml.NodeEvent):
                node = self._node(event, 0, False)
                if isinstance(node, Scalar) and node.value is None:
                    continue
                if root is not None:
                    self.report.error(
                        "syntax-error", "a file holds one document", node.span, "remove the `---`"
                    )
                    raise _RefusedError
                root = node
        return root

    def _node(self, event: Any, depth: int, shared: bool) -> Node:
        """`shared` is true under the root's `anchors`, whose texts also expand inside block scalars."""
        span = self._span(event.start_mark, event.end_mark)
        self._events += 1
        if depth > MAX_NESTING or self._events > MAX_TOKENS:
            (self.report.too_deep if depth > MAX_NESTING else self.report.too_long)(span)
            raise _RefusedError
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor or "", span)
        before = self._weight
        self._weight += _NODE_WEIGHT
        node: Node
        if isinstance(event, yaml.ScalarEvent):
            node = self._scalar(event, span)
            if shared and event.anchor:
                self._texts[event.anchor] = str(node.value or "").rstrip("\n")
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Items(span)
            while not isinstance(item := next(self._stream), yaml.SequenceEndEvent):
                node.items.append(self._node(item, depth + 1, shared))
        else:
            node = self._mapping(span, depth, shared)
        if event.anchor:
            self._anchors[event.anchor] = node, self._weight - before
        return node

    def _scalar(self, event: yaml.ScalarEvent, span: Span) -> Scalar:
        text = event.value
        if event.style in ("|", ">") and self._texts:
            text = _ALIAS_IN_TEXT.sub(lambda alias: self._shared_text(alias, span), text)
        self._weight += len(text)
        bare = not event.style and not event.tag
        return Scalar(None if bare and text in _NULLS else text, span, bare)

    def _mapping(self, span: Span, depth: int, shared: bool) -> Fields:
        fields = Fields(span)
        merged: list[Entry] = []
        while not isinstance(event := next(self._stream), yaml.MappingEndEvent):
            key = self._node(event, depth + 1, False)
            if not isinstance(key, Scalar):
                hint = "a text that starts with `{` or `[` stands between quotes"
                self.report.error("syntax-error", "a key must be a plain name", key.span, hint)
                raise _RefusedError
            name = (
                event.value if key.value is None and isinstance(event, yaml.ScalarEvent) else str(key.value)
            )
            is_shared = depth == 0 and name == "anchors"
            value = self._node(next(self._stream), depth + 1, shared or is_shared)
            sources = value.items if isinstance(value, Items) else [value]
            if name == "<<" and key.bare and all(isinstance(source, Fields) for source in sources):
                merged += (
                    entry for source in sources if isinstance(source, Fields) for entry in source.entries
                )
            elif not is_shared:
                fields.entries.append(Entry(name, key.span, value))
        taken = {entry.key for entry in fields.entries}
        for entry in merged:
            if entry.key not in taken:
                taken.add(entry.key)
                fields.entries.append(entry)
        return fields

    def _alias(self, name: str, span: Span) -> Node:
        if name not in self._anchors:
            guess = nearest(name, self._anchors)
            hint = (
                f"did you mean `*{guess}`?" if guess else "define it earlier in this file, or quote the text"
            )
            self.report.error("syntax-error", f"unknown anchor {quoted(name)}", span, hint)
            raise _RefusedError
        node, weight = self._anchors[name]
        self._weight += weight
        self._expand(weight, span)
        return node

    def _shared_text(self, alias: re.Match[str], span: Span) -> str:
        text = self._texts.get(alias[1], alias[0])
        self._expand(len(text), span)
        return text

    def _expand(self, weight: int, span: Span) -> None:
        self._expansion += weight
        if self._expansion > MAX_ALIAS_EXPANSION:
            message = f"the aliases expand to more than {MAX_ALIAS_EXPANSION // 2**20} MiB"
            self.report.error("over-limit", message, span, "keep long texts in files that the tasks read")
            raise _RefusedError

    def _syntax_error(self, error: yaml.MarkedYAMLError) -> None:
        if "nesting depth" in (error.problem or ""):
            self.report.too_deep(self._span(error.problem_mark, error.problem_mark))
            return
        unclosed = "end of stream" in (error.problem or "") and error.context_mark
        mark = unclosed or error.problem_mark
        message = " ".join(filter(None, (error.problem, error.context)))
        hint = "check the indentation; a text that holds `: ` or starts with a symbol stands between quotes"
        self.report.error("syntax-error", f"invalid YAML: {message}", self._span(mark, mark), hint)

    def _span(self, start: Any, end: Any) -> Span:
        return Span(self._file, start.line + 1, start.column + 1, end.line + 1, end.column + 1)
