"""Each code's bad example gives that code alone, and its good example gives nothing."""

import json

import pytest

from orkeon.grammar.codes import CODES
from orkeon.rules.rulebook import builtin


def codes(orkeon, path, text, *options):
    path.write_text(text, "utf-8")
    found = json.loads(orkeon("check", path, "--output-format", "json", *options).stdout)
    return [item["code"] for item in found]


@pytest.mark.parametrize("rule", builtin().rules.values(), ids=builtin().rules)
def test_rule(rule, orkeon, tmp_path):
    options = ["--sandbox"] * rule.sandbox_only
    assert codes(orkeon, tmp_path / "bad.ork", rule.bad, *options) == [rule.code]
    assert codes(orkeon, tmp_path / "good.ork", rule.good, *options) == []
    assert rule.title and rule.why and rule.help


@pytest.mark.parametrize("code", CODES)
def test_reader_code(code, orkeon, tmp_path):
    example = CODES[code]
    assert set(codes(orkeon, tmp_path / example.file, example.bad)) == {code}
    assert codes(orkeon, tmp_path / example.file, example.good) == []
