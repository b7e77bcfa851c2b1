from decimal import Decimal

import pytest

from orkeon.grammar.checks.syntax import parse_check
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.grading.check_context import Context
from orkeon.runtime.grading.checks.evaluate import evaluate
from support.files import workbook

MAYBE = "at best unverified"
TICKETS = (
    "numéro;client;montant dû;date;code\nT-1;Rémy;1 250,50;31/01/2026;007\nT-2;Zoé;89,90;01/02/2026;010\n"
)
TICKETS += "T-3;Zoé;n/a;15/12/2025;011\nTotal;;1 340,40;;\n"


@pytest.fixture
def box(toolbox):
    return toolbox({"2026 tickets.csv": TICKETS.encode("cp1252"), "may.csv": "item,price\nbolt,7\nnut,0.1\n"})


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ('SELECT SUM("montant dû") AS s, COUNT(*) AS n FROM n_2026_tickets', "s | n\n1340.40 | 3"),
        ('SELECT client FROM "2026 tickets" WHERE "montant dû" > 100;', "client\nRémy"),
        ("SELECT numéro FROM n_2026_tickets ORDER BY date DESC LIMIT 1", "numero\nT-2"),
        ("SELECT code FROM t_2026_tickets WHERE client = 'rémy'", "code\n007"),
        ("SELECT price / 2 AS a FROM may WHERE item = 'bolt'", "a\n3.5"),
        ("SELECT price + 0.2 AS a FROM may WHERE item = 'nut'", "a\n0.3"),
    ],
)
def test_figures_are_computed_on_cells_as_people_write_them(box, query, answer):
    assert box.use("table_query", path="2026 tickets.csv", query=query).startswith(answer)


def test_files_and_sheets_can_be_joined(toolbox):
    book = workbook(Cover=[["Export"]], **{"June prices": [["item", "price"], ["bolt", 9], ["nut", 1]]})
    box = toolbox({"may.csv": "item,price\nbolt,7\nnut,2\n", "book.xlsx": book, "broken.xlsx": "junk"})
    query = "SELECT item FROM may JOIN {} j USING (item) WHERE j.price > may.price"
    assert box.use("table_query", path="/workspace", query=query.format("book")) == "item\nbolt"
    assert box.use("table_query", path="book.xlsx", query=query.format("june_prices")) == "item\nbolt"
    assert ({"/workspace/may.csv", "/workspace/book.xlsx"} <= set(box.sources), box.unread()) == (True, ())


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM may",
        "ATTACH '{file}' AS x",
        "VACUUM INTO '{file}'",
        "PRAGMA query_only = 0",
        "CREATE TABLE x(a)",
    ],
)
def test_only_select_runs(box, tmp_path, query):
    assert "Error" in box.refusal("table_query", path="may.csv", query=query.format(file=tmp_path / "x.db"))
    assert not (tmp_path / "x.db").exists()


def test_a_result_too_large_to_show_is_refused(box, monkeypatch):
    monkeypatch.setattr("orkeon.runtime.tools.table_query.MAX_RESULT_CELLS", 3)
    assert "too large" in box.refusal("table_query", path="may.csv", query="SELECT * FROM may")


def test_a_misspelt_column_is_an_error_that_lists_the_real_ones(box):
    assert "may(item, price)" in box.refusal(
        "table_query", path="may.csv", query='SELECT SUM("prize") FROM may'
    )


def test_an_ambiguous_number_is_not_guessed(toolbox):
    box = toolbox({"a.tsv": "item\tweight\nbolt\t1.250\n", "b.csv": "item;price\nfuel;1,859\noil;7,50\n"})
    assert box.use("table_query", path="b.csv", query="SELECT price FROM b") == "price\n1.859\n7.500"
    assert "holds 1.250" in box.refusal("table_query", path="a.tsv", query="SELECT SUM(weight) FROM a")
    assert "holds 1.250" in box.unread()[0]


def test_a_result_is_a_source_but_the_query_s_own_numbers_are_not(box):
    for query in ("SELECT 555", "SELECT ROUND(SUM(price), 2), 666, '777.0', 800 + 88 AS n999 FROM may"):
        box.use("table_query", path="may.csv", query=query)
    assert [table.rows for table in box.queried] == [((Decimal("7.1"), None, None, None),)]


