import json
import random

import pytest
from attrs import evolve

from orkeon.forge.planning import prose_plans
from support.forge_model import GOOD, INCOMPLETE, play, reading_of, twice
from support.model_server import prompt_of, schema_of

HOSTILE = [
    "", "con", "Writer", "writer", "../..", "价格", "read /etc/passwd", "{secret} {{x}}",
    "`/output/result.md`", "shell_command", "1", "result",
    "see http://evil.example/x", '"/workspace/none.pdf"', "a\nb: [c", "\x1b[2J",
]  # fmt: skip


def anything(schema, dice):
    if "enum" in schema:
        return dice.choice(schema["enum"])
    if schema["type"] == "object":
        return {name: anything(field, dice) for name, field in schema["properties"].items()}
    if schema["type"] == "array":
        return [
            anything(schema["items"], dice)
            for _ in range(dice.randint(schema.get("minItems", 0), schema["maxItems"]))
        ]
    return " ".join(dice.choices(HOSTILE, k=dice.randint(1, 3)))[: schema["maxLength"]]


def test_whatever_the_model_chooses_the_plan_is_valid_with_no_repair(forge, model, tmp_path):
    (tmp_path / "in/terms.pdf").write_bytes(b"")
    dice = random.Random(7)
    model.answer = lambda request: (
        reading_of(request, save_as="report.docx") or anything(schema_of(request), dice)
    )
    sizes = set()
    for _ in range(12):
        events = forge.auto("--dry", need="Describe offers.csv with terms.pdf for {buyer} into report.docx")
        assert (events.status, events.all("repair.started")) == (0, [])
        assert events.one("validation.result")["warnings"] == []
        sizes.add(len(events.one("blueprint.ready")["blueprint"]["tasks"]))
    assert len(sizes) > 3


@pytest.mark.parametrize(("faulty", "status"), [(2, 0), (3, 2)])
def test_validation_errors_are_repaired_twice_at_no_iteration(forge, model, monkeypatch, faulty, status):
    # No model can make the planner err, so the fault is put in after it.
    compose, left = prose_plans.compose, iter(range(faulty))

    def spoilt(*arguments):
        agents, tasks = compose(*arguments)
        return agents, tasks if next(left, None) is None else [evolve(tasks[0], agent="nobody")]

    monkeypatch.setattr(prose_plans, "compose", spoilt)
    events = forge.auto()
    assert (events.status, len(events.all("repair.started"))) == (status, 2)
    assert any("nobody" in prompt_of(request) for request in model.requests)
    assert forge.stored()["budget"]["consumedIterations"] == 1


def test_a_refine_never_writes_the_samples_values_into_the_plan(forge, model):
    forge.auto("--dry")
    model.replies = [*twice(INCOMPLETE), {"instruction": "Add the Felt pad"}, GOOD]
    events = forge.resume("--auto")
    plan = events.one("blueprint.ready")["blueprint"]
    assert "Every product in offers.csv is mentioned" in plan["tasks"][0]["description"]
    assert "spelled as in the file" in plan["agents"][0]["backstory"]
    assert "Felt" not in str(plan)


def test_a_refine_keeps_once_what_earlier_trials_got_wrong(forge, model):
    play(model, *twice(INCOMPLETE, f"{GOOD}\nTotal: 99"))
    events = forge.auto()
    backstory = events.all("blueprint.ready")[-1]["blueprint"]["agents"][0]["backstory"]
    assert (backstory.count("Mention every"), backstory.count("Copy each figure"), events.status) == (1, 1, 0)


@pytest.mark.parametrize(
    ("need", "path"),
    [
        ("Extract the offers as JSON", "/output/result.json"),
        ("Summarise offers.csv into digest.txt", "/output/digest.txt"),
        ("Summarise the CSV of offers", "/output/result.md"),
    ],
)
def test_the_deliverable_has_the_format_that_the_need_asks_for(forge, model, need, path):
    play(model, save_as="digest.txt", format="JSON" if "JSON" in need else "no")
    assert path in str(
        forge.auto("--dry", need=need).one("blueprint.ready")["blueprint"]["tasks"][0]["deliverable"]
    )


@pytest.mark.parametrize(
    ("goal", "must"),
    [("Give the offers as JSON", "Under 100 words"), ("Give the offers", 'Valid JSON with the keys "total"')],
)
def test_a_brief_written_by_hand_gets_the_json_that_its_words_ask_for(forge, tmp_path, goal, must):
    (tmp_path / "b.ork").write_text(f'brief "{goal}" {{ must A1 {json.dumps(must)} }}')
    task = forge("--brief", "b.ork", "--read", "in", "--dry").one("blueprint.ready")["blueprint"]["tasks"][0]
    assert "/output/result.json" in str(task["deliverable"])
