import json
import random
import re

import pytest

from support.forge_model import plainest
from support.model_server import prompt_of, schema_of

INVOICES = """Invoice No,Client,Issued,Amount (EUR),Status
F-1,Acme,2026-03-14,120.50,Unpaid
F-2,Borel,2026-01-20,80.00,Paid
F-3,Acme,2025-11-30,300.25,Unpaid
F-4,Corvo,2026-02-15,45.00,Paid
F-5,Borel,2026-04-22,910.00,Unpaid
F-6,Corvo,2026-05-19,12.10,Paid
"""
PAYMENTS = "paid_on,invoice_ref\n2026-02-13,F-2\n2026-03-15,F-4\n2026-06-17,F-6\n"
UNPAID = "List the unpaid invoices, oldest first, with the total"
SQL = "SELECT invoice_no FROM invoices WHERE status = 'Unpaid' ORDER BY issued"
FORM = {"where": ["status = 'Unpaid'"], "sort": "issued, lowest first"}


@pytest.fixture
def plan(forge, model, tmp_path, monkeypatch):
    """Forges a brief, with a model that writes `sql` and fills in `form`."""
    monkeypatch.setenv("ORKEON_TODAY", "2026-06-30")
    (tmp_path / "in/invoices.csv").write_text(INVOICES)
    (tmp_path / "in/payments.csv").write_text(PAYMENTS)

    def script(sql, form, **others):
        def answer(request):
            fields = schema_of(request)["properties"]
            usual = {"sql": sql, "from": "invoices", "where": [], "figures": [], "per": [], "sort": "none"}
            given = usual | form | others
            return {name: given[name] if name in given else plainest(fields[name]) for name in fields}

        model.answer = answer

    def run(need, sql="", form=FORM, *flags, job="query", files=("invoices.csv",), **others):
        script(sql, form, **others)
        must = {
            "id": "A1",
            "statement": "Every number comes from the inputs",
            "kind": "must",
            "assumed": True,
        }
        brief = {
            "goal": need,
            "job": job,
            "files": [f"/workspace/{name}" for name in files],
            "acceptance": [must],
        }
        (tmp_path / "brief.json").write_text(json.dumps(brief))
        return forge("--brief", "brief.json", "--read", "in", "--auto", *flags)

    run.script = script
    return run


def steps_of(events):
    return {step["kind"]: step for step in events.one("blueprint.ready")["blueprint"]["steps"]}


def result_of(events):
    return events.one("verdict.ready")["deliverables"][0]["text"]


def recipe_row(events):
    return next(row for row in events.one("verdict.ready")["criteria"] if row["id"] == "RECIPE")


def test_two_derivations_that_agree_vouch_for_the_recipe(plan):
    events = plan(UNPAID, SQL)
    result = result_of(events)
    assert (events.status, recipe_row(events)["by"]) == (0, "check")
    assert result.index("F-3") < result.index("F-1") < result.index("F-5")
    assert "1,330.75" in result and "F-2" not in result
    assert not events.one("blueprint.ready")["blueprint"].get("agents")


def test_a_list_of_whole_amounts_gets_its_total(plan, tmp_path):
    (tmp_path / "in/invoices.csv").write_text(re.sub(r"\.\d\d,", ",", INVOICES).replace(" (EUR)", ""))
    assert "1,330" in result_of(plan(UNPAID, SQL))


def test_only_a_category_that_is_filtered_on_keeps_its_values(plan):
    columns = steps_of(plan(UNPAID, SQL, FORM, "--dry"))["table"]["columns"]
    assert {column["name"]: column["values"] for column in columns if "values" in column} == {
        "status": ["Paid", "Unpaid"]
    }


def test_a_column_that_is_only_matched_with_another_may_gain_values(plan, tmp_path):
    (tmp_path / "in/clients.csv").write_text("client\nAcme\nBorel\nCorvo\nDunn\n")
    sql = "SELECT * FROM clients WHERE NOT EXISTS (SELECT 1 FROM invoices i WHERE i.client = clients.client)"
    form, files = {"from": "clients without invoices"}, ("clients.csv", "invoices.csv")
    steps = plan("Clients with no invoice", sql, form, "--dry", files=files).one("blueprint.ready")
    assert "NOT EXISTS" in str(steps) and '"values"' not in json.dumps(steps["blueprint"]["steps"])


def test_a_query_that_is_right_only_by_luck_of_the_sample_is_not_vouched_for(plan):
    lucky = SQL.replace("status = 'Unpaid'", "status = 'Unpaid' AND amount_eur > 100")
    events = plan(UNPAID, lucky)
    assert (events.status, recipe_row(events)["result"]) == (3, "unverified")


