import json

from hypothesis import given
from hypothesis import strategies as st

from orkeon.grammar.ir import Agent, Brief, Crew, Criterion, Deliverable, Input, Program, Task
from orkeon.grammar.json_reader import read_json
from orkeon.grammar.json_writer import brief_to_json, crew_to_json
from orkeon.grammar.ork import read_ork
from orkeon.grammar.ork_format import format_ork
from orkeon.grammar.ork_writer import write_ork

AWKWARD = [
    '"',
    '"""',
    "\\",
    "\n",
    "\n  ",
    "\r\n",
    " ",
    "\t",
    "#",
    "//",
    "{",
    "}",
    ",",
    "é价",
    "a",
    "\u2028",
    "\0",
]
texts = st.lists(st.sampled_from(AWKWARD), max_size=6).map("".join) | st.text(max_size=8)
filled = st.tuples(texts, texts).map("x".join)
names = st.sampled_from(["by", "check", "task", "true", "null", "12", "a.b-c"]) | filled
checks = st.sampled_from(["numbers from inputs", " words < 5 "]) | st.sampled_from(
    ["a", "# }", "check", '"', "\\", "//", "é"]
).map(lambda text: f"contains {json.dumps(text, ensure_ascii=False)}")


def some(items, least=0):
    return st.lists(items, min_size=least, max_size=2).map(tuple)


criteria = st.builds(
    Criterion, names, filled, st.sampled_from(["must", "should"]), some(checks), st.booleans()
)
briefs = st.builds(
    Brief,
    goal=filled,
    acceptance=some(criteria, 1),
    inputs=some(st.builds(Input, names, texts, texts)),
    variables=st.dictionaries(texts, texts, max_size=2),
    network=st.booleans(),
    **dict.fromkeys(("context", "output_format", "output_description", "initial_context", "language"), texts),
    **dict.fromkeys(("constraints", "tool_hints", "files", "hosts"), some(texts)),
)
deliverables = st.builds(
    Deliverable,
    filled | st.just("/output/a.xlsx"),
    st.sampled_from(["final_message", "tool_call", "structured_output", "none"]),
    st.sampled_from(["", "json"]),
    st.just("") | texts,
    st.just("") | texts,
)
agents = st.builds(
    Agent, names, filled, filled, texts, some(names), st.booleans(), st.none() | st.integers(1, 99)
)
tasks = st.builds(
    Task,
    names,
    filled,
    filled,
    st.just("") | names,
    some(names),
    some(names),
    st.none() | deliverables,
    st.booleans(),
)
crews = st.builds(
    Crew,
    name=names,
    goal=filled,
    agents=some(agents, 1),
    tasks=some(tasks, 1),
    process=st.sampled_from(["sequential", "parallel", "hierarchical"]),
    manager=texts,
    verbose=st.booleans(),
    memory=st.booleans(),
    rationale=texts,
    mounts=some(texts),
    watch=some(texts),
)


@given(briefs, crews)
def test_nothing_is_lost_in_ork_or_json(brief, crew):
    program = Program(brief, crew)
    source = write_ork(program)
    bundle = json.dumps({"brief": brief_to_json(brief), "blueprint": crew_to_json(crew)}, ensure_ascii=False)

    for parsed in (read_ork(source, "a.ork"), read_json(bundle, "a.json")):
        assert [item for item in parsed.diagnostics if item.code != "ignored-key"] == []
        assert parsed.program == program
    assert format_ork(source, "a.ork").text == source


def test_blueprint_has_the_shape_of_the_original():
    task = Task("t", "Do", "Done", "a", deliverable=Deliverable("/output/a.md"))
    crew = Crew("c", "Goal", (Agent("a", "Role", "Aim", max_iterations=4),), (task,), manager="a")

    assert crew_to_json(crew) == {
        "crew": {"name": "c", "goal": "Goal", "process": "sequential"},
        "agents": [{"key": "a", "role": "Role", "goal": "Aim", "maxIterations": 4}],
        "tasks": [
            {
                "key": "t",
                "description": "Do",
                "expectedOutput": "Done",
                "agent": "a",
                "deliverable": "/output/a.md",
            }
        ],
        "manager": "a",
    }
