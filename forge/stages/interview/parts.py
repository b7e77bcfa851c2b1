"""What a need says besides its work. Code offers the user's own words, and the model gives them a role."""

import re
from collections.abc import Mapping

from attrs import define, field

from orkeon.forge.answer_schemas import choice
from orkeon.forge.known_words import alternatives, follows, mentions
from orkeon.forge.stages.interview.calendar import Recurrence, recurrences
from orkeon.forge.stages.interview.clauses import (
    Typed,
    checkable_ending,
    clauses,
    is_checkable,
    orders,
    without,
)
from orkeon.forge.stages.interview.file_names import spelt_names
from orkeon.forge.stages.interview.questioning import fill_in
from orkeon.grammar.words import words
from orkeon.rules.catalogue import suffix
from orkeon.runtime.models.base import Model

FORMATS = {
    "markdown": ".md", "csv": ".csv", "json": ".json", "xlsx": ".xlsx",
    "docx": ".docx", "html": ".html", "text": ".txt",
}  # fmt: skip
_NONE = "no"


@define
class Parts:
    recurrence: Recurrence | None = None
    output_format: str = "markdown"
    # These are spans of the need.
    timing: str = ""
    saved_as: str = ""
    sending: str = ""
    actions: list[str] = field(factory=list)
    rules: list[str] = field(factory=list)

    @property
    def channel(self) -> str:
        if mentions(self.sending, "mail") or "@" in self.sending:
            return "email"
        return "message" if self.sending else ""

    @property
    def asides(self) -> tuple[str, ...]:
        """The spans that the work can do without."""
        when = self.recurrence.words if self.recurrence else ""
        sending = self.sending if _only_sends(without(self.sending, [when])) else ""
        return tuple(filter(None, [sending, "" if self.timing in sending else self.timing]))


def read_parts(need: str, absent: tuple[str, ...], model: Model) -> Parts:
    """`absent` are the file names in the need that the folder does not have."""
    parts, has_work = Parts(), False
    for clause in clauses(need):
        opening, _, rest = clause.partition(",")
        if alone := next((time for time in recurrences(opening) if time.words == opening), None):
            parts.recurrence, parts.timing = alone, opening
        if work := rest.strip() if alone else clause:
            _read_clause(work, has_work, absent, parts, model)
            has_work = True
    return parts


def named_formats(need: str) -> tuple[list[str], str]:
    """Those that are not refused, and the one that is sure. "The spreadsheet" may be an input."""
    named = (name for name in FORMATS if name != "markdown" and mentions(need, name))
    wanted = [name for name in named if not follows(need, "refusal", name)]
    is_sure = len(wanted) == 1 and not follows(need, "the", wanted[0], gap=1)
    return wanted, wanted[0] if is_sure else ""


def _read_clause(
    clause: str, follows_work: bool, absent: tuple[str, ...], parts: Parts, model: Model
) -> None:
    if is_checkable(clause) and not _formats_in(clause):
        parts.rules.append(clause)
        return
    offered = ["report", "send", "act", "style"] if follows_work else ["report", "send", "act"]
    roles = {order: _role(order, offered, absent, parts, model) for order in orders(clause)}
    parts.sending = parts.sending or next((order for order in roles if roles[order] == "send"), "")
    parts.actions += [order for order in roles if roles[order] == "act"]
    if "style" in roles.values():
        parts.rules.append(without(clause, [order for order in roles if roles[order] in ("send", "act")]))


def _role(order: str, roles: list[str], absent: tuple[str, ...], parts: Parts, model: Model) -> str:
    """What the order also says of the schedule, the format or the length goes into `parts`."""
    times, formats = {time.words: time for time in recurrences(order)}, _formats_in(order)
    offers = {
        "when": list(times),
        "format": list(formats),
        "save_as": [name for name in absent if name in order],
        "limit": list(filter(None, [checkable_ending(order)])),
    }
    fields = {name: choice([*spans, _NONE]) for name, spans in offers.items()}
    answer = fill_in(model, "parts", {"role": choice(roles), **fields}, f"Clause: {order}")
    if not parts.recurrence and (time := times.get(answer.get("when", ""))):
        # Words that set no schedule stay in the work, as "every month" may ask for monthly figures.
        parts.recurrence, parts.timing = time, time.words if time.says_every and time.schedule else ""
    parts.output_format = formats.get(answer.get("format", ""), parts.output_format)
    if answer.get("save_as") in absent:
        parts.saved_as = answer["save_as"]
        by_suffix = {ending: name for name, ending in FORMATS.items()}
        parts.output_format = by_suffix.get(suffix(parts.saved_as), parts.output_format)
    if answer.get("limit", _NONE) != _NONE:
        parts.rules.append(answer["limit"])
    # "In Word" names a format, and no place to send to.
    return "report" if order in formats else str(answer["role"])


def _formats_in(text: str) -> Mapping[str, str]:
    """By the words that name them. The ending of a file's name is none."""
    typed = Typed.of(without(text, spelt_names(text)))
    found = {name: re.search(rf"\b{alternatives(name)}\b", typed.plain) for name in FORMATS}
    return {typed.between(*match.span()): name for name, match in found.items() if match}


def _only_sends(order: str) -> bool:
    """True of "e-mail it to me", where "send me the top three" has words that the work needs."""
    after_verb = " ".join(words(re.sub(r"\S+@\S+", "me", order))[1:])
    rest = re.sub(rf"\b{alternatives('me', 'mail', 'it')}\b", "", after_verb)
    return not rest.strip() and (mentions(after_verb, "me") or mentions(order, "mail"))
