"""interview.json: the brief as it stands, and what was asked and answered on the way to it."""

from typing import Any, Literal

from attrs import define, evolve, field

from orkeon.forge.store import Changes, Store
from orkeon.grammar.errors import Exit
from orkeon.grammar.ir import Brief
from orkeon.grammar.json.stored import ALWAYS, Format
from orkeon.grammar.texts import wording_from_json, wording_to_json

_FILE = "interview.json"

Subject = Literal["variable", "files", "sample", "network", "data", "must"]


@define
class Question:
    subject: Subject
    # Unique in the session, such as `variable.buyer` or `must.0`.
    topic: str
    text: str
    options: list[str] = field(factory=list)
    # None until it is answered, and empty for "I don't know".
    answer: str | None = None
    refusals: int = 0
    # Of a question on the data: the column and the value in doubt.
    about: list[str] = field(factory=list)
    # What the answer added to the brief, which another answer takes back.
    added: list[str] = field(factory=list)
    wording: dict[str, Any] | None = field(metadata=ALWAYS)

    @wording.default
    def _wording_of_text(self) -> dict[str, Any] | None:
        return wording_to_json(self.text)

    @property
    def worded(self) -> str:
        """Its text, which a page can say in another language."""
        return wording_from_json(self.text, self.wording)


@define
class Draft:
    brief: Brief
    questions: list[Question] = field(factory=list)
    # The words of the goal that give its schedule and destination.
    asides: list[str] = field(factory=list)
    # What the need asks and the product cannot do, a sentence each.
    beyond: list[str] = field(factory=list)
    # The criteria that were quoted from the goal, and go when it does.
    quoted: list[str] = field(factory=list)
    # Assumed criteria that the user removed or reworded, which are not proposed again.
    declined: list[str] = field(factory=list)
    # The folder in which the files were chosen.
    folder: str = ""
    # How many times the brief was put to the user, which numbers that question.
    turns: int = 0

    @property
    def answered(self) -> list[Question]:
        return [question for question in self.questions if question.answer is not None]


@define
class Interview:
    draft: Draft | None = None
    # Version 1 kept no draft, only the answers by topic.
    answers: dict[str, str] = field(factory=dict)


_FORMAT = Format("interview", Interview, "FORGE-SESSION-CORRUPT", "stored.ask_again", Exit.FAILED)


def stored_interview(session: Store) -> Interview:
    return _FORMAT.load(session.json(_FILE), str(session.folder / _FILE))


def stored_draft(session: Store) -> Draft | None:
    return stored_interview(session).draft


def draft_file(draft: Draft, session: Store) -> Changes:
    return {_FILE: _FORMAT.write(evolve(stored_interview(session), draft=draft)).encode(errors="replace")}
