import pytest

from orkeon.grammar.names import nearest


@pytest.mark.parametrize(
    ("name", "found"), [("PriceChecker", "price_checker"), ("file_raed", "file_read"), ("zebra", None)]
)
def test_nearest(name, found):
    assert nearest(name, ["price_checker", "file_read", "file_write"]) == found
