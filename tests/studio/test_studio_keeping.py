"""Nothing that the user did in the page is lost."""

import json
import re
import shutil
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from support.forge_model import GOOD, INCOMPLETE, NEED, OFFERS, SLUG, play, twice
from support.model_server import prompt_of
from support.page import at_step, button, choose_folder, go_to, heading, press, speaks_plainly
from support.schedulers import OWN_LINE

HOSTILE = (
    "\n\n<script>alert('script')</script> <img src=x onerror=alert('handler')>"
    "\n\n![a chart](http://127.0.0.1/chart.png) [a link](javascript:alert('link'))"
)
WATCH = """
brief "Tell me what is new for {buyer}" {
  files "/workspace/offers.csv"
  input buyer example "Ada"
  should A1 "At most 500 words"
}
crew watch "Tell me what is new" {
  table offers from "/workspace/offers.csv" { changes true }
  report result { show offers  deliver "/output/result.md" }
}
"""
NOTE = """
brief "Greet a buyer" {
  input buyer example "Ada"
  should A1 "At most 500 words"
}
crew note "Greet a buyer" {
  agent clerk { role "Clerk" goal "Write" }
  task greet by clerk { description "Greet {buyer} warmly." expect "A line." deliver "/output/note.md" }
}
"""
SESSION = f"#session?slug={SLUG}"


def edit_task(page, index=-1):
    page.locator(".cards").first.get_by_role("button", name="Edit: ").nth(index).click()


def test_corrections_to_the_brief_are_kept(model, start, visit, folder):
    play(model)
    (folder / "offers" / "notes.txt").write_text("Call on Monday")
    studio = start()
    studio.post("begin", need=f"{NEED}, from offers.csv", folder="offers")
    slug = studio.get("home").json()["sessions"][0]["slug"]
    page = visit(studio, f"#session?slug={slug}")

    expect(button(page, "Nothing else")).to_be_visible()
    asked = studio.get("session", slug=slug, language="fr").json()["live"]["question"]
    assert asked["text"].startswith("Je propose")
    page.get_by_label("Your answer").fill("At most 200 words")
    page.reload()
    expect(page.get_by_label("Your answer")).to_have_value("At most 200 words")
    expect(button(page, "Nothing else")).to_be_visible()
    press(page, "Send")
    expect(page.locator(".talk .theirs")).to_have_count(2)
    page.get_by_role("log").get_by_role("button").click()
    page.get_by_role("log").get_by_role("textbox").fill("At most 150 words")
    press(page, "Save")
    expect(page.locator(".talk .mine").last).to_have_text("At most 150 words")

    # The second click of a double click lands on the next screen, and does nothing there.
    press(page, "Nothing else")
    button(page, "Yes, compose the team").dispatch_event("click", {"detail": 2})
    press(page, "Edit: At most 150 words")
    page.get_by_role("textbox", name="At most 150 words").fill("At most 120 words")
    press(page, "Make it optional")
    expect(page.locator(".criteria li").last).to_contain_text("OptionalAt most 120 words")
    criteria = page.locator(".criteria").inner_text()

    studio.close()
    (folder / "offers" / "archive.csv").write_text(OFFERS)
    page = visit(start(), f"#session?slug={slug}")
    press(page, "Resume")
    expect(page.locator(".criteria")).to_have_text(criteria, use_inner_text=True)
    press(page, "Edit: Inputs")
    page.get_by_label("notes.txt").check()
    press(page, "Edit: At most 120 words")
    page.get_by_role("textbox", name="At most 120 words").fill("At most 90 words")
    press(page, "Yes, compose the team")
    heading(page, "Here is your team")
    expect(page.locator(".member .facts").first).to_contain_text("offers.csv, notes.txt")
    go_to(page, "Describe")
    expect(page.locator(".criteria")).to_contain_text("OptionalAt most 90 words")


@pytest.fixture
def accepted(model, folder, orkeon):
    play(model, "Some notes", GOOD + HOSTILE, tasks=2)
    assert orkeon("forge", NEED, "--read", folder / "offers", "--auto").returncode == 0
    return folder / ".orkeon" / "forge" / SLUG


