import csv
import io
import json
import re
from datetime import date, datetime, timedelta
from decimal import Decimal

import docx
import pytest
from attrs import evolve
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from openpyxl import load_workbook

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Column, ReportStep, Section
from orkeon.grammar.steps import changed_columns
from orkeon.runtime.data.values import Json, Origin, Table, Text
from orkeon.runtime.steps.report import SUFFIXES, Note, render

TODAY = date(2026, 3, 9)
PRICE = Column("price", "decimal", "Price", "EUR")
OWED = Table(
    "owed",
    (Column("client"), Column("issued", "date"), Column("amount", "decimal", "Amount", "EUR")),
    [("Alder", date(2026, 1, 4), Decimal("1200.10")), ("Brisk", date(2026, 2, 1), Decimal("0.20"))],
    origins=(Origin("/workspace/invoices.csv", modified=datetime(2026, 3, 6, 12)),),
)
CHANGES = Table(
    "prices",
    changed_columns([Column("sku", heading="SKU"), Column("product", heading="Product"), PRICE], ["sku"]),
    [
        ("new", "A-9", "Oak shelf", None, Decimal("12.50"), None, None),
        ("changed", "A-1", "Brass hinge", "Brass hinge", Decimal(11), Decimal(10), Decimal(1)),
        ("changed", "A-2", "Steel hook", "Steel hook", Decimal(2), Decimal(3), Decimal(-1)),
        ("gone", "A-3", None, "Nylon knob", None, Decimal("3.20"), None),
    ],
    origins=(Origin("/workspace/prices.csv"),),
)
HOSTILE = ["a|b", "=1+1", "<script>x</script>", "*a* _b_ `c` [d](e)", "&amp; \\", "# 1. -", "$a$ ~~b~~"]


def rendered(value, suffix=".md", language="en", notes=(), preview_rows=None, title="Report", **section):
    step = ReportStep("report", (Section("it", **section),))
    options = {"title": title, "today": TODAY, "language": language, "preview_rows": preview_rows}
    return render(step, {"it": value}, suffix=suffix, notes=notes, **options)


def text(value, **options):
    return re.sub(" +", " ", rendered(value, **options).decode())


def table_cells(content, suffix):
    if suffix == ".xlsx":
        return [cell for row in load_workbook(io.BytesIO(content)).active.values for cell in row]
    if suffix == ".docx":
        return [cell.text for row in docx.Document(io.BytesIO(content)).tables[0].rows for cell in row.cells]
    page = (
        MarkdownIt().enable(["table", "strikethrough"]).render(content.decode())
        if suffix == ".md"
        else content
    )
    return [cell.get_text() for cell in BeautifulSoup(page, "html.parser")("td")]


def test_a_report_says_how_old_its_source_is():
    assert "9 March 2026. From invoices.csv (last changed 3 days ago)." in text(OWED)


def test_french_has_its_own_words_and_figures():
    report = text(OWED, language="fr", totals=("amount",))
    assert "9 mars 2026. D'après invoices.csv (modifié il y a 3 jours)." in report
    assert "| Total | | 1\u202f200,30\u00a0€ |" in report


def test_a_total_keeps_every_digit_and_a_preview_totals_all_rows():
    table = Table("t", (PRICE,), [(Decimal("1e20"),), (None,), (Decimal("0.01"),)])
    report = text(table, totals=("price",), preview_rows=2)
    assert f"| Total | €100{',000' * 6}.01 |" in report
    assert "Only the first 2 rows" in report
    assert "€0.01" not in report


def test_one_figure_is_a_line_and_no_row_is_a_sentence():
    assert text(Table("t", (PRICE,), [(Decimal(5),)])).endswith("\n\nPrice: **€5.00**\n")
    assert text(evolve(OWED, rows=[]), totals=("amount",)).endswith("no row matches.**\n")
    assert "No change to report" in text(evolve(CHANGES, rows=[]))


def test_a_first_run_lists_its_rows_without_calling_them_new():
    first = evolve(CHANGES, rows=CHANGES.rows[:1])
    report = text(first, notes=[Note("start", "/workspace/prices.csv")])
    assert "starting point" in report
    assert "| A-9 | Oak shelf | €12.50 |" in report
    assert "new" not in report.lower()
    assert "1 new" in text(first, notes=[Note("start", "/workspace/other.csv")])


def test_a_count_of_changes_is_not_taken_for_the_changes():
    counts = Table("t", (CHANGES.columns[0], Column("n", "integer")), [("new", 12), ("gone", 3)])
    assert "| new | 12 |" in text(counts)
    by_kind = Table("t", (*counts.columns, Column("kind")), [("new", 12, "Oak")])
    assert "1 new" not in text(evolve(by_kind, is_grouped=True))


def test_doubtful_items_are_listed_and_an_empty_doubt_column_is_hidden():
    items = Table("t", (Column("source"), Column("shop"), Column("doubt")), [("a.pdf", None, None)])
    report = text(items, notes=[Note("sample", count=1, total=40)])
    assert "| a.pdf | not found |\n" in report
    assert "1 of the 40 items" in report
    report = text(evolve(items, rows=[*items.rows, ("b.pdf", "Lidl", "Not in the text")]))
    assert "| b.pdf | Lidl | to check |" in report
    assert "| b.pdf | Not in the text |" in report
    read = evolve(CHANGES, columns=(*CHANGES.columns, Column("doubt")), rows=[(*r, "") for r in CHANGES.rows])
    assert text(read) == text(CHANGES)


