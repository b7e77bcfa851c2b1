"""Columns, files, counts and dates as recipes and reports name them."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from urllib.parse import urlsplit

from orkeon.grammar.ir import Column, Crew, TableStep
from orkeon.grammar.paths import is_virtual
from orkeon.grammar.steps import CHANGE, DOCUMENT_COLUMNS, DOUBT
from orkeon.grammar.texts import say


def heading_of(column: Column) -> str:
    if column.heading:
        return column.heading
    words = column.name.replace("_", " ").strip()
    return words[:1].upper() + words[1:]


def heading_in(column: Column, language: str) -> str:
    """The columns that steps add are the product's own words, so they are translated."""
    if column in (CHANGE, DOUBT, DOCUMENT_COLUMNS[-1]):
        return say(language, f"report.{column.name}")
    return heading_of(column)


def source_name(source: str) -> str:
    """A file goes without its root, and an address without the parts that may hold a secret."""
    if "://" in source:
        address = urlsplit(source)
        return f"{address.hostname}{address.path}".rstrip("/")
    if is_virtual(source):
        return source[1:].partition("/")[2] or source
    return source


def count_text(count: int, language: str) -> str:
    return f"{count:,}".replace(",", "\u202f" if language == "fr" else ",")


def month_name(month: int, language: str) -> str:
    return say(language, "report.months").split()[month - 1]


def date_text(day: date, language: str) -> str:
    number = "1er" if day.day == 1 and language == "fr" else day.day
    return f"{number} {month_name(day.month, language)} {day.year}"


def labels_of(crew: Crew | None, language: str) -> dict[str, str]:
    """A table step goes by its file, unless another reads the same."""
    labels = {}
    for step in crew.steps if crew else ():
        if isinstance(step, TableStep):
            details = [step.part] if step.part else []
            if step.changes:
                details.append(say(language, "recipe.what_changed"))
            labels[step.key] = source_name(step.source) + (f" ({', '.join(details)})" if details else "")
    uses = Counter(labels.values())
    return {key: label for key, label in labels.items() if uses[label] == 1}


def listed(items: Sequence[str], language: str, word: str = "and") -> str:
    if len(items) < 2:
        return "".join(items)
    return say(language, f"recipe.{word}", first=", ".join(items[:-1]), last=items[-1])


def rows_text(count: int, language: str) -> str:
    return say(language, "recipe.rows", count=count, number=count_text(count, language))


def with_count(text: str, count: int | None, language: str) -> str:
    """A sentence that ends with the number of rows left, when that is known."""
    return (
        f"{text}."
        if count is None
        else say(language, "recipe.counted", text=text, rows=rows_text(count, language))
    )
