"""Reads the .ork language: its statements become the same nodes as JSON, and are validated alike."""

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from lark import Token, Tree

from orkeon.grammar.frontend import Parsed, Report
from orkeon.grammar.ir import Program, Span
from orkeon.grammar.lowering import lower_blueprint, lower_brief
from orkeon.grammar.names import fold, nearest, quoted, suggestion
from orkeon.grammar.nodes import Entry, Fields, Items, Node, Scalar
from orkeon.grammar.ork.keywords import FILE, Word, spellings
from orkeon.grammar.ork.syntax import Syntax
from orkeon.grammar.parsing import span_of
from orkeon.grammar.strings import STRING, unfence, unquote

_Holder = TypeVar("_Holder", Fields, Items)
_VALUES = ("WORD", "STRING", "FENCED")


def read_ork(text: str, file: str) -> Parsed:
    report = Report()
    syntax = Syntax(text, file, report)
    if syntax.tree is None:
        return report.parsed()
    root = Fields(Span(file, 1, 1, 1, 1))
    _Reader(syntax).block(syntax.tree, FILE, root, "the file")
    if not root.entries and not report.parsed().diagnostics:
        report.error("syntax-error", "the file is empty", root.span, "write a `brief`, a `crew` or both")
    parts: dict[str, Node] = {}
    for entry in root.entries:
        if parts.setdefault(entry.key, entry.value) is not entry.value:
            report.error("repeated-key", "a file holds one brief and one crew", entry.span, "keep one")
    brief = lower_brief(parts["brief"], report, spellings("brief")) if "brief" in parts else None
    crew = lower_blueprint(parts["blueprint"], report, spellings("crew")) if "blueprint" in parts else None
    return report.parsed(Program(brief, crew))


class _Reader:
    def __init__(self, syntax: Syntax) -> None:
        self.file = syntax.file
        self.report = syntax.report
        self.damaged = syntax.damaged
        # The lists and inner records made so far, by the record that holds them and their key.
        self._made: dict[tuple[int, str], Any] = {}

    def block(self, tree: Tree[Token], words: Mapping[str, Word], record: Fields, label: str) -> None:
        trailing: Mapping[str, Word] = {}
        last = record
        for statement in tree.children:
            if isinstance(statement, Token) and statement.type != "CHECK":
                continue
            parts: list[Any] = _check(statement) if isinstance(statement, Token) else statement.children
            keyword, values, text, _, _, block = parts
            if keyword.line in self.damaged or self.report.full:
                record.lost.add("*")
                continue
            name = self._name(keyword, words, trailing, label)
            if name != keyword and name in ("", "check") and values.children[0].type == "WORD":
                # The bare words that follow are prose or a check, not more statements.
                self.damaged.add(keyword.line)
                record.lost.add("*")
            elif name in trailing:
                self._statement(name, trailing[name], parts, last)
            elif name in words:
                last = self._statement(name, words[name], parts, record)
                trailing = words[name].block if words[name].trailing else {}
            elif text or block:
                record.lost.add("*")

    def _name(self, token: Token, words: Mapping[str, Word], trailing: Mapping[str, Word], label: str) -> str:
        if token in words or token in trailing:
            return str(token)
        known = {**words, **trailing}
        by_key = (name for name, word in known.items() if fold(word.key.rpartition(".")[2]) == fold(token))
        guess = next(by_key, None) or nearest(token, known)
        hint = suggestion(guess, known) + ("" if guess else "; a text stands between double quotes")
        if token == "agent" and "expect" in words:
            guess, hint = None, "write `task NAME by AGENT`"
        if leader := next(
            (name for name, word in words.items() if word.trailing and token in word.block), None
        ):
            guess, hint = None, f"`{token}` comes right after its `{leader}`"
        message = f"unknown key {quoted(token)} in {label}"
        self.report.error("unknown-key", message, span_of(token, self.file), hint)
        return guess or ""

    def _statement(self, name: str, word: Word, parts: list[Any], record: Fields) -> Fields:
        """Add one statement to `record`. Returns the record that it makes, if it makes one."""
        keyword, listed, text, origin, owner, block = parts
        place = span_of(keyword, self.file)
        values = [self._scalar(token) for token in listed.children if token.type in _VALUES]
        after = [self._scalar(text)] if text else []
        takes_text = len(word.head) == 2 or name == "sample"
        is_list = word.many and not word.head
        clauses = {str(clause.children[0]): clause.children[1] for clause in (origin, owner) if clause}
        if (
            (len(values) > 1 and not is_list)
            or (text and not takes_text)
            or (name == "sample" and not text)
            or not clauses.keys() <= set(word.clauses)
            or (word.key == "steps" and len(clauses) < len(word.clauses))
            or (block and not word.block)
        ):
            usage = word.usage or ("VALUE, VALUE" if is_list else "VALUE")
            self.report.error(
                "syntax-error", f"`{name}` is not written this way", place, f"write `{name} {usage}`"
            )
            record.lost.add("*")
            return Fields(place)
        if name == "sample":
            variables = self._inner(record, word.key.split("."), place)
            variables.entries.append(Entry(str(values[0].value), values[0].span, after[0]))
            return record
        if not word.head:
            for value in values:
                self._put(record, word.key, place, value, word.many)
            return record
        made = Fields(values[0].span)
        self._put(record, word.key, place, made, word.many)
        for key, value in zip(word.head, [*values, *after], strict=False):
            self._put(made, key, values[0].span, value)
        if word.key in ("acceptance", "steps"):
            self._put(made, "kind", place, Scalar(name, place))
        for clause, token in clauses.items():
            self._put(made, "agent" if clause == "by" else "source", place, self._scalar(token))
        if block:
            label = "the brief" if name == "brief" else f"{name} {quoted(values[0].value)}"
            self.block(block, word.block, made, label)
        return made

    def _put(self, record: Fields, path: str, place: Span, value: Node, many: bool = False) -> None:
        *groups, key = path.split(".")
        record = self._inner(record, groups, place)
        if many:
            self._child(record, key, Items(place)).items.append(value)
        else:
            record.entries.append(Entry(key, place, value))

    def _inner(self, record: Fields, keys: list[str], place: Span) -> Fields:
        for key in keys:
            record = self._child(record, key, Fields(place))
        return record

    def _child(self, record: Fields, key: str, new: _Holder) -> _Holder:
        # The record is stored too, so that its id is never reused.
        _, child = self._made.setdefault((id(record), key), (record, new))
        if child is new:
            record.entries.append(Entry(key, new.span, new))
        return cast("_Holder", child)

    def _scalar(self, token: Token) -> Scalar:
        span = span_of(token, self.file)
        if token.type == "STRING":
            return Scalar(unquote(token, span, self.report), span)
        return Scalar(unfence(token) if token.type == "FENCED" else str(token), span, token.type == "WORD")


def _check(token: Token) -> list[Any]:
    """A `check` clause as the parts of a statement. A check that is one string is that string's text."""
    rest = token.removeprefix("check")
    source = rest.strip()
    line, column = token.line or 1, (token.column or 1) + len(token) - len(rest.lstrip())
    kind = "STRING" if STRING.fullmatch(source) else "WORD"
    value = Token(kind, source, line=line, column=column, end_line=line, end_column=column + len(source))
    keyword = Token("WORD", "check", line=line, column=token.column, end_line=line, end_column=column - 1)
    return [keyword, Tree("values", [value]), None, None, None, None]
