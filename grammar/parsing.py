"""Drives Lark token by token, to enforce the limits as it goes and to read on after a syntax error."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

from lark import Lark, Token, UnexpectedToken
from lark.parsers.lalr_interactive_parser import InteractiveParser

from orkeon.grammar.bounds import MAX_NESTING, MAX_SYNTAX_ERRORS, MAX_TOKENS
from orkeon.grammar.frontend import Report
from orkeon.grammar.ir import Span

END = "$END"
_DEPTH = {"LBRACE": 1, "LSQB": 1, "RBRACE": -1, "RSQB": -1}

# Given the unexpected token, the one before it, the expected types and the open brackets, reports the
# fault and returns the tokens to read in its place, or None to give up.
Repair = Callable[[Token, Token, Collection[str], list[Token]], list[Token] | None]


def load_grammar(name: str, **options: Any) -> Lark:
    # The `stray` rule only keeps its terminals in the lexer, so that any character makes a token.
    source = (Path(__file__).parent / name).read_text("utf-8")
    return Lark(source, parser="lalr", start=["start", "stray"], **options)


def span_of(token: Token, file: str) -> Span:
    return Span(file, token.line or 1, token.column or 1, token.end_line or 1, token.end_column or 1)


def parse(parser: Lark, text: str, file: str, report: Report, repair: Repair) -> Any:
    """The start rule's value, or None."""
    if not report.within_size(text, file):
        return None
    session = parser.parse_interactive(text, start="start")
    opened: list[Token] = []
    previous = Token("", "")
    errors = 0
    for count, token in enumerate(_tokens(session)):
        if len(opened) > MAX_NESTING or count > MAX_TOKENS:
            (report.too_long if count > MAX_TOKENS else report.too_deep)(span_of(previous, file))
            return None
        pending = [token]
        while pending:
            token = pending.pop()
            try:
                result = session.feed_token(token)
            except UnexpectedToken as error:
                errors += 1
                mended = repair(token, previous, error.expected, opened)
                if mended is None or errors >= MAX_SYNTAX_ERRORS:
                    return None
                pending.extend(reversed(mended))
                continue
            if token.type == END:
                return result
            if (step := _DEPTH.get(token.type)) == 1:
                opened.append(token)
            elif step:
                opened.pop()
            previous = token
    return None


def _tokens(session: InteractiveParser) -> Iterator[Token]:
    token = Token("", "")
    while True:
        try:
            for token in session.lexer_thread.lex(session.parser_state):  # type: ignore[no-untyped-call]
                yield token
        except UnexpectedToken as error:
            # Not valid at this point: feeding it raises again, in the one place that handles errors.
            yield (token := error.token)
        else:
            yield Token.new_borrow_pos(END, "", token)
            return
