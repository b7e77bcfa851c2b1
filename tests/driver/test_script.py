"""A crew.ork.ts is loaded by really running it."""

import json
from pathlib import Path

import pytest

from orkeon.driver import script
from orkeon.driver.loading import load
from support.needs import program
from support.teams import write_source

CREW = """
const clerk = agentBuilder().name("clerk").role(role).goal("Track loans").build();
const tasks = ["10", "9"].map((name: string) =>
  taskBuilder().name(name).description(`Count shelf ${name}`).expectedOutput("A sum").agent(clerk).build());
globalThis.crew = crewBuilder().name("loans").goal("Count").withAgent(clerk).withTasks(tasks).build();
"""


@pytest.fixture
def check(orkeon):
    program("esbuild")
    Path("crew").mkdir()

    def call(source):
        Path("crew/crew.ork.ts").write_text(source)
        return json.loads(orkeon("check", "crew/crew.ork.ts", "--output-format", "json").stdout)

    return call


def test_hand_edits_count_and_meet_the_rules(orkeon):
    program("esbuild")
    orkeon("compile", write_source("team.json"), "--out", "team", "--format", "script")
    path = Path("team/crew/crew.ork.ts")
    path.write_text(path.read_text().replace('"Analyst"', '["Senior", "buyer"].join(" ")'))
    assert load(Path("team")).require().runnable.agents[0].role == "Senior buyer"

    path.write_text(path.read_text().replace("file_read", "file_raed"))
    done = orkeon("check", "team")
    assert done.returncode == 1
    assert all(word in done.stdout for word in ("crew.ork.ts", "writer", "file_raed"))


def test_files_of_the_scripts_folder_can_be_imported(check, orkeon):
    Path("crew/lib").mkdir()
    Path("crew/lib/words.ts").write_text('import word from "../role.txt"; export const role: string = word;')
    Path("crew/role.txt").write_text("Librarian")
    assert check('import { role } from "./lib/words";' + CREW) == []
    crew = load(Path("crew")).runnable
    assert (crew.agents[0].role, [task.key for task in crew.tasks]) == ("Librarian", ["10", "9"])

    orkeon("compile", "crew", "--out", "team", "--depfile", "team.d")
    assert "crew/role.txt:" in Path("team.d").read_text().splitlines()


@pytest.mark.parametrize("name", ["../private.txt", "./link.txt", "{folder}/private.txt", "node:fs"])
def test_nothing_outside_the_folder_can_be_imported(check, name, tmp_path):
    Path("private.txt").write_text("private words")
    Path("crew/link.txt").symlink_to("../private.txt")
    [fault] = check(f'import role from "{name.format(folder=tmp_path)}";' + CREW)
    assert "only import files of its own folder" in fault["message"]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("for (;;) {}", "ran for more than"),
        ("throw { toString() { for (;;) {} } }", "ran for more than"),
        ("const all = []; for (;;) all.push(new Uint8Array(1e8));", "MiB of memory"),
        ('agentBuilder().name("clerk").rol("x")', "no method `rol` (agent `clerk`)"),
        ('taskBuilder().agent("clerk")', "takes the result of agentBuilder"),
        ("const answer = 42;", "makes no crew"),
        ('const role = "\\ud800";' + CREW, "half of a character"),
        ('const role = "x";' + CREW.replace('"9"', '"10"'), "`10`"),
        ('const role = "x";' + CREW.replace(".agent(", ".when(() => true).agent("), "conditional tasks"),
    ],
)
def test_a_faulty_script_is_named_with_the_reason(check, monkeypatch, source, reason):
    if "ran for" in reason:
        monkeypatch.setattr(script, "MAX_SECONDS", 1)
        monkeypatch.setattr(script, "_PATIENCE", 1 if "throw" in source else 30)
    fault = check(source)[0]
    assert (fault["file"], fault["severity"]) == ("crew/crew.ork.ts", "error")
    assert reason in fault["message"]


def test_a_syntax_error_has_its_position(check):
    [fault] = check("// first\nconst café: string = ;")
    assert (fault["line"], fault["column"]) == (2, 22)


def test_without_esbuild_the_message_says_what_to_install(orkeon, monkeypatch):
    orkeon("compile", write_source("team.json"), "--out", "team", "--format", "script")
    monkeypatch.setenv("PATH", "/nowhere")
    done = orkeon("check", "team")
    assert done.returncode == 1
    assert "FORGE-ESBUILD-MISSING" in done.stderr + done.stdout
    assert "npm install" in done.stderr + done.stdout
