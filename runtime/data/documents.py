"""Any file to a Document, through the reader that its suffix calls for."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import PurePosixPath
from types import ModuleType

from attrs import evolve

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.limits import Unreadable
from orkeon.runtime.data.values import Document

# Each module has `read`, and is imported only when a file needs it.
_READERS = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".xlsx": "workbook",
    ".xlsm": "workbook",
    ".xls": "old_workbook",
    ".ods": "open_workbook",
    ".docx": "word",
    ".pdf": "pdf",
    ".eml": "mail",
    ".html": "web_page",
    ".htm": "web_page",
    ".json": "json_data",
    ".xml": "xml_data",
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp"), "scan"),
}
_SAVE_AS = {".doc": ".docx", ".odt": ".docx", ".msg": ".eml"}


def read_document(name: str, data: bytes, suffix: str = "") -> Document:
    """Each gap of the result starts with `name`. A `suffix` stands in for the name's own."""
    from orkeon.runtime.data.capping import capped

    path = PurePosixPath(name)
    suffix = suffix or path.suffix.lower()
    with reading(name):
        if suffix in _SAVE_AS:
            raise Unreadable(Wording("refusals.unsupported", suffix=suffix, better=_SAVE_AS[suffix]))
        if suffix not in _READERS:
            return Document(read_text(name, data))
        document = capped(suffix, data, _read, suffix, path.stem, data)
    return named(name, document)


def reader_of(suffix: str) -> ModuleType:
    return import_module(f"{__package__}.readers.{_READERS[suffix]}")


def _read(suffix: str, name: str, data: bytes) -> Document:
    reader = reader_of(suffix)
    document: Document = reader.read(data, read_attachment) if suffix == ".eml" else reader.read(name, data)
    return document


def read_attachment(name: str, data: bytes) -> Document:
    """What cannot be read is a gap, so that the rest of the message still counts."""
    try:
        return read_document(name, data)
    except OrkeonError as error:
        return Document("", gaps=(Wording("refusals.attachment", fault=error.message),))


def read_text(name: str, data: bytes, encoding: str | None = None) -> str:
    """A text file as it is written, whatever its suffix."""
    from orkeon.runtime.data.readers.decoding import decode

    with reading(name):
        return decode(data, encoding)


def named(name: str, document: Document) -> Document:
    return evolve(
        document, gaps=tuple(Wording("errors.about", name=name, message=gap) for gap in document.gaps)
    )


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turns whatever a parser raises into one line that names the file."""
    try:
        yield
    except OrkeonError:
        raise
    except Unreadable as error:
        raise OrkeonError(
            "INPUT-UNREADABLE", Wording("refusals.file", name=name, cause=error.args[0])
        ) from None
    # On a damaged file, these libraries raise nearly every built-in exception.
    except Exception as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        message = Wording("refusals.damaged", name=name, cause=cause)
        raise OrkeonError("INPUT-UNREADABLE", message) from error
