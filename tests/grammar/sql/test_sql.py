from datetime import date, datetime, timedelta
from decimal import Decimal

import duckdb
import pytest

from orkeon.grammar.ir import Column
from orkeon.grammar.sql import analyse

TABLES = {
    "invoices": (
        Column("invoice_no", "text", "Invoice No"),
        Column("client", "text", "Client"),
        Column("issued", "date", "Issued"),
        Column("status", "text", "Status", values=("Paid", "Unpaid")),
        Column("quantity", "integer", "Qty"),
        Column("amount", "decimal", "Amount", "EUR"),
        Column("fee", "decimal", "Fee", "USD"),
        Column("vat", "decimal", "VAT", "%"),
    ),
    "clients": (
        Column("client", "text", "Client"),
        Column("city", "text", "City"),
        Column("order", "integer"),
    ),
}
HELD = {"text": str, "integer": int, "decimal": (Decimal, float), "date": date, "datetime": datetime}
HELD |= {"boolean": bool, "duration": timedelta}


@pytest.fixture(scope="module")
def database():
    connection = duckdb.connect()
    connection.execute("""
        CREATE TABLE invoices AS FROM (VALUES
          ('F1', 'Ada', DATE '2025-01-05', 'Paid', 2, 10.50, 1.00, 20.0),
          ('F2', 'Bob', DATE '2025-02-06', 'Unpaid', 3, 30.25, 2.00, 5.5),
          ('F3', 'Ada', DATE '2025-02-07', 'Unpaid', 1, 7.00, 3.00, 20.0)
        ) t(invoice_no, client, issued, status, quantity, amount, fee, vat);
        CREATE TABLE clients AS FROM (VALUES ('Ada', 'Paris', 1), ('Cy', 'Lyon', 2)) t(client, city, "order")
    """)
    return connection


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM invoices WHERE issued >= '2025-02-01' ORDER BY issued DESC LIMIT 1;",
        "FROM Invoices",
        "SELECT city, sum(amount) owed FROM invoices i JOIN clients c ON i.client = c.client"
        " GROUP BY city ORDER BY owed DESC",
        "SELECT client FROM invoices FULL JOIN clients USING (client) GROUP BY client ORDER BY client",
        "SELECT client, count(*) FROM invoices i JOIN clients USING (client) GROUP BY i.client",
        "SELECT i.client FROM invoices i LEFT JOIN clients USING (client) GROUP BY client ORDER BY 1",
        'SELECT "client", count(*) FROM invoices GROUP BY client ORDER BY 1',
        "SELECT * EXCLUDE (fee) FROM invoices JOIN clients USING (client) ORDER BY 1",
        "SELECT * FROM invoices i FULL JOIN clients c ON i.client = c.client ORDER BY ALL",
        "SELECT client, sum(amount) AS amount"
        " FROM invoices GROUP BY 1 HAVING sum(amount) > 9 ORDER BY amount",
        'SELECT client, sum(amount) AS "Total owed" FROM invoices GROUP BY ALL ORDER BY "Total owed"',
        "SELECT strftime(issued, '%Y-%m') m, count(*) n FROM invoices GROUP BY m HAVING n > 0 ORDER BY m",
        "SELECT client, status, sum(amount) FROM invoices GROUP BY ROLLUP (client, status) ORDER BY 1, 2",
        "SELECT i.client, c.client FROM invoices i, clients c GROUP BY 1, 2 ORDER BY c.client DESC, i.client",
        "WITH a(c, t) AS (SELECT client, sum(amount) FROM invoices GROUP BY 1), b AS (FROM a)"
        " FROM b ORDER BY t",
        "WITH invoices AS (SELECT amount FROM invoices) SELECT max(amount) FROM invoices",
        "SELECT client FROM invoices UNION SELECT client FROM clients ORDER BY client",
        "SELECT city FROM clients c WHERE NOT EXISTS (SELECT 1 FROM invoices WHERE client = c.client)",
        "SELECT city FROM clients WHERE client NOT IN (SELECT client FROM invoices)",
        "SELECT city FROM clients ANTI JOIN invoices USING (client)",
        "SELECT amount, (SELECT avg(amount) FROM invoices) FROM invoices ORDER BY amount",
        "SELECT client, rank() OVER (PARTITION BY client ORDER BY amount) r"
        " FROM invoices QUALIFY r = 1 ORDER BY 1",
        "SELECT client, 100 * sum(amount) / sum(sum(amount)) OVER () FROM invoices GROUP BY 1 ORDER BY 1",
        "SELECT sum(amount) OVER w FROM invoices WINDOW w AS (ORDER BY issued ROWS 1 PRECEDING) ORDER BY 1",
        "SELECT sum(amount) FILTER (WHERE status = 'Paid'), count(DISTINCT client), median(quantity)"
        " FROM invoices",
        "SELECT string_agg(client, ', ' ORDER BY issued), mean(amount), arg_max(client, amount)"
        " FROM invoices",
        "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY quantity), sum((amount > 9)::INT) FROM invoices",
        "SELECT CASE WHEN amount > 9 THEN 'big' ELSE 'small' END size, count(*)"
        " FROM invoices GROUP BY size ORDER BY 1",
        "SELECT extract(year FROM issued), date_part('month', issued), date_trunc('month', issued)"
        " FROM invoices",
        "SELECT issued + 30, issued - DATE '2025-01-01', date_diff('day', issued, issued"
        " + INTERVAL 1 MONTH) FROM invoices",
        "SELECT upper(client) || '!', coalesce(amount, 0), round(amount / 3, 2), quantity // 2 FROM invoices",
        "SELECT amount * 2 AS twice, twice + 1"
        " FROM invoices WHERE client ILIKE 'a%' AND twice BETWEEN 1 AND 99",
        "SELECT DISTINCT ON (client) client, amount FROM invoices ORDER BY client, issued",
        "SELECT * FROM (VALUES ('a', 1), ('b', 2)) t(letter, n)",
        'SELECT "order" FROM (SELECT * FROM clients) ORDER BY 1',
    ],
)
def test_the_generated_text_gives_what_the_query_does_in_the_columns_foretold(database, sql):
    analysis = analyse(sql, TABLES)
    assert analysis.faults == ()
    rows = database.execute(analysis.sql).fetchall()
    assert rows == database.execute(sql).fetchall()
    for row in rows:
        for cell, column in zip(row, analysis.columns, strict=True):
            assert cell is None or isinstance(cell, HELD[column.type]), column
    assert len({column.name for column in analysis.columns}) == len(analysis.columns)
    assert analyse(analysis.sql, TABLES).faults == ()