@pytest.mark.parametrize("suffix", [".md", ".html", ".xlsx", ".docx"])
def test_text_stays_text(suffix):
    table = Table("t", (Column("a"), Column("b")), [(cell, "\x1b[2J\x00\ud800") for cell in HOSTILE])
    cells = table_cells(rendered(table, suffix, title="<b>=x/?\ud800"), suffix)
    assert [cell for cell in cells if cell in HOSTILE] == HOSTILE
    assert "\x1b" not in "".join(filter(None, cells))


@pytest.mark.parametrize("suffix", [".md", ".html"])
def test_prose_keeps_its_structure_but_loads_and_runs_nothing(suffix):
    answer = Text("# Plan\n\n- **Buy** <script>x</script>\n- ![a](http://example.com/a.png)\n\n|a|\n|-|\n|1|")
    page = rendered(answer, suffix).decode()
    soup = BeautifulSoup(
        MarkdownIt().enable("table").render(page) if suffix == ".md" else page, "html.parser"
    )
    assert [item.get_text() for item in soup("li")] == [
        "Buy <script>x</script>",
        "a (http://example.com/a.png)",
    ]
    assert (soup.h2.text, soup.td.text, soup(["script", "img", "a"])) == ("Plan", "1", [])


def test_a_workbook_has_typed_cells_a_frozen_header_and_a_chart():
    sheet = load_workbook(io.BytesIO(rendered(OWED, ".xlsx", totals=("amount",), chart="bar"))).active
    assert (sheet.freeze_panes, sheet["A4"].value, len(sheet._charts)) == ("A5", "Client", 1)
    assert [cell.value for cell in sheet[5]] == ["Alder", datetime(2026, 1, 4), 1200.1]
    assert (sheet["C8"].value, sheet["C8"].number_format) == (1200.3, '"€"#,##0.00')
    formula = load_workbook(io.BytesIO(rendered(Text("=1+1"), ".xlsx"))).active["A3"]
    assert (formula.value, formula.data_type) == ("=1+1", "s")


def test_a_word_document_has_its_chart_with_the_figures():
    document = docx.Document(io.BytesIO(rendered(OWED, ".docx", chart="bar")))
    (link,) = document.element.xpath("//c:chart/@r:id")
    drawn = document.part.related_parts[link].blob.decode()
    assert all(part in drawn for part in ("barChart", "Alder", "1200.1"))


def test_csv_is_data_alone_as_the_languages_excel_reads_it():
    table = evolve(OWED, rows=[("=1+1", date(2026, 1, 4), Decimal("-1200.10"))])
    content = rendered(table, ".csv", "fr", totals=("amount",)).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(content), delimiter=";")) == [
        ["Client", "Issued", "Amount (EUR)"],
        ["'=1+1", "2026-01-04", "-1200,10"],
    ]
    priced = Table("t", (evolve(PRICE, heading="Price (€)"),), [])
    assert rendered(priced, ".csv").decode("utf-8-sig") == "Price (€)\r\n"


def test_json_is_typed_and_exact():
    big = Decimal("12345678901234567890.01")
    table = evolve(OWED, rows=[("A", date(2026, 1, 4), big)])
    (section,) = json.loads(rendered(table, ".json", totals=("amount",)), parse_float=Decimal)["sections"]
    assert section["rows"] == [{"client": "A", "issued": "2026-01-04", "amount": big}]
    assert section["totals"] == {"amount": big}


def test_bars_are_in_proportion_and_a_loss_points_left():
    table = Table("t", (Column("name"), PRICE), [("a", Decimal(10)), ("b", Decimal(-5)), ("c", None)])
    gain, loss = BeautifulSoup(rendered(table, ".html", chart="bar"), "html.parser")("rect")
    assert float(gain["width"]) == pytest.approx(2 * float(loss["width"]), abs=0.2)
    assert float(loss["x"]) + float(loss["width"]) == pytest.approx(float(gain["x"]), abs=0.2)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_takes_every_kind_of_output(suffix):
    kinds = ("integer", "datetime", "duration", "boolean")
    odd = [(0, datetime(1890, 1, 1, 8), timedelta(hours=-30), True), (None,) * 4]
    outputs = {
        "odd": Table("odd", tuple(Column(kind, kind) for kind in kinds), odd),
        "figure": Table("figure", (PRICE,), [(None,)]),
        "changes": CHANGES,
        "text": Text("1. a\n   - b\n\n> c\n\n    d\n\n#\n"),
        "blank": Text(""),
        "json": Json({"a": [1.5, None]}),
    }
    step = ReportStep("r", tuple(Section(key, totals=("duration", "price"), chart="line") for key in outputs))
    content = render(step, outputs, title="T", today=TODAY, language="fr", suffix=suffix)
    if suffix == ".xlsx":
        content = str([list(sheet.values) for sheet in load_workbook(io.BytesIO(content))]).encode()
    if suffix == ".docx":
        content = docx.Document(io.BytesIO(content)).element.xml.encode()
    assert b"Nylon knob" in content
    assert (b"-108000" if suffix == ".json" else b"-30:00") in content


@pytest.mark.parametrize(
    ("value", "suffix", "cause"),
    [
        (OWED, ".pdf", "use one of .md"),
        (Text("words"), ".csv", "holds only tables"),
        (evolve(OWED, rows=OWED.rows * 5001), ".docx", "10,002 rows"),
        (Text("x" * 40_000), ".xlsx", "40,000 characters"),
    ],
)
def test_a_format_that_cannot_hold_the_report_says_so(value, suffix, cause):
    with pytest.raises(OrkeonError, match=cause):
        rendered(value, suffix)
