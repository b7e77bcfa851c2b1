"""What a check or the judge found, in the brief's language."""

from collections.abc import Iterable

from orkeon.grammar.checks.description import describe
from orkeon.grammar.checks.tree import Check
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording, joined, say, texts, translated
from orkeon.runtime.grading.verdict import Result

_SHOWN = 10
_LONGEST = 100


@frozen
class Outcome:
    result: Result
    evidence: str
    # An instruction that would get the check met.
    # Goes into the plan on a refine, so it names nothing of this one run.
    advice: str = ""
    # False when the check cannot run on these files, which leaves the criterion to the judge.
    applies: bool = True


@frozen
class Translator:
    """Words the texts of evidence.toml. A key's advice, if it has any, is in advice.toml."""

    language: str = "en"

    def __call__(self, key: str, /, **values: object) -> str:
        return translated(Wording(f"evidence.{key}", **values), self.language)

    def advice(self, key: str, /, **values: object) -> str:
        return say(self.language, f"advice.{key}", **values) if key in texts("en", "advice") else ""

    def outcome(self, result: Result, key: str, /, **values: object) -> Outcome:
        return Outcome(result, self(key, **values), "" if result == "met" else self.advice(key, **values))

    def met(self, key: str, /, **values: object) -> Outcome:
        return self.outcome("met", key, **values)

    def unmet(self, key: str, /, **values: object) -> Outcome:
        return self.outcome("unmet", key, **values)

    def unverified(self, key: str, /, **values: object) -> Outcome:
        return self.outcome("unverified", key, **values)

    def inapplicable(self, key: str, /, **values: object) -> Outcome:
        return Outcome("unverified", self(key, **values), applies=False)

    def describe(self, check: Check) -> str:
        return describe(check, self.language)

    def quote(self, text: str) -> str:
        return translated(Wording("checks.quote", text=excerpt(text)), self.language)

    def listed(self, items: Iterable[str], separator: str = ", ") -> str:
        unique = list(dict.fromkeys(items))
        shown = (
            unique[0] if len(unique) == 1 else translated(joined(unique[:_SHOWN], separator), self.language)
        )
        return self("and_more", items=shown, count=len(unique) - _SHOWN) if unique[_SHOWN:] else shown

    def quoted(self, items: Iterable[str]) -> str:
        return self.listed(map(self.quote, items)) or self("none")

    def about(self, subject: str, evidence: str) -> str:
        return self("about", subject=subject, evidence=evidence)

    def all_of(self, outcomes: list[Outcome]) -> Outcome:
        result = worst(outcomes).result
        deciding = [outcome for outcome in outcomes if outcome.result == result]
        advice = " ".join(dict.fromkeys(outcome.advice for outcome in deciding if outcome.advice))
        evidence = self.listed((outcome.evidence for outcome in deciding), "; ")
        return Outcome(result, evidence, advice, any(outcome.applies for outcome in deciding))


def agreed(readings: Iterable[bool]) -> Result:
    """Decided only when every way of reading the text says the same."""
    answers = set(readings)
    return "met" if answers == {True} else "unmet" if answers == {False} else "unverified"


def worst(outcomes: Iterable[Outcome]) -> Outcome:
    return min(outcomes, key=lambda outcome: ("unmet", "unverified", "met").index(outcome.result))


def excerpt(passage: str) -> str:
    line = " ".join(passage.split())
    return line if len(line) <= _LONGEST else f"{line[: _LONGEST - 1]}…"