@pytest.mark.parametrize(
    ("selected", "name", "heading", "unit"),
    [
        ("invoice_no", "invoice_no", "Invoice No", ""),
        ('"Invoice No"', "invoice_no", "Invoice No", ""),
        ("SUM(amount)", "sum_amount", "Amount", "EUR"),
        ("quantity * amount AS total_owed", "total_owed", "Total owed", "EUR"),
        ('round(avg(amount), 2) AS "Dû (moyenne)"', "du_moyenne", "Dû (moyenne)", "EUR"),
        ("count(*)", "count", "Count", ""),
        ("count(amount) n", "n", "N", ""),
        ("100 * amount / amount AS share", "share", "Share", "%"),
        ("round((amount / nullif(amount, 0) - 1) * 100.0, 1) AS rise", "rise", "Rise", "%"),
        ("100.0 * count_if(status = 'Paid') / count(*) AS paid", "paid", "Paid", "%"),
        ("amount * (1 + vat / 100) AS gross", "gross", "Gross", "EUR"),
        ("amount / amount AS ratio", "ratio", "Ratio", ""),
        ("amount + fee * 0.9 AS cost", "cost", "Cost", "EUR"),
        ("fee * 0.9 AS fee_eur", "fee_eur", "Fee eur", "EUR"),
        ("sum(CASE WHEN status = 'Paid' THEN amount ELSE 0 END) AS paid", "paid", "Paid", "EUR"),
    ],
)
def test_headings_and_units_are_carried_through(selected, name, heading, unit):
    for sql in (f"SELECT {selected} FROM invoices", f"SELECT * FROM (SELECT {selected} FROM invoices)"):
        (column,) = analyse(sql, TABLES).columns
        assert (column.name, column.heading, column.unit) == (name, heading, unit)


