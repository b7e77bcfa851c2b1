import os
import re

import openpyxl
import pytest

from orkeon.grammar.ir import Column, QueryStep, TableStep
from orkeon.grammar.texts import translated
from orkeon.runtime.sandbox.mounts import Mount, Mounts
from orkeon.runtime.steps.table.source_readers import read_source
from orkeon.runtime.tools.policy import Policy
from support.steps import crew_of, rows_of

CONTRACT = (
    Column("ref", "text", "Ref"),
    Column("status", "text", "Status", values=("Paid", "Unpaid")),
    Column("amount", "decimal", "Amount", "EUR"),
)
INVOICES = crew_of(TableStep("t", "/workspace/a.csv", columns=CONTRACT))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Ref,Status\nA,Paid\n", "the column Amount is missing"),
        ("Ref,Status,Amount due\nA,Paid,1.50\n", "may have been renamed Amount due"),
        ("Ref,Status,Amount\nA,Paid,1.50\nB,Paid,see Tom\n", "see Tom"),
        ("Ref,Status,Amount\nA,Paid,$1.50\n", "is in USD, not EUR"),
        ("Ref,Status,Amount\nA,Paid,€1.50\nB,Paid,$2.50\n", "Amount"),
        ("Ref,Status,Amount\nA,Overdue,1.50\n", '"Overdue", which the team has not seen'),
    ],
)
def test_a_broken_contract_names_its_cause_and_the_way_out(office, content, cause):
    office.write("a.csv", content)
    log = office.run(INVOICES)
    assert log.error_code == "RUN-CONTRACT-BROKEN"
    assert cause in log.error and re.search("; (correct|convert) ", log.error)


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("Note,Amount,Status,Ref\nlate,€1.50,Paid,A\n", ["A Paid 1.50"]),
        ("Ref;Status;Amount\n007;Unpaid;2\n8;Paid;3\n", ["007 Unpaid 2", "8 Paid 3"]),
        ("Ref,Status,Amount\nA,Paid,\nB,Paid,\n", ["A Paid -", "B Paid -"]),
    ],
)
def test_what_changes_no_answer_keeps_the_contract(office, content, rows):
    office.write("a.csv", content)
    assert rows_of(office.run(INVOICES)) == rows


def test_like_tables_are_stacked_under_their_files_names(office):
    office.write("sales/north.csv", "item,qty\nBolt,2\n")
    office.write("sales/south.csv", "qty,item\n1.5,Nut\n")
    office.write("sales/.DS_Store", b"\0\1")
    step = TableStep("t", "/workspace/sales")
    seen = read_source(step, Mounts([Mount(office.folder / "in", "/workspace", False)]))
    crew = crew_of(TableStep("t", "/workspace/sales/*.csv", columns=seen.columns))
    assert rows_of(office.run(crew)) == ["north.csv Bolt 2", "south.csv Nut 1.5"]
    office.write("sales/west.csv", "item,price\nNut,3\n")
    assert "/workspace/sales/west.csv" in office.run(crew).error


def test_a_workbook_of_several_sheets_needs_one_named(office):
    book = openpyxl.Workbook()
    for name in ("May", "June"):
        sheet = book.create_sheet(name)
        sheet.append(["month", "qty"])
        sheet.append([f"in {name}", 2])
    book.save(office.write("a.xlsx", ""))
    assert rows_of(office.run(crew_of(TableStep("t", "/workspace/a.xlsx", part="june")))) == ["in June 2"]
    assert "May, June" in office.run(crew_of(TableStep("t", "/workspace/a.xlsx"))).error


@pytest.mark.parametrize(
    "names",
    [
        ["p_2026-01-05", "p_2025-12-30"],
        ["p20260105", "p20251230"],
        ["p 02-04-2026", "p 25-03-2026"],
        ["p 04-02-2026", "p 03-25-2026"],
        ["p 02042026", "p 25032026"],
        ["p_2026-01-05_1400", "p_2026-01-05_0900"],
        ["p janvier 2026", "p décembre 2025"],
        ["p_10 March 2026", "p_9 March 2026"],
        ["p_june", "p_may"],
        ["p_2026-10", "p_2026-9"],
    ],
)
def test_the_newest_file_goes_by_its_name_though_another_was_saved_later(office, names):
    for age, name in enumerate(names):
        os.utime(office.write(f"{name}.csv", f"age,of\n{age},file\n"), (1_795_000_000 + age,) * 2)
    assert rows_of(office.run(crew_of(TableStep("t", "/workspace/p*.csv", newest=True)))) == ["0 file"]


def test_with_no_date_in_its_name_the_newest_file_is_the_last_saved(office):
    for second, name in enumerate(["export (2)", "export"]):
        os.utime(office.write(f"{name}.csv", f"n,of\n{second},file\n"), (1_795_000_000 + second,) * 2)
    assert rows_of(office.run(crew_of(TableStep("t", "/workspace", newest=True)))) == ["1 file"]


def test_a_url_is_read_only_from_an_allowed_host(office, model):
    office.write("unused.txt", "")
    crew = crew_of(TableStep("t", f"{model.url}/models"))
    assert "could not be fetched" in office.run(crew, policy=Policy(network=True)).error
    assert rows_of(office.run(crew, policy=Policy(network=True, hosts=("127.0.0.1",)))) == ["scripted"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "a.csv",
            "ref,prix\nA,5\nB,7\nC,cher\n",
            "la colonne prix contient 'cher' parmi ses nombres, à la ligne 4",
        ),
        ("a.csv", 'ref,prix\nA,"5\n', "a.csv est illisible : la ligne 2 ouvre un guillemet"),
        ("a.pdf", "%PDF", "a.pdf est illisible : il est abîmé"),
    ],
)
def test_a_refusal_is_in_the_briefs_language(office, name, content, cause):
    office.write(name, content)
    crew = crew_of(TableStep("t", f"/workspace/{name}"), QueryStep("q", "SELECT sum(prix) FROM t"))
    assert cause in translated(office.run(crew, language="fr").error, "fr")


def test_a_message_that_failed_authentication_is_named_in_the_report(office):
    message = "From a@b.example Mon Mar  2 09:00:00 2026\n{}From: a@b.example\nSubject: {}\n\nHello\n\n"
    forged = message.format("Authentication-Results: mx; dmarc=fail\n", "New bank details")
    office.write("m.mbox", message.format("", "Order") + forged)
    log = office.run(crew_of(TableStep("t", "/workspace/m.mbox")))
    [note] = log.notes
    assert "New bank details" in note.text and "may be forged" in note.text and len(rows_of(log)) == 2
