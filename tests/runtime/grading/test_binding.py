import json
from functools import cache
from pathlib import Path

import pytest

from orkeon.grammar.checks.syntax import describe, format_check, parse_check
from orkeon.grammar.ir import Brief, Criterion
from orkeon.runtime.data.documents import read_document
from orkeon.runtime.data.tables import read_tables, tables_in
from orkeon.runtime.grading.binding import bind
from support.manual import assert_current
from support.needs import outside_data

FILES = {
    "invoices.csv": "Invoice No,Customer,Amount,Issued,Due date,Status\n"
    "INV-1,Acme,120.50,2026-03-02,2026-04-01,Paid\nINV-2,Acme,1300.00,2026-03-20,2026-04-19,Overdue\n"
    "INV-3,Dupont,80.00,2026-04-14,2026-05-14,Open\nINV-4,Nordic AB,95.00,2026-04-15,2026-05-15,Cancelled\n",
    "stock.csv": "product,stock,reorder_level,price_eur,supplier,discontinued\n"
    "Hinge,12,50,2.40,Norda,no\nHandle,80,20,5.10,Velto,yes\nPad,0,100,0.12,Norda,no\n",
    "factures.csv": "numéro;client;montant;échéance;statut\nF-1;Léa;1 250,50;23/11/2026;en retard\n"
    "F-2;Rémy;480,00;15/12/2026;payée\nF-3;Léa;75,25;20/01/2027;à venir\n",
}


@cache
def tables_of(name):
    return tables_in(read_document(name, FILES[name].encode()), name)


def bound(statement, *names):
    tables = {f"/workspace/{name}": tables_of(name) for name in names}
    return bind(Brief("Report", (Criterion("A1", statement),)), tables).acceptance[0]


def wordings():
    for line in Path(__file__).with_name("row_wordings.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("@ "):
            names = line[2:].split()
        elif line.startswith("= "):
            label = line[2:]
        elif line and not line.startswith("#"):
            yield line, names, label


def test_each_wording_binds_to_its_label():
    faults = {}
    for statement, names, label in wordings():
        criterion = bound(statement, *names)
        found = "nothing" if criterion.partial else " and ".join(criterion.checks) or "nothing"
        if found != label:
            faults[statement] = found
    assert faults == {}


def test_each_bound_check_reads_back_and_is_put_in_words():
    for label in {label for _, _, label in wordings()} - {"nothing"}:
        check = parse_check(label)
        assert format_check(check) == label
        assert describe(check, "en") != describe(check, "fr")


@pytest.mark.parametrize("statement", ["Every customer is listed", "Sorted by amount"])
def test_with_no_table_nothing_is_said_to_be_checked_in_code(statement):
    assert bound(statement).checks == ()


def test_every_measurable_criterion_of_the_needs_is_settled_by_checks():
    left = set()
    for path in outside_data("needs").glob("*/brief.json"):
        criteria = tuple(Criterion(**item) for item in json.loads(path.read_bytes())["acceptance"])
        files = {f"/workspace/{file.name}": file for file in path.with_name("workspace").glob("*.csv")}
        brief = bind(Brief("", criteria), {name: read_tables(name, file) for name, file in files.items()})
        left |= {item.statement for item in brief.acceptance if item.partial or not item.checks}
    assert left == {"The reply apologises to the customer", "Each action names an owner"}


def bound_examples():
    yield from ("| You write | The check |", "|---|---|")
    for statement, name in [
        ("Only overdue invoices are listed", "invoices.csv"),
        ("Mentions every invoice over 1,000", "invoices.csv"),
        ("No paid or cancelled invoices", "invoices.csv"),
        ("Gives a total per customer", "invoices.csv"),
        ("Earliest due date first", "invoices.csv"),
        ("No invoice appears twice", "invoices.csv"),
        ("Each invoice shows its due date", "invoices.csv"),
        ("Flags every product whose stock is below its reorder level", "stock.csv"),
        ("Ne mentionne pas les factures payées", "factures.csv"),
        ("No invented price", "stock.csv"),
        ("Three bullets, each at most 15 words", "stock.csv"),
        ('Valid JSON with the keys "id" and "total"', "stock.csv"),
        ("Under 30 words and recommends a supplier", "stock.csv"),
        ("Only urgent invoices are listed", "invoices.csv"),
        ("About 100 words", "stock.csv"),
    ]:
        criterion = bound(statement, name)
        checks = ", ".join(f"`{check}`".replace("|", "\\|") for check in criterion.checks) or "none"
        yield f"| {statement} | {checks}{' (partial)' if criterion.partial else ''} |"


def test_the_manuals_examples_are_current(pytestconfig):
    assert_current("checks", bound_examples, pytestconfig)
