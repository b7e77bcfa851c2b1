import json

import pytest

from support.forge_model import NEED, SLUG, play
from support.model_server import prompt_of

INVOICES = "invoice,client,status,amount\nF-1,Ames,Paid,10\nF-2,Bo,Part paid,20\nF-3,Cy,Paid,30\n"


def drafted(events):
    return events.one("brief.drafted")["brief"]


def statements(brief):
    return [item["statement"] for item in brief["acceptance"] if not item.get("assumed")]


def assumed(brief):
    return [item["statement"] for item in brief["acceptance"] if item.get("assumed")]


def changes(*entries, **fields):
    return {"kind": "brief.changed", "changes": list(entries), **fields}


def play_roles(model, roles):
    play(model)
    usual = model.answer

    def answer(request):
        role = roles.get(prompt_of(request).rpartition("Clause: ")[2].strip())
        return {"role": role} if role else usual(request)

    model.answer = answer


@pytest.fixture
def talk(forge):
    """An interview that ends where the answers do."""
    return lambda *says, need=NEED, sends=(): forge(need, "--read", "in", "--dry", says=says, sends=sends)


@pytest.mark.parametrize(
    ("answer", "heard", "musts"),
    [
        ("Mr. Smith's invoices are left out", {}, ["Mr. Smith's invoices are left out"]),
        ("1. Only unpaid\n2. Oldest first", {}, ["Only unpaid", "Oldest first"]),
        ("Be kind. No jokes. That's all", {}, ["Be kind", "No jokes"]),
        ("Non c'est bon", {"is": "finished"}, []),
        ("Under 80 words", {"is": "finished"}, ["Under 80 words"]),
    ],
)
def test_criteria_are_whole_spans_of_what_was_typed(talk, model, answer, heard, musts):
    play(model, **heard)
    assert statements(drafted(talk(answer, "no"))) == musts


def test_yes_to_anything_else_asks_what(talk):
    events = talk("Under 80 words", "Yes", 'Never says "cheap; nasty"', "no")
    assert statements(drafted(events)) == ["Under 80 words", 'Never says "cheap; nasty"']
    assert all(events.one("brief.drafted")["checks"].values())


def test_i_dont_know_is_always_valid_in_french_too(talk):
    events = talk("Je ne sais pas", "Je ne sais pas", need="Résumer chaque matin les offres")
    assert events.one("assistant.message")["text"].startswith("Ce brief est-il juste")
    assert assumed(events.one("brief.ready")["brief"])[0] == "Chaque product de offers.csv est cité"


def test_a_job_on_tables_assumes_only_what_a_right_result_meets(talk, model):
    play(model, job="calculate")
    brief = drafted(talk("no", need="List the offers under 3 euros, cheapest first, in under 100 words"))
    assert (brief["job"], assumed(brief)) == ("query", ["Every number comes from the inputs"])
    assert "in under 100 words" in statements(brief)
    assert all(item["checks"] for item in brief["acceptance"])


def test_prose_that_skips_rows_cannot_pass_on_its_numbers_alone(talk, model):
    play(model, rows="some rows")
    assert "does what was asked" in assumed(drafted(talk("no")))[0]


def test_questions_that_the_data_raises_reach_the_context_and_can_be_answered_again(talk, model, tmp_path):
    (tmp_path / "in/offers.csv").write_text(INVOICES)
    play(model, job="calculate")
    events = talk("Yes", "no", "Q1: No, nor drafts", need="Total what is paid")
    assert events.questions[:2] == ["data", "must"]
    contexts = [event["brief"]["context"] for event in events.all("brief.drafted")]
    assert contexts == ['Including status "Part paid"', 'Excluding status "Part paid", nor drafts']


def test_with_no_need_it_is_the_first_question_and_auto_cannot_make_one_up(forge):
    slug = forge("--read", "in", says=["no idea"]).one("session.started")["slug"]
    assert forge("resume", slug, "--auto").one("error")["code"] == "FORGE-BRIEF-INCOMPLETE"
    assert drafted(forge("resume", slug, says=[NEED, "no"]))["goal"] == NEED