def test_a_large_file_is_queried_where_it_lies(box, monkeypatch):
    monkeypatch.setattr("orkeon.runtime.data.tables.LARGE_BYTES", 0)
    assert box.use("table_query", path="may.csv", query="SELECT SUM(price) AS s FROM may") == "s\n7.1"
    assert ("/workspace/may.csv" in box.sources, box.unread()) == (True, ())


def test_a_look_at_the_first_rows_is_not_a_reading(box):
    box.use("table_query", path="may.csv", query="SELECT * FROM may LIMIT 1")
    assert "only partly read" in box.unread()[0]
    box.use("table_query", path="may.csv", query="SELECT SUM(price) FROM may")
    assert box.unread() == ()


@pytest.mark.parametrize(
    ("query", "grounds"),
    [
        ("SELECT price * 0 + 998 FROM may", False),
        ("SELECT price + 991 FROM may", False),
        ("SELECT price + 12 FROM may", False),
        ("SELECT price * 1.35 FROM may", False),
        ("SELECT price * 0 + 7 + 7 FROM may", False),
        ("SELECT price + CAST('991' AS INTEGER) FROM may", False),
        ("SELECT item || ' 998' FROM may", False),
        ("WITH t AS (SELECT price + 991 AS p FROM may) SELECT SUM(p) FROM t", False),
        ("SELECT price + (SELECT MAX(price) + 984 FROM may) FROM may", False),
        ("SELECT p FROM (SELECT price AS p FROM may UNION ALL SELECT price + 991 FROM may) t", False),
        ("SELECT SUM(CASE WHEN price > 0 THEN 499 END) FROM may", False),
        ("WITH t AS (SELECT price, price + 991 AS p FROM may) SELECT price FROM t WHERE p > 995", True),
        ("SELECT SUM(CASE WHEN price > 5 THEN price ELSE 0 END) FROM may", True),
        ("SELECT ROUND(100.0 * price / SUM(price) OVER (), 3) FROM may", True),
        ("SELECT CAST(price * 12 AS DECIMAL(18, 2)) FROM may", MAYBE),
        ("SELECT price + 100 + 1 FROM may", MAYBE),
        ("SELECT price + 1 FROM may", MAYBE),
        ("SELECT price * 100 FROM may", MAYBE),
        ("SELECT price * 7 FROM may", MAYBE),
        ("SELECT price * 1.2 * 1.2 FROM may", MAYBE),
        ("SELECT price + LENGTH('abc') FROM may", MAYBE),
        ("SELECT price * (1 + 0.2) FROM may", True),
        ("SELECT (price / SUM(price) OVER () - 1) * 100 FROM may", True),
        ("SELECT LEFT(item, 2) FROM may LIMIT 5", True),
        ("SELECT price * 1.2 + 15 FROM may", MAYBE),
        ("SELECT CASE WHEN price > 55 THEN 'over 55' ELSE 'low' END AS band FROM may GROUP BY band", True),
    ],
)
def test_a_column_computed_from_a_number_that_nobody_gave_is_no_source(toolbox, query, grounds):
    box = toolbox(
        {"may.csv": "item,price\nbolt,7\nnut,0.1\n"}, instructions="Add 20% VAT, then 15 for postage"
    )
    box.use("table_query", path="may.csv", query=query)
    assert {row[0] is not None for row in box.queried[0].rows} == {grounds is True}
    assert len(box.queried) == 1 + (grounds == MAYBE)


@pytest.mark.parametrize(
    ("formula", "result"), [("price * 1.2", "met"), ("price + 1 + 0.2 + 0.2", "unverified")]
)
def test_a_figure_built_from_harmless_numbers_is_unverified(toolbox, formula, result):
    box = toolbox({"may.csv": "item,price\nbolt,7\nnut,0.1\n"}, instructions="Add 20% VAT")
    box.use("table_query", path="may.csv", query=f"SELECT item, {formula} AS gross FROM may")
    log = RunLog("- bolt: 8.40", sources=box.sources, queried=box.queried)
    assert evaluate(parse_check("numbers from inputs"), Context(log)).result == result
