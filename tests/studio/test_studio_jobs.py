"""Whole jobs in Chromium, against the real server and its real children. Only the model is scripted."""

import json

from playwright.sync_api import expect

from support.forge_model import plainest, reading_of
from support.model_server import ModelServer, prompt_of, schema_of
from support.page import at_step, button, choose_folder, go_to, heading, press, speaks_plainly
from support.recipients import Webhook

INVOICES = """Invoice No,Client,Issued,Amount (EUR),Status
F-1,Acme,2026-03-14,120.50,Unpaid
F-2,Borel,2026-01-20,80.00,Paid
F-3,<b>Acme</b>,2025-11-30,300.25,Unpaid
F-4,Corvo,2026-02-15,45.00,Paid
F-5,Borel,2026-04-22,910.00,Unpaid
"""
KEY = "sk-not-for-the-browser"
BILLS = """
brief "Read the total of each bill" {
  files "/workspace/bills"
  must A1 "Mentions a.txt"
}
crew bills "Read the total of each bill" {
  agent clerk { role "Clerk" goal "Read bills" }
  table bills from "/workspace/bills" { documents true }
  each totals from bills by clerk { description "Give the total." field total type decimal }
  report result { show totals  deliver "/output/result.md" }
}
"""


def planner(request):
    """Its query and its form differ, so that nothing but the user can vouch for the recipe."""
    if heard := reading_of(request, job="calculate", state="none"):
        return heard
    sql = "SELECT invoice_no, client, amount_eur FROM invoices WHERE status = 'Unpaid' AND amount_eur > 100"
    sql += " ORDER BY issued"
    given = {
        "sql": sql,
        "where": ["status = 'Unpaid'"],
        "figures": [],
        "per": [],
        "sort": "issued, lowest first",
    }
    return {name: given.get(name, plainest(part)) for name, part in schema_of(request)["properties"].items()}


