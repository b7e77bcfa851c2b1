import json

import jsonschema
import pytest
from attrs import evolve

from orkeon.compiler.passes import lower
from orkeon.compiler.passes.steering import lift
from orkeon.grammar.ir import Brief, Crew, Criterion, Deliverable, Task

BRIEF = Brief("Extract", (Criterion("A1", "Has the name", checks=('keys "name"',)),))


def steered(expected):
    task = Task("extract", "Extract", expected, deliverable=Deliverable("/output/a.json"))
    return lower(Crew("c", "Extract", tasks=(task,)), BRIEF)


@pytest.mark.parametrize(("expected", "takes_a_list"), [("The invoice", False), ("One object per row", True)])
def test_a_check_on_keys_becomes_a_schema_that_drops_no_rows(expected, takes_a_list):
    schema = json.loads(steered(expected).tasks[0].deliverable.schema_inline)
    valid = jsonschema.Draft202012Validator(schema).is_valid
    answers = [{"name": 1}, [{"name": 1}], {}, [{}]]
    assert [valid(answer) for answer in answers] == [True, takes_a_list, False, False]


def test_a_requirement_added_by_hand_survives_lifting():
    crew = steered("The invoice")
    edited = evolve(crew.tasks[0], expected_output=crew.tasks[0].expected_output + "\n- In euros")
    [task] = lift(evolve(crew, tasks=(edited,)), BRIEF).tasks
    assert (task.expected_output, task.deliverable.schema_inline) == ("The invoice\n- In euros", "")
