"""Mutated sources. FUZZ_ROUNDS sets how many; the default keeps the suite quick."""

import json
import os
import random
import re

import pytest

from orkeon.compiler.checking import validate
from orkeon.compiler.diagnostic_output import as_text
from orkeon.grammar.diagnostics import has_errors
from orkeon.grammar.json.reader import read_json
from orkeon.grammar.json.writer import crew_to_json
from orkeon.grammar.ork.formatter import format_ork
from orkeon.grammar.ork.reader import read_ork
from orkeon.grammar.ork.writer import write_ork
from orkeon.grammar.schemas import SCHEMAS
from orkeon.grammar.yaml.reader import read_crew_yaml
from support.sources import BLUEPRINT, CREW, ORK, STEPS

BRIEF = """{"goal": "g", "inputs": [{"name": "a"}], "sample": {"variables": {"a": "b"}}, "expectedOutput": {},
"acceptance": [{"id": "A1", "statement": "s", "kind": "must", "checks": ["words < 5"]}]}"""
ANCHORED = "anchors:\n  x: &x |\n    text\nllm: &m {model: *x}\nmounts: [/a]\n" + CREW.replace(
    "role", "llm: *m, role"
)
SEEDS = [("ork", ORK), ("json", BLUEPRINT), ("json", BRIEF), ("yaml", CREW), ("yaml", ANCHORED)]
SEEDS += [("ork", STEPS), ("json", json.dumps(crew_to_json(read_ork(STEPS, "f").program.crew)))]
READERS = {"ork": read_ork, "json": read_json, "yaml": lambda text, file: read_crew_yaml({file: text})}
KEYS = sorted(set(re.findall(r"'([a-z]\w+)':", repr(SCHEMAS))))
PIECES = [
    *'{}[],:"\\#\n\r\t\0\x85\u2028\ufeffé-|>?!%', '"""', "{}", "[]", '""', "null", "true", "0", "1e999",
    "9" * 5000, "\\ud800", "//", "/*", "&a ", "*a", "*x", "<<: ", "---", "!!set ", "!%ff ", "!%C0%80 ",
    "by", "check", "sample", "partial", "output", "deliver", "must", "brief", "crew",
    "[{}]", "[[]]", '{"": 1}',
]  # fmt: skip


def mutated(source, chance):
    parts = re.findall(r'"[^"\n]*"|\w+|\s+|.', source)
    for _ in range(chance.randint(1, 3)):
        at, key = chance.randrange(len(parts)), chance.choice(KEYS)
        new = chance.choice(
            [chance.choice(PIECES), chance.choice(PIECES), chance.choice(parts), key, f'"{key}"', ""]
        )
        parts[at : at + chance.choice([0, 1, 1, 1, 3, 8])] = [new]
    return "".join(parts)


def survives(kind, text):
    parsed = READERS[kind](text, "f")
    as_text((*parsed.diagnostics, *validate(parsed.program)), {"f": text}).encode()
    assert all(item.span.line >= 1 for item in parsed.diagnostics)
    if not has_errors(parsed.diagnostics):
        assert parsed.program.brief or parsed.program.crew
        assert read_ork(write_ork(parsed.program), "f").program == parsed.program
    if kind == "ork":
        formatted = format_ork(text, "f").text
        assert format_ork(formatted, "f").text == formatted
        assert has_errors(parsed.diagnostics) or read_ork(formatted, "f").program == parsed.program


@pytest.mark.parametrize(("kind", "source"), SEEDS, ids=range(len(SEEDS)))
def test_no_source_gives_a_traceback(kind, source):
    chance = random.Random(1)
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", 100))):
        survives(kind, mutated(source, chance))
