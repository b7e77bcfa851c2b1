import json
import re
import threading

import pytest
from attrs import evolve

from orkeon.grammar.ir import Brief, Column, Criterion, EachStep, QueryStep, ReportStep, Section, TableStep
from orkeon.runtime.data.values import Document
from orkeon.runtime.grading.grade import grade
from orkeon.runtime.models.base import ModelError, Refused
from orkeon.runtime.steps.table import source_readers
from support.steps import Scripted, crew_of, rows_of

DOCUMENTS = TableStep("files", "/workspace", documents=True)
TOTAL = Column("total", "decimal")
DAY = Column("day", "date")
NAME = Column("name")
BILL = "Sub-total 100.00\nVAT 20% 20.00\nTotal incl. VAT 120.00"
UNSIGNED = "Where is the parcel that I ordered?"
SORTING = crew_of(
    TableStep("messages", "/workspace/m.csv"),
    EachStep("e", "messages", "clerk", "Sort it.", (Column("topic", values=("card", "fees")),)),
)


def reading(*fields, many=False):
    return crew_of(DOCUMENTS, EachStep("e", "files", "clerk", "Read it.", fields, many))


def messages(office, count):
    office.write("m.csv", "id,message\n" + "".join(f"M{n},Message number {n}\n" for n in range(count)))


@pytest.mark.parametrize(
    ("field", "text", "said", "value", "doubt"),
    [
        (TOTAL, "Net à payer : 1 250,50 €", "1250.50", "1250.50", ""),
        (TOTAL, "VAT 3,50\nTotal 1.250", "1.250", "1250", ""),
        (TOTAL, "Total $1,249.00", "$1,249.00 including tax", "1249.00", ""),
        (TOTAL, "Tape 2 150.00\nVAT 30.00", "150.00", "150.00", ""),
        (TOTAL, "Credit -40.00", "40.00", "-40.00", ""),
        (TOTAL, "Total 1408.48", "408.48", "None", "is not in the text"),
        (TOTAL, BILL, "100.00", "100.00", 'also gives "Total incl. VAT 120.00"'),
        (TOTAL, BILL, "20.00", "20.00", "may be the wrong one"),
        (TOTAL, BILL, "120.00", "120.00", ""),
        (TOTAL, "It is €86.10 before tax, €103.32 in all.", "86.10", "86.10", "€103.32 in all"),
        (TOTAL, "Pens, amount 12.00\nTotal 45.00", "12.00", "12.00", "Total 45.00"),
        (Column("vat", "decimal"), BILL, "120.00", "120.00", 'also gives "VAT 20% 20.00"'),
        (Column("total_excl_vat", "decimal"), BILL, "100.00", "100.00", ""),
        (TOTAL, "Total HT 450,00 €\nRemise 50,00 €\nTotal TTC\n400,00 €", "450,00", "450.00", "400,00 €"),
        (TOTAL, "Netto 100.00\nRabatt 10.00\nMwSt 17.10\nEndbetrag 107.10", "100.00", "100.00", "107.10"),
        (TOTAL, "Total HT 450,00 €\nTVA 90,00 €\nNet à payer 540,00 €", "540,00", "540.00", ""),
        (TOTAL, "Tea 9.00\nTOTAL 9.00\nCash 10.00\nChange 1.00", "9.00", "9.00", ""),
        (
            Column("due_date", "date"),
            "Date: 3 May 2026\nDue: 2 June 2026",
            "3 May 2026",
            "2026-05-03",
            "June",
        ),
        (evolve(TOTAL, unit="EUR"), "Total $12.00", "12.00", "None", "another currency"),
        (DAY, "Émise le 3 avril 2026", "2026-04-03", "2026-04-03", ""),
        (DAY, "Issued 03/04/2026, due 03/24/2026", "03/04/2026", "2026-03-04", ""),
        (DAY, "Issued 03/04/2026", "03/04/2026", "2026-04-03", "the month may come first"),
        (DAY, "Notes of 12 December 2025. Due 8 January.", "8 January", "2026-01-08", ""),
        (DAY, "Due 30 June, within 30 days of September", "30 September 2026", "None", "not in the text"),
        (DAY, "Due next Friday", "next Friday", "None", "not a usable value"),
        (NAME, "ATELIERS\nMÉROT SARL", "Ateliers Merot", "Ateliers Merot", ""),
        (
            NAME,
            "Malik enverra le devis à Durand.",
            "Envoyer le devis à Durand",
            "Envoyer le devis à Durand",
            "",
        ),
        (NAME, "Northwind Packaging Ltd", "Southwind Packaging Ltd", "None", "is not in the text"),
        (NAME, UNSIGNED, UNSIGNED, UNSIGNED, "whole text"),
        (NAME, "Invoice 20418", "2041", "None", "is not in the text"),
        (evolve(NAME, composed=True), "A long complaint", "Unhappy", "Unhappy", ""),
        (NAME, "A blank form", None, "None", "nothing was found"),
    ],
)
def test_a_value_is_read_from_the_items_own_text(office, field, text, said, value, doubt):
    office.write("a.txt", text)
    log = office.run(reading(field), Scripted(lambda _: {field.name: said}))
    [(_, cell, marked)] = log.steps[-1].output.rows
    assert str(cell) == value
    assert doubt in marked if doubt else marked is None


