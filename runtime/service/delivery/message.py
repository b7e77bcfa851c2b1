"""A message, and how a notice is made to fit a service."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal

from attrs import evolve, field

from orkeon.compiler.backends.markup import one_line
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import say
from orkeon.runtime.steps.report import to_html, to_markdown, to_text
from orkeon.runtime.steps.report.layout import preview
from orkeon.runtime.steps.report.model import Block, Chart, Listing, Paragraph, Report

Markup = Literal["html", "markdown", "text"]
# Apprise's names for them.
Tone = Literal["info", "success", "failure"]

# Encoded, they stay below the 20 MB that mail servers commonly take.
MAX_ATTACHED_BYTES = 10_000_000
_PREVIEW_ROWS = (1000, 500, 200, 100, 50, 30, 20, 15, 10, 7, 5, 3, 2)
_WRITERS = {"html": to_html.write, "markdown": to_markdown.write, "text": to_text.write}
# What opens a mention in Slack, Teams, Discord and their like. A mail address is none.
_MENTION = re.compile(r"<(?=[!@#]|at\b)|(?<!\w)@(?=\S)|@(?=(?:everyone|here|channel|all|room)\b)", re.I)


@frozen
class Notice:
    """What there is to tell, whatever the service."""

    subject: str
    page: Report
    tone: Tone = "info"
    files: Mapping[str, bytes] = field(factory=dict)
    # Where the whole result can be read.
    place: str = ""


@frozen
class Capacity:
    """What a service takes. Sizes are in bytes, which no service counts fewer of than characters."""

    markup: Markup
    body: int
    subject: int
    takes_files: bool
    # Chat services draw no table, and their letters are not all as wide.
    shows_tables: bool = True


@frozen
class Message:
    subject: str
    body: str
    markup: Markup
    tone: Tone
    files: Mapping[str, bytes]


def fitted(notice: Notice, capacity: Capacity) -> Message:
    page = notice.page
    files = _attachable(notice.files) if capacity.takes_files else {}
    # Mail readers drop a drawing and keep its labels.
    blocks: list[Block] = [block for block in page.blocks if not isinstance(block, Chart)]
    left_out = [name for name in notice.files if name not in files]
    whereabouts = say(page.language, "delivery.kept", place=notice.place) if notice.place else ""
    if left_out:
        sentence = say(page.language, "delivery.not_attached", names=", ".join(left_out))
        blocks.append(Paragraph.of(f"{sentence} {whereabouts}", "quiet"))

    def written(blocks: list[Block]) -> str:
        if not capacity.shows_tables:
            blocks = [line for block in blocks for line in _as_lines(block, page.language)]
        text = _WRITERS[capacity.markup](evolve(page, blocks=tuple(blocks))).decode()
        if capacity.markup == "html":
            return text
        # The subject stands for the page's title.
        return _without_mentions(text.partition("\n\n")[2] if capacity.subject else text)

    def versions() -> Iterator[str]:
        longest = max((len(block.rows) for block in blocks if isinstance(block, Listing)), default=0)
        if longest <= _PREVIEW_ROWS[0]:
            yield written(blocks)
        rest = say(page.language, "delivery.attached") if files and not left_out else whereabouts
        shortened = Paragraph.of(f"{say(page.language, 'delivery.shortened')} {rest}".strip(), "note")
        body = blocks[:-1] if left_out else blocks
        for rows in (rows for rows in _PREVIEW_ROWS if rows < longest):
            yield written([*preview(body, rows, page.language), shortened])
        body, room = list(preview(body, 1, page.language)), capacity.body
        while room:
            yield written([*_opening(body, room), shortened])
            room = room * 3 // 4
        yield written([Paragraph.of(say(page.language, "delivery.shortened"))])

    for text in versions():
        if len(text.encode()) <= capacity.body:
            break
    return Message(_subject(notice.subject, capacity), text, capacity.markup, notice.tone, files)


def as_repeat(message: Message, capacity: Capacity, language: str) -> Message:
    """So that nobody acts twice on a message whose first try may have arrived."""
    mark = say(language, "delivery.repeat")
    if capacity.subject:
        return evolve(message, subject=_subject(f"{mark} {message.subject}", capacity))
    body = f"{mark}\n\n{message.body}"
    return evolve(message, body=body) if len(body.encode()) <= capacity.body else message


def _as_lines(block: Block, language: str) -> Iterator[Block]:
    """A line for each row: what names it, then its other cells, each after its heading."""
    if not isinstance(block, Listing):
        yield block
        return
    labels = [say(language, "report.label", label=heading) for heading in block.headings]
    for cells in block.texts(language):
        name, *others = map(one_line, cells)
        parts = [name, *(f"{label} {cell}" for label, cell in zip(labels[1:], others, strict=True) if cell)]
        yield Paragraph.of(" · ".join(filter(None, parts)), "item")


def _opening(blocks: list[Block], room: int) -> Iterator[Block]:
    """The first blocks, up to about `room` characters. No cut falls within a word or a figure."""
    for block in blocks:
        if isinstance(block, Paragraph) and len(block.text) > room:
            words = block.text[:room].rpartition(" ")[0]
            yield Paragraph.of(words.rstrip("0123456789 ,.") + " …", block.style)
            return
        room -= len(block.text) if isinstance(block, Paragraph) else 40
        if room < 0:
            return
        yield block


def _attachable(files: Mapping[str, bytes]) -> dict[str, bytes]:
    kept, room = {}, MAX_ATTACHED_BYTES
    for name, data in files.items():
        if 0 < len(data) <= room:
            kept[name] = data
            room -= len(data)
    return kept


def _subject(text: str, capacity: Capacity) -> str:
    # A mail reader would decode what follows =?, line breaks included.
    text = one_line(text).replace("=?", "= ?")
    text = text if capacity.markup == "html" else _without_mentions(text)
    return text if len(text) <= capacity.subject else (text[: capacity.subject - 1] + "…")[: capacity.subject]


def _without_mentions(text: str) -> str:
    return _MENTION.sub("\\g<0>\N{ZERO WIDTH SPACE}", text)
