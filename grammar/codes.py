"""The long story of each diagnostic that the readers report."""

from orkeon.grammar import bounds
from orkeon.grammar.frozen import frozen


@frozen
class Explanation:
    """`bad` gives the diagnostic and `good` does not, when saved under the name `file`."""

    title: str
    text: str
    bad: str
    good: str
    file: str = "team.ork"


def _ork(agent: str) -> str:
    return (
        'crew notes "Keep the minutes" {\n'
        f"  agent clerk {{ {agent} }}\n"
        '  task write by clerk { description "Write an agenda"  expect "Five points" }\n'
        "}\n"
    )


def _yaml(line: str) -> str:
    return (
        f"name: notes\ngoal: Keep the minutes\n{line}\n"
        "agents:\n  clerk: {goal: Be exact}\n"
        "tasks:\n  write: {agent: clerk, description: Write an agenda, expectedOutput: Five points}\n"
    )


def _brief(check: str) -> str:
    return f'brief "Report the offers" {{\n  must A1 "No invented price" check {check}\n}}\n'


_GOOD = _ork('role "Clerk"  goal "Be exact"')
_SEQUENTIAL = _yaml("process: sequential")

CODES = {
    "syntax-error": Explanation(
        "The source cannot be parsed",
        "In .ork, a statement is a word and its value on one line. Texts and paths stand between double "
        "quotes, and commas separate the items of a list. JSON may hold comments and trailing commas.",
        _ork('role: "Clerk"  goal "Be exact"'),
        _GOOD,
    ),
    "unknown-key": Explanation(
        "A key that the format does not have",
        "Passing over a misspelt key would run a different team from the one that was written. In JSON and "
        "YAML, letter case and underscores make no difference: `expected_output` is `expectedOutput`.",
        _ork('rol "Clerk"  goal "Be exact"'),
        _GOOD,
    ),
    "missing-key": Explanation(
        "A required key is absent",
        "A crew needs a name, a goal, and either a step or an agent and a task. An agent needs a role and a "
        "goal, and a task a description and an expected output. A brief needs a goal and a criterion.",
        _ork('role "Clerk"'),
        _GOOD,
    ),
    "repeated-key": Explanation(
        "A key is given twice",
        "Only one of the two values could be used, and nothing says which was meant.",
        _ork('role "Clerk"  role "Secretary"  goal "Be exact"'),
        _GOOD,
    ),
    "invalid-value": Explanation(
        "A value of the wrong type, or out of range",
        '`orkeon schema` prints what each key takes. JSON values are never converted: `"5"` is not a number.',
        _ork('role "Clerk"  goal "Be exact"  max_iterations 0'),
        _ork('role "Clerk"  goal "Be exact"  max_iterations 5'),
    ),
    "invalid-check": Explanation(
        "A check that is not in the check language",
        "A check runs in code, so it is written in a small fixed language. A criterion with no check is "
        "settled from its own words, or by the judge.",
        _brief("numbers are right"),
        _brief("numbers from inputs"),
    ),
    "unsupported-feature": Explanation(
        "The crew needs a feature that is not implemented",
        "The original Orkeon has this key, and the crew's result would be wrong without it.",
        _yaml("rag: {collections: {manuals: {}}}"),
        _SEQUENTIAL,
        "crew.yaml",
    ),
    "ignored-key": Explanation(
        "A key that has no effect",
        "The original Orkeon has this key. It is not implemented, and the tasks still run as written. The "
        "warning's help says what happens in its place. Each such key is named once per crew. An unknown "
        "key of a team's forge.json gets this warning too, and stays in the file.",
        _yaml("planning: true"),
        _yaml("planning: false"),
        "crew.yaml",
    ),
    "over-limit": Explanation(
        "The source is too large or too deeply nested",
        f"A source holds at most {bounds.MAX_SOURCE_BYTES // 2**20} MiB and {bounds.MAX_TOKENS:,} tokens, "
        f"nested at most {bounds.MAX_NESTING} deep. YAML aliases may add "
        f"{bounds.MAX_ALIAS_EXPANSION // 2**20} MiB. A crew of 10,000 tasks fits.",
        _yaml(f"mounts: {'[' * 40}{']' * 40}"),
        _yaml("mounts: []"),
        "crew.yaml",
    ),
    "bad-layout": Explanation(
        "The files do not form one crew",
        "Agents, tasks and steps are each defined in one place: in the crew's own file, in agents.yaml, "
        "tasks.yaml and steps.yaml, or one to a `.yaml` file under agents/, tasks/ and steps/. The crew's "
        "own file is config.yaml or crew.yaml. A crew in several files is given as its folder.",
        "clerk: {goal: Be exact}\n",
        _SEQUENTIAL,
        "agents.yaml",
    ),
}
