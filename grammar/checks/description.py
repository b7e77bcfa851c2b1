"""A check in plain English or French."""

from collections.abc import Iterable
from datetime import date

from orkeon.grammar.checks import tree
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import say


def describe(check: tree.Check, language: str = "en") -> str:
    """Any language but French gets English."""
    return _Describer(language.lower()[:2]).check(check)


def describe_conditions(conditions: tuple[tree.Condition, ...], language: str) -> str:
    """With a space before it, or empty."""
    return _Describer(language).where(conditions)


def unit_name(unit: str, count: int, language: str) -> str:
    return say(language, f"checks.unit_{unit}", count=count)


@frozen
class _Describer:
    language: str

    def say(self, key: str, /, **values: object) -> str:
        return say(self.language, f"checks.{key}", **values)

    def listed(self, texts: Iterable[str], link: str = "and") -> str:
        *others, last = (self.say("quote", text=text) for text in texts)
        return ", ".join(others) + self.say(link) + last if others else last

    def amount(self, bound: tree.Bound) -> str:
        return self.say(bound.comparison, number=bound.number, upper=bound.upper)

    def nested(self, inner: tree.Check) -> str:
        words = self.check(inner)
        return f"({words})" if isinstance(inner, tree.Both | tree.Either) else words

    def check(self, check: tree.Check) -> str:
        match check:
            case tree.Both(parts):
                return self.say("and").join(map(self.nested, parts))
            case tree.Either(parts):
                return self.say("or").join(map(self.nested, parts))
            case tree.Not(inner):
                return self.say("not", check=self.nested(inner))
            case tree.Scope(which, part, inner):
                return self.say(which, part=unit_name(f"{part}s", 1, self.language), check=self.nested(inner))
            case tree.Within(file, inner):
                return self.say("within", file=file, check=self.nested(inner))
            case tree.Count(unit, bound) if bound.most == 0:
                return self.say("zero", unit=unit_name(unit, 2, self.language))
            case tree.Count(unit, bound):
                return (
                    f"{self.amount(bound)} {unit_name(unit, max(bound.number, bound.upper), self.language)}"
                )
            case tree.Occurrences(term, bound):
                return self.say("occurrences", term=self.listed([term]), amount=self.amount(bound))
            case tree.Search(terms, need, match):
                key = f"no {match}" if need == "none" else match
                return self.say(key, terms=self.listed(terms, "and" if need == "all" else "or"))
            case tree.Edge(side, text):
                return self.say(side, terms=self.listed([text]))
            case tree.Pattern(expression):
                return self.say("pattern", pattern=expression)
            case tree.Case(name) | tree.Valid(name):
                return self.say(name)
            case tree.Language(code):
                return self.say("language", name=self.say(f"language_{code}"))
            case tree.Schema(source):
                return self.say("schema", schema=source)
            case tree.Labels(kind, names, only):
                return self.say(kind, terms=self.listed(names)) + (self.say("only") if only else "")
            case tree.Currency(code):
                return self.say("currency", code=code)
        return self.on_inputs(check, check.file or self.say("inputs"))

    def on_inputs(self, check: tree.Covers | tree.Rows | tree.Grounded | tree.Read, file: str) -> str:
        match check:
            case tree.Covers(name, _, column, detail, where):
                beside = self.say("detail", name=self.listed([detail])) if detail else ""
                key = "column" if column else "covers"
                return self.say(key, name=self.listed([name]), file=file + self.where(where)) + beside
            case tree.Rows(rule, name, _, where, per, order):
                return self.say(
                    rule,
                    file=file,
                    column=self.listed([name]),
                    item=self.listed([name]) if name else self.say("row"),
                    where=self.where(where),
                    per=self.say("per", column=self.listed([per])) if per else "",
                    order=self.say(order) if order else "",
                )
            case tree.Grounded("numbers" | "prices" as claims):
                return self.say(claims, file=file) + self.say("own row")
            case tree.Grounded(claims):
                return self.say(claims, file=file)
        return self.say("read", file=file)

    def where(self, conditions: tuple[tree.Condition, ...]) -> str:
        if not conditions:
            return ""
        return self.say("where", conditions=self.say("and").join(map(self.condition, conditions)))

    def condition(self, condition: tree.Condition) -> str:
        match condition.value:
            case tuple(texts):
                value = self.listed(texts, "or")
            case tree.OtherColumn(name):
                value = self.listed([name])
            case tree.Today():
                value = self.say("today")
            case other:
                value = str(other)
        in_time = isinstance(condition.value, date | tree.Today) and condition.test in tree.OPPOSITE
        key = f"{'date' if in_time else 'is'} {condition.test}"
        return self.say(key, column=self.listed([condition.column]), value=value)