@pytest.mark.parametrize(
    "sql", ["SELECT * FROM invoices ORDER BY issued", "SELECT nothing FROM nowhere", "DROP"]
)
def test_a_sound_form_replaces_a_query_that_is_objected_to(plan, sql):
    events = plan(UNPAID, sql)
    assert "F-2" not in result_of(events) and "F-3" in result_of(events)
    assert recipe_row(events)["result"] == "unverified"


def test_a_form_that_is_objected_to_is_narrowed_to_sound_choices(plan):
    events = plan(UNPAID, SQL, {"sort": "issued, lowest first"})
    assert (events.status, "F-2" in result_of(events)) == (0, False)


def test_derivations_that_agree_on_what_a_rule_objects_to_earn_nothing(plan):
    events = plan("List the unpaid invoices of the 3 best clients", "SELECT * FROM invoices", {})
    assert recipe_row(events)["result"] == "unverified"


def test_where_both_pass_the_rules_and_differ_the_written_query_runs_unverified(plan):
    sql = "SELECT client, SUM(amount_eur) FROM invoices WHERE status = 'Unpaid' GROUP BY client"
    events = plan("What does each client owe?", sql, {"per": ["client"], "figures": ["sum of amount_eur"]})
    assert "420.75" in result_of(events) and "Corvo" not in result_of(events)
    assert recipe_row(events)["result"] == "unverified"


def test_derivations_that_both_overlook_a_status_earn_nothing(plan):
    sql = "SELECT client, SUM(amount_eur) FROM invoices GROUP BY client"
    form = {"per": ["client"], "figures": ["sum of amount_eur"]}
    assert recipe_row(plan("Amount per client", sql, form))["result"] == "met"
    events = plan("What does each client owe?", sql, form)
    assert recipe_row(events)["result"] == "unverified"
    assert any("`status`" in warning["message"] for warning in events.all("warning"))


@pytest.mark.parametrize(
    ("need", "condition", "chosen", "listed"),
    [
        ("Invoices issued in March", "month(issued) = 3", "issued in March", {"F-1"}),
        ("Invoices issued since 15 April", "issued >= '2023-04-15'", "issued >= 15 April", {"F-5", "F-6"}),
        (
            "Invoices issued in the last 60 days",
            "issued BETWEEN DATE_SUB(CURDATE(), INTERVAL 60 DAY) AND CURDATE()",
            "issued in the last 60 days",
            {"F-6"},
        ),
    ],
)
def test_a_date_without_a_year_is_of_this_year(plan, tmp_path, need, condition, chosen, listed):
    (tmp_path / "in/invoices.csv").write_text(f"{INVOICES}F-7,Acme,2025-03-20,5.00,Paid\n")
    events = plan(need, f"SELECT * FROM invoices WHERE {condition}", {"where": [chosen]})
    assert (events.status, set(re.findall(r"F-\d", result_of(events)))) == (0, listed)


def test_the_planner_is_shown_types_values_and_joins(plan, model):
    sql = "SELECT invoice_no FROM invoices WHERE invoice_no NOT IN (SELECT invoice_ref FROM payments)"
    form = {"from": "invoices without payments"}
    events = plan("Which invoices have no payment?", sql, form, files=("invoices.csv", "payments.csv"))
    shown = prompt_of(model.requests[0])
    assert all(
        part in shown for part in ("issued date", "'Paid'|'Unpaid'", "[6 rows]", "payments.invoice_ref")
    )
    assert (events.status, "F-5" in result_of(events), "F-4" in result_of(events)) == (0, True, False)


def test_part_payments_give_each_invoice_a_balance(plan, forge, model, tmp_path):
    paid = "F-2,50.00\nF-2,30.00\nF-4,45.00\nF-6,12.10\nF-5,900.00\n"
    (tmp_path / "in/payments.csv").write_text(f"invoice_ref,received\n{paid}")
    both = {"files": ("invoices.csv", "payments.csv")}
    events = plan("What is left to pay?", "SELECT * FROM invoices WHERE outstanding > 0", {}, **both)
    assert "outstanding decimal" in prompt_of(model.requests[0])
    assert re.findall(r"(F-\d).* €?([\d.]+) \|$", result_of(events), re.MULTILINE) == [
        ("F-1", "120.50"),
        ("F-3", "300.25"),
        ("F-5", "10.00"),
    ]
    plan.script("SELECT * FROM invoices_balance WHERE outstanding > 0 AND client = 'Acme'", {})
    remark = {"kind": "decision.made", "value": "refine", "remark": "only Acme"}
    events = forge("resume", events.one("session.started")["slug"], sends=[remark])
    assert re.findall(r"F-\d", events.all("verdict.ready")[-1]["deliverables"][0]["text"]) == ["F-1", "F-3"]
    assert not any("no row" in warning["message"] for warning in events.all("warning"))
    sql = "SELECT * FROM invoices WHERE invoice_no NOT IN (SELECT invoice_ref FROM payments)"
    events = plan("Invoices not settled this year", sql, {"from": "invoices without payments"}, **both)
    assert recipe_row(events)["result"] == "unverified"
    assert any("only partly" in warning["message"] for warning in events.all("warning"))


