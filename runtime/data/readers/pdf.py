"""A PDF's text, by its place on the page."""

import io
import logging
import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import pdfplumber
from attrs import evolve
from pdfminer.pdfdocument import PDFPasswordIncorrect
from pdfplumber.page import Page
from pdfplumber.utils.exceptions import PdfminerException
from pdfplumber.utils.text import extract_words

from orkeon.grammar.texts import Wording
from orkeon.runtime.data.grids import joined
from orkeon.runtime.data.limits import MAX_PAGES, MAX_SCANNED_PAGES, Unreadable, require_scanned_pages
from orkeon.runtime.data.readers import pdf_forms, scan
from orkeon.runtime.data.readers.marks import BOXES
from orkeon.runtime.data.readers.page_lines import Box, lines_of
from orkeon.runtime.data.readers.page_tables import PageReader, whole_tables
from orkeon.runtime.data.readers.pdf_rules import ruled_tables, unstruck, vertical_rules
from orkeon.runtime.data.values import Document

# They log each flaw that they work around.
for library in ("pdfminer", "pdfplumber"):
    logging.getLogger(library).setLevel(logging.CRITICAL)

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_UNKNOWN = "\ufffd"
# A scanner may stamp its name or a page number on a picture of the page.
_STAMP_LETTERS = 80
# Letters that were turned into outlines are curves.
_OUTLINE_CURVES = 50


def read(name: str, data: bytes) -> Document:
    return joined(pages(data, name))


def pages(data: bytes, name: str = "table") -> list[Document]:
    reader, found, has_scans = PageReader(name), [], False
    with _opened(data) as file:
        if len(file.pages) > MAX_PAGES:
            raise Unreadable(Wording("refusals.too_many_pages", count=MAX_PAGES))
        if "NeedsRendering" in file.doc.catalog:
            raise Unreadable(Wording("refusals.adobe_form"))
        for number, page in enumerate(file.pages, 1):
            if not _is_scan(page):
                document = _text_layer(page, reader)
            elif scan.is_installed():
                if not has_scans:
                    _count_scans(file.pages[number - 1 :])
                has_scans = True
                document = scan.pdf_page(data, number - 1, reader)
            else:
                document = evolve(_text_layer(page, reader), gaps=(scan.missing_extra(),))
            page.close()
            label = f"[page {number}]\n" if document.text and len(file.pages) > 1 else ""
            gaps = tuple(Wording("refusals.page", number=number, fault=gap) for gap in document.gaps)
            found.append(evolve(document, text=label + document.text, gaps=gaps))
    whole = joined(found)
    if whole.gaps and not whole.text:
        raise Unreadable(whole.gaps[0])
    return whole_tables(found)


def _count_scans(pages: Sequence[Page]) -> None:
    """Before the first is recognised, which takes far longer than looking at them all."""
    count = 0
    for page in pages if len(pages) > MAX_SCANNED_PAGES else ():
        count += _is_scan(page)
        page.close()
        require_scanned_pages(count)


def _opened(data: bytes) -> pdfplumber.pdf.PDF:
    try:
        return pdfplumber.open(io.BytesIO(data))
    except PdfminerException as error:
        if isinstance(error.args[0], PDFPasswordIncorrect):
            raise Unreadable(Wording("refusals.password")) from None
        raise


def _is_scan(page: Page) -> bool:
    letters = [text for char in page.chars if (text := _letter(char)).strip()]
    if not letters:
        return bool(page.images) or len(page.curves) > _OUTLINE_CURVES
    # A font may not say which letters its shapes are.
    if letters.count(_UNKNOWN) * 5 > len(letters):
        return True
    covered = sum(image["width"] * image["height"] for image in page.images)
    return len(letters) < _STAMP_LETTERS and covered * 2 > page.width * page.height


def _letter(char: dict[str, Any]) -> str:
    text: str = char["text"]
    if text.startswith("(cid:"):
        return _UNKNOWN
    # A broken character map can yield half a surrogate pair.
    return text if text.isascii() else text.encode(errors="replace").decode().translate(_LIGATURES | BOXES)


def _angle(char: dict[str, Any]) -> int:
    return round(math.degrees(math.atan2(char["matrix"][1], char["matrix"][0])) / 10) * 10 % 360


def _upright(page: Page) -> Page:
    """Turned as a reader would turn it."""
    angle = Counter(map(_angle, page.chars)).most_common(1)[0][0] if page.chars else 0
    if angle not in (90, 180, 270):
        return page
    source = page.page_obj
    source.rotate = source.attrs["Rotate"] = (page.rotation + angle) % 360
    return Page(page.pdf, source, page.page_number)


def _text_layer(page: Page, reader: PageReader) -> Document:
    page = _upright(page)
    by_angle = defaultdict(list)
    for char in {(c["text"], round(c["x0"] * 2), round(c["top"])): c for c in page.chars}.values():
        by_angle[_angle(char)].append(char | {"text": _letter(char), "size": round(char["size"])})
    words = unstruck(page, list(_words(by_angle.pop(0, []))))
    words += list(pdf_forms.answers(page, words))
    tables, words = ruled_tables(page, words)
    # Stamps, watermarks and notes up the margin would fall among the figures.
    slanted = [" ".join("".join(char["text"] for char in chars).split()) for chars in by_angle.values()]
    notes = map(Document, [*slanted, *pdf_forms.comments(page)])
    return joined([reader.read(lines_of(words, vertical_rules(page)), tables), *notes])


def _words(chars: Sequence[dict[str, Any]]) -> Iterator[Box]:
    found = extract_words(
        list(chars), x_tolerance_ratio=0.1, y_tolerance=1, use_text_flow=True, extra_attrs=["size"]
    )
    for word in found:
        text = unicodedata.normalize("NFC", word["text"])
        if text:
            yield Box(text, word["x0"], word["x1"], word["top"], word["bottom"])
