"""What a French user reads when things go wrong."""

import json
from pathlib import Path

import pytest

from orkeon.forge.session.machine import State
from orkeon.forge.session.session_record import Record, read_record, write_record
from orkeon.grammar.texts import cause_and_way_out, translated, wording_from_json
from orkeon.runtime.models.base import Unavailable
from orkeon.runtime.models.connect import connect
from support.crews import MOUNTS, compile_team, events
from support.model_server import Raw

BRIEF = 'brief "Faire le bilan" { language fr  must A1 "Au plus 300 mots" }\n'
TOTALS = """crew bilan "Faire le bilan" {
  table factures from "/workspace/factures.csv" { column client  column montant type decimal }
  report bilan { show factures  deliver "/output/bilan.md" }
}"""
WRITING = """crew bilan "Faire le bilan" {
  agent greffier { role "Greffier"  goal "Être exact" }
  task rediger by greffier { description "Rédige le bilan"  expect "Cinq points" }
}"""


@pytest.mark.parametrize(
    ("name", "content", "cause", "way_out"),
    [
        ("autre.csv", "", "l'entrée /workspace/factures.csv n'est pas dans", "mettez-la dans ce dossier"),
        ("factures.csv", "client;prix\nA;1,50\n", "la colonne montant manque", "corrigez le fichier"),
        ("factures.csv", "<!DOCTYPE html><p>Connexion", "contient une page web", "exportez-le de nouveau"),
    ],
)
def test_a_bad_input_is_told_in_the_language_of_the_brief(orkeon, name, content, cause, way_out):
    team = compile_team(orkeon, BRIEF + TOTALS)
    Path("in", name).write_text(content, "utf-8")
    last_line = orkeon("run", team, *MOUNTS).stderr.splitlines()[-1]
    assert last_line.startswith("erreur : ") and cause in last_line and way_out in last_line


def test_a_refused_key_has_one_way_out_for_a_terminal_and_another_for_a_page(orkeon, model, monkeypatch):
    monkeypatch.setenv("ORKEON_API_KEY", "essai-123456789")
    team = compile_team(orkeon, BRIEF + WRITING)
    model.answer = lambda request: Raw(401, {})
    done = orkeon("run", team, *MOUNTS, "--events", "jsonl")
    assert done.stderr.endswith("a refusé la clé (401) ; vérifiez ORKEON_API_KEY\n")
    (error,) = events(done, "error")
    assert error["message"].endswith("refused the key (401); check ORKEON_API_KEY")
    cause, way_out = cause_and_way_out(wording_from_json(error["message"], error["wording"]), "fr")
    assert cause.endswith("a refusé la clé (401)") and way_out == "saisissez une clé valide dans les réglages"
    assert "essai-123456789" not in done.stdout + done.stderr


@pytest.mark.parametrize("arguments", [("show", "absent.csv"), ("forge", "resume", "absente")])
def test_with_no_brief_the_locale_gives_the_language(orkeon, monkeypatch, arguments):
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")
    said = orkeon(*arguments).stderr
    assert said.startswith("erreur : ") and ("n'est pas un fichier" in said or "pas de session" in said)


def test_a_session_keeps_the_wording_of_its_error():
    with pytest.raises(Unavailable) as raised:
        connect(None)
    stored = json.loads(write_record(Record(slug="bilan", state=State.BRIEF, error=raised.value.coded)))
    assert stored["error"].startswith("FORGE-LLM-UNAVAILABLE: no model is set up")
    assert "aucun modèle" in translated(read_record(stored, "session.json").error, "fr")
    del stored["wording"]
    assert translated(read_record(stored, "session.json").error, "fr") == stored["error"]
