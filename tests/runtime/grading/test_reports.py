"""A report that code laid out is graded on its typed values."""

import io

import openpyxl
import pytest
from attrs import evolve

from orkeon.grammar.ir import (
    Brief,
    Column,
    Criterion,
    EachStep,
    QueryStep,
    ReportStep,
    Section,
    TableStep,
    Task,
)
from orkeon.runtime.data.documents import read_document
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.grading.grade import can_improve, grade
from orkeon.runtime.grading.verdict import RECIPE, Voucher
from orkeon.runtime.models.connect import connect
from orkeon.runtime.settings_layers import load_settings
from support.judges import always, passes_the_controls
from support.model_server import prompt_of
from support.steps import Office, Scripted, crew_of

INVOICES = "Invoice No,Client,Issued,Amount (EUR),Status\n" + "".join(
    f"INV-{n},Client {'ABC'[n % 3]},2026-03-{1 + n * 7 % 28:02},{100 + n * 37}.50,{status}\n"
    for n, status in enumerate(["Unpaid", "Paid", "Paid", "Paid"] * 10)
)
UNPAID = "SELECT invoice_no, client, issued, amount_eur FROM invoices WHERE status = 'Unpaid' ORDER BY issued"
BY_CLIENT = "SELECT client, SUM(amount_eur) AS total FROM invoices GROUP BY client ORDER BY total DESC"
GROUNDED = "Every number comes from the inputs"


@pytest.fixture
def office(tmp_path):
    office = Office(tmp_path / "team")
    office.write("invoices.csv", INVOICES)
    return office


def querying(sql, *more, totals=(), paths=("/output/result.md",)):
    sections = (*(Section(task.key) for task in more), Section("found", totals=totals))
    table = TableStep("invoices", "/workspace/invoices.csv")
    return crew_of(table, QueryStep("found", sql), *more, ReportStep("report", sections, paths))


def results(log, expected):
    criteria = tuple(
        Criterion(f"A{n}", "Checked", checks=(text[6:],))
        if text.startswith("check ")
        else Criterion(f"A{n}", text)
        for n, text in enumerate(expected)
    )
    rows = grade(Brief("Report", criteria, language="en"), log, None).criteria
    return {text: row.result for text, row in zip(expected, rows, strict=False)}


def test_a_list_is_checked_against_its_source_in_every_format(office):
    paths = tuple(f"/output/result.{suffix}" for suffix in ("md", "xlsx", "html", "docx"))
    log = office.run(querying(UNPAID, totals=("amount_eur",), paths=paths))
    expected = {
        GROUNDED: "met",
        "Only unpaid invoices are listed": "met",
        "Every unpaid invoice is listed": "met",
        "No paid invoice is listed": "met",
        "Oldest first": "met",
        "No invoice appears twice": "met",
        "The total is correct": "met",
        "The total of unpaid invoices is correct": "met",
        "Each invoice shows its amount": "met",
        "Amounts are in euros": "met",
        "A table with the columns client, issued and amount": "met",
        "Every invoice is listed": "unmet",
        "Only invoices over 500 are listed": "unmet",
        "Largest first": "unmet",
        "Each invoice shows its status": "unmet",
        "The total of paid invoices is correct": "unmet",
        "Amounts are in dollars": "unmet",
    }
    assert results(log, expected) == expected


@pytest.mark.parametrize(
    ("sql", "statement"),
    [
        (f"{UNPAID} LIMIT 9", "Every unpaid invoice is listed"),
        (UNPAID.replace("'Unpaid'", "'Unpaid' AND amount_eur < 0"), "Every unpaid invoice is listed"),
        (UNPAID.replace("'Unpaid'", "'Unpaid' OR amount_eur > 1500"), "Only unpaid invoices are listed"),
        ("SELECT invoice_no FROM invoices UNION ALL SELECT invoice_no FROM invoices", "No duplicates"),
        (UNPAID, "The total is correct"),
        (BY_CLIENT, "The total of unpaid invoices per client is correct"),
        (f"{BY_CLIENT} LIMIT 2", "Every client is listed"),
    ],
)
def test_a_wrong_query_fails_its_criterion(office, sql, statement):
    assert results(office.run(querying(sql)), [statement]) == {statement: "unmet"}


def test_a_summary_need_not_list_each_row(office):
    expected = {
        GROUNDED: "met",
        'check covers column "Invoice No"': "met",
        "Every invoice is accounted for": "met",
        "Every client is listed": "met",
        "The total per client is correct": "met",
        "Sorted by total, highest first": "met",
        "No client appears twice": "met",
        "Every invoice is listed": "unverified",
        "Only unpaid invoices are included": "unmet",
    }
    assert results(office.run(querying(BY_CLIENT)), expected) == expected
    unpaid = office.run(querying(BY_CLIENT.replace("GROUP", "WHERE status = 'Unpaid' GROUP")))
    expected = {"Paid invoices are not counted": "met", "Every invoice is accounted for": "unverified"}
    assert results(unpaid, expected) == expected