def test_documents_become_a_table_that_a_query_reads_and_each_value_keeps_its_place(office):
    office.write("a.txt", "Acme\nTotal €10.50")
    office.write("b.txt", "Total €2.25")
    office.write("c.pdf", "not a PDF")
    crew = reading(NAME, TOTAL)
    crew = evolve(crew, steps=(*crew.steps, QueryStep("sum", "SELECT sum(total) AS total FROM e")))
    model = Scripted(
        lambda text: {"name": "Acme" if "Acme" in text else "Not found", "total": re.search(r"€\S+", text)[0]}
    )
    log = office.run(crew, model)
    assert rows_of(log, "e") == [
        "a.txt Acme 10.50 -",
        "b.txt - 2.25 -",
        "c.pdf - - it has no text that can be read",
    ]
    assert "€12.75" in log.output and not log.unread
    each = log.steps[1]
    assert [(own.row, own.line, own.text) for own in each.excerpts if own.field == "total"] == [
        (0, 2, "Total €10.50"),
        (1, 1, "Total €2.25"),
    ]
    assert each.notes == ("1 item needs a look: c.pdf.", "name was not found for 1 row.")


def test_an_amount_in_a_rare_currency_is_marked_and_never_added_up(office):
    for name, total in {"a": "€1", "b": "€2", "c": "$3"}.items():
        office.write(f"{name}.txt", total)
    model = Scripted(lambda text: {"total": re.search(r"\d", text)[0]})
    log = office.run(reading(TOTAL), model)
    assert rows_of(log, "e")[1:] == ["b.txt 2 -", "c.txt 3 total is in USD, while others are in EUR"]
    summing = crew_of(*reading(TOTAL).steps, QueryStep("sum", "SELECT sum(total) FROM e"))
    assert "several currencies (EUR, USD)" in office.run(summing, model).error
    totalling = crew_of(*reading(TOTAL).steps, ReportStep("r", (Section("e", totals=("total",)),)))
    shown = office.run(totalling, model).output
    assert "is in USD" in shown and not re.search(r"\b6\b", shown)


def test_a_record_that_lacks_most_of_its_fields_is_marked(office):
    office.write("a.txt", "Minutes")
    model = Scripted(lambda _: {"name": "Minutes", "day": None, "total": None})
    assert "most of its fields" in rows_of(office.run(reading(NAME, DAY, TOTAL), model), "e")[0]


def test_a_long_item_is_read_whole_in_parts(office):
    office.write("a.txt", "".join(f"Ann{n} speaks.\n" + "Nothing is decided here.\n" * 600 for n in range(4)))

    def names(text):
        return [{"name": name} for name in re.findall(r"Ann\d", text)]

    many = office.run(reading(NAME, many=True), Scripted(lambda text: {"records": names(text)}))
    assert rows_of(many, "e") == [f"a.txt Ann{n} -" for n in range(4)]
    one = office.run(reading(NAME), Scripted(lambda text: (names(text) or [{"name": None}])[0]))
    assert "several values (Ann0, " in rows_of(one, "e")[0]


def test_tomorrow_pays_only_for_new_and_failed_items(office, tmp_path):
    def refuses_one(text):
        if "M1" in text:
            raise Refused("not this one")
        return {"topic": "card"}

    messages(office, 3)
    first = office.run(SORTING, Scripted(refuses_one), cache=tmp_path / "kept")
    assert [row.endswith("card -") for row in rows_of(first, "e")] == [True, False, True]
    messages(office, 4)
    model = Scripted(lambda _: {"topic": "fees"})
    second = office.run(SORTING, model, cache=tmp_path / "kept")
    assert [row[2] for row in second.steps[-1].output.rows] == ["card", "fees", "card", "fees"]
    other = Scripted(model.answer, evolve(model.info, name="another"))
    office.run(SORTING, other, cache=tmp_path / "kept")
    assert (len(model.requests), len(other.requests)) == (2, 4)