@pytest.mark.parametrize(
    ("sql", "code", "marked", "said"),
    [
        ("SELECT 1\nFROM invoice", "unknown-table", "invoice", "`invoices`?"),
        ("SELECT client,\n  amont FROM invoices", "unknown-column", "amont", "`amount`?"),
        ("SELECT i.city FROM invoices i", "unknown-column", "city", "no column"),
        ("SELECT x.client FROM invoices", "unknown-table", "x.client", "no table"),
        ("SELECT amount FROM invoices ORDER BY total", "unknown-column", "total", "no column"),
        ("SELECT invoices FROM invoices", "unknown-column", "invoices", "no column"),
        ("SELECT client FROM invoices, clients", "unknown-column", "client", "`clients.client`"),
        ("SELECT sum(client) FROM invoices", "sql-type", "client", "is text"),
        ("FROM invoices WHERE issued > 2025", "sql-type", "2025", "a date"),
        ("FROM invoices WHERE issued > 'last week'", "sql-type", "'last week'", "a date"),
        ("FROM invoices WHERE issued LIKE '2025%'", "sql-type", "issued", "strftime"),
        ("SELECT amount + fee FROM invoices", "sql-type", "fee", "USD"),
        ("FROM invoices WHERE quantity * fee > amount", "sql-type", "amount", "EUR"),
        ("SELECT amount FROM invoices UNION SELECT fee FROM invoices", "sql-type", "fee", "USD"),
        ("SELECT city, count(*) FROM clients", "sql-grouping", "city", "GROUP BY"),
        ("SELECT client FROM invoices GROUP BY client ORDER BY issued", "sql-grouping", "issued", "GROUP BY"),
        ("FROM invoices WHERE sum(amount) > 1", "sql-grouping", "sum", "HAVING"),
        ("SELECT random()", "sql-forbidden", "random", "`random`"),
        ("SELECT current_setting('threads')", "sql-forbidden", "current_setting", "not allowed"),
        ("FROM read_csv('a.csv')", "sql-forbidden", "read_csv('a.csv'", "earlier steps"),
        ("FROM 'a.csv'", "unknown-table", "'a.csv'", "no table"),
        ("FROM main.invoices", "sql-forbidden", "main.invoices", "earlier steps"),
        ("SELECT 1; SELECT 2", "sql-forbidden", "S", "one SELECT"),
        ("DROP TABLE invoices", "sql-forbidden", "D", "one SELECT"),
        ("WITH RECURSIVE a AS (FROM a) FROM a", "sql-forbidden", "WITH RECURSIVE a AS (FROM a", "recursive"),
        ("WITH a AS (FROM a) FROM a", "unknown-table", "a", "no table"),
        ("FROM invoices USING SAMPLE 1", "sql-forbidden", "1", "not allowed"),
        ("SELECT client\nFROM invoices WHERE (1", "sql-syntax", "1", "`)` is missing"),
        ("SELECT date_diff('a b', 1, 2)", "sql-forbidden", "date_diff", "unit of time"),
        ("SELECT 'open", "sql-syntax", "S", "quotes"),
        pytest.param("SELECT 1" + " + 1" * 900, "sql-forbidden", "S", "nested", id="deep"),
        pytest.param(
            "SELECT 1 a0" + "".join(f", a{n} + a{n} a{n + 1}" for n in range(40)),
            *("sql-forbidden", "S", "too large"),
            id="doubling",
        ),
    ],
)
def test_a_fault_is_named_at_its_place(sql, code, marked, said):
    analysis = analyse(sql, TABLES)
    (fault,) = analysis.faults
    assert (fault.code, sql.split("\n")[fault.line - 1][fault.column - 1 :][: fault.length]) == (code, marked)
    assert said in f"{fault.message} {fault.help}"
    assert not analysis.sql


def test_today_is_a_parameter(database):
    analysis = analyse("SELECT CURRENT_DATE, today(), now() - INTERVAL 1 DAY < $today", {})
    assert analysis.uses_today
    day = date(2020, 2, 3)
    assert database.execute(analysis.sql, {"today": day}).fetchall() == [(day, day, True)]


def test_a_table_with_no_declared_columns_is_checked_later():
    analysis = analyse("SELECT anything FROM invoices", {"invoices": ()})
    assert (analysis.faults, analysis.tables, analysis.columns) == ((), ("invoices",), ())
    assert analyse("SELECT random() FROM invoices", {"invoices": ()}).faults
