import pytest

from orkeon.runtime.models.fences import fenced_blocks


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ("\n```CSV\r\na,b\r\n1,2\r\n```\n", [("csv", "a,b\n1,2", True)]),
        ("Here:\n\n    ```\n    [1]\n    ```", [("", "[1]", False)]),
        ("````md\n```sql\nSELECT 1\n```\n````", [("md", "```sql\nSELECT 1\n```", True)]),
        ("```json\n[1,\n2", []),
        ("```json\n[1]\n", []),
        ("```json\n[1]```", []),
    ],
)
def test_only_closed_fences_count(text, blocks):
    assert fenced_blocks(text) == blocks
