import random
import re
from pathlib import Path

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

from orkeon.grammar.checks import tree
from orkeon.grammar.checks.syntax import format_check, parse_check
from orkeon.grammar.ir import Criterion
from orkeon.grammar.phrases.criteria import with_checks
from orkeon.grammar.phrases.parser import LANGUAGES, rule_sources


def wordings(*files):
    for file in files or sorted(Path(__file__).with_name("wordings").glob("*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            if line.startswith(("= ", "~ ")):
                label = line
            elif line and not line.startswith("#"):
                yield line, label


def meaning(*sources):
    """Checks, apart from how a bound is spelled and how strictly a word must match."""
    found = set()
    for check in (part for source in sources for part in tree.conjuncts(parse_check(source))):
        if isinstance(check, tree.Count | tree.Occurrences):
            found.add(evolve(check, bound=(check.bound.least, check.bound.most)))
        elif isinstance(check, tree.Search) and check.need != "any":
            found |= {tree.Search((term,), check.need) for term in check.terms}
        else:
            found.add(evolve(check, match="text") if isinstance(check, tree.Search) else check)
    return found


def outcome(statement, label):
    criterion = with_checks(Criterion("A1", statement))
    if label == "= nothing":
        return "wrong" if criterion.checks else "right"
    if not criterion.checks:
        return "left open"
    found, wanted = meaning(*criterion.checks), meaning(label[2:])
    if found == wanted and criterion.partial == label.startswith("~"):
        return "right"
    return "left open" if criterion.partial and found <= wanted else "wrong"


def test_each_wording_compiles_to_its_label():
    faults = {text: result for text, label in wordings() if (result := outcome(text, label)) != "right"}
    assert faults == {}


MEANINGFUL = [
    (text.rstrip("."), label[2:]) for text, label in wordings() if label[0] == "=" and label != "= nothing"
]


def test_two_wordings_joined_mean_both_or_are_left_open():
    pick = random.Random(1).choice
    for _ in range(200):
        first, link, second = pick(MEANINGFUL), pick([", ", " and ", " et ", "; "]), pick(MEANINGFUL)
        assert outcome(first[0] + link + second[0], f"= {first[1]} and {second[1]}") != "wrong"


@given(
    st.sampled_from(MEANINGFUL),
    st.sampled_from(["{}, unless it is urgent", "If you can, {}", "{} sauf le lundi", "In the title, {}"]),
)
def test_a_condition_leaves_a_wording_to_the_judge(wording, frame):
    assert outcome(frame.format(wording[0]), "= nothing") == "right"


def test_written_checks_are_kept():
    criterion = Criterion("A1", "Under 100 words", checks=("words < 50",))
    assert with_checks(criterion) == criterion


def test_a_rule_names_only_rules_that_exist():
    sources = [rule_sources(language) for language in LANGUAGES]
    text = " ".join(body for rules in sources for body in rules.values())
    used = set(re.findall(r"<(?:[a-z-]+:)?([a-z-]+)>", text))
    assert used <= set().union(*sources)


@given(st.integers(0, 2999))
def test_english_number_words(number):
    small = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    ones = [*small.split(), "sixteen", "seventeen", "eighteen", "nineteen"]
    tens = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
    rest = number % 100
    words = [f"{ones[number // 1000]} thousand"] * (number > 999)
    words += [f"{ones[number // 100 % 10]} hundred"] * (number % 1000 > 99)
    if rest or not words:
        words.append(
            ones[rest] if rest < 20 else f"{tens[rest // 10]}-{ones[rest % 10]}".removesuffix("-zero")
        )
    assert with_checks(Criterion("A1", f"At most {' '.join(words)} words")).checks == (f"words <= {number}",)


@pytest.mark.parametrize(
    ("words", "number"),
    [
        ("vingt et un", 21),
        ("soixante-dix-sept", 77),
        ("quatre-vingt-dix-neuf", 99),
        ("mille deux cents", 1200),
    ],
)
def test_french_number_words(words, number):
    assert with_checks(Criterion("A1", f"Au plus {words} mots")).checks == (f"words <= {number}",)


@given(
    st.lists(st.sampled_from(sorted({word for text, _ in wordings() for word in text.split()})), max_size=9)
)
def test_any_run_of_words_gives_valid_checks_or_none(words):
    criterion = with_checks(Criterion("A1", " ".join(words)))
    assert [format_check(parse_check(source)) for source in criterion.checks] == list(criterion.checks)


@pytest.mark.parametrize("statement", ["no commas, " * 5000, "(" * 900, 'Mentions "a" ' + '"a" ' * 200])
def test_a_huge_statement_is_left_alone(statement):
    assert with_checks(Criterion("A1", statement)).checks == ()


def test_the_longest_list_is_within_the_parsers_depth():
    statement = "No " + "commas, " * 30 + "or emojis"
    assert with_checks(Criterion("A1", statement)).checks == ("commas = 0", "emojis = 0")
