import json

import pytest

from orkeon.grammar.checks.syntax import parse_check, quote
from orkeon.grammar.ir import Criterion
from orkeon.grammar.languages import language_of
from orkeon.grammar.phrases.criteria import with_checks
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.grading.check_context import Context
from orkeon.runtime.grading.checks import evaluate as checks
from support.needs import outside_data


def evaluate(check, log):
    return checks.evaluate(check, Context(log))


TABLE = "| Name | Price |\n|---|---|\n| Bolt | 2 |\n| Nut | 3 |"
SCHEMA = "schema " + quote('{"properties": {"id": {"type": "string", "pattern": "^A"}}, "required": ["id"]}')

# A check, then the outputs that meet it, that fail it, and that leave it unverified.
CASES = [
    ("words < 4", ["a b c"], ["a b c d", "", " \n"], ["well-known old tale", "- a\n- b"]),
    ("words <= 4", ["It costs 2.40 today"], ["a b c d e"], ["今日は良い天気ですね"]),
    ("characters <= 3", ["abc\n"], ["abcd"], []),
    ("lines = 2", ["a\r\nb\r\n"], ["a"], ["a\n\nb"]),
    (
        "sentences = 2",
        ["Dr. Li paid 2.40. He left!", "Il dit « oui ». Puis il part.", "# Title\n\nOne. Two."],
        ["One. Two. Three.", "Only one."],
        ["Bolts, nuts etc. Then we left."],
    ),
    (
        "paragraphs = 2",
        ["# T\n\nOne.\n\nTwo.", "One.\n\n***\n\nTwo."],
        ["One.", "A.\n\nB.\n\nC."],
        ["A.\nB."],
    ),
    (
        "bullets = 2",
        ["- a\n* b", "**Bold**\n• a\n• b\n\n* * *", "- a\n- b\n```\n- c\n```"],
        ["- a", "-5\n-6", "1. a"],
        ["1. a\n2. b", "- a\n  - b\n- c"],
    ),
    ("items = 2", ["1. a\n2) b", "- a\n- b"], ["a\nb"], []),
    ("headings >= 1", ["# A", "A\n===\nb"], ["#tag", "a"], ["**A**\nb"]),
    ("tables = 1 and rows = 2 and columns = 2", [TABLE], ["a | b"], []),
    ("commas = 0", ["a b"], ["a, b", "1,000", "a，b"], []),
    ("emojis = 0", ["a → b"], ["ok 🎉", "⚠️ no"], ["ok :)"]),
    ("links = 0", ["none"], ["see https://a.example"], ["see shop.com"]),
    ("phones = 0", ["Order 4471 of 2026-11-03"], ["call +44 20 7946 0958", "06 12 34 56 78"], ["7946 0958"]),
    ("lowercase", ["été 12"], ["Été"], ["12"]),
    ("uppercase", ["ÉTÉ 12"], ["ÉTé"], []),
    ('contains "rock"', ["Rock!", "**rock**"], ["stone"], ["Rocket"]),
    ('contains "2.40"', ["€2.40."], ["2.50"], ["12.40"]),
    ('lacks "WIP"', ["swipe it"], ["(wip) tidy", "W\u200bIP"], ["WIPs"]),
    ('lacks word "can"', ["a scan"], ["we can"], ["two cans"]),
    ('lacks word "story"', ["history"], ["Story"], ["stories"]),
    ('mentions "Li", "Zoé"', ["Li's and ZOE", "Li, Zoe\u0301"], ["Delivery list, Zoé", "Lisa, Zoé"], []),
    ('mentions "Bolt M8"', ["bolt\u00a0m8"], ["Bolt M80"], ["Bolt (M8)"]),
    ('omits "Rivet"', ["Bolt"], ["Rivets fell"], []),
    ('contains any "a1", "b2"', ["b2"], ["c3"], []),
    ('contains "don\'t"', ["I don’t"], ["I do"], []),
    ('occurrences of "cat" >= 2', ["Cat, cat"], ["cat category"], ["cat cats"]),
    (
        'ends with "in India."',
        ["Made in India.\n", "**Made in India.**"],
        ["Berlin India.", "in India. Bye"],
        ["in india"],
    ),
    ('starts with "Dear"', ["Dear Ana", "# Dear Ana"], ["Dearest", "Oh Dear"], ["dear Ana"]),
    (r'matches "^T-\d+$"', ["a\nT-12"], ["T-x"], []),
    ('not matches "(a|aa)+$"', ["b"], ["aa"], ["a" * 80 + "b"]),
    (
        'language "fr"',
        ["- T-301 : la caisse ne démarre plus\n- T-302 : facture reçue en double", "L'offre d'été est là."],
        ["The till is broken.", "La caja no funciona y el cliente está enfadado.", "Касса не работает"],
        ["T-301, T-302", "The till is down and we are sorry. La caisse est en panne."],
    ),
    (
        'language "en"',
        ["We are sorry for the delay."],
        ["Nous sommes désolés du retard."],
        ["Jag är i en by"],
    ),
    (
        "valid json",
        ['{"a": 1}', "\ufeff[]"],
        ["{'a': 1}", "[NaN]", 'Here: {"a": 1}', "[" * 9999],
        ["```json\n{}\n```"],
    ),
    ("valid json-object", ["{}"], ["[]"], []),
    (
        "valid csv",
        ['a,b\n1,"2,3"', "a;b\n1,5;2"],
        ["a,b\n1,2,3", 'a,b\n1,"2', "This is plain prose"],
        ["a\n1"],
    ),
    (
        'keys "a", "b"',
        ['{"a": 1, "b": 2, "c": 3}', '[{"a": 1, "b": 2}]'],
        ['{"a": "b"}', "[]", '[{"a": 1, "b": 2}, {"a": 1}]', "a b"],
        ['{"x": {"a": 1, "b": 2}}'],
    ),
    ('only keys "a"', ['{"a": 1}'], ['{"a": 1, "b": 2}'], []),
    ('columns "name", "price"', [TABLE, "Name;Price\nBolt;2"], ["name,cost\nprice,2", "name and price"], []),
    (
        'headings "Added", "Fixed"',
        ["## Added\n- a\n## 🐛 Fixed\n- b", "**Added:**\n- a\n\nFixed:\n- b"],
        ["We added this and fixed that.", "## Added\n- Fixed\n- b"],
        ["## Added features\n## Fixed\n- a"],
    ),
    (SCHEMA, ['{"id": "A1"}'], ['{"id": "B1"}', "{}"], []),
    ("schema " + quote('{"$ref": "other.json"}'), [], [], ["{}"]),
    ("each bullet: words < 4", ["A long opening line here\n- a b\n- c"], ["- a\n- b c\n  d e"], ["no list"]),
    ("first line: headings >= 1", ["\n# A\nb"], ["b\n# A"], []),
    ('some line: starts with "P.S."', ["a\nP.S. b"], ["a P.S."], []),
    ("words < 3 or tables >= 1", ["a", TABLE], ["a b c"], []),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0][:40])
