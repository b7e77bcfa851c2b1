import re

from orkeon.rules import reference
from orkeon.rules.rulebook import builtin
from support.needs import ROOT


def test_the_reference_is_current(request):
    path, page = ROOT / "docs/rules.md", reference.page(builtin())
    if request.config.getoption("--update-goldens"):
        path.write_text(page, "utf-8", newline="\n")
    assert path.read_text("utf-8") == page, "run `pytest tests/rules --update-goldens`"


def test_explain_knows_every_forge_code_in_use():
    layers = [layer.name for layer in (ROOT / "src/orkeon").iterdir()]
    code = "".join(path.read_text("utf-8") for layer in layers for path in (ROOT / layer).rglob("*.py"))
    used = set(re.findall(r"\bFORGE(?:-[A-Z]+)+", code))
    explained = reference.topics(builtin())
    assert used - explained.keys() == set(), "explain these in rules/failures.toml"


def test_explain_tells_the_story_of_a_code_in_any_case(orkeon):
    result = orkeon("explain", "forge-tool-unknown")
    assert result.returncode == 0
    for part in ("FORGE-TOOL-UNKNOWN: A tool is not in the catalogue", "`xlsx_reader`", "tools file_raed"):
        assert part in result.stdout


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

    (tmp_path / "team.ork").write_text(source.replace("raeder", "reader").replace("by Writer", "by writer"))
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert (tmp_path / "build/team/crew/config.yaml").is_file()
