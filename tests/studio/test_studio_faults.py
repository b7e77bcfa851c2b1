"""A model that refuses, is busy or hangs, as a French user meets it."""

import json
import threading

from playwright.sync_api import expect

from support.forge_model import GOOD, play
from support.judges import always, passes_the_controls
from support.model_server import Raw, schema_of
from support.page import at_step, fits_the_window, go_to, heading, press, speaks_plainly

NEED = "Résumer les offres de mon fournisseur"
BRIEF = {
    "goal": NEED,
    "job": "writing",
    "language": "fr",
    "files": ["/workspace/offers.csv"],
    "acceptance": [{"id": "A1", "kind": "must", "statement": "Le ton est courtois"}],
}
SLUG = "resumer-les-offres-de-mon-fournisseur"
NARROW = {"locale": "fr-CA", "color_scheme": "dark", "viewport": {"width": 340, "height": 700}}


def is_judging(request):
    return "quote" in (schema_of(request) or {}).get("properties", {})


def with_judge(model, judge):
    play(model)
    team = model.answer
    model.answer = lambda request: judge(request) if is_judging(request) else team(request)


def test_a_busy_or_silent_model_is_announced_and_can_be_interrupted(model, studio, visit, constants):
    model.answer = lambda request: Raw(429, {"error": {"message": "Slow down"}}, {"Retry-After": "100"})
    page, release = visit(studio, **NARROW), threading.Event()
    page.get_by_label("De quoi avez-vous besoin").fill(NEED)
    page.locator("#folder").fill("offers")
    press(page, "Commencer")
    expect(page.locator(".step .notice")).to_contain_text("Orkeon réessaie dans 1 min 40 s")
    press(page, "Interrompre")

    model.answer = lambda request: Raw(429, {"error": {"message": "Slow down"}}, {"Retry-After": "900"})
    press(page, "Reprendre")
    expect(page.get_by_role("alert")).to_contain_text("Le service du modèle est saturé")
    assert "try again" not in page.get_by_role("alert").inner_text()

    model.answer = lambda request: release.wait(60) and ""
    constants["orkeon.runtime.models.wire.SLOW_SECONDS"] = 0.01
    press(page, "Reprendre")
    expect(page.locator(".step .notice")).to_contain_text("Le modèle tarde")
    press(page, "Interrompre")
    constants["orkeon.runtime.models.wire.REPLY_SECONDS"] = 0.2
    press(page, "Reprendre")
    expect(page.get_by_role("alert")).to_contain_text("n’a pas répondu à temps")
    expect(page.get_by_role("link", name="Ouvrir les réglages")).to_be_visible()
    release.set()
    assert page.locator("html").get_attribute("lang") == "fr"
    assert fits_the_window(page)


def test_a_trial_that_is_cut_short_is_no_dead_end(model, studio, visit, folder, orkeon):
    judging, release = threading.Event(), threading.Event()
    with_judge(model, lambda request: judging.set() or (release.wait(60) and ""))
    (folder / "brief.json").write_text(json.dumps(BRIEF))
    assert orkeon("forge", "--brief", "brief.json", "--read", "offers", "--auto", "--dry").returncode == 0
    page = visit(studio, f"#session?slug={SLUG}", **NARROW)

    press(page, "Essayer l’équipe")
    expect(page.get_by_role("status")).to_contain_text("juger un résultat")
    assert judging.wait(60)
    press(page, "Interrompre")
    heading(page, "L’essai a été interrompu")
    release.set()
    go_to(page, "Composer")
    press(page, "Modifier\xa0: Analyst")
    page.get_by_label("Rôle").fill("Acheteur")
    press(page, "Enregistrer")
    expect(page.get_by_role("article", name="Acheteur")).to_be_visible()
    assert fits_the_window(page)

    with_judge(model, passes_the_controls(always("met")))
    go_to(page, "Essayer")
    page.locator(".step button.primary").click()
    heading(page, "Le résultat répond à votre brief")
    expect(page.locator(".criteria")).to_contain_text("Jugé par un modèle")
    speaks_plainly(page)
    assert fits_the_window(page)

    works, model.answer = model.answer, lambda request: Raw(401)
    press(page, "Réessayer")
    expect(page.get_by_role("alert")).to_contain_text("a refusé votre clé")
    expect(page.get_by_role("link", name="Ouvrir les réglages")).to_be_visible()
    speaks_plainly(page)
    model.answer, before = works, len(model.requests)
    press(page, "Réessayer")
    expect(page.locator(".verdict")).to_contain_text("Essai 2")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert sum(not is_judging(request) for request in model.requests[before:]) == 1

    release.clear()
    model.answer = lambda request: release.wait(60) and ""
    press(page, "Réessayer")
    expect(page.locator(".node.running")).to_be_visible()
    press(page, "Interrompre")
    press(page, "Accepter")
    at_step(page, "Adopter")

    team = folder / "teams" / "offres"
    assert orkeon("forge", "promote", SLUG, "--to", team).returncode == 0
    (folder / "settings.toml").write_text("[run]\nmax_seconds = 1\n")
    page.goto(f"{studio.address}#team?folder={team}")
    press(page, "Lancer maintenant")
    expect(page.get_by_role("alert")).to_contain_text("temps")
    release.set()

    # A scheduled run succeeds, and the error goes.
    (folder / "settings.toml").write_text("")
    play(model, GOOD)
    mounts = ["--mount", "offers:/workspace:ro", "--mount", f"{team}/output:/output:rw"]
    assert orkeon("run", team, *mounts).returncode == 0
    page.reload()
    expect(page.get_by_role("region", name="Dernière exécution")).to_contain_text("Felt pad")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert fits_the_window(page)
