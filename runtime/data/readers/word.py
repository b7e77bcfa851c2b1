"""Word documents, which mammoth turns into HTML."""

import io
import re
import zipfile

import mammoth
from attrs import evolve
from lxml import etree

from orkeon.grammar.texts import Wording
from orkeon.runtime.data.limits import Unreadable, office_archive
from orkeon.runtime.data.readers import web_page
from orkeon.runtime.data.readers.pictures import is_content
from orkeon.runtime.data.readers.word_markup import parse, simplify
from orkeon.runtime.data.readers.word_numbering import Styles, W, write_numbers
from orkeon.runtime.data.values import Document

# About 1,000 pages as Word saves them.
MAX_TAGS = 2_000_000

_STORY = re.compile(r"word/(document\d*|footnotes|endnotes|comments)\.xml")
_MARGIN = re.compile(r"word/(header|footer)\d*\.xml")
# Lists are left out, since their numbers are in the text by then.
_STYLE_MAP = "\n".join(
    [
        "comment-reference => sup",
        *(f"p[style-name='heading {level}'] => h{level}:fresh" for level in range(1, 7)),
    ]
)
_LINK_BACK = re.compile(r'<a href="#[a-z]+-ref-[^"]*">↑</a>')


def read(name: str, data: bytes, include_tables: bool = True) -> Document:
    parts = _xml_parts(data)
    stories = {path: parse(xml) for path, xml in parts.items() if _STORY.fullmatch(path)}
    body = next((body for story in stories.values() for body in story.iterfind(f"{W}body")), None)
    if body is None:
        raise Unreadable(Wording("refusals.not_word"))
    has_pictures = next(body.iter(f"{W}drawing", f"{W}pict"), None) is not None
    gaps = []
    if has_pictures and is_content(_heaviest_picture(data), "".join(body.itertext(f"{W}t"))):
        gaps.append(Wording("refusals.only_pictures"))
    if body.find(f".//{W}altChunk") is not None:
        gaps.append(Wording("refusals.imported_part"))
    # Each section may have a header and a footer for its first, odd and even pages, often alike.
    margins = (parse(parts[path]) for path in sorted(parts, reverse=True) if _MARGIN.fullmatch(path))
    for margin in {"".join(margin.itertext()): margin for margin in margins}.values():
        body.extend(margin)
    styles = Styles(parse(parts.get("word/styles.xml", b"<none/>")))
    numbering = parse(parts.get("word/numbering.xml", b"<none/>"))
    for path, story in stories.items():
        simplify(story, styles)
        write_numbers(story, numbering, styles)
        parts[path] = etree.tostring(story)
    document = web_page.from_text(name, _html(parts), tables=include_tables)
    return evolve(document, gaps=tuple(gaps))


def _xml_parts(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(office_archive(data)) as archive:
        parts = {path: archive.read(path) for path in archive.namelist() if path.endswith((".xml", ".rels"))}
    if sum(xml.count(b"<") for xml in parts.values()) > MAX_TAGS:
        raise Unreadable(Wording("refusals.too_many_tags", limit=MAX_TAGS))
    return parts


def _heaviest_picture(data: bytes) -> int:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return max((entry.file_size for entry in archive.infolist() if "media/" in entry.filename), default=0)


def _html(parts: dict[str, bytes]) -> str:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for path, xml in parts.items():
            archive.writestr(path, xml)
    converted = mammoth.convert_to_html(
        file, style_map=_STYLE_MAP, include_default_style_map=False, include_embedded_style_map=False
    )
    return _LINK_BACK.sub("", converted.value)
