"""Saved e-mails, with their attachments."""

import email
import email.policy
import mimetypes
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from email.message import EmailMessage
from typing import cast

from attrs import evolve

from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.grids import joined
from orkeon.runtime.data.limits import Unreadable, require_nesting
from orkeon.runtime.data.readers import web_page
from orkeon.runtime.data.readers.decoding import decode, encoding_of
from orkeon.runtime.data.readers.pictures import MAX_LOGO_BYTES, is_content
from orkeon.runtime.data.values import Document

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
# Mail programs put these labels on Windows-1252, where € is, and on UTF-8.
_LOOSE_CHARSETS = ("iso-8859-1", "latin1", "latin-1", "us-ascii")


@frozen
class Address:
    name: str
    email: str


@frozen
class Attachment:
    name: str
    data: bytes


@frozen
class Message:
    id: str
    # With the sender's time zone, when the message gives one.
    date: datetime | None
    sender: Address | None
    to: tuple[Address, ...]
    cc: tuple[Address, ...]
    subject: str
    body: Document
    # Logos and signatures are left out. A forwarded message is an attachment named `.eml`.
    attachments: tuple[Attachment, ...]


def read(data: bytes, read_attachment: Callable[[str, bytes], Document]) -> Document:
    mail = _parsed(data)
    message = _message(mail)
    parts = [Document("\n".join(f"{key}: {text}" for key in _HEADERS if (text := _header(mail, key))))]
    parts.append(message.body)
    for attachment in message.attachments:
        document = read_attachment(attachment.name, attachment.data)
        parts.append(evolve(document, text=f"[attachment {attachment.name}]\n{document.text}".strip()))
    return joined(parts, "\n\n")


def parse_message(data: bytes) -> Message:
    """Its attachments are not opened: `documents.read_attachment` reads one."""
    return _message(_parsed(data))


def _parsed(data: bytes) -> EmailMessage:
    if not data.strip():
        raise Unreadable(Wording("refusals.empty_message"))
    # Editors add byte order marks and blank lines, either of which would hide the headers.
    if data.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")):
        data = decode(data).encode()
    return email.message_from_bytes(data.lstrip(), policy=email.policy.default)


def _message(mail: EmailMessage) -> Message:
    html = "".join(
        _text(part) for part in mail.walk() if _is_body(part) and part.get_content_subtype() == "html"
    )
    shown = set(re.findall(r"cid:([^\"'\s>)]+)", html))
    content = list(_content(mail, shown, 0))
    body = joined((part for part in content if isinstance(part, Document)), "\n\n")
    attachments = [part for part in content if isinstance(part, Attachment)]
    if not attachments:
        pictures = (_attachment(part) for part in mail.walk() if _is_logo(part, shown))
        attachments = [picture for picture in pictures if is_content(len(picture.data), body.text)]
    if not attachments and not body.text and "<img" in html.lower():
        body = Document("", gaps=(Wording("refusals.remote_pictures"),))
    return Message(
        _header(mail, "Message-ID"),
        getattr(mail["Date"], "datetime", None),
        next(iter(_addresses(mail, "From")), None),
        _addresses(mail, "To"),
        _addresses(mail, "Cc"),
        _header(mail, "Subject"),
        body,
        tuple(attachments),
    )


def _header(mail: EmailMessage, key: str) -> str:
    return _mended(str(mail[key] or ""))


def _mended(text: str) -> str:
    """The control characters of ISO-8859-1 are Windows-1252's € and curly quotes."""
    text = re.sub("[\x80-\x9f]", lambda found: found[0].encode("latin-1").decode("cp1252", "replace"), text)
    return text.encode(errors="surrogateescape").decode(errors="replace").strip()


def _addresses(mail: EmailMessage, key: str) -> tuple[Address, ...]:
    found = getattr(mail[key], "addresses", ())
    return tuple(Address(_mended(address.display_name), _mended(address.addr_spec)) for address in found)


def _content(part: EmailMessage, shown: set[str], depth: int) -> Iterator[Document | Attachment]:
    """`shown` holds the ids of the pictures that the body displays."""
    require_nesting(depth)
    kind = part.get_content_type()
    if part.is_multipart():
        children = cast("list[EmailMessage]", part.get_payload())
        if kind == "message/rfc822":
            require_nesting(depth + sum(inner.get_content_type() == kind for inner in part.walk()))
            yield from (Attachment("message.eml", child.as_bytes()) for child in children)
            return
        versions = [list(_content(child, shown, depth + 1)) for child in children]
        if kind == "multipart/alternative":
            yield _fullest([joined(one for one in found if isinstance(one, Document)) for found in versions])
            versions = [[one for one in found if isinstance(one, Attachment)] for found in versions]
        yield from (one for found in versions for one in found)
    elif _is_body(part):
        text = _text(part)
        yield web_page.from_text("mail", text) if kind == "text/html" else Document(text.strip())
    elif not kind.endswith("-signature") and not _is_logo(part, shown):
        yield _attachment(part)


def _attachment(part: EmailMessage) -> Attachment:
    name = _mended(part.get_filename() or "unnamed")
    if not re.search(r"\.[A-Za-z]\w{1,4}$", name):
        name += mimetypes.guess_extension(part.get_content_type()) or ""
    return Attachment(name, _payload(part))


def _fullest(versions: list[Document]) -> Document:
    """The last version, which is what a mail program shows, unless it is only pictures.

    The plain one before it may be empty or a placeholder, and has lost its tables and struck text.
    """
    return next((version for version in reversed(versions) if version.text), Document(""))


def _is_body(part: EmailMessage) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return is_text and not part.get_filename()


def _is_logo(part: EmailMessage, shown: set[str]) -> bool:
    if part.get_content_maintype() != "image":
        return False
    if str(part["Content-ID"] or "").strip("<> ") in shown:
        return True
    return not part.is_attachment() and len(_payload(part)) <= MAX_LOGO_BYTES


def _text(part: EmailMessage) -> str:
    charset = part.get_content_charset()
    data = _payload(part)
    return decode(data, encoding_of(data, ("utf-8", "cp1252")) if charset in _LOOSE_CHARSETS else charset)


def _payload(part: EmailMessage) -> bytes:
    return cast("bytes", part.get_payload(decode=True) or b"")
