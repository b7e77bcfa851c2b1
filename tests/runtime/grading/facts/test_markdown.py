import pytest

from orkeon.runtime.grading.facts.markdown import starts_item, unmarked


@pytest.mark.parametrize(
    ("line", "words", "is_item"),
    [
        ("- Hinge - brass", "Hinge - brass", True),
        ("      12) Hinge", "Hinge", True),
        ("> * Hinge", "Hinge", True),
        ("- 45.", "45.", True),
        ("## 1. Offers", "1. Offers", False),
        ("> Quoted", "Quoted", False),
        ("100.", "100.", False),
        ("-12.50 EUR", "-12.50 EUR", False),
        ("3.5 kg", "3.5 kg", False),
        ("**Total** 5", "**Total** 5", False),
        ("#hashtag", "#hashtag", False),
    ],
)
def test_only_a_real_mark_is_taken_off_a_line(line, words, is_item):
    assert (unmarked(line), starts_item(line)) == (words, is_item)
