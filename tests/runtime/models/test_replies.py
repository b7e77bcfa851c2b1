import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orkeon.runtime.models.repetition import is_looping
from orkeon.runtime.models.replies import extract_json, without_reasoning

TEXTS = st.text('ab{}[]"\\`\né', max_size=8)
OBJECTS = st.dictionaries(TEXTS, st.none() | TEXTS | st.lists(st.dictionaries(TEXTS, TEXTS)), min_size=1)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("<think>maybe yes</think>No.", "No."),
        ("maybe yes</think>\n\nNo.", "No."),
        ("<think>maybe yes", ""),
        ("Well. <THINKING>maybe</THINKING>No.<think>or", "Well. No."),
        ("Close it with `</think>`.", "Close it with `</think>`."),
        ('{"tag": "</think>"}', '{"tag": "</think>"}'),
    ],
)
def test_reasoning_is_no_part_of_an_answer(text, answer):
    assert without_reasoning(text) == answer


@given(
    OBJECTS, st.sampled_from(["%s", "Here [1]:\n```json\n%s\n```\nDone {ok}.", "Use {x} or [a]: %s. Bye!"])
)
def test_json_is_found_whatever_surrounds_it(value, frame):
    assert extract_json(frame % json.dumps(value)) == value


@given(OBJECTS, st.data())
def test_no_piece_of_a_cut_value_passes_for_the_value(value, data):
    text = json.dumps({"first": {"a": [1]}, "rest": value})
    with pytest.raises(ValueError, match="JSON"):
        extract_json(text[: data.draw(st.integers(0, len(text) - 1))])


@pytest.mark.parametrize(
    "text", ['{"a": NaN}', '{"a": 1e999}', '{"a": 1,, "b": {"c": 2}}', "[" * 100_000], ids=len
)
def test_what_is_not_json_is_refused(text):
    with pytest.raises(ValueError, match="JSON"):
        extract_json(text)


def test_a_loop_is_noticed_even_when_its_lines_are_numbered():
    assert is_looping("Offers:\n" + "The price is good. " * 20, "")
    assert is_looping("".join(f"{n}. Call the supplier about it.\n" for n in range(1, 14)), "")


def test_similar_rows_and_faithful_copies_are_no_loop():
    assert not is_looping("".join(f"| bolt M{n} | 0.12 EUR | in stock |\n" for n in range(60)), "")
    rows = "washer;0.05;in stock\n" * 30
    assert not is_looping(rows, f"Copy this file:\n{rows}")
