import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support.crews import INVOICES, PRICES, UNPAID, compile_team, task, write_crew
from support.teams import tree

LATE = "Invoice;Amount\r\nF-3;1 310,00\r\nF-1;120,5\r\n"


def add_case(name, files):
    for path, text in files.items():
        file = Path("team/cases", name, path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)


def march(expected, name="late.csv"):
    return {"case.toml": "today = 2026-03-31", "input/invoices.csv": INVOICES, f"expected/{name}": expected}


def edit(folder, old, new):
    file = Path(folder, "crew/steps/late.yaml")
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("name", "expected", "difference"),
    [
        ("late.csv", LATE, ""),
        ("answer.csv", LATE.replace("120,5", "120,6"), "F-1, amount: expected 120.6, got 120.50"),
        ("late.csv", "invoice,amount\nF-1,120.50\nF-3,1310\n", "the order differs at row 1"),
        ("late.csv", "invoice,amount\nF-3,1310\n", "a row was not expected: F-1 | 120.50"),
        ("late.csv", LATE + "F-9;1,00\r\n", "a row is missing: F-9"),
        ("late.csv", "invoice,vat\nF-3,1\n", "the result has no column vat"),
        ("result.md", "|Invoice|Amount|\n|-|-|\n|F-3|1.00|\n", "F-3, amount"),
        ("result.md", "Nobody owes anything", "a line is missing"),
        ("other.txt", "text", "no such result"),
    ],
)
def test_tables_are_compared_as_tables_with_no_model(orkeon, name, expected, difference):
    compile_team(orkeon, UNPAID)
    add_case("march", march(expected, name))
    before = tree("team")
    done = orkeon("test", "team")
    assert done.returncode == (3 if difference else 0) and difference in done.stdout, done.stdout
    assert tree("team") == before


def test_junit_and_update(orkeon):
    compile_team(orkeon, UNPAID)
    assert orkeon("test", "team").returncode == 1
    add_case("a <wrong>", march("invoice,amount\nF-3,1\n"))
    add_case("no input", {"expected/late.csv": LATE})
    add_case("right", march(LATE))
    assert orkeon("test", "team", "--junit", "out.xml").returncode == 2
    cases = ElementTree.parse("out.xml").iter("testcase")
    assert [(case.get("name"), [fault.tag for fault in case]) for case in cases] == [
        ("a <wrong>", ["failure"]),
        ("no input", ["error"]),
        ("right", []),
    ]
    assert "✔ a <wrong> (updated)" in orkeon("test", "team", "--update").stdout
    assert "2 of 3 cases passed" in orkeon("test", "team").stdout
    assert Path("team/cases/right/expected/late.csv").read_bytes() == LATE.encode()


def test_a_case_of_changes_starts_from_its_own_yesterday(orkeon):
    compile_team(orkeon, PRICES)
    days = {
        "before/prices.csv": "sku,price\nA,1.5\nB,2.5\n",
        "input/prices.csv": "sku,price\nA,1.5\nB,2.75\n",
    }
    add_case("rise", days | {"expected/prices.csv": "change,sku,price,price_before\nchanged,B,2.75,2.5\n"})
    assert orkeon("test", "team").stdout == "✔ rise\n1 of 1 case passed\n"


def test_prose_that_nothing_checks_does_not_pass(orkeon, model):
    orkeon("compile", write_crew({"a": task(path="/output/a.md")}), "--out", "team")
    add_case("one", {"expected/a.md": "Hello"})
    model.replies = ["Goodbye"]
    done = orkeon("test", "team")
    assert done.returncode == 3 and "nothing was checked" in done.stdout


def test_a_kept_trial_guards_the_team_and_vouches_for_the_same_answer(orkeon, monkeypatch):
    def forge(*arguments, decides=("accept",)):
        stdin = "".join(json.dumps({"kind": "decision.made", "value": value}) + "\n" for value in decides)
        done = orkeon("forge", *arguments, "--events", "jsonl", stdin=stdin)
        return {event["kind"]: event for event in map(json.loads, done.stdout.splitlines())}

    def recipe_row(verdict):
        return next((row["result"], row["by"]) for row in verdict["criteria"] if row["id"] == "RECIPE")

    Path("in").mkdir()
    Path("in/invoices.csv").write_text(INVOICES)
    Path("team.ork").write_text(UNPAID)
    monkeypatch.setenv("ORKEON_TODAY", "2026-03-31")
    tried = forge("--blueprint", "team.ork", "--read", "in", decides=("confirm", "accept"))
    late = tried["run.finished"]["steps"][1]
    assert (late["rows"], late["preview"][0]) == (2, ["F-3", "Brio", "1,310.00"]) and late["recipe"]
    slug = tried["session.started"]["slug"]
    assert "promoted" in forge("promote", slug, "--to", "team", "--keep-case")
    monkeypatch.setenv("ORKEON_TODAY", "2026-06-30")
    assert orkeon("test", "team").returncode == 0

    def run():
        orkeon("run", "team", "--mount", "in:/workspace:ro", "out:/output:rw")
        return recipe_row(json.loads(Path("team/.orkeon/last-run.json").read_text())["verdict"])

    assert run() == ("met", "user")
    edit("team", "'Unpaid'", "'Unpaid' AND amount > 0")
    assert run() == ("unverified", "none")
    forge("reopen", "team")
    assert recipe_row(forge("resume", slug)["verdict.ready"]) == ("met", "check")

    edit("team", "amount > 0", "amount > 200")
    assert "a row is missing: F-1" in orkeon("test", "team").stdout
    forge("reopen", "team")
    assert "a row is missing: F-1" in forge("resume", slug)["verdict.ready"]["cases"][0]["details"][0]
    Path("in/invoices.csv").write_text(INVOICES + "F-5,Brio,2026-03-10,1.00,Paid\n")
    assert (
        "has changed since the trial"
        in forge("promote", slug, "--to", "team", "--keep-case")["error"]["message"]
    )
