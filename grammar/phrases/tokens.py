"""A statement cut into words, and the open word classes that the rules call in capitals."""

import re
import unicodedata
from collections.abc import Iterator

from orkeon.grammar.checks.writer import quote
from orkeon.grammar.frozen import frozen
from orkeon.grammar.phrases.numerals import spelled_number
from orkeon.grammar.words import folded

_TOKEN = re.compile(
    r"""(?P<quoted>"[^"]+"|“[^”]+”|«[^»]+»|„[^“]+“|`[^`]+`|(?<!\w)['‘](?:[^'‘’]|(?<=\w)['’](?=\w))+['’](?!\w))
    |(?P<variable>\{\w+\})
    |(?P<file>(?<!\w)/[\w-]+(?:/[\w-]+)*/[\w-]+(?:\.\w+)*|[\w/.-]*\w\.(?i:csv|tsv|xlsx|json|txt|md|pdf|docx|eml|html|xml)\b)
    |(?P<number>(?:\d{1,3}(?:[,\s]\d{3})+|\d+)(?!\w|[.,]\d)(?:-(?=[a-z]))?)
    |(?P<word>\w+?n['’]t\b|(?i:it|there)['’]s\b|(?i:[cdjlns]|qu|jusqu)['’]|\w+(?:[-.]\w+)*)
    |(?P<mark><=|>=|\S)""",
    re.VERBOSE,
)
_SPELLED_OUT = {
    **{"can't": "can not", "cannot": "can not", "won't": "will not", "dont": "do not", "doesnt": "does not"},
    **{"it's": "it is", "there's": "there is", "once": "1 time", "twice": "2 times", "thrice": "3 times"},
    **{"≤": "<=", "≥": ">=", "–": "-", "—": "-", "&": "and"},
}


@frozen
class Token:
    kind: str
    # What the rules' words are compared with.
    key: str
    # As typed. A hyphenated word is `width` tokens, of which the first holds the whole text.
    text: str = ""
    width: int = 1


def tokenize(statement: str) -> list[Token]:
    tokens = []
    for found in _TOKEN.finditer(unicodedata.normalize("NFC", statement)):
        kind, text = found.lastgroup or "", found[0]
        if kind in ("quoted", "variable", "file"):
            tokens.append(Token(kind, "", text[1:-1].strip() if kind == "quoted" else text))
        elif kind == "number":
            tokens.append(Token(kind, re.sub(r"\D", "", text), text))
        else:
            first, *others = _keys(folded(text))
            tokens += [Token(kind, first, text, 1 + len(others)), *(Token("piece", key) for key in others)]
    return tokens


def _keys(word: str) -> list[str]:
    if word in _SPELLED_OUT:
        return _SPELLED_OUT[word].split()
    if word.endswith("n't"):
        return [word[:-3], "not"]
    if len(word) == 1:
        return [word]
    return [word[:-1] + "e"] if word.endswith("'") else word.split("-")


class WordClasses:
    """For a class and a position: each way to read it, as (next position, check-language text)."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.keys = [token.key for token in tokens]
        words = [token.text for token in tokens if token.kind == "word"]
        # In a statement typed in capitals or as a title, a capital does not mark a name.
        self._capitals_tell = any(map(str.islower, words)) or (len(words) == 2 and not words[0].isupper())

    def read(self, name: str, at: int) -> Iterator[tuple[int, str]]:
        if at >= len(self.tokens):
            return
        token = self.tokens[at]
        word, end = token.kind == "word", at + token.width
        match name:
            case "NUMBER" if token.key.isdecimal() and len(token.key) < 10:
                yield at + 1, str(int(token.key))
            case "NUMBER" if spelled := spelled_number(self.keys, at):
                yield spelled[1], str(spelled[0])
            case "QUOTED" if token.kind in ("quoted", "variable") and token.text:
                yield end, quote(token.text)
            case "FILE" if token.kind == "file" or (token.kind == "quoted" and _is_file(token.text)):
                yield end, quote(token.text)
            case "WORD" if word and token.text[-1].isalnum():
                yield end, token.text
            case "CODE" if token.kind == "number" or (word and re.search(r"\d", token.text)):
                yield end, token.text
            case "NAME" if word and self._capitals_tell and token.text[0].isupper():
                yield end, token.text


def _is_file(text: str) -> bool:
    found = _TOKEN.fullmatch(re.sub(r"[^\w/.]", "_", text))
    return bool(found and found["file"])
