from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from sqlglot import exp, parse_one

from orkeon.compiler.recipe import counting_queries, recipe
from orkeon.grammar.ir import Column, Crew, EachStep, QueryStep, ReportStep, Section, TableStep
from orkeon.runtime.data.query import run_query
from orkeon.runtime.data.values import Table
from support.manual import assert_current


def columns(**types):
    return tuple(Column(name, kind, name.replace("_", " ").title()) for name, kind in types.items())


COLUMNS = {
    "invoices": columns(
        invoice_no="text", client="text", issued="date", due="date", amount="decimal", status="text"
    ),
    "payments": columns(invoice_no="text", paid="date", amount="decimal"),
    "offers": columns(
        product="text", supplier="text", price="decimal", stock="integer", reorder_level="integer"
    ),
}
CREW = Crew("c", "g", steps=tuple(TableStep(name, f"/workspace/{name}.csv") for name in COLUMNS))
# Blocks of three lines: the SQL, its English wording, its French wording.
GOLDEN = Path(__file__).parents[3] / "golden/recipes/queries.txt"
CASES = [block.splitlines() for block in GOLDEN.read_text("utf-8").split("\n\n")]


def wording(sql, language="en", counts=None):
    return " ".join(recipe(QueryStep("q", sql), COLUMNS, language, counts, crew=CREW))


@pytest.mark.parametrize(("sql", "english", "french"), CASES, ids=range(len(CASES)))
def test_a_query_is_worded_in_both_languages(sql, english, french):
    assert (wording(sql), wording(sql, "fr")) == (english, french)


def without_one_part(sql):
    """Each query that lacks one clause, one side of a condition, or one DESC, NOT or DISTINCT."""
    for place, node in enumerate(parse_one(sql, "duckdb").walk()):
        for name in (
            "where",
            "having",
            "qualify",
            "order",
            "limit",
            "offset",
            "distinct",
            "desc",
            "side",
            "this",
        ):
            is_logic = isinstance(node, exp.Connector | exp.Not)
            if node.args.get(name) and (name != "this" or is_logic):
                tree = parse_one(sql, "duckdb")
                part = list(tree.walk())[place]
                if is_logic:
                    part.replace(part.this)
                else:
                    part.set(name, None)
                if tree.sql("duckdb") != parse_one(sql, "duckdb").sql("duckdb"):
                    yield tree.sql("duckdb")


@pytest.mark.parametrize("sql", [case[0] for case in CASES], ids=range(len(CASES)))
def test_no_part_of_a_query_goes_unsaid(sql):
    assert wording(sql) not in map(wording, without_one_part(sql))


def counted(sql):
    day = date(2026, 3, 1)
    rows = {
        "invoices": [
            (f"F{n}", "ABC"[n % 3], day, day, Decimal(n), "Paid" if n < 4 else "Unpaid") for n in range(10)
        ],
        "payments": [(f"F{n}", day, Decimal(n)) for n in (0, 1, 2, 5)],
    }
    tables = {name: Table(name, COLUMNS[name], rows[name]) for name in rows}
    queries = counting_queries(QueryStep("q", sql), COLUMNS)
    return wording(sql, counts={label: run_query(q, tables, day).rows[0][0] for label, q in queries.items()})


def test_each_clause_says_how_many_rows_it_kept():
    assert counted(CASES[0][0]).startswith(
        "invoices.csv: 10 rows, 6 where Status is Unpaid, oldest Issued first."
    )
    text = counted(
        "WITH invoices AS (SELECT * FROM invoices WHERE amount > 0) "
        "SELECT client, count(*) AS n FROM invoices "
        "JOIN payments USING (invoice_no) WHERE paid <= CURRENT_DATE GROUP BY client HAVING n > 1"
    )
    for part in (
        "10 rows, 9 where",
        "no match: 3 rows",
        "today: 3 rows",
        "Client: 2 rows",
        "more than 1: 1 row.",
    ):
        assert part in text
    assert "10 rows, 6 where payments.csv has no row" in counted(
        "SELECT client FROM invoices i LEFT JOIN payments p USING (invoice_no) WHERE p.invoice_no IS NULL"
    )


def test_a_query_that_cannot_be_analysed_is_shown_as_it_is():
    assert wording("SELECT nope FROM invoices") == "Runs the query `SELECT nope FROM invoices`."
    assert counting_queries(QueryStep("q", "SELECT nope FROM invoices"), COLUMNS) == {}


def test_the_other_steps():
    table = TableStep("t", "/workspace/p*.xlsx", "May", newest=True, changes=True, row_key=("product",))
    assert recipe(
        table, {}, "en", {"rows": 3}, files=["/workspace/p5.xlsx"], set_aside=["Row 1 is a title."]
    ) == (
        "Reads “May” in the newest file among p*.xlsx (p5.xlsx).",
        "Keeps what is new, changed or gone since the last successful run: 3 rows.",
        "A row is recognised by its Product.",
        "Row 1 is a title.",
    )
    each = EachStep("e", "offers", "a", "Sort it", (Column("kind", values=("wood", "metal")),))
    assert recipe(each, COLUMNS, "en", crew=CREW) == (
        "A model reads each row of offers.csv on its own, and is asked: “Sort it”",
        "For each, it fills in Kind (wood or metal).",
    )
    report = ReportStep("r", (Section("offers", totals=("stock",), chart="bar"),), ("/output/stock.xlsx",))
    assert recipe(report, COLUMNS, "en", crew=CREW) == (
        "The report shows offers.csv, with the total of Stock and a bar chart.",
        "It is saved as stock.xlsx.",
    )


def test_the_manual_shows_real_recipes(pytestconfig):
    def examples():
        for sql, *_ in (CASES[0], CASES[16]):
            yield f"```sql\n{sql}\n```\n\n> {counted(sql)}\n"

    assert_current("reports", examples, pytestconfig)
