import csv
import datetime
import io
import zipfile
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.numbers import parse_number
from orkeon.runtime.data import limits
from orkeon.runtime.data.documents import read_document
from orkeon.runtime.data.writing import csv_bytes, defused, xlsx_bytes
from support.files import workbook

CLEAN = "numéro;client;montant\nT-301;Boulangerie Rémy;1 250,50\nT-302;Cœur d'été;89,90\n"
COLUMNS = ("numéro", "client", "montant")
ROWS = (("T-301", "Boulangerie Rémy", "1 250,50"), ("T-302", "Cœur d'été", "89,90"))


def table(text, name="a.csv"):
    (found,) = read_document(name, text if isinstance(text, bytes) else text.encode()).grids
    return found.columns, found.rows


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(";", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(";", " | "),
        CLEAN.replace(" ", "\u00a0").replace("é", "e\u0301"),
        CLEAN.replace("\n", ";;\n;;;;\n\n"),
        "sep=;\n" + CLEAN,
        f"```csv\n{CLEAN}```\n",
        "Tickets, mars 2026\nExporté le :;2026-03-01\n\n" + CLEAN,
        "Tickets;;\n" + CLEAN + "Total;;1 340,40\n\nSource : caisse\n",
        CLEAN.replace("T-302", "numéro;client;montant\nT-302"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved):
    assert table(saved) == (COLUMNS, ROWS)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["é", "année", "São João", "Größe – 5 €", "Øre på Ærø", "¿Qué año?"])
def test_short_western_text_is_exact(text, encoding):
    assert read_document("a.txt", text.encode(encoding)).text == text


@pytest.mark.parametrize(
    ("text", "encoding"), [("Příjemce;Částka\nDvořák;1", "cp1250"), ("Имя;Сумма\nПетров;1", "cp1251")]
)
def test_central_european_and_cyrillic_text_is_exact(text, encoding):
    assert read_document("a.txt", text.encode(encoding)).text == text


@pytest.mark.parametrize(
    ("text", "columns", "rows"),
    [
        ("price\n1,5\n2,5\n", ("price",), 2),
        ("name\nDoe\nSmith, John\nLi\n", ("name",), 3),
        ("Guests\n\nname\nAna\nLi\n", ("name",), 2),
        (",2025,2026\nnorth,1,2\nsouth,3,4\n", ("column 1", "2025", "2026"), 2),
        ("item,,price\nbolt,M8,0.30\n", ("item", "column 2", "price"), 1),
        ("bolt,0.30\nnut,0.10\n", ("column 1", "column 2"), 2),
        ("a,A\nx,y\n", ("a", "A 2"), 1),
        ("task,owner\nbook,Ana\ncall,\nsend,\n", ("task", "owner"), 3),
        ("item,price\n", ("item", "price"), 0),
    ],
)
def test_the_header_is_found(text, columns, rows):
    found = table(text)
    assert (found[0], len(found[1])) == (columns, rows)


def test_the_text_keeps_titles_and_totals_and_labels_each_value():
    document = read_document("a.csv", b"March\nitem,n,price\nbolt,1,0.30\nnut,2,\nTotal,,0.30\n")
    assert document.text.splitlines() == [
        "March",
        "item: bolt | n: 1 | price: 0.30",
        "item: nut | n: 2 | price: (empty)",
        "Total | 0.30",
    ]


def test_a_form_in_two_columns_reads_as_it_stands():
    assert read_document("a.csv", b"Name,Ana\nTown,Lyon\n").text == "Name | Ana\nTown | Lyon"


CELLS = st.text(st.sampled_from('abé ,;"\n'), min_size=1, max_size=6).map(lambda text: f"x{text}x")


@given(st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_quoted_cells_survive(rows, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows([COLUMNS, *rows])
    assert table(file.getvalue()) == (COLUMNS, tuple(rows))


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *[(cell, "1250.5") for cell in ("1 250,50", "1\u202f250,50 €", "$1,250.50", "1.250,5", "1'250.50")],
        *[(cell, "-12") for cell in ("(12)", "−12", "12-", "-$12.00", "-12 %")],
        *[("0,125", "0.125"), ("1,250", "1250"), ("1.250.000", "1250000"), ("1.5E+3", "1500"), (".5", "0.5")],
        *[(cell, None) for cell in ("", "-", "T-301", "2026-01-02", "1.2.3", "12 34", "NaN", "12E4", "(1")],
    ],
)
def test_numbers(cell, value):
    assert parse_number(cell) == (value and Decimal(value))


def test_a_sheet_reads_as_it_is_shown():
    def dress(sheet):
        sheet.merge_cells("A1:E1")
        sheet.merge_cells("A4:A5")
        for cell, shape in {"B4": '#,##0.00 "€"', "C4": "0%", "E4": "00000"}.items():
            sheet[cell].number_format = shape

    header = ["shop", "price", "vat", "day", "zip"]
    rows = [["Lyon", 2.4, 0.2, datetime.datetime(2026, 3, 1), 1000], [None, 0.1 + 0.2, True]]
    assert table(workbook(dress, Stock=[["Stock"], [], header, *rows]), "a.XLSX") == (
        tuple(header),
        (("Lyon", "2.40 €", "20%", "2026-03-01", "01000"), ("Lyon", "0.3", "TRUE", "", "")),
    )


def test_a_formula_with_no_saved_value_is_a_gap():
    (gap,) = read_document("a.xlsx", workbook(S=[["a", "b"], [1, "=A2*2"]])).gaps
    assert "S!B2" in gap


def test_expansion_and_cell_counts_are_capped(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EXPANDED_BYTES", 100_000)
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(200_000))
    cases = [("a.xlsx", file.getvalue()), ("a.docx", file.getvalue()), ("a.csv", b"a,b\n" * 60)]
    for name, data in [*cases, ("a.xlsx", workbook(S=[[1, 2]] * 60))]:
        with pytest.raises(OrkeonError, match="more than"):
            read_document(name, data)


FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@A1", " =A1", "-1,2+SUM(A1)"]


def test_no_written_cell_is_a_formula():
    sheet = load_workbook(io.BytesIO(xlsx_bytes([("a/b", FORMULAS, [[*FORMULAS, "2.40", "007"]])]))).active
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [
        *((text, "s") for text in FORMULAS),
        *((2.4, "n"), ("007", "s")),
    ]
    assert {cell.data_type for cell in sheet[1][: len(FORMULAS)]} == {"s"}
    (row,) = csv.reader(io.StringIO(csv_bytes([[*FORMULAS, -5, "-1,5", None, "a;=B1"]]).decode("utf-8-sig")))
    assert row == [*(f"'{text}" for text in FORMULAS), "-5", "-1,5", "", "a;'=B1"]


def test_csv_text_is_changed_only_to_defuse_it():
    harmless = 'name,note,change\nAna,"hello, @li - thanks",-1.5\n'
    assert defused("a.csv", harmless) == harmless
    assert defused("a.md", "=1") == "=1"
    assert defused("a.CSV", "a;b\n=1+1;-1,5\n") == "a;b\r\n'=1+1;-1,5\r\n"
