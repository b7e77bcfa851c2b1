from decimal import Decimal

import pytest

from orkeon.grammar.dates import months_in
from orkeon.grammar.numbers import numbers_in


@pytest.mark.parametrize(
    ("sentence", "numbers"),
    [
        ("orders over 1,500 or under 2.5", ["1500", "2.5"]),
        ("plus de 1\u202f250,50 € ou 1.250,75 €", ["1250.50", "1250.75"]),
        ("above CHF 1'200 or 10k", ["1200", "10000"]),
        ("the top twenty-five, les dix-sept premiers", ["25", "17"]),
        ("in 2025 100 items of sizes 1,2,3", ["2025", "100", "1", "2", "3"]),
        ("one line for INV-204 and A12 since 2026-03-01", []),
    ],
)
def test_numbers_of_a_sentence(sentence, numbers):
    assert numbers_in(sentence) == tuple(map(Decimal, numbers))


def test_only_a_full_name_is_a_month():
    assert months_in("De Février à AOUT, les sept clients du marché") == {2: "February", 8: "August"}
