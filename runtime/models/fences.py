"""The fenced blocks in which models wrap what they were asked for."""

from typing import NamedTuple


class Fence(NamedTuple):
    language: str
    body: str
    # Nothing stands before or after it.
    is_whole: bool


def fenced_blocks(text: str) -> list[Fence]:
    """Only those that are closed: the end of any other may be missing."""
    if "```" not in text:
        return []
    from markdown_it import MarkdownIt

    tokens = MarkdownIt().disable(["code", "html_block", "inline"]).parse(text)
    return [
        Fence(token.info.strip().lower(), token.content.removesuffix("\n"), len(tokens) == 1)
        for token in tokens
        if token.type == "fence" and token.map and _is_closed(token.content, *token.map)
    ]


def _is_closed(content: str, start: int, end: int) -> bool:
    return content[-1:] in ("", "\n") and end - start == content.count("\n") + 2