def test_sql_in_the_habits_of_another_database_still_vouches(plan):
    sql = "SELECT client, invoice_no, MAX(amount_eur) AS top FROM invoices GROUP BY client"
    events = plan(
        "The largest invoice of each client", sql, {"per": ["client"], "figures": ["highest amount_eur"]}
    )
    assert (events.status, set(re.findall(r"F-\d", result_of(events)))) == (0, {"F-3", "F-4", "F-5"})


def test_a_chart_that_is_asked_for_gets_a_page(plan):
    sql = "SELECT month(issued) AS m, SUM(amount_eur) FROM invoices GROUP BY month(issued) LIMIT 5"
    form = {"per": ["month of issued"], "figures": ["sum of amount_eur"]}
    events = plan("Chart the amount per month", sql, form)
    report = steps_of(events)["report"]
    assert (events.status, report["sections"][0]["chart"]) == (0, "line")
    assert [path[-4:] for path in report["paths"]] == ["t.md", "html"]


LARGE = "SELECT * FROM invoices WHERE status = 'Unpaid' AND amount_eur > 200 ORDER BY issued"


@pytest.fixture
def refine(plan, forge):
    """Changes a vouched list of the unpaid invoices over 200, with a model that rewrites it as `sql`."""

    def run(remark, sql, first=LARGE, **others):
        form = FORM | {"where": ["status = 'Unpaid'", "amount_eur > 200"]}
        started = plan("Show me the unpaid invoices over 200, oldest first", first, form, "--dry")
        plan.script(sql, {}, **others)
        decision = {"kind": "decision.made", "value": "refine", "remark": remark}
        return forge("resume", started.one("session.started")["slug"], sends=[decision])

    return run


@pytest.mark.parametrize(
    ("remark", "sql", "listed", "result"),
    [
        (
            "only this year's",
            LARGE.replace(" ORDER", " AND year(issued) = year(CURRENT_DATE) ORDER"),
            "5",
            "met",
        ),
        # The model swaps the status and drops the amount, of which the remark says nothing.
        ("only Acme", "SELECT * FROM invoices WHERE status = 'Paid' AND client = 'Acme'", "3", "met"),
        ("over 100 instead", "SELECT * FROM invoices WHERE amount_eur > 100", "315", "met"),
        ("sorry, paid, not unpaid, and any amount", LARGE.replace("'Unpaid'", "'Paid'"), "246", "met"),
        # The model changes nothing, and code does.
        ("forget the 200 limit", LARGE, "315", "met"),
        ("largest first", LARGE, "53", "unverified"),
    ],
)
def test_a_refine_changes_what_it_speaks_of_and_keeps_the_rest(refine, remark, sql, listed, result):
    events = refine(remark, sql)
    assert "".join(re.findall(r"F-(\d)", result_of(events))) == listed
    assert recipe_row(events)["result"] == result


def test_a_changed_query_gets_a_title_that_is_true_of_it(refine):
    events = refine("make it 500", LARGE.replace("200", "500"))
    assert result_of(events).startswith(
        "# Invoices, where Status is Unpaid and Amount (EUR) is more than 500\n"
    )


def test_a_refine_replaces_the_groups(plan, forge):
    sql = "SELECT client, SUM(amount_eur) FROM invoices GROUP BY client"
    first = plan("Amount per client", sql, {"per": ["client"], "figures": ["sum of amount_eur"]}, "--dry")
    refine = {"kind": "decision.made", "value": "refine", "remark": "by year rather than by client"}
    result = result_of(forge("resume", first.one("session.started")["slug"], sends=[refine]))
    assert ("1,167.60" in result, "Acme" in result) == (True, False)


def test_a_refine_of_an_unconfirmed_recipe_stays_unverified(refine):
    sql = LARGE.replace(" ORDER", " AND client = 'Acme' ORDER")
    assert recipe_row(refine("only Acme", sql, first="DROP"))["result"] == "unverified"


