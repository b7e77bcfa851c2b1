import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from support.crews import MOUNTS, events, task, write_crew
from support.model_server import Raw, completion, prompt_of, schema_of
from support.needs import outside_data


def test_a_task_sees_its_dependencies_or_else_the_earlier_outputs(orkeon, model):
    crew = write_crew({"a": task(), "b": task(), "c": task(dependencies=["a"])})
    model.replies = ["ALPHA", "BETA", "GAMMA"]
    done = orkeon("run", crew)
    assert (done.returncode, done.stdout) == (0, "GAMMA\n")
    assert "ALPHA" in prompt_of(model.requests[1])
    assert "ALPHA" in prompt_of(model.requests[2]) and "BETA" not in prompt_of(model.requests[2])


def test_only_given_placeholders_are_replaced_once_and_the_later_value_wins(orkeon, model):
    crew = write_crew({"a": task('Price {item} as {"eur": 0} and end with }')})
    model.replies = ["ok"]
    orkeon("run", crew, "--var", "ITEM=nut", "--var", "item=bolt {size}", "--var", "size=M8")
    assert 'Price bolt {size} as {"eur": 0} and end with }' in prompt_of(model.requests[0])
    assert "nut" not in prompt_of(model.requests[0])


def test_text_survives_a_byte_order_mark_and_an_ascii_locale(orkeon, model):
    file = Path(write_crew({"a": task(path="/output/a.md")}, agent={"role": "Vérificateur 价格"}))
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    model.replies = ["12 € ⇒ ✔"]
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run(
        [sys.executable, "-m", "orkeon", "run", file, *MOUNTS], env=ascii_only, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert Path("out/a.md").read_bytes() == "12 € ⇒ ✔".encode()
    assert "Vérificateur 价格" in prompt_of(model.requests[0])


def test_a_nested_deliverable_goes_to_the_later_mount_and_its_real_path_is_printed(orkeon, model, tmp_path):
    crew = write_crew({"a": task(path="/output/2026/w1/a.md")})
    model.replies = ["text"]
    done = orkeon("run", crew, *MOUNTS, "--mount", "other:/output:rw")
    assert str(tmp_path / "other/2026/w1/a.md") in done.stdout
    assert Path("other/2026/w1/a.md").read_text() == "text" and not Path("out").exists()


@pytest.mark.parametrize(
    ("mounts", "message"),
    [
        ((), "the crew requires '/output' and '/workspace'; pass --mount <folder>:/output:rw"),
        (("--mount", "in:/workspace:ro", "--mount", "in:/output:ro"), "'/output', which is read-only"),
        (MOUNTS, "/workspace/notes.txt is not in"),
    ],
)
def test_what_is_missing_is_one_line_and_costs_no_token(orkeon, model, mounts, message):
    crew = write_crew({"a": task(), "b": task("Read /workspace/notes.txt", "/output/a.md")}, ["file_read"])
    done = orkeon("run", crew, *mounts)
    assert (done.returncode, len(done.stderr.splitlines()), model.requests) == (1, 1, [])
    assert message in done.stderr


def test_a_failed_task_skips_its_dependents_and_leaves_earlier_deliverables(orkeon, model):
    crew = write_crew(
        {"a": task(path="/output/a.md"), "b": task(), "c": task(dependencies=["b"]), "d": task()}
    )
    Path("out").mkdir()
    Path("out/a.md").write_text("yesterday")
    model.replies = ["today", completion("half a", finish="length"), "last"]
    done = orkeon("run", crew, *MOUNTS, "--events", "jsonl")
    assert [event["success"] for event in events(done, "task.completed")] == [True, False, False, True]
    assert (done.returncode, Path("out/a.md").read_text()) == (2, "yesterday")
    assert "was cut" in done.stderr
    assert [task["modelCalls"] for task in events(done, "run.finished")[0]["tasks"]] == [1, 1, 0, 1]


@pytest.mark.parametrize(("second", "requests"), [("fine", 3), (Raw(400, "no"), 2)])
def test_one_refused_request_spares_the_other_tasks_and_two_stop_the_run(orkeon, model, second, requests):
    model.replies = [Raw(400, "no"), second, "fine"]
    done = orkeon("run", write_crew({key: task() for key in "abc"}))
    assert (done.returncode, len(model.requests)) == (2, requests)


def test_sixteen_independent_tasks_are_all_with_the_model_at_once(orkeon, model):
    tasks = {f"t{n:02}": task(f"Do part {n}.") for n in range(16)}
    crew = write_crew(tasks | {"z": task("Sum up.", dependencies=list(tasks))}, process="parallel")
    together = threading.Barrier(16)
    model.answer = lambda request: "sum" if "Sum up" in prompt_of(request) else f"n{together.wait(20)}!"
    assert orkeon("run", crew, "--max-parallel", 16).stdout == "sum\n"
    assert all(f"n{n}!" in prompt_of(model.requests[-1]) for n in range(16))


def test_parallel_tasks_stay_within_the_limit(orkeon, model):
    crew = write_crew({f"t{n}": task(f"Do part {n}.") for n in range(6)}, process="parallel")
    pairs = threading.Barrier(2)
    model.answer = lambda request: f"n{pairs.wait(20)}"
    running = most = 0
    for line in orkeon("run", crew, "--max-parallel", 2, "--events", "jsonl").stdout.splitlines():
        running += {"task.started": 1, "task.completed": -1}.get(json.loads(line)["kind"], 0)
        most = max(most, running)
    assert most == 2


@pytest.mark.parametrize(("rejections", "status"), [(1, 0), (3, 2)])
def test_a_manager_picks_the_worker_and_its_third_rejection_fails_the_task(orkeon, model, rejections, status):
    agents = {key: {"role": key.title(), "goal": "Work"} for key in ("boss", "clerk", "expert")}
    crew = write_crew({"a": task()}, process="hierarchical", managerAgent="boss", agents=agents)
    model.replies = [
        {"worker": "expert"},
        *["draft", {"approved": False, "feedback": "Shorter."}] * rejections,
    ]
    model.replies += ["final", {"approved": True, "feedback": ""}]
    done = orkeon("run", crew)
    assert (done.returncode, done.stdout) == (status, "" if status else "final\n")
    assert schema_of(model.requests[0])["properties"]["worker"]["enum"] == ["clerk", "expert"]
    assert "You are Expert" in prompt_of(model.requests[3]) and "Shorter." in prompt_of(model.requests[3])


@pytest.mark.golden_test("../../../golden/prompts/process-*.yml")
def test_the_prompts_of_a_manager_and_of_a_vote(orkeon, model, golden):
    agents = {key: {"role": key.title(), "goal": "Work"} for key in golden["agents"]}
    crew = write_crew({"a": task("Name the new shop.")}, agents=agents, **golden["crew"])
    model.replies = list(golden["replies"])
    assert orkeon("run", crew, "--today", "2026-04-20", "--max-parallel", 1).returncode == 0
    assert (
        "".join(f"[request]\n{prompt_of(request)}\n" for request in model.requests) == golden.out["prompts"]
    )


def test_a_chain_of_thirty_tasks_stays_under_23000_prompt_characters(orkeon, model):
    tasks = {
        f"step{n:02}": task(
            f"Carry out step {n} of the analysis, using what came before.",
            expectedOutput="A short paragraph",
            dependencies=[f"step{n - 1:02}"] if n else [],
        )
        for n in range(30)
    }
    crew = write_crew(
        tasks, agent={"goal": "Analyse the subject step by step", "backstory": "A careful analyst."}
    )
    model.answer = lambda request: "word " * 79 + "words"
    assert orkeon("run", crew).returncode == 0
    assert len(model.requests) == 30
    assert sum(len(prompt_of(request)) for request in model.requests) < 23_000


def test_a_cap_stops_the_run_with_status_3(orkeon, model):
    model.answer = lambda request: "text"
    done = orkeon("run", write_crew({key: task() for key in "abc"}), "--max-tokens", 200)
    assert (done.returncode, len(model.requests)) == (3, 2)
    assert "--max-tokens" in done.stderr


def test_a_rate_limit_is_waited_out(orkeon, model):
    model.replies = ["1", "2", *[Raw(429, {}, {"Retry-After": "0"})] * 2, "3"]
    assert orkeon("run", write_crew({key: task() for key in "abc"})).stdout == "3\n"


def test_a_replay_needs_no_model_and_fails_on_a_changed_request(orkeon, model):
    crew = write_crew({"a": task("Greet {who}.", "/output/a.md")})
    model.replies = ["Hello"]
    orkeon("run", crew, *MOUNTS, "--var", "who=Ana", "--record", "tape")
    Path("out/a.md").unlink()
    assert orkeon("run", crew, *MOUNTS, "--var", "who=Ana", "--replay", "tape").returncode == 0
    assert orkeon("run", crew, *MOUNTS, "--var", "who=Li", "--replay", "tape").returncode == 2
    assert (Path("out/a.md").read_text(), len(model.requests)) == ("Hello", 1)


def test_each_of_the_originals_crews_that_passes_check_runs(orkeon, model):
    Path("in").mkdir()
    model.answer = lambda request: {"approved": True, "feedback": ""}
    statuses = {}
    for folder in filter(Path.is_dir, outside_data("orkeon-crews").iterdir()):
        files = list(folder.iterdir())
        target = files[0] if len(files) == 1 else folder
        if orkeon("check", target).returncode == 0:
            statuses[folder.name] = orkeon("run", target, *MOUNTS).returncode
    assert statuses and statuses == dict.fromkeys(statuses, 0)


def test_a_models_or_a_crews_text_cannot_act_on_the_terminal(orkeon, model):
    model.replies = ["one\x1b[2Jtwo"]
    done = orkeon("run", write_crew({"a": task()}, agent={"role": "Clerk\u202e"}))
    assert "two" in done.stdout and "Clerk" in done.stderr
    assert not {"\x1b", "\u202e", "\r"} & set(done.stdout + done.stderr)
