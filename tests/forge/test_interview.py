import pytest

from support.forge_model import NEED
from support.model_server import prompt_of

UNSURE = ["I don't know"] * 12


def statements(events):
    return [(item["kind"], item["statement"]) for item in events.one("brief.ready")["brief"]["acceptance"]]


def test_the_interview_keeps_the_users_own_words(forge):
    answers = [
        "One line per offer",
        'Every product is mentioned; Never says "cheap; nasty"',
        "No invented price.",
        "no, that's all",
        "Under 150 words",
        "No sales talk",
        "yes please",
    ]
    events = forge(NEED, "--read", "in", "--dry", says=answers)
    assert events.questions == ["output", "must", "must", "must", "should", "constraints", "confirm"]
    assert statements(events) == [
        ("must", "Every product is mentioned"),
        ("must", 'Never says "cheap; nasty"'),
        ("must", "No invented price"),
        ("should", "Under 150 words"),
    ]
    brief = events.one("brief.ready")["brief"]
    assert (brief["goal"], brief["files"], brief["constraints"]) == (
        NEED,
        ["/workspace/offers.csv"],
        ["No sales talk"],
    )
    assert brief["expectedOutput"]["description"] == "One line per offer"
    assert all(events.one("brief.drafted")["checks"].values())


def test_i_dont_know_is_always_valid_in_french_too(forge):
    events = forge("Résumer chaque matin les offres", "--read", "in", "--dry", says=["Je ne sais pas"] * 5)
    assert events.one("assistant.message")["text"].startswith("Ce brief est-il juste")
    assert statements(events)[0] == ("must", "Chaque product de offers.csv est cité")
    assert (events.one("brief.ready")["assumed"], events.status) == (["A1", "A2"], 0)


def test_what_the_need_says_is_not_asked(forge, tmp_path):
    (tmp_path / "in/stock.csv").write_text("item,count\nBolt,4\n")
    events = forge(
        "List OFFERS.CSV as bullet points, in under 100 words", "--read", "in", "--dry", says=UNSURE
    )
    assert events.questions == ["must", "should", "constraints", "confirm"]
    assert "under 100 words" in events.all("assistant.message")[0]["text"]
    assert events.one("brief.ready")["brief"]["files"] == ["/workspace/offers.csv"]


def test_with_no_need_it_is_the_first_question(forge):
    events = forge("--read", "in", "--dry", says=["no idea", NEED, *UNSURE])
    assert events.questions[:2] == ["need", "need"]
    assert events.one("brief.ready")["brief"]["goal"] == NEED


def test_files_are_asked_for_when_the_folder_does_not_settle_them(forge, tmp_path):
    (tmp_path / "in/my stock, 2.csv").write_text("item,count\nBolt,4\n")
    (tmp_path / "in/.env").write_text("KEY=1")
    events = forge("Tell me what to buy", "--read", "in", says=["the blue one", "my stock, 2.csv", *UNSURE])
    assert events.questions[:2] == ["files", "files"]
    assert ".env" not in events.all("assistant.message")[0]["text"]
    assert events.one("tool.called")["ok"]
    assert events.one("brief.ready")["brief"]["files"] == ["/workspace/my stock, 2.csv"]


def test_the_listing_that_the_model_sees_is_bounded(forge, model, tmp_path):
    for number in range(500):
        (tmp_path / f"in/{number}.txt").write_text("x")
    forge.auto("--dry", need="Tell me what to buy")
    assert 0 < prompt_of(model.requests[0]).count(".txt") <= 40


def test_a_file_that_is_not_there_is_named(forge):
    events = forge.auto(need="Summarise prices.csv")
    assert (events.status, "prices.csv is not in" in events.one("error")["message"]) == (1, True)


