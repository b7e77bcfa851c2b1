"""The text layer of a PDF."""

import io
import logging
import unicodedata

from pypdf import PdfReader

from orkeon.runtime.documents.content import Document
from orkeon.runtime.documents.limits import MAX_PAGES, Unreadable
from orkeon.runtime.documents.tables import joined

# It logs each flaw that it works around.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


def read(name: str, data: bytes) -> Document:
    return joined(pages(data))


def pages(data: bytes) -> list[Document]:
    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise Unreadable("it has a password; save a copy without one")
    if len(reader.pages) > MAX_PAGES:
        raise Unreadable(f"it has more than {MAX_PAGES} pages; split it")
    texts = [page.extract_text().translate(_LIGATURES).strip() for page in reader.pages]
    # What was typed into a form is no part of any page's text.
    fields = (reader.get_form_text_fields() or {}).items()
    if texts and (answers := [f"{label}: {value}" for label, value in fields if value]):
        texts[-1] = "\n".join([texts[-1], *answers]).strip()
    found = []
    for number, text in enumerate(texts, 1):
        # A font's broken character map can yield half a surrogate pair.
        text = text.encode(errors="replace").decode()
        if not text:
            found.append(Document("", gaps=(f"page {number} has no text; if it is a scan, run OCR on it",)))
        else:
            found.append(Document(f"[page {number}]\n{text}" if len(texts) > 1 else text))
    return found
