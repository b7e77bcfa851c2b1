import pytest

from orkeon.grammar.references import fill, placeholders, urls, virtual_paths


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("Read /workspace/a.csv, then (/workspace/b.pdf).", ["/workspace/a.csv", "/workspace/b.pdf"]),
        (
            'Read "/workspace/Mes offres (1).csv" and `/data/a, b.txt`',
            ["/workspace/Mes offres (1).csv", "/data/a, b.txt"],
        ),
        ("List /workspace/mails/ and /workspace/mails.", ["/workspace/mails"]),
        (
            "Use **/workspace/a.csv** or '/workspace/{name}.csv'",
            ["/workspace/a.csv", "/workspace/{name}.csv"],
        ),
        ("/workspace/a.csv's rows, /workspace/scan(2)", ["/workspace/a.csv", "/workspace/scan(2)"]),
        ("and/or 3 / 4, €/kg, </b>, 1/2/2026, https://example.org/a?b=/c", []),
    ],
)
def test_virtual_paths(text, paths):
    assert list(virtual_paths(text)) == paths


def test_urls_leave_the_sentence_its_punctuation():
    text = "See (https://example.org/a), or http://example.org/B_(c)."

    assert urls(text) == ("https://example.org/a", "http://example.org/B_(c)")


def test_only_declared_names_are_filled_and_only_once():
    text = 'Price {Item} as {"eur": 0} in {unit} and end with }'

    assert placeholders(text) == ("Item", "unit")
    assert fill(text, {"item": "bolt {size}", "size": "M4"}) == text.replace("{Item}", "bolt {size}")