def test_a_mistyped_file_is_never_passed_over(forge, talk):
    refusal = forge.auto(need="Summarise ofers.csv").one("error")
    assert (refusal["code"], "Did you mean offers.csv?" in refusal["message"]) == (
        "FORGE-BRIEF-INCOMPLETE",
        True,
    )
    brief = drafted(talk("the blue one", "yes", "no", need="Summarise ofers.csv"))
    assert (brief["goal"], brief["files"]) == ("Summarise offers.csv", ["/workspace/offers.csv"])


def test_a_wrong_folder_is_put_right_in_an_answer_or_on_resume(forge, tmp_path):
    (tmp_path / "wrong").mkdir()
    need = "Summarise offers.csv"
    events = forge(need, "--read", "wrong", says=["folder: nowhere", f"folder: {tmp_path / 'in'}", "no"])
    assert (events.one("error")["code"], drafted(events)["files"]) == (
        "FORGE-CHANGE-REFUSED",
        ["/workspace/offers.csv"],
    )
    slug = forge(need, "--read", "wrong", says=["I don't know"]).one("session.started")["slug"]
    assert drafted(forge("resume", slug, "--read", "in", says=["no"]))["files"] == ["/workspace/offers.csv"]


def test_what_is_beyond_the_product_is_said_before_any_question(talk, forge, model):
    play_roles(model, {"pay the supplier": "act", "e-mail it to me": "send"})
    events = talk(need="List the offers every month, pay the supplier and e-mail it to me")
    told = [event["message"] for event in events.all("warning")]
    assert ["pay the supplier" in told[0], "every month" in told[1], "orkeon init" in told[2]] == [True] * 3
    assert events.one("warning")["seq"] < events.one("assistant.message")["seq"]
    play(model, files=["my mailbox"])
    assert "No mailbox is set up" in forge.auto(need="Summarise my unread mail").one("error")["message"]


def test_with_no_files_a_sample_is_asked_for_and_reaches_the_trial(forge, model, tmp_path):
    (tmp_path / "empty").mkdir()
    events = forge("Greet a customer", "--read", "empty", says=["Customer name = Zoé", "no", "yes"])
    assert events.one("brief.ready")["brief"]["inputs"] == [{"name": "customer_name", "example": "Zoé"}]
    assert any("Zoé" in prompt_of(sent) for sent in model.requests)


def test_the_network_needs_a_yes_which_may_come_later(talk):
    need = "Summarise http://shop.example/offers"
    events = talk(
        "I don't know",
        "no",
        "no",
        need=need,
        sends=[changes({"part": "answer", "name": "network", "value": "yes"})],
    )
    before, after = (event["brief"] for event in events.all("brief.drafted"))
    assert ("network" in before, "http" in json.dumps(before)) == (False, False)
    assert (after["goal"], after["hosts"]) == (need, ["shop.example"])


def test_every_part_can_be_changed_or_removed_by_a_typed_command(talk):
    typed = [
        *("hmm", "drop A2", "should: Short", "A2 check words beneath", "A2 check words <= 40", "A1 should"),
        *(
            'must: Mentions "Oak"',
            'A3: Mentions "Felt"',
            "constraint: No jokes",
            "constraint: Be brief",
            "drop C1",
        ),
        *("output: A table, not Excel", "drop schedule", "send: boss", "buyer = Mina"),
    ]
    events = talk("no", *typed)
    brief = drafted(events)
    assert [(item["kind"], item["checks"][0]) for item in brief["acceptance"]][1:] == [
        ("should", "words <= 40"),
        ("must", 'mentions "Felt"'),
    ]
    assert brief["expectedOutput"] == {"format": "markdown", "description": "A table, not Excel"}
    assert (brief["constraints"], "schedule" in brief, brief["destination"]) == (["Be brief"], False, "boss")
    assert (brief["inputs"], len(events.all("error"))) == ([{"name": "buyer", "example": "Mina"}], 1)


