import pytest

from orkeon.compiler.backends.card import render_card
from orkeon.compiler.backends.placement import Placement
from orkeon.grammar.ir import Column, Crew, QueryStep, ReportStep, Section, TableStep

STEPS = (
    ReportStep("result", (Section("unpaid"),), ("/output/a.md", "/output/a.xlsx")),
    TableStep("invoices", "/workspace/invoices.csv", columns=(Column("client"), Column("status"))),
    QueryStep("unpaid", "SELECT client FROM invoices WHERE status = 'Unpaid'"),
)


def card(recipe=(), **row):
    verdict = (
        {"criteria": [{"id": "RECIPE", "evidence": "<why>", **row}], "recipe": list(recipe)} if row else None
    )
    placement = Placement("owed", "Owed", "yaml", "/teams/owed", "/bin/orkeon", verdict=verdict)
    return render_card(None, Crew("owed", "Chase", steps=STEPS), {}, placement).decode()


def test_a_team_with_no_agent_shows_its_recipe_and_steps_and_asks_for_no_model():
    text = card()
    assert "- invoices.csv: the rows where Status is Unpaid.\n- Shows Client." in text
    for arrow in ('t1source[/"invoices.csv"/] --> t1', "t1 --> t2", "t2 --> t3", '[/"/output/a.xlsx"/]'):
        assert arrow in text
    assert "uses no model" in text
    assert "orkeon init" not in text


def test_a_tried_team_shows_the_recipe_that_was_confirmed():
    assert "- invoices.csv: 150 rows." in card(["invoices.csv: 150 rows."], result="met", by="user")


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ({}, "Nobody has vouched"),
        ({"result": "unverified", "by": "none"}, "Nobody has vouched"),
        ({"result": "met", "by": "user"}, "says that they read the recipe and confirmed it."),
        ({"result": "unmet", "by": "model"}, "does not do what was asked"),
    ],
)
def test_the_card_says_who_vouched_for_the_recipe(row, said):
    assert said in card(**row)