def test_a_refine_of_the_layout_asks_no_model_and_keeps_the_voucher(refine, model):
    events = refine("add a total", "DROP")
    assert ("1,210.25" in result_of(events), recipe_row(events)["result"]) == (True, "met")
    assert not any("SQL so far" in prompt_of(request) for request in model.requests)


def test_a_need_that_allows_a_neighbouring_query_is_not_vouched_for(plan, tmp_path):
    (tmp_path / "in/goods.csv").write_text("sku,cost,price\nA,1.50,2.00\nB,3.25,9.00\nC,2.10,2.20\n")
    form = {"from": "goods", "figures": ["cost - price"]}
    events = plan("The margin of the goods", "SELECT *, cost - price FROM goods", form, files=("goods.csv",))
    assert recipe_row(events)["result"] == "unverified"
    assert any("another query" in warning["message"] for warning in events.all("warning"))


def test_what_is_new_is_a_digest_that_no_model_plans(plan, model):
    events = plan("Tell me the new invoices", job="changes")
    assert (events.status, model.requests, list(steps_of(events))) == (0, [], ["table", "report"])


def test_a_refine_changes_the_format_of_a_digest(plan, forge):
    slug = plan("Tell me the new invoices", "", {}, "--dry", job="changes").one("session.started")["slug"]
    events = forge("resume", slug, sends=[{"kind": "decision.made", "value": "refine", "remark": "in Excel"}])
    assert steps_of(events)["report"]["paths"] == ["/output/result.xlsx"]
    assert "query" not in steps_of(events)


def test_a_refine_adds_a_field_and_keeps_the_others(plan, forge):
    fields = [{"name": name, "type": "text", "description": ""} for name in ("Town", "Trade")]
    first = plan("Note the town of each client", "", {}, "--dry", job="each", fields=fields[:1])
    plan.script("", {}, fields=fields[1:], town="Acme", trade="Acme")
    refine = {"kind": "decision.made", "value": "refine", "remark": "add the trade"}
    events = forge("resume", first.one("session.started")["slug"], sends=[refine])
    assert [field["name"] for field in steps_of(events)["each"]["fields"]] == ["town", "trade"]


def test_a_need_that_says_nothing_of_news_gets_no_digest(plan):
    assert not steps_of(plan(UNPAID, SQL, FORM, "--dry", job="changes"))["table"].get("changes")


def test_documents_get_an_each_step_and_their_total_a_query(plan, tmp_path):
    (tmp_path / "in/bills").mkdir()
    for name in "ab":
        (tmp_path / f"in/bills/{name}.txt").write_text(f"Bill from {name}: 12.50")
    fields = [{"name": "Supplier", "type": "text"}, {"name": "Amount", "type": "number"}]
    fields = [field | {"description": ""} for field in fields]
    sql = "SELECT supplier, SUM(amount) AS spent FROM records GROUP BY supplier"
    events = plan("How much per supplier?", sql, {}, "--dry", job="each", files=["bills"], fields=fields)
    steps = steps_of(events)
    assert [field["name"] for field in steps["each"]["fields"]] == ["supplier", "amount"]
    assert [section["step"] for section in steps["report"]["sections"]] == ["figures", "records"]


def test_whatever_form_the_model_fills_in_the_plan_is_valid(plan, forge, model):
    dice = random.Random(3)

    def anything(schema):
        if schema["type"] == "array":
            return [anything(schema["items"]) for _ in range(dice.randint(0, schema["maxItems"]))]
        return dice.choice(schema.get("enum", ["nonsense"]))

    plan("Invoices over 100", SQL, {}, "--dry", files=("invoices.csv", "payments.csv"))
    model.answer = lambda request: {
        name: anything(field) for name, field in schema_of(request)["properties"].items()
    }
    for _ in range(6):
        events = forge("--brief", "brief.json", "--read", "in", "--auto", "--dry")
        assert (events.status, events.all("repair.started")) == (0, [])


@pytest.mark.golden_test("../../../golden/prompts/planner.yml")
def test_prompts(plan, forge, model, golden):
    """Each system prompt once, and every question: for a query, a change to it, and a job on items."""
    slug = plan(UNPAID, "SELECT nothing", {}, "--dry").one("session.started")["slug"]
    plan.script(SQL, {})
    forge("resume", slug, sends=[{"kind": "decision.made", "value": "refine", "remark": "over 100"}])
    fields = [{"name": "Town", "type": "text", "description": ""}]
    plan("Note the town of each client", "", {}, "--dry", job="each", fields=fields)
    sent = (f"[{own['role']}]\n{own['content']}\n" for one in model.requests for own in one["messages"])
    assert "".join(dict.fromkeys(sent)) == golden.out["prompts"]