def test_cards_and_trials_are_kept(accepted, model, studio, visit):
    page = visit(studio, SESSION)
    go_to(page, "Try")
    deliverable = page.locator(".paper .prose")
    expect(deliverable).to_contain_text("<script>alert('script')</script>")
    expect(deliverable.locator("script, img, a[href]")).to_have_count(0)
    saved = studio.http.get(page.get_by_role("link", name="Download").get_attribute("href"))
    assert (saved.text.strip(), saved.headers["content-disposition"]) == (GOOD + HOSTILE, "attachment")

    go_to(page, "Compose")
    edit_task(page)
    press(page, "Save")
    press(page, "Continue")
    at_step(page, "Adopt")

    play(model, "Some notes", *twice(INCOMPLETE))
    go_to(page, "Try")
    press(page, "Retry")
    heading(page, "The result falls short")
    first = page.get_by_role("region", name="Trial 1")
    press(first, "Compare")
    expect(first.locator(".prose")).to_contain_text("Felt pad")
    press(first, "Go back to this one")
    heading(page, "The result meets your brief")

    (result,) = (accepted / "runs" / "1" / "output").iterdir()
    result.write_text("- Brass hinge: 0.01")
    page.reload()
    heading(page, "The result was changed after its trial")
    expect(page.locator(".result").first.get_by_role("img", name="Met", exact=True)).to_have_count(0)

    go_to(page, "Compose")
    button(page, "Edit: Analyst").last.click()
    (agent,) = (accepted / "crew" / "agents").iterdir()
    agent.write_text(agent.read_text().replace("Analyst", "Buyer"))
    page.get_by_label("Goal").fill("An older idea")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    assert "Buyer" in agent.read_text() and "older idea" not in agent.read_text()
    press(page, "Cancel")

    edit_task(page)
    page.get_by_label("File to save").fill("a:b.md")
    press(page, "Save")
    at_the_field = page.locator(".field", has=page.get_by_label("File to save"))
    expect(at_the_field.get_by_role("alert")).to_contain_text("cannot be a file’s name")
    speaks_plainly(page)
    press(page, "Remove")
    expect(page.get_by_role("dialog")).to_contain_text("No step would be left that saves a file")
    press(page.get_by_role("dialog"), "Remove")
    expect(page.locator(".step .alerts").first).to_contain_text("No step saves a file")


def test_reopening_keeps_the_verdict_and_both_edits(accepted, studio, visit, folder, orkeon):
    team = folder / "teams" / "digest"
    assert orkeon("forge", "promote", SLUG, "--to", team).returncode == 0
    page = visit(studio, f"#team?folder={team}")
    press(page, "Reopen to change it")
    at_step(page, "Compose")
    go_to(page, "Try")
    heading(page, "The result meets your brief")

    go_to(page, "Compose")
    button(page, "Edit: Analyst").last.click()
    page.get_by_label("Role").fill("Buyer")
    press(page, "Save")
    heading(page, "Buyer")
    expect(button(page, "Try the team")).to_be_visible()
    task = sorted((team / "crew" / "tasks").iterdir())[0]
    task.write_text("# Ask Ada first.\n" + task.read_text().replace("Analyst", "Be brief", 1))
    page.goto(f"{studio.address}#team?folder={team}")
    press(page, "Reopen to change it")
    heading(page, "Buyer")
    expect(page.locator(".cards").first).to_contain_text("Be brief")
    assert "# Ask Ada first." in (accepted / "crew" / "tasks" / task.name).read_text()


def test_a_variable_is_given_a_value_in_the_brief_and_for_a_run(model, studio, visit, folder, orkeon):
    play(model)
    (folder / "note.ork").write_text(NOTE)
    orkeon("forge", "--brief", "note.ork", "--blueprint", "note.ork", "--read", "offers", "--auto", "--dry")
    page = visit(studio, "#session?slug=greet-a-buyer")
    go_to(page, "Describe")
    press(page, "Edit: buyer")
    page.get_by_role("textbox", name="buyer").fill("Grace")
    press(page, "Save")
    press(page, "Adopt without trying")
    press(page, "Adopt the team")
    page.get_by_role("link", name="Open the team").click()
    expect(page.get_by_label("buyer")).to_have_value("Grace")

    model.answer = lambda request: re.search("Greet (.+) warmly", prompt_of(request))[1]
    page.get_by_label("buyer").fill("--Zoé = Linus")
    press(page, "Run now")
    expect(page.get_by_role("region", name="note.md")).to_have_text("--Zoé = Linus")


