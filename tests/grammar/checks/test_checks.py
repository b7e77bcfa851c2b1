import pytest
from hypothesis import given
from hypothesis import strategies as st

from orkeon.grammar.checks.syntax import CheckError, describe, format_check, parse_check, quote
from orkeon.grammar.ir import Criterion
from orkeon.grammar.phrases.criteria import json_keys


@pytest.mark.parametrize(
    ("source", "english", "french"),
    [
        ("words < 150", "fewer than 150 words", "moins de 150 mots"),
        ("bullets between 1 and 6", "between 1 and 6 bullet points", "entre 1 et 6 puces"),
        ("tables >= 1", "at least 1 table", "au moins 1 tableau"),
        ("commas = 0", "no commas", "pas de virgules"),
        ('omits "a", "b"', 'does not mention "a" or "b"', "ne mentionne pas « a » ou « b »"),
        ('contains any "a", "b"', 'contains "a" or "b"', "contient « a » ou « b »"),
        (
            'each bullet: ends with "."',
            'each bullet point: ends with "."',
            "chaque puce : se termine par « . »",
        ),
        ('language "de"', "written in German", "rédigé en allemand"),
        ('read "a.csv"', "the team really read a.csv", "l'équipe a vraiment lu a.csv"),
        (
            'covers column "product" of "/workspace/offers.csv"',
            'every value in column "product" of /workspace/offers.csv is mentioned',
            "chaque valeur de la colonne « product » de /workspace/offers.csv est citée",
        ),
        (
            'in "a.md": (lowercase or valid json)',
            "in a.md: (all in lower case or valid JSON)",
            "dans a.md : (tout en minuscules ou JSON valide)",
        ),
    ],
)
def test_a_check_reads_back_and_is_put_in_words(source, english, french):
    check = parse_check(source)
    assert (format_check(check), describe(check, "en"), describe(check, "fr")) == (source, english, french)


@pytest.mark.parametrize(
    ("source", "plainest"),
    [
        ("not words > 100", "words <= 100"),
        ('not (commas >= 1 or contains any "a", "b")', 'commas = 0 and lacks "a", "b"'),
        ('not contains "a", "b"', 'not contains "a", "b"'),
        ("not not lowercase", "lowercase"),
    ],
)
def test_negation(source, plainest):
    assert format_check(parse_check(source)) == plainest


@pytest.mark.parametrize(
    ("source", "message", "column"),
    [
        ("wrds < 3", "did you mean `words`", 1),
        ("words <", "ends too early", 8),
        ("words < 3 $", r"unexpected `\$`", 11),
        ("words between 9 and 3", "smaller number", 15),
        ('contains " "', "empty text", 10),
        ('language "xx"', "unknown name `xx`", 10),
        ('matches "("', "not a regular expression", 9),
        ('matches "(a{9999}){9999}"', "repeat counts", 9),
        ('schema "{\\"type\\": 3}"', "not a JSON Schema", 8),
        ("sorted by", "needs a column", 1),
        ('only rows of "a.csv"', "needs a condition", 1),
        ('no rows where "due" < 2026-13-01', "not a date", 23),
        ('no rows where "amount" > "5"', "without quotes", 24),
        ('currency "euro"', "three capitals", 10),
        ("not numbers from inputs", "cannot be negated", 1),
        ("not " * 3000 + "lowercase", "nests at most", 1),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_faulty_check_says_what_and_where(source, message, column):
    with pytest.raises(CheckError, match=message) as raised:
        parse_check(source)
    assert raised.value.column == column


@given(st.text().filter(str.strip))
def test_any_text_can_be_quoted(text):
    assert parse_check(f"contains {quote(text)}").terms == (text,)


def test_json_keys_come_from_checks_and_from_words():
    criteria = [
        Criterion("A1", 'Has the keys "number" and "total"'),
        Criterion("A2", "Complete", checks=('valid json and keys "total", "date"', 'not keys "x"', "keys")),
    ]
    assert json_keys(criteria) == ("number", "total", "date")
