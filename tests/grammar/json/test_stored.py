import json
from datetime import UTC, date, datetime
from decimal import Decimal
from enum import Enum
from typing import Any, Literal

import pytest
from attrs import field, frozen

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.json.migrations import MIGRATIONS
from orkeon.grammar.json.stored import ALWAYS, Format


class Mood(Enum):
    CALM = "Calm"


@frozen
class Line:
    amount: Decimal
    day: date | None = None
    extra: dict[str, Any] = field(factory=dict)


@frozen
class Book:
    owner_name: str
    lines: tuple[Line, ...] = ()
    mood: Mood = field(default=Mood.CALM, metadata=ALWAYS)
    kind: Literal["a", "b"] = "a"
    saved_at: datetime | None = None
    notes: dict[str, Any] | None = None
    is_open: bool = False
    extra: dict[str, Any] = field(factory=dict)


BOOK = Format("book", Book, "FORGE-SESSION-CORRUPT")


def test_a_value_comes_back_as_it_was_written():
    book = Book("Ada", (Line(Decimal("1.10"), date(2025, 1, 2)),), saved_at=datetime(2025, 1, 2, tzinfo=UTC))
    assert json.loads(BOOK.write(book)) == {
        "v": 1,
        "ownerName": "Ada",
        "lines": [{"amount": "1.10", "day": "2025-01-02"}],
        "mood": "Calm",
        "savedAt": "2025-01-02T00:00:00Z",
    }
    assert BOOK.read(BOOK.write(book), "book.json") == book


def test_unknown_keys_are_kept_at_every_level():
    data = {"v": 1, "ownerName": "Ada", "lines": [{"amount": "1", "tax": [2]}], "mood": "Calm", "new": {}}
    assert BOOK.dump(BOOK.load(data, "book.json")) == data


def test_a_file_edited_by_hand_is_read():
    assert BOOK.read('{"OwnerName": "Ada", // me\n "kind": null,}', "book.json") == Book("Ada")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[]", "not a JSON object"),
        ("{}", "ownerName"),
        ('{"ownerName": null}', "`ownerName`"),
        ('{"ownerName": "Ada", "isOpen": "false"}', "`isOpen`"),
        ('{"ownerName": "Ada", "lines": [{"amount": "1", "day": "soon"}]}', "day"),
        ('{"ownerName": "Ada", "v": "1"}', "`v`"),
        ('{"v": 2}', "upgrade"),
    ],
)
def test_damage_is_named(text, said):
    with pytest.raises(OrkeonError, match=f"book.json.*{said}"):
        BOOK.read(text, "book.json")


def test_an_old_file_is_migrated_once(monkeypatch):
    monkeypatch.setitem(MIGRATIONS, "book", (lambda data: {"ownerName": data["owner"]},))
    assert BOOK.dump(BOOK.read('{"owner": "Ada"}', "book.json")) == {
        "v": 2,
        "ownerName": "Ada",
        "mood": "Calm",
    }