def test_assumed_criteria_follow_the_files_and_one_that_was_dropped_stays_out(talk, tmp_path):
    (tmp_path / "in/stock.csv").write_text("item,count\nBolt,4\n")
    brief = drafted(talk("no", "drop A2", "files: stock.csv"))
    assert assumed(brief) == ["Every item in stock.csv is mentioned"]
    assert brief["leftOut"] == ["/workspace/offers.csv"]


def test_a_resume_shows_the_brief_as_it_was_left_and_asks_the_model_nothing(forge, talk, model, tmp_path):
    left = drafted(talk("Under 80 words", "no", "drop A1", "schedule: every Friday at 5pm"))
    (tmp_path / "in/another.csv").write_text(INVOICES)
    model.requests.clear()
    events = forge.resume()
    assert (drafted(events), events.questions, model.requests) == (left, ["confirm"], [])
    assert left["schedule"] == "weekly@fri@17:00"


def test_changes_and_a_confirmation_travel_together_and_a_refusal_takes_none(talk):
    reword = {"part": "criterion", "name": "A2", "value": "Under 50 words"}
    optional = {"part": "kind", "name": "A2", "value": "should"}
    absent = {"part": "files", "value": ["absent.csv"]}
    events = talk(
        "no",
        sends=[
            changes({"part": "must", "value": "Rhymes"}, absent, confirm=True),
            changes(reword, optional, confirm=True),
        ],
    )
    last = events.one("brief.ready")["brief"]["acceptance"][-1]
    assert (last["id"], last["kind"], last["statement"]) == ("A2", "should", "Under 50 words")


def test_a_second_click_and_a_bad_line_answer_nothing(talk):
    click = {"kind": "user.message", "topic": "must.0", "text": "no"}
    bad = ["not json", "[1]", '{"kind":"user.message","text":"\\ud800"}', changes({"part": "secrets"})]
    events = talk(sends=[*bad, click, click])
    assert [error["code"] for error in events.all("error")] == [*["FORGE-BAD-LINE"] * 4, "FORGE-STALE"]
    assert (events.questions, events.status) == (["must", "confirm"], 130)


def test_the_answers_of_a_version_1_interview_are_kept(forge, talk):
    talk()
    answers = {"output": "Bullets", "must.0": "Under 80 words", "must.1": "no", "constraints": "No jokes"}
    (forge.session / "interview.json").write_text(json.dumps({"v": 1, "answers": answers}))
    events = forge.resume()
    brief = drafted(events)
    assert (events.questions, statements(brief), brief["constraints"]) == (
        ["confirm"],
        ["Under 80 words"],
        ["No jokes"],
    )


def test_the_briefs_schedule_is_the_promotions_until_it_is_removed(forge, model):
    play_roles(model, {"e-mail it to me": "send"})
    forge.auto(need=f"{NEED} and e-mail it to me")
    events = forge.promote()
    assert "daily@08:00" in events.one("notice")["message"]
    assert any(
        "orkeon init" in event["message"] and "--send" in event["message"] for event in events.all("warning")
    )
    assert "schedule" in events.one("promoted")
    forge.promote("--schedule", "none")
    assert "schedule" not in forge("promote", SLUG, "--to", "team").one("promoted")


@pytest.mark.parametrize("need", ["list", "--help", "--events"])
def test_after_two_dashes_any_word_is_the_need(forge, orkeon, need):
    assert f"Goal        {need}\n" in orkeon("forge", "--read", "in", "--auto", "--dry", "--", need).stdout


def test_a_blueprint_without_a_brief_gets_one_that_fits_it(forge, tmp_path):
    (tmp_path / "plan.ork").write_text(
        'crew c "List the offers" { agent a { role "R" goal "G" tools csv_reader }\n'
        'task t by a { description "List /workspace/offers.csv for {buyer}" expect "A list" } }'
    )
    events = forge("--blueprint", "plan.ork", "--read", "in", says=["Mina", "no", "yes"], decides=["accept"])
    assert (events.questions[0], events.all("repair.started"), events.status) == ("variable", [], 0)
    assert events.one("verdict.ready")["passing"]
