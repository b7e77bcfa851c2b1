"""Every kind of source, through `orkeon check` and the Python API."""

import json
import re
from pathlib import Path

import pytest
import yaml

from orkeon.driver import check_all, compile_team, load
from orkeon.driver.loading import load_crew, load_text
from orkeon.grammar.bounds import MAX_SOURCE_BYTES
from orkeon.grammar.errors import OrkeonError
from support.needs import ROOT, program

BRIEF = """brief "Report the offers" {
  input supplier "The supplier" example "Norda"
  must A1 "Ends with {signature}"
}
"""
CREW = """crew offers "Report the offers" {
  agent writer { role "Vérificateur 价格"  goal "Report"  tools csv_reader }
  task scan by writer { description "Read /workspace/offers.csv from {supplier}."  expect "Notes" }
  task digest by writer { description "Sum up."  expect "A digest"  deliver "/output/digest.md" }
}
"""
YAML = (
    "name: n\ngoal: g\nagents:\n  a: {goal: g}\ntasks:\n  t: {agent: b, description: d, expectedOutput: e}\n"
)


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def file(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return Path(name)

    return file


@pytest.fixture
def source(write):
    loaded = load(write("team.ork", BRIEF + CREW)).require()
    compile_team(Path("team.ork"), out=Path("team"))
    return loaded


def faults(*paths):
    return [(item.code, item.span.file) for loaded in check_all(*paths) for item in loaded.diagnostics]


@pytest.mark.parametrize("path", ["team", "team/crew", "team/crew/config.yaml", "team/crew/tasks/scan.yaml"])
def test_a_team_loads_as_its_source_did_from_any_of_its_paths(source, path):
    loaded = load(Path(path))
    assert (loaded.program, loaded.runnable, loaded.diagnostics) == (source.program, source.runnable, ())
    assert (loaded.team, loaded.crew_folder) == (Path("team"), Path("team/crew"))


def test_a_team_is_found_from_inside_its_crew(source, monkeypatch):
    monkeypatch.chdir("team/crew")
    assert load(Path()).program == source.program


def test_a_script_team_loads_as_its_source_did(source):
    program("esbuild")
    compile_team(Path("team.ork"), out=Path("scripted"), format="script")
    loaded = load(Path("scripted/crew/crew.ork.ts"))
    assert (loaded.program, loaded.runnable, loaded.format) == (source.program, source.runnable, "script")


def test_criteria_steer_what_runs_and_not_the_source(source):
    assert "Ends with" in source.runnable.tasks[-1].expected_output
    assert source.program.crew.tasks[-1].expected_output == "A digest"


def test_the_crew_of_a_session_keeps_the_order_of_its_plan(source):
    Path("team/forge.json").unlink()
    loaded = load_crew(Path("team/crew"), source.program.brief, source.program.crew)
    assert (loaded.program, loaded.runnable) == (source.program, source.runnable)


def test_a_damaged_brief_in_the_record_is_an_error_not_a_team_without_checks(source):
    record = json.loads(Path("team/forge.json").read_text("utf-8"))
    record["brief"]["acceptance"][0]["kind"] = "maybe"
    Path("team/forge.json").write_text(json.dumps(record))
    assert faults(Path("team")) == [("invalid-value", "team/forge.json")]


def test_a_script_beside_a_yaml_crew_is_refused(source, write):
    write("team/crew/crew.ork.ts", "")
    assert faults(Path("team")) == [("bad-layout", "team")]


def test_hidden_files_in_a_crew_are_not_entities(source, write):
    write("team/crew/tasks/._scan.yaml", b"\x00\x05\x16\x07\xff")
    assert load(Path("team")).program == source.program


def test_a_task_file_with_its_suffix_in_capitals_is_not_skipped(source):
    Path("team/crew/tasks/digest.yaml").rename("team/crew/tasks/digest.YAML")
    assert faults(Path("team")) == [("bad-layout", "team/crew/tasks/digest.YAML")]


def test_a_brief_and_a_crew_merge_but_two_crews_do_not(source, write):
    assert load(write("b.ork", BRIEF), write("c.ork", CREW)).program == source.program
    with pytest.raises(OrkeonError, match=r"c\.ork and team\.ork each hold a crew"):
        load(Path("c.ork"), Path("team.ork"))


def test_an_edit_is_checked_against_the_brief_at_hand(source):
    assert load_text(CREW, "edit", source.program.brief).program == source.program
    loaded = load_text(CREW.replace("{supplier}", "{suplier}"), "edit", source.program.brief)
    assert loaded.runnable is None
    with pytest.raises(OrkeonError, match=r"(?s)undeclared-placeholder.*edit:3:"):
        loaded.require()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_read_the_same(source, write, encoding):
    text = (BRIEF + CREW).replace("\n", "\r\n")
    assert load(write("windows.ork", text.encode(encoding))).program == source.program


def test_another_encoding_is_refused_by_line(write):
    with pytest.raises(OrkeonError, match=r"line 2 of old\.ork is not UTF-8"):
        load(write("old.ork", CREW.encode("cp1252", "replace")))


def test_a_huge_file_is_refused(write):
    assert faults(write("huge.json", b" " * (MAX_SOURCE_BYTES + 1))) == [("over-limit", "huge.json")]


def test_a_folder_is_searched_and_the_files_of_other_tools_are_left_alone(source, write):
    write("a/brief.ork", BRIEF)
    write("a/crew.ork", CREW.replace("{supplier}", "{shop}"))
    write("b/plan.yml", YAML)
    write("config.yaml", "port: 80\n")
    write("roles/web/tasks/main.yml", "- name: install\n")
    write(".orkeon/old.ork", "broken {")
    assert faults(Path()) == [("undeclared-placeholder", "a/crew.ork"), ("unknown-agent", "b/plan.yml")]


def test_a_folder_with_nothing_to_check_is_an_error(write):
    write("empty/notes.txt", "")
    assert faults(Path("empty")) == [("FORGE-SOURCE-UNREADABLE", "empty")]


def test_the_hook_passes_the_files_of_a_crew_and_each_fault_shows_once(source, write, orkeon):
    write("team/crew/agents/writer.yaml", "goal: Report\ntools: [csv_raeder]\n")
    hook = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]
    files = [path for path in Path().rglob("*") if re.search(hook["files"], path.as_posix())]

    result = orkeon(*hook["entry"].split()[1:], *files)

    assert len(files) == 5
    assert result.returncode == 1
    assert result.stdout.count("error[") == result.stdout.count("csv_raeder`") == 1


def test_source_text_cannot_drive_the_terminal(write, orkeon):
    write("evil.yaml", YAML.replace("agent: b", 'agent: "\\e[2Jb\\nerror: forged\u202e"'))
    printed = orkeon("check", "evil.yaml").stdout
    assert "unknown agent `\\x1b[2Jb\\nerror: forged\\u202e`" in printed
    assert not {"\x1b", "\u202e"} & set(printed)