def test_a_table_job_from_an_empty_start_to_a_second_morning(start, visit, folder, home, request):
    model, hook = ModelServer(), Webhook()
    hook.start()
    for ending in (model.server_close, model.shutdown, hook.stop):
        request.addfinalizer(ending)
    model.answer = planner
    (folder / "empty").mkdir()
    (books := folder / "books").mkdir()
    (books / "invoices.csv").write_text(INVOICES)
    studio = start()
    page = visit(studio)

    page.get_by_label("Where the model runs").select_option("custom")
    page.get_by_label("Server’s address").fill(model.url)
    page.get_by_label("Model’s name").fill("scripted")
    page.get_by_label("Key").fill(KEY)
    press(page, "Use this model")
    page.get_by_label("What do you need done?").fill("List the unpaid invoices, oldest first")
    assert KEY not in (folder / "settings.toml").read_text() + page.evaluate("JSON.stringify(localStorage)")

    # A wrong folder and "I don't know" are put right in the brief.
    choose_folder(page, "Browse…", folder / "empty")
    expect(page.locator("#folder")).to_have_value(str(folder / "empty"))
    press(page, "Start")
    expect(button(page, "I don’t know")).to_be_visible()
    speaks_plainly(page)
    assert model.headers[-1]["Authorization"] == f"Bearer {KEY}"
    press(page, "I don’t know")
    expect(button(page, "Nothing else")).to_be_visible()
    choose_folder(page, "Choose another folder…", books)
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(button(page, "Nothing else")).to_be_enabled()
    press(page, "Nothing else")
    expect(page.locator(".facts")).to_contain_text("invoices.csv")
    press(page, "Edit: Kind of work")
    page.get_by_role("combobox", name="Kind of work").select_option("query")
    press(page, "Yes, compose the team")

    answer = page.get_by_role("article", name="Work out the answer")
    expect(answer.locator("tbody tr")).to_have_count(3)
    expect(answer).to_contain_text("Status is Unpaid")
    expect(answer).to_contain_text("<b>Acme</b>")
    speaks_plainly(page)
    press(page, "Edit: Lay out the result")
    page.get_by_label("Word document").check()
    page.get_by_label("Excel workbook").check()
    page.get_by_role("group", name="Add up").get_by_role("checkbox").check()
    page.get_by_label("Chart").select_option("bar")
    press(page, "Save")
    press(page, "Try the team")

    heading(page, "The result needs your eye")
    sheet = page.get_by_role("region", name="result.xlsx")
    expect(sheet.locator("tr", has_text="Total")).to_contain_text("1330.75")
    expect(sheet.get_by_role("heading")).to_be_visible()
    word = page.get_by_role("region", name="result.docx")
    expect(word.get_by_role("heading").first).to_contain_text("Unpaid invoices")
    expect(word.locator("tr", has_text="Total")).to_contain_text("1,330.75")
    expect(page.frame_locator("iframe[sandbox='']").locator("svg")).to_be_visible()
    speaks_plainly(page)
    press(page, "Yes, that is it")
    heading(page, "The result meets your brief")
    expect(page.locator(".criteria")).to_contain_text("Confirmed by you")
    press(page, "Accept")

    at_step(page, "Adopt")
    team = folder / "elsewhere" / "--unpaid"
    page.get_by_label("Team’s folder").fill(str(team))
    page.get_by_label("Schedule").select_option("weekly")
    page.get_by_label("Day", exact=True).select_option("fri")
    page.get_by_label("Keep this trial as a test").check()
    page.get_by_text("Add a destination").click()
    page.get_by_label("Kind of destination").select_option("destination")
    page.get_by_label("Name to give it").fill("office")
    page.get_by_label("Service’s address").fill(f"json://127.0.0.1:{hook.port}/hook")
    press(page, "Save the destination")
    expect(page.get_by_role("checkbox", name="office")).to_be_checked()
    press(page, "Adopt the team")
    expect(page.locator(".facts")).to_contain_text("Every Friday at 08:00")
    expect(page.locator(".switch")).to_contain_text("The schedule is on")
    assert f"0 8 * * 5 /bin/sh {team}/run.sh" in (home / "crontab").read_text()
    assert (team / "cases" / "trial-1").is_dir()

    (books / "invoices.csv").write_text(INVOICES + "F-6,Corvo,2026-05-19,112.10,Unpaid\n")
    page.get_by_role("link", name="All teams and sessions").click()
    page.get_by_role("link", name="Not run yet").click()
    press(page, "Run now")
    expect(page.get_by_role("region", name="result.md")).to_contain_text("1,442.85")
    assert "F-6" in json.dumps(hook.posts)

    (books / "invoices.csv").write_text(INVOICES.replace("Status", "State"))
    press(page, "Run now")
    expect(page.get_by_role("alert")).to_contain_text("This file is not like the one")
    expect(page.get_by_role("region", name="Last good result")).to_contain_text("1,442.85")
    expect(page.get_by_role("navigation", name="History").get_by_role("button")).to_have_count(2)

    press(page.get_by_role("alert"), "Reopen to change it")
    model.answer = lambda request: json.loads(json.dumps(planner(request)).replace("status", "state"))
    press(page, "Compose afresh")
    press(page.get_by_role("dialog"), "Compose afresh")
    expect(answer).to_contain_text("State is Unpaid")

    # Before any trial, the query is changed in words.
    press(page, "Edit: Work out the answer")
    page.get_by_label("What should change?").fill("Only those over 200")
    afresh = model.answer
    model.answer = lambda request: json.loads(json.dumps(afresh(request)).replace("> 100", "> 200"))
    press(page, "Save")
    expect(answer.locator("tbody tr")).to_have_count(2)
    assert any("Only those over 200" in prompt_of(request) for request in model.requests)

    page.get_by_role("link", name="All teams and sessions").click()
    session = page.get_by_role("listitem").filter(has_text="Ready to try")
    expect(session).to_contain_text(str(books))
    session.get_by_role("button").click()
    press(page.get_by_role("dialog"), "Delete")
    expect(session).to_have_count(0)
    expect(page.get_by_role("link", name=str(team))).to_be_visible()


def test_doubtful_items_stand_beside_their_source(model, studio, visit, folder, orkeon):
    (bills := folder / "in" / "bills").mkdir(parents=True)
    (bills / "a.txt").write_text("Acme\nTotal 12.50")
    (bills / "b.txt").write_text("Borel\nNothing is <i>due</i> this month")
    (folder / "bills.ork").write_text(BILLS)
    model.answer = lambda request: dict.fromkeys(
        schema_of(request)["properties"], "12.50" if "Acme" in prompt_of(request) else "99.00"
    )
    orkeon("forge", "--brief", "bills.ork", "--blueprint", "bills.ork", "--read", "in", "--auto")
    page = visit(studio, "#session?slug=read-the-total-of-each-bill")

    go_to(page, "Try")
    doubt = page.locator(".doubts li")
    expect(doubt).to_have_count(1)
    expect(doubt).to_contain_text('"99.00" is not in the text')
    expect(doubt.get_by_role("region")).to_contain_text("Nothing is <i>due</i> this month")

    # The need is in English, and whatever the program says of it follows the browser.
    french = visit(studio, "#session?slug=read-the-total-of-each-bill", locale="fr-FR")
    go_to(french, "Essayer")
    expect(french.locator(".recipe")).to_contain_text("Il est enregistré dans result.md")
    expect(french.locator(".criteria .hint").first).to_contain_text("Aucun contrôle ne le couvre")
    french.close()

    go_to(page, "Compose")
    card = page.get_by_role("article", name="Go through each item")
    expect(card.locator("tbody")).to_contain_text("12.50")
    press(page, "Edit: Go through each item")
    press(page, "Add a column")
    page.get_by_label("Column’s name").last.fill("Kind")
    page.get_by_label("Allowed values").last.fill("rent, other")
    press(page, "Save")
    expect(card).to_contain_text("Kind (rent or other)")