def test_a_team_moves_with_its_memory_and_its_hand_edits(start, visit, folder, home, orkeon, monkeypatch):
    (folder / "watch.ork").write_text(WATCH)
    team, slug = folder / "from a colleague", "tell-me-what-is-new-for-buyer"
    for command in (
        ["forge", "--brief", "watch.ork", "--blueprint", "watch.ork", "--read", "offers", "--auto", "--dry"],
        ["forge", "resume", slug, "--adopt"],
        ["forge", "promote", slug, "--to", team, "--schedule", "daily@07:00"],
    ):
        done = orkeon(*command)
        assert done.returncode == 0, done.stderr
    edited = next(file for file in (team / "crew").rglob("*.yaml") if "result.md" in file.read_text())
    edited.write_text(edited.read_text().replace("result.md", "news.md"))
    mounts = ["--mount", "offers:/workspace:ro", "--mount", f"{team}/output:/output:rw"]
    assert orkeon("run", team, *mounts, "--var", "buyer=Grace").returncode == 0
    # From here on, the user is not the colleague who was told of these offers.
    monkeypatch.setenv("XDG_STATE_HOME", str(folder / "state"))
    (team / "run.sh").write_text(f"#!/bin/sh\ntouch '{folder}/launched'\n")
    prices = (folder / "offers").rename(folder / "prices")

    page = visit(studio := start())
    choose_folder(page, "Open a folder…", team)
    expect(page.get_by_role("alert")).to_contain_text("The folder to read is not there")
    expect(page.get_by_label("buyer")).to_have_value("Ada")
    page.get_by_label("buyer").fill("Grace")
    choose_folder(page, "Choose another folder…", prices)
    expect(page.get_by_role("alert")).to_have_count(0)
    press(page, "Run now")
    expect(page.get_by_role("navigation", name="History").get_by_role("button")).to_have_count(2)
    news = page.get_by_role("region", name="Latest run").get_by_role("region", name="news.md")
    expect(news).to_contain_text("Felt pad")
    assert not (folder / "launched").exists()

    # What this user was told is remembered, though the folder is renamed once more.
    prices = prices.rename(folder / "prices 2")
    (prices / "offers.csv").write_text(OFFERS + "Oak knob,3.10\n")
    page.reload()
    choose_folder(page, "Choose another folder…", prices)
    expect(page.get_by_role("alert")).to_have_count(0)
    press(page, "Run now")
    expect(news).to_contain_text("Oak knob")
    expect(news).not_to_contain_text("Felt pad")

    press(page, "Turn it on")
    expect(page.get_by_role("alert")).to_contain_text("with all your rights")
    assert (home / "crontab").read_text() == OWN_LINE
    press(page, "I trust it: turn it on")
    expect(page.locator(".switch")).to_contain_text("The schedule is on")

    moved = folder / "teams" / "watch"
    page.get_by_text("Change the folders").click()
    page.get_by_label("Team’s folder").fill("watch")
    page.get_by_label("Time of day").fill("06:15")
    press(page, "Update the team")
    expect(page.locator(".facts")).to_contain_text(f"{moved}Reads{prices}")
    expect(page.locator(".facts")).to_contain_text("Every day at 06:15")
    assert not team.exists()
    assert (home / "crontab").read_text() == f"{OWN_LINE}15 6 * * * /bin/sh {moved}/run.sh # orkeon-{slug}\n"
    press(page, "Run now")
    expect(page.get_by_role("region", name="Latest run")).to_contain_text("Nothing was new")
    expect(page.get_by_role("region", name="Last good result")).to_contain_text("news.md")

    moved = moved.rename(folder / "teams" / "by hand")
    page.goto(f"{studio.address}#team?folder={moved}")
    press(page, "Bring it up to date")
    press(page, "I trust it: turn it on")
    press(page, "Turn it off")
    expect(page.locator(".switch")).to_contain_text("The schedule is off")
    assert (home / "crontab").read_text() == OWN_LINE

    with page.expect_download() as copy:
        press(page, "Download a copy for a colleague")
    names = ZipFile(copy.value.path()).namelist()
    assert "by hand/forge.json" in names and not any("history" in name for name in names)

    page.get_by_text("Change the folders").click()
    page.get_by_label("Schedule", exact=True).select_option("")
    press(page, "Update the team")
    expect(page.locator(".facts")).to_contain_text("Only when I run it")
    assert not (moved / "schedule" / "cron.txt").exists()

    # The session follows its team, and a later promotion keeps the hand edit.
    assert orkeon("forge", "promote", slug, "--to", moved, "--schedule", "hourly").returncode == 0
    assert json.loads((moved / "forge.json").read_text())["workspace"] == str(prices)
    assert "news.md" in (moved / edited.relative_to(team)).read_text()
    shutil.copytree(moved, team)
    refused = orkeon("forge", "place", moved, "--to", team)
    assert (refused.returncode, moved.is_dir()) == (1, True)
