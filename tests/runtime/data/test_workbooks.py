import io
import zipfile
from datetime import date, timedelta
from decimal import Decimal as D
from pathlib import Path

import pytest
from openpyxl.comments import Comment

from orkeon.grammar.errors import OrkeonError
from orkeon.runtime.data import limits
from orkeon.runtime.data.documents import read_document
from orkeon.runtime.data.limits import parsing_within
from orkeon.runtime.data.tables import tables_in
from support.files import workbook

SPENT = timedelta(hours=36)


def stock():
    def dress(sheet):
        sheet.merge_cells("A4:A5")
        for column, shape in {"B": "#,##0.00\\ [$CHF-100C]", "C": "0%", "E": "[h]:mm", "F": "00000"}.items():
            for cell in sheet[column]:
                cell.number_format = shape

    rows = [["Lyon", price, 0.2, date(2026, 3, day), SPENT, 1000] for day, price in ((1, 2.4), (2, 1200.5))]
    return workbook(dress, Stock=[["Stock"], [], ["shop", "price", "vat", "day", "spent", "zip"], *rows])


def rewritten(data, changes):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            xml = old.read(name).decode()
            for before, after in changes.items():
                xml = xml.replace(before, after)
            new.writestr(name, xml)
    return file.getvalue()


def strict():
    usual, other = "http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/"
    parts = ("spreadsheetml/2006/main", "officeDocument/2006/relationships")
    return rewritten(stock(), {usual + part: other + part.replace("2006/", "") for part in parts})


@pytest.mark.parametrize("name", ["stock.xlsx", "strict.xlsx", "stock.xls", "stock.ods"])
def test_every_kind_of_workbook_gives_the_same_table(name):
    made = {"stock.xlsx": stock, "strict.xlsx": strict}
    data = made.get(name, (Path(__file__).parent / "files" / name).read_bytes)()
    (table,) = tables_in(read_document(name, data))
    assert [column.unit for column in table.columns] == ["", "CHF", "%", "", "", ""]
    assert table.rows == (
        ("Lyon", D("2.4"), 20, date(2026, 3, 1), SPENT, "01000"),
        ("Lyon", D("1200.5"), 20, date(2026, 3, 2), SPENT, "01000"),
    )


@pytest.mark.parametrize("saved", ["<v/>", "<v>0</v>"])
def test_a_formula_that_was_never_calculated_is_not_zero(saved):
    rows = [["item", "n", "twice"], ["a", 1, "=B2*2"], ["b", 2, "=B3*2"], ["Total", "=SUM(B2:B3)"]]
    data = rewritten(workbook(S=rows), {"<v></v>": saved, "<v/>": saved, "<v />": saved})
    (table,) = tables_in(read_document("a.xlsx", data))
    assert [row[1] for row in table.rows] == [1, 2]
    assert list(table.faults) == ["twice"] and "no saved value" in table.faults["twice"]


def test_a_comment_is_part_of_the_text():
    def dress(sheet):
        sheet["B2"].comment = Comment("We agreed on 750.", "Ada")

    text = read_document("a.xlsx", workbook(dress, S=[["item", "price"], ["desk", 900]])).text
    assert text.endswith("[comment on B2: We agreed on 750.]")


def test_tables_side_by_side_are_two():
    rows = [["item", "n", None, "who", "pay"], ["a", 1, None, "Ada", 30], ["b", 2]]
    left, right = tables_in(read_document("a.xlsx", workbook(S=rows)))
    assert (left.rows, right.rows) == ((("a", 1), ("b", 2)), (("Ada", 30),))


def test_a_form_pairs_each_label_with_the_value_beside_it():
    rows = [["Customer", "Norda", "Order", "A-17"], ["Contact", "Ada", "Date", date(2026, 1, 31)]]
    document = read_document("a.xlsx", workbook(S=[*rows, ["City", "Leeds", "Amount", 940]]))
    assert document.text.splitlines()[::5] == ["Customer: Norda", "Amount: 940"]


@pytest.mark.parametrize(("seconds", "mebibytes", "cause"), [(0.2, 1024, "0.2 s"), (0, 25, "memory")])
def test_a_heavy_parse_is_stopped(monkeypatch, seconds, mebibytes, cause):
    monkeypatch.setattr(limits, "PARSE_MIB", mebibytes)
    rows = "<row><c><v>1</v></c></row>" * 500_000
    data = rewritten(workbook(S=[["a"]]), {"</sheetData>": f"{rows}</sheetData>"})
    with (
        parsing_within(seconds),
        pytest.raises(OrkeonError, match=f"a.xlsx cannot be read.*more than.*{cause}"),
    ):
        read_document("a.xlsx", data)


def test_no_file_is_parsed_once_the_runs_time_is_spent():
    with parsing_within(1e-9), pytest.raises(OrkeonError, match="raise --max-seconds"):
        read_document("a.csv", b"a,b\n1,2\n")