def test_with_no_files_a_sample_is_asked_for_and_reaches_the_trial(forge, model, tmp_path):
    (tmp_path / "empty").mkdir()
    events = forge("Greet a customer", "--read", "empty", says=["Customer name = Zoé", *UNSURE])
    assert events.one("brief.ready")["brief"]["inputs"] == [{"name": "customer_name", "example": "Zoé"}]
    assert any("customer_name = Zoé" in prompt_of(request) for request in model.requests)


@pytest.mark.parametrize(("answer", "tools"), [("yes", ["web_scrape"]), ("no", None), ("I don't know", None)])
def test_network_tools_need_a_yes(forge, answer, tools):
    events = forge("Summarise http://shop.example/offers", "--read", "in", "--dry", says=[answer, *UNSURE])
    assert events.questions[0] == "network"
    assert (events.one("blueprint.ready")["blueprint"]["agents"][0].get("tools") or None) == tools


def test_the_brief_and_its_checks_can_be_changed_before_the_trial(forge):
    changes = [
        "hmm",
        "drop A2",
        "should: Short",
        "A2 check words beneath",
        "A2 check words <= 40",
        "A1 should",
    ]
    events = forge(NEED, "--read", "in", "--dry", says=[*UNSURE[:4], *changes, 'must: Mentions "Oak"', "ok"])
    assert [kind for kind, _ in statements(events)] == ["should", "should", "must"]
    assert events.one("brief.ready")["brief"]["acceptance"][1]["checks"] == ["words <= 40"]
    assert sum("was not made" in event["text"] for event in events.all("assistant.message")) == 1


def test_an_interrupted_interview_resumes_at_the_same_question(forge):
    first = forge(NEED, "--read", "in", says=["A table", "Under 80 words"])
    assert (first.status, first.questions) == (130, ["output", "must", "must"])
    second = forge.resume("--dry", says=UNSURE)
    assert second.questions == ["must", "should", "constraints", "confirm"]
    assert statements(second) == [("must", "Under 80 words")]


def test_auto_never_assumes_only_what_any_text_would_meet(forge):
    events = forge.auto(need="Tell me which of the offers is the cheapest")
    assert "does what was asked" in statements(events)[0][1]
    assert events.status == 3


def test_a_bad_line_gets_an_error_and_the_question_stays_open(forge):
    bad = [
        "not json",
        "[1]",
        '{"kind": "decision.made", "value": "accept"}',
        '{"kind":"user.message","text":"\\ud800"}',
    ]
    events = forge(NEED, "--read", "in", "--dry", sends=[*bad, *[{"kind": "user.message", "text": ""}] * 5])
    assert [error["code"] for error in events.all("error")] == ["FORGE-BAD-LINE"] * 4
    assert events.status == 0


@pytest.mark.parametrize("need", ["list", "--help", "--events"])
def test_after_two_dashes_any_word_is_the_need(forge, orkeon, need):
    done = orkeon("forge", "--read", "in", "--auto", "--dry", "--", need)
    assert f"Goal        {need}\n" in done.stdout


def test_auto_on_resume_keeps_the_answers_that_were_given(forge):
    forge(NEED + " from http://shop.example/", "--read", "in", says=["no"])
    assert "network" not in forge.resume("--auto", "--dry").one("brief.ready")["brief"]


def test_auto_cannot_make_up_a_need(forge):
    slug = forge("--read", "in").one("session.started")["slug"]
    assert forge("resume", slug, "--auto").one("error")["code"] == "FORGE-BRIEF-INCOMPLETE"


def test_a_blueprint_without_a_brief_gets_one_that_fits_it(forge, tmp_path):
    (tmp_path / "plan.ork").write_text(
        'crew c "List the offers" { agent a { role "R" goal "G" tools csv_reader }\n'
        'task t by a { description "List /workspace/offers.csv for {buyer}" expect "A list" } }'
    )
    events = forge("--blueprint", "plan.ork", "--read", "in", says=["Mina", *UNSURE], decides=["accept"])
    assert (events.questions[0], events.all("repair.started"), events.status) == ("variable", [], 0)
    assert events.one("verdict.ready")["passing"]