def test_a_digest_covers_what_is_new_changed_and_gone(office):
    table = TableStep("prices", "/workspace/prices.csv", changes=True)
    kept = "".join(f"Part {n},1.00\n" for n in range(9))
    whole = crew_of(table, ReportStep("report", (Section("prices"),), ("/output/news.md",)))
    only_new = QueryStep("found", "SELECT * FROM prices WHERE change = 'new'")
    partial = crew_of(table, only_new, ReportStep("report", (Section("found"),), ("/output/news.md",)))
    office.write("prices.csv", f"product,price\nHinge,2.40\nPad,0.12\n{kept}")
    office.run(whole)
    office.write("prices.csv", f"product,price\nHinge,2.60\nKnob,4.00\n{kept}")
    statement = 'check covers column "product" of "/workspace/prices.csv"'
    assert results(evolve(office).run(partial), [statement]) == {statement: "unmet"}
    assert results(office.run(whole), [statement, GROUNDED]) == {statement: "met", GROUNDED: "met"}


@pytest.mark.parametrize(
    ("prose", "result"),
    [
        ("Client A leads with €11,508.00, of €32,880.00 in total across 40 invoices.", "met"),
        ("Business is steady.", "met"),
        ("Client B leads with €11,508.00.", "unmet"),
    ],
)
def test_prose_in_a_report_is_checked_against_the_tables(office, prose, result):
    task = Task("comment", "Comment on it.", "A sentence", "clerk", ("found",))
    log = office.run(querying(BY_CLIENT, task), Scripted(lambda _: prose))
    assert results(log, [GROUNDED]) == {GROUNDED: result}


def test_doubtful_items_are_named_and_composed_text_is_checked(office):
    office.write("mail/a.txt", "Total 12.50")
    office.write("mail/b.txt", "Total 7.00")
    fields = (Column("total", "decimal"), Column("gist", composed=True))
    crew = crew_of(
        TableStep("mail", "/workspace/mail", documents=True),
        EachStep("read", "mail", "clerk", "Read it.", fields),
        ReportStep("report", (Section("read"),), ("/output/result.md",)),
    )
    brief = Brief("Read", (Criterion("A1", GROUNDED),))
    for gist, result, named in [("A bill", "met", "b.txt"), ("A bill for 12.50", "unmet", "12.50 (")]:
        log = office.run(crew, Scripted(lambda _, gist=gist: {"total": "12.50", "gist": gist}))
        (row,) = grade(brief, log, None).criteria
        assert (row.result, named in row.evidence) == (result, True)


def test_a_workbook_that_a_tool_wrote_has_its_columns_and_rows():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [
        ("Invoice No", "Client", "Amount"),
        ("INV-0", "Client A", 100.5),
        ("INV-4", "Client B", 248.5),
    ]:
        book.active.append(row)
    book.save(file)
    sources = {"/workspace/invoices.csv": read_document("invoices.csv", INVOICES.encode())}
    log = RunLog("Done", {"/output/a.xlsx": read_document("a.xlsx", file.getvalue()).text}, sources=sources)
    expected = {
        'check columns "client", "amount" and rows = 2': "met",
        GROUNDED: "met",
        "Only unpaid invoices": "met",
    }
    assert results(log, expected) == expected


def test_the_recipe_is_a_must_that_someone_has_to_vouch_for(office, model):
    brief, log = Brief("List the unpaid invoices", (Criterion("A1", GROUNDED),)), office.run(querying(UNPAID))

    def recipe(judge=None, voucher=None):
        verdict = grade(brief, log, judge, voucher=voucher)
        assert (verdict.criteria[-1].id, can_improve(verdict)) == (RECIPE, False)
        return verdict.passing, verdict.criteria[-1].result, verdict.criteria[-1].by

    assert recipe() == (False, "unverified", "none")
    assert recipe(voucher=Voucher("user", "you confirmed it")) == (True, "met", "user")
    model.answer = passes_the_controls(always("met"))
    assert recipe(connect(load_settings().model)) == (True, "met", "model")
    asked = prompt_of(model.requests[-1])
    assert all(part in asked for part in ("List the unpaid invoices", "Amount (EUR): decimal", "Unpaid"))
    assert "INV-0" not in asked
    model.answer = always("met")
    assert recipe(connect(load_settings().model)) == (False, "unverified", "none")
