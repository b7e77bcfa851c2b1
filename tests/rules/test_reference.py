import re

from orkeon.rules import reference
from orkeon.rules.rulebook import builtin
from support.needs import ROOT

CAPITALS = r"(?:[A-Z]{3,}|F)(?:-[A-Z]{2,})+|RECIPE"
CALLS = r"OrkeonError|Diagnostic|report\.error|warn_once|faults\.add(?:_at)?"


def test_the_reference_is_current(request):
    path, page = ROOT / "docs/rules.md", reference.page(builtin())
    if request.config.getoption("--update-goldens"):
        path.write_text(page, "utf-8", newline="\n")
    assert path.read_text("utf-8") == page, "run `pytest tests/rules --update-goldens`"


def codes_in_the_source():
    """Each text that is a code in capitals, and each that is given as the code of a diagnostic or a fault."""
    layers = [ROOT / layer.name for layer in (ROOT / "src/orkeon").iterdir()]
    for path in (path for layer in layers for path in layer.rglob("*.py")):
        text = path.read_text("utf-8")
        for found in re.finditer(rf'"({CAPITALS})[":]|(?:{CALLS})\(\s*"([a-z]+(?:-[a-z]+)+)",', text):
            yield found[1] or found[2], path.relative_to(ROOT)


def test_explain_knows_every_code_that_a_user_can_see():
    explained = reference.topics(builtin())
    missing = {code: path for code, path in codes_in_the_source() if code not in explained}
    stubs = "".join(f'\n[{code}]  # {path}\ntitle = ""\ntext = ""\n' for code, path in missing.items())
    assert not missing, f"fill these in, in any file of rules/failures/:\n{stubs}"


def test_every_failure_that_is_explained_can_happen():
    failures = {code: topic for code, topic in reference.topics(builtin()).items() if topic.kind == "failure"}
    assert failures.keys() - dict(codes_in_the_source()).keys() == set()
    assert all(topic.title and topic.text for topic in failures.values())


def test_explain_tells_the_story_of_a_code_in_any_case(orkeon):
    result = orkeon("explain", "forge-tool-unknown")
    assert result.returncode == 0
    for part in ("FORGE-TOOL-UNKNOWN: A tool is not in the catalogue", "`xlsx_reader`", "tools file_raed"):
        assert part in result.stdout


def test_explain_takes_a_finding_as_the_verdict_shows_it(orkeon):
    assert "A promised file was not written" in orkeon("explain", "F-DELIVERABLE-digest").stdout


def test_explain_lists_codes_and_facts(orkeon):
    listing = orkeon("explain").stdout
    assert all(code in listing for code in ("dependency-cycle", "syntax-error", "FORGE-LLM-UNAVAILABLE"))
    assert "depends_on(+Task, +Other)" in orkeon("explain", "facts").stdout
    assert "[[rule]]" in orkeon("explain", "rules").stdout


def test_explain_suggests_the_nearest_code(orkeon):
    result = orkeon("explain", "dependancy-cycle")
    assert result.returncode == 1
    assert "did you mean `dependency-cycle`?" in result.stderr


def test_the_manual_shows_what_check_prints_and_its_python_runs(request, orkeon, tmp_path):
    path = ROOT / "docs/compiler.md"
    page = path.read_text("utf-8")
    source, shown = re.search(r"```ork-bad\n(.*?)```.*?```text\n(.*?)```", page, re.DOTALL).groups()
    (tmp_path / "team.ork").write_text(source, "utf-8")
    printed = "$ orkeon check team.ork\n" + orkeon("check", "team.ork").stdout
    if request.config.getoption("--update-goldens"):
        path.write_text(page.replace(shown, printed), "utf-8", newline="\n")
    else:
        assert shown == printed, "run `pytest tests/rules --update-goldens`"

    (tmp_path / "team.ork").write_text(source.replace("raeder", "reader"))
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert (tmp_path / "build/team/crew/config.yaml").is_file()
