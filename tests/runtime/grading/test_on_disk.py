import json

import docx
import pytest

from support.judges import always, passes_the_controls

BRIEF = """brief "Report the offers" {
  must A1 "Every product is named" check covers column "product" of "/workspace/offers.csv"
  must A2 "No invented price" check numbers from inputs
  should A3 "A buyer finds it handy"
}
"""
GOOD = "Bolts cost 12 and nuts cost 7."


@pytest.fixture
def graded(orkeon, tmp_path):
    (tmp_path / "brief.ork").write_text(BRIEF)
    (tmp_path / "offers.csv").write_text("product,price\nBolts,12\nNuts,7\n")
    (tmp_path / "out.md").write_text(GOOD)
    return lambda output, *options: orkeon("judge", "--brief", "brief.ork", "--output", output, *options)


def test_it_grades_with_no_model_and_says_what_nothing_verified(graded):
    done = graded("out.md")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("Conforming (score 0.70, judge: deterministic)\n  ✔ A1 must: Every product")
    assert "? A3 should: A buyer finds it handy\n      unverified: no check covers it" in done.stdout


def test_an_output_among_the_inputs_does_not_vouch_for_itself(graded, tmp_path):
    (tmp_path / "out.md").write_text("Bolts cost 12 and nuts cost 99.")
    done = graded("out.md", "--json")
    assert done.returncode == 3
    assert [(f["acceptance"], "99" in f["evidence"]) for f in json.loads(done.stdout)["findings"]] == [
        ("A2", True)
    ]


def test_a_folder_is_graded_as_a_whole_whatever_its_formats(graded, tmp_path):
    (tmp_path / "output").mkdir()
    (tmp_path / "output/.gitignore").write_text("*")
    assert "The output is empty" in graded("output").stdout
    (tmp_path / "output/note.txt").write_bytes(f"{GOOD}\r\n".encode("utf-16"))
    assert graded("output").returncode == 0
    document = docx.Document()
    document.add_paragraph("Bolts cost 12 and nuts cost 99.")
    document.save(tmp_path / "output/letter.docx")
    done = graded("output")
    assert (done.returncode, "/output/letter.docx" in done.stdout, "99" in done.stdout) == (3, True, True)


@pytest.mark.parametrize(
    ("output", "cause"), [("absent.md", "does not exist"), ("bad.pdf", "cannot be read")]
)
def test_an_unreadable_output_is_refused(graded, tmp_path, output, cause):
    (tmp_path / "bad.pdf").write_text("Not a PDF")
    done = graded(output)
    assert (done.returncode, done.stdout, cause in done.stderr) == (1, "", True)


def test_a_judge_that_is_not_set_up_leaves_the_checks(graded):
    done = graded("out.md", "--provider", "custom")
    assert (done.returncode, "judging with checks alone" in done.stderr) == (0, True)


def test_settings_may_name_another_model_for_judging(graded, model, tmp_path):
    settings = f'[judge]\nprovider = "custom"\nbase_url = "{model.url}"\nname = "referee"\n'
    (tmp_path / "settings.toml").write_text(settings)
    model.answer = passes_the_controls(always("met"))
    assert "judge: llm" in graded("out.md", "--settings", "settings.toml").stdout
    assert {request["model"] for request in model.requests} == {"referee"}


def test_quoted_text_cannot_drive_the_terminal_or_forge_a_line(graded, model):
    reason = "\x1b[2Jbad\n  ✔ A9 must: forged"
    model.answer = passes_the_controls({"reason": reason, "quote": "", "answer": "unmet"})
    printed = graded("out.md").stdout
    assert "forged" in printed
    assert "\x1b" not in printed
    assert "\n  ✔ A9" not in printed


def test_only_inputs_that_the_brief_names_are_sent_to_the_judge(judge, model, tmp_path):
    (tmp_path / "lease.txt").write_text("Ms Roy moves in on 1 May.")
    (tmp_path / "diary.txt").write_text("Private thoughts")
    model.answer = passes_the_controls(always("met"))
    assert judge("Stays faithful to the spirit of lease.txt", "Welcome, Ms Roy.")["result"] == "met"
    assert "1 May" in str(model.requests[-1])
    assert "Private thoughts" not in str(model.requests)


def test_the_judge_sees_the_folder_that_is_given_and_does_not_rule_without_it(judge, model, tmp_path):
    (tmp_path / "lease.txt").write_text("Ms Roy moves in on 1 May.")
    model.answer = passes_the_controls(always("met"))
    assert "--read" in judge("The date of arrival is right", "Welcome on 2 June.")["evidence"]
    assert model.requests == []
    assert judge("The date of arrival is right", "Welcome on 1 May.", "--read", ".")["by"] == "model"
    assert "moves in" in str(model.requests[-1])
