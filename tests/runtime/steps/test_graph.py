import json

import pytest
from attrs import evolve

from orkeon.grammar.ir import (
    Agent,
    Column,
    Deliverable,
    EachStep,
    QueryStep,
    ReportStep,
    Section,
    TableStep,
    Task,
)
from orkeon.runtime.engine import saving
from orkeon.runtime.models.base import ModelError, ModelProfile
from support.steps import CLERK, Scripted, crew_of, rows_of

INVOICES = TableStep("invoices", "/workspace/invoices.csv")
LATE = QueryStep("late", "SELECT client, amount FROM invoices WHERE due < CURRENT_DATE ORDER BY due")
WRITE = Task("letter", "Write a reminder.", "A letter", "clerk", ("late",))
REPORT = ReportStep("result", (Section("late"),), ("/output/r.md", "/output/r.csv"))


@pytest.fixture(autouse=True)
def invoices(office):
    rows = "Acme,2026-04-19,€1200.50\nBirch,2026-04-20,€80.00\nCole,2026-01-02,€5.25\n"
    office.write("invoices.csv", f"Client,Due,Amount\n{rows}")


def test_a_crew_of_code_stages_its_report_with_no_model(office):
    log = office.run(crew_of(REPORT, LATE, INVOICES))
    assert rows_of(log, "late") == ["Cole 5.25", "Acme 1200.50"]
    assert "€1,200.50" in log.deliverables["/output/r.md"] and not (office.folder / "out").exists()
    assert log.shown["/output/r.csv"] == (log.steps[1].output,) and log.read == ("/workspace/invoices.csv",)
    assert "3 rows" in log.steps[0].recipe[0] and "2" in " ".join(log.steps[1].recipe)


def test_an_agents_own_query_knows_the_runs_date(office):
    query = {
        "path": "/workspace/invoices.csv",
        "query": "SELECT client FROM invoices WHERE due = CURRENT_DATE",
    }
    replies = iter([{"tool": "table_query", "arguments": query}, {"tool": "answer"}, "Birch"])
    task = Task("a", "Who owes today?", "A name", "clerk", tools=("table_query",))
    log = office.run(crew_of(task), Scripted(lambda _: next(replies)))
    assert [list(table.rows) for table in log.queried] == [[("Birch",)]]


def test_a_fault_in_code_costs_no_token(office):
    crew = crew_of(
        INVOICES, QueryStep("late", "SELECT nothing FROM invoices"), Task("a", "Do.", "Text", "clerk")
    )
    assert "nothing" in office.run(crew).error


def test_a_saved_log_comes_back_whole_but_for_a_large_tables_last_rows(office, monkeypatch):
    log = evolve(
        office.run(crew_of(evolve(INVOICES, changes=True), evolve(REPORT, sections=(Section("invoices"),)))),
        memory=None,
    )
    loaded = saving.log_from_json(json.loads(json.dumps(saving.log_to_json(log))))
    assert (loaded.steps, loaded.shown, loaded.reports) == (log.steps, log.shown, log.reports)
    assert (loaded.today, loaded.news, loaded.deliverables) == (log.today, log.news, log.deliverables)
    monkeypatch.setattr(saving, "MAX_SAVED_ROWS", 2)
    assert saving.log_from_json(saving.log_to_json(log)).steps[0].is_cut and not loaded.steps[0].is_cut


def test_a_missed_must_is_tried_once_more_with_its_evidence(office):
    crew = crew_of(
        INVOICES, LATE, WRITE, evolve(REPORT, sections=(Section("letter"),), paths=("/output/r.md",))
    )
    model = Scripted(lambda text: "Second" if "Cole is left out" in text else "First")
    log = office.run(crew, model, review=lambda log: ["Cole is left out"])
    assert "Second" in log.deliverables["/output/r.md"] and log.steps[2].usage.model_calls == 2


def test_when_the_second_try_fails_the_first_result_stands(office):
    def once(text):
        if "too long" in text:
            raise ModelError("down")
        return "First"

    crew = crew_of(Task("a", "Do.", "Text", "clerk", deliverable=Deliverable("/output/a.md")))
    log = office.run(crew, Scripted(once), review=lambda log: ["too long"])
    assert (log.success, log.deliverables) == (True, {"/output/a.md": "First"})


def test_agents_in_consensus_deliver_the_answer_with_most_votes(office):
    agents = tuple(Agent(name, name, "Be exact") for name in ("Ann", "Bob", "Eve"))
    task = Task("a", "Name it.", "A name", "Ann", deliverable=Deliverable("/output/a.md"))
    replies = iter(["One", "Two", "Three", {"best": 2}, {"best": 3}, {"best": 2}])
    log = office.run(crew_of(task, agents=agents, process="consensual"), Scripted(lambda _: next(replies)))
    assert (log.deliverables["/output/a.md"], log.steps[0].role) == ("Two", "Bob")


@pytest.mark.parametrize(
    ("profile", "output", "longest"),
    [(ModelProfile(True, 500), "Pay now", 500), (ModelProfile(False, 20_000), '"Pay now"', 20_000)],
)
def test_the_models_profile_sets_the_longest_reply_and_the_workarounds(office, profile, output, longest):
    model = Scripted(lambda _: '"Pay now"')
    model.info = evolve(model.info, context_tokens=200_000, profile=profile)
    log = office.run(crew_of(Task("a", "Do.", "Text", "clerk")), model)
    assert (log.output, model.requests[0].max_tokens) == (output, longest)


@pytest.mark.golden_test("../../../golden/prompts/steps.yml")
def test_prompts(office, golden):
    fields = (Column("tone", values=("firm", "soft")), Column("owed", "decimal", description="What is due"))
    crew = crew_of(
        INVOICES,
        LATE,
        EachStep("tones", "late", "clerk", "Choose a tone.", fields),
        evolve(WRITE, dependencies=("tones",)),
        Task("final", "Proofread the letter.", "The letter", "editor", ("letter",)),
        agents=(CLERK, Agent("editor", "Editor", "Leave no fault")),
    )
    model = Scripted(lambda text: {"tone": "firm", "owed": None} if text.startswith("Text") else "Dear all")
    office.run(crew, model, review=lambda log: ["Acme is not named"], max_parallel=1)
    prompts = [f"[{own.role}]\n{own.text}\n" for request in model.requests for own in request.messages]
    assert "".join(prompts) == golden.out["prompts"]
