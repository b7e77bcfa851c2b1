"""Chromium drives the real server and its real children; only the model is scripted."""

import json
import threading

from playwright.sync_api import expect

from support.forge_model import GOOD, INCOMPLETE, NEED, SLUG, play
from support.model_server import prompt_of

HOSTILE = (
    "\n\n<script>alert('script')</script> <img src=x onerror=alert('handler')>"
    "\n\n![a chart](http://127.0.0.1/chart.png) [a link](javascript:alert('link'))"
)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def at_step(page, name):
    expect(page.locator("[aria-current=step]")).to_contain_text(name)


def fits_the_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_from_a_need_to_a_team_that_runs(model, studio, visit, folder):
    play(model, GOOD + HOSTILE)
    page = visit(studio)

    page.get_by_label("What do you need done?").fill(NEED)
    press(page, "Browse…")
    press(page, "offers")
    expect(page.get_by_role("dialog")).to_contain_text("offers.csv")
    press(page, "Choose this folder")
    expect(page.get_by_label("Folder to read", exact=True).first).to_have_value(str(folder / "offers"))
    press(page, "Start")

    at_step(page, "Describe")
    expect(page.get_by_role("log")).to_contain_text("What should the result look like?")
    page.keyboard.type("One line per <b>product</b>")
    page.reload()
    expect(page.get_by_label("Your answer")).to_have_value("One line per <b>product</b>")
    page.keyboard.press("Enter")
    for question, ready_answer in (
        ("must be true", "I don’t know"),
        ("nice", "Nothing else"),
        ("tone", "Nothing else"),
    ):
        expect(page.get_by_role("log")).to_contain_text(question)
        press(page, ready_answer)

    expect(page.locator(".facts")).to_contain_text("One line per <b>product</b>")
    page.get_by_label("What to add or change").select_option("files")
    page.get_by_label("Add or change something").fill("absent.pdf")
    press(page, "Apply")
    expect(page.get_by_role("alert")).to_contain_text("no such file")
    page.get_by_label("What to add or change").select_option("should")
    page.get_by_label("Add or change something").fill("At most 200 words")
    press(page, "Apply")
    press(page, "Edit: At most 200 words")
    page.get_by_label("Criterion").fill("At most 150 words")
    press(page, "Save")
    expect(page.locator(".criteria li").last).to_contain_text("OptionalAt most 150 words")
    press(page, "Yes, compose the team")

    at_step(page, "Compose")
    expect(page.get_by_role("img", name="How the work flows")).to_contain_text("offers.csv")
    press(page, "Edit: result")
    page.get_by_label("Deliverable").fill("/workspace/offers.md")
    press(page, "Save")
    at_the_field = page.locator(".field", has=page.get_by_label("Deliverable"))
    expect(at_the_field.get_by_role("alert").first).to_contain_text("/workspace/offers.md")
    assert "/workspace/offers.md" not in json.dumps(studio.get("session", slug=SLUG).json()["plan"])
    page.get_by_label("Deliverable").fill("/output/digest.md")
    press(page, "Save")
    expect(page.locator(".member").last).to_contain_text("digest.md")

    release, answer, asked_before = threading.Event(), model.answer, len(model.requests)
    model.answer = lambda request: release.wait(60) and answer(request)
    press(page, "Try the team")
    expect(page.locator(".node.running")).to_be_visible()
    page.reload()
    at_step(page, "Try")
    expect(page.locator(".node.running")).to_be_visible()
    release.set()

    expect(page.get_by_role("heading", name="The result meets your brief")).to_be_visible()
    assert len(model.requests) == asked_before + 1
    expect(page.get_by_role("img", name="Met", exact=True)).to_have_count(4)
    deliverable = page.get_by_role("region", name="digest.md")
    expect(deliverable.locator("li")).to_have_count(3)
    expect(deliverable).to_contain_text("<script>alert('script')</script>")
    expect(deliverable.locator("script, img, a[href]")).to_have_count(0)
    saved = studio.http.get(page.get_by_role("link", name="Download").get_attribute("href"))
    assert saved.text.strip() == GOOD + HOSTILE
    assert saved.headers["content-disposition"].startswith("attachment")
    press(page, "Accept")

    at_step(page, "Adopt")
    page.get_by_label("Team’s folder").fill("--morning digest")
    page.get_by_label("Schedule").select_option("weekly")
    page.get_by_label("Day", exact=True).select_option("fri")
    page.get_by_label("Time of day").fill("07:30")
    press(page, "Adopt the team")
    expect(page.locator(".facts")).to_contain_text("Every Friday at 07:30")
    team = folder / "teams" / "--morning digest"
    expect(page.locator(".command code")).to_contain_text(str(team / "schedule"))

    page.get_by_role("link", name="All teams and sessions").click()
    page.get_by_role("link", name="Not run yet").click()
    press(page, "Run now")
    expect(page.get_by_role("region", name="digest.md")).to_contain_text("Felt pad: 0.12")
    assert (team / "output" / "digest.md").read_text().strip() == GOOD
    press(page, "Reopen to change it")
    at_step(page, "Compose")


def test_refining_in_french_by_keyboard_in_a_narrow_dark_window(model, paused, orkeon, studio, visit):
    play(model, INCOMPLETE)
    orkeon("forge", "resume", paused(), "--max-iterations", 1)
    page = visit(studio, locale="fr-CA", color_scheme="dark", viewport={"width": 340, "height": 700})

    page.get_by_role("link", name="Attend votre décision").press("Enter")
    expect(page.locator(".criteria li", has=page.get_by_role("img", name="Non satisfait"))).to_contain_text(
        "Felt pad"
    )
    assert page.locator("html").get_attribute("lang") == "fr"
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(19, 23, 22)"
    assert fits_the_window(page)

    for _ in range(10):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.id") == "remark":
            break
    page.keyboard.type("--trier par prix")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Le résultat répond à votre brief")).to_be_visible()
    assert "--trier par prix" in prompt_of(model.requests[-1])
    for step in ("Décrire", "Composer"):
        page.get_by_role("button", name=step).press("Enter")
        at_step(page, step)
        assert fits_the_window(page)


def test_with_no_model_the_page_says_how_to_set_one_up(start, visit, folder):
    page = visit(start())
    expect(page.locator(".command").first).to_contain_text("orkeon init")
    expect(page.get_by_label("What do you need done?")).to_have_count(0)

    (folder / "settings.toml").write_text('teams = "teams"\n[model]\nprovider = "local"\n')
    page.reload()
    expect(page.get_by_label("What do you need done?")).to_be_focused()

    english, french = page.evaluate(
        "Promise.all(['en', 'fr'].map(async (name) => (await import(`/static/texts/${name}.js`)).default))"
    )
    assert {key: text.count("{") for key, text in english.items()} == {
        key: text.count("{") for key, text in french.items()
    }