def test_results(case):
    source, *groups = case
    expected = {
        text: result
        for result, texts in zip(("met", "unmet", "unverified"), groups, strict=True)
        for text in texts
    }
    assert {text: evaluate(parse_check(source), RunLog(text)).result for text in expected} == expected


def test_a_failure_says_what_is_wrong_and_how_to_mend_it():
    outcome = evaluate(parse_check('mentions "Ana", "Li" and words < 2'), RunLog("Ana will call"))
    assert outcome.evidence == 'missing "Li"; 3 words; wanted fewer than 2 words'
    assert outcome.advice.startswith('Include "Li", spelled exactly so. Write fewer than 2 words')


def test_a_variable_stands_for_its_value():
    check = parse_check('mentions "{supplier}"')
    results = [
        evaluate(check, RunLog("Norda wins", given={"supplier": name})).result for name in ("Norda", "Velto")
    ]
    assert results == ["met", "unmet"]


@pytest.mark.parametrize(
    ("source", "result"),
    [
        ('contains "Done"', "unmet"),
        ("valid json", "met"),
        ('lacks "secret"', "unmet"),
        ("words < 5", "unverified"),
        ('in "data.json": words < 5', "met"),
        ('in "/output/other.md": words < 5', "unmet"),
    ],
)
def test_deliverables_are_checked_and_not_the_message_about_them(source, result):
    files = {"/output/notes.md": "a secret in six whole words", "/output/data.json": "[1]"}
    assert evaluate(parse_check(source), RunLog("Done", files, sources={})).result == result


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Résumer les tickets chaque lundi", "fr"),
        ("Summarise my offers every morning", "en"),
        ("offers.csv", "en"),
    ],
)
def test_the_language_of_one_sentence(text, code):
    assert language_of(text) == code


def test_no_wrong_result_on_public_cases():
    lines = outside_data("criteria/measurable.jsonl").read_text(encoding="utf-8").strip().split("\n")
    decided = 0
    for case in map(json.loads, lines):
        criterion = with_checks(Criterion("A1", case["statement"]))
        result = evaluate(parse_check(" and ".join(criterion.checks)), RunLog(case["output"])).result
        assert result != ("unmet" if case["met"] else "met"), case["statement"]
        decided += result != "unverified"
    assert decided >= 0.9 * len(lines)