@pytest.mark.parametrize(
    ("stored", "requests"),
    [([{"topic": "card"}], 0), ({"v": 99, "answers": [{"topic": "card"}]}, 1), ({"v": 1}, 1), (7, 1)],
    ids=["before versions", "later version", "no answers", "damaged"],
)
def test_an_old_kept_answer_is_used_and_an_unreadable_one_is_asked_again(office, tmp_path, stored, requests):
    messages(office, 1)
    office.run(SORTING, Scripted(lambda _: {"topic": "card"}), cache=tmp_path / "kept")
    (file,) = (tmp_path / "kept").iterdir()
    assert json.loads(file.read_bytes()) == {"v": 1, "answers": [{"topic": "card"}]}
    file.write_text(json.dumps(stored))
    model = Scripted(lambda _: {"topic": "card"})
    assert rows_of(office.run(SORTING, model, cache=tmp_path / "kept"), "e")[0].endswith("card -")
    assert len(model.requests) == requests


def test_items_are_read_at_once_with_progress(office):
    messages(office, 8)
    together, events = threading.Barrier(4), []
    model = Scripted(lambda _: {"topic": "card" if together.wait(20) < 4 else None})
    log = office.run(SORTING, model, emit=lambda kind, **fields: events.append((kind, fields)))
    progress = [(fields["done"], fields["total"]) for kind, fields in events if kind == "progress"]
    assert (progress[0], progress[-1], log.steps[-1].usage.model_calls) == ((0, 8), (8, 8), 8)


def test_an_outage_stops_the_step_soon(office):
    def down(_):
        raise ModelError("down")

    messages(office, 40)
    model = Scripted(down)
    with pytest.raises(ModelError):
        office.run(SORTING, model, max_parallel=1)
    assert len(model.requests) == 3


def test_a_trial_of_many_items_reads_a_stated_sample(office):
    messages(office, 200)
    model = Scripted(lambda _: {"topic": "card"})
    log = office.run(SORTING, model, trial=True)
    assert len(model.requests) == 20 and "20 of the 200" in log.steps[-1].notes[0] and "200" in log.output


def test_of_a_folders_changes_only_the_new_documents_are_read(office):
    crew = crew_of(evolve(DOCUMENTS, changes=True), reading(TOTAL).steps[1])
    model = Scripted(lambda text: {"total": re.search(r"\d+", text)[0]})
    first = office.write("a.txt", "Total 1")
    office.write("b.txt", "Total 2")
    office.run(crew, model)
    first.unlink()
    office.write("c.txt", "Total 3")
    rows = office.run(crew, model).steps[-1].output.rows
    assert [(*row[:2], *row[-2:]) for row in rows] == [
        ("new", "c.txt", 3, None),
        ("gone", "a.txt", None, None),
    ]
    assert len(model.requests) == 3


@pytest.mark.parametrize("signs", [("€", "€", "$"), ("€", "", "")])
def test_amounts_with_a_currency_field_are_added_up_only_by_currency(office, signs):
    for number, (sign, code) in enumerate(zip(signs, ("EUR", "EUR", "USD"), strict=True), 1):
        office.write(f"{number}.txt", f"Pay {sign}{number}0, in {code}")
    model = Scripted(lambda text: {"due": re.search(r"\d0", text)[0], "code": re.search("EUR|USD", text)[0]})
    read = reading(Column("due", "decimal"), Column("code")).steps

    def after(*queries):
        steps = (QueryStep(f"q{at}", sql) for at, sql in enumerate(queries))
        return office.run(crew_of(*read, *steps), model)

    assert "mixes currencies (EUR, USD)" in after("SELECT sum(due) FROM e WHERE code IS NOT NULL").error
    assert "mixes currencies" in after("SELECT due AS owed FROM e", "SELECT sum(owed) FROM q0").error
    split = QueryStep("q", "SELECT code, sum(due) AS owed FROM e GROUP BY code")
    log = office.run(crew_of(*read, split, ReportStep("r", (Section("q", totals=("owed",)),))), model)
    assert rows_of(log, "q") == ["EUR 30", "USD 30"]
    assert "several currencies" in log.output and "60" not in log.output


def test_a_figure_from_a_scan_is_marked_and_earns_no_tick(office, monkeypatch):
    def read(name, data):
        return Document(data.decode(), recognised=name.endswith(".png"))

    def run_and_grade():
        crew = crew_of(*reading(TOTAL).steps, ReportStep("r", (Section("e"),), ("/output/r.md",)))
        log = office.run(crew, Scripted(lambda text: {"total": "491"}))
        exact = Criterion("A1", "Figures are exact", checks=("numbers from inputs",))
        return log, grade(Brief(goal="Totals", acceptance=(exact,)), log, None).criteria[0]

    monkeypatch.setattr(source_readers, "read_document", read)
    office.write("a.txt", "Total 491")
    assert run_and_grade()[1].result == "met"
    office.write("b.png", "Total 491")
    log, criterion = run_and_grade()
    assert criterion.result == "unverified" and "b.png" in criterion.evidence
    typed, scanned = rows_of(log, "e")
    assert typed == "a.txt 491 -" and "from a scan" in scanned and "may be misread" in log.output
