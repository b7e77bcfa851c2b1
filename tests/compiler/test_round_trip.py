""".ork, JSON and a team folder convert into each other with nothing lost."""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from orkeon.compiler.backends.crew import render_crew
from orkeon.compiler.backends.source_file import render_source
from orkeon.compiler.graph import in_order, ordered
from orkeon.compiler.passes import lower
from orkeon.driver.build import compile_team
from orkeon.driver.loading import load, load_crew, load_text
from orkeon.grammar.ir import (
    Agent,
    Brief,
    Column,
    Crew,
    Criterion,
    Deliverable,
    EachStep,
    Input,
    Program,
    QueryStep,
    ReportStep,
    Section,
    TableStep,
    Task,
)
from support.needs import outside_data, program

# No slash or brace: paths and placeholders have rules of their own.
PIECES = [
    *"ab é价😀'\"\\#:-|>&*!%$`[],\n\t\r\x00\x1b\x7f\x85\xa0\u2028\ufeff",
    *("no", "null", "8:30", "\n\n", " \n", "\n  ", "---", '"""', "\n\nRequirements:\n- "),
]
KEYS = ["z", "a-b", "a_b", "a_b_2", "10", "9", "no", "été", "__proto__", "a b", "x.y"]


def make_program(seed):
    """Drawn from one seed: a program takes hundreds of choices, each of which is slow in Hypothesis."""
    random = Random(seed)
    pick = random.choice

    def optional():
        return "".join(random.choices(PIECES, k=random.randint(0, 6)))

    def text():
        return optional() + pick("xé-") + optional()

    def flag():
        return pick([True, False])

    agents = [
        Agent(
            key, text(), text(), optional(), pick([(), ("file_read", "csv_reader")]), flag(), pick([None, 3])
        )
        for key in random.sample(KEYS, random.randint(1, 3))
    ]
    tasks = []
    for number, key in enumerate(random.sample(KEYS, random.randint(1, 6))):
        deliverables = [
            None,
            Deliverable(f"/output/{number}.json"),
            Deliverable(f"/reports/{number}.json", "structured_output", "json", '{"type": "object"}'),
        ]
        needed = tuple(other.key for other in reversed(tasks) if flag())
        tasks.append(Task(key, text(), text(), pick(agents).key, needed, (), pick(deliverables), flag()))
    columns = (
        Column("a", "text", optional(), values=(text(),)),
        Column("n", "decimal", unit="EUR", written="decimal_comma"),
    )
    sections = (Section("sorted", optional(), ("n",), pick([None, "bar"])), Section(tasks[0].key))
    steps = [
        TableStep("rows", "/workspace/a.csv", optional(), flag(), False, flag(), columns, ("a",)),
        QueryStep("kept", "SELECT a, n\n  FROM rows" + pick(["", "\n", " WHERE a <> '`${x}\\'"])),
        EachStep(
            "sorted",
            "kept",
            agents[0].key,
            text(),
            (Column("f", description=optional(), composed=flag()),),
            flag(),
        ),
        ReportStep("result", sections, ("/output/r.md", "/sheets/r.xlsx"), optional(), pick(["", "fr"])),
    ]
    tasks.append(Task("last", text(), text(), agents[0].key, json_answer=True, json_schema=text()))
    if has_steps := random.random() < 0.7:
        tasks[0] = evolve(tasks[0], dependencies=("kept",))
    random.shuffle(steps)
    random.shuffle(tasks)
    crew = Crew(
        "x" + optional()[:50],
        text(),
        tuple(agents),
        tuple(tasks),
        pick(["sequential", "parallel"]),
        verbose=flag(),
        rationale=optional(),
        mounts=pick([(), ("/output",), ("/data", "/workspace")]),
        watch=pick([(), ("/workspace/a.csv",)]),
        steps=tuple(steps) if has_steps else (),
    )
    brief = Brief(
        text(),
        (Criterion("A1", text()), Criterion("A2", text(), "should", ('keys "a", "b"',), partial=True)),
        context=optional(),
        inputs=(Input("who", optional(), optional()),),
        constraints=(text(),),
        initial_context=optional(),
        language=pick(["", "en", "fr"]),
    )
    return Program(pick([brief, brief, None]), crew)


programs = st.integers(0, 2**32).map(make_program)


def through_a_team(source, format):
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "team.ork").write_text(render_source(source, "ork"), "utf-8")
        compile_team(folder / "team.ork", out=folder / "team", format=format)
        team = load(folder / "team").require()
        trial = load_crew(folder / "team" / "crew", source.brief, source.crew).require()
    assert load_text(render_source(team.program, "json"), "team.json").require().program == source
    for loaded in (team, trial):
        assert in_order(loaded.runnable) == in_order(lower(source.crew, source.brief))


@settings(max_examples=25)
@given(programs)
def test_a_yaml_team_loses_nothing(source):
    through_a_team(source, "yaml")


@settings(max_examples=5)
@given(programs)
def test_a_script_team_loses_nothing(source):
    program("esbuild")
    through_a_team(source, "script")


@pytest.mark.parametrize("name", ["crew-multifile", "supplier-watch"])
def test_a_crew_of_the_original_compiles_to_the_same_crew(name, tmp_path):
    source = outside_data("orkeon-crews") / name
    compile_team(source, out=tmp_path / "team")
    assert load(tmp_path / "team").require().program == load(source).program


@pytest.mark.parametrize("format", ["yaml", "script"])
def test_a_long_chain_declared_backwards_renders_without_recursion(format):
    tasks = [Task(f"t{n}", "Go on", "Text", "a", (f"t{n - 1}",) if n else ()) for n in range(5000)]
    crew = Crew("chain", "Go", (Agent("a", "Role", "Goal"),), tuple(reversed(tasks)))
    assert ordered(crew) == tuple(tasks)
    assert b"".join(render_crew(Program(crew=crew), format).values()).count(b'"Go on"') == 5000
