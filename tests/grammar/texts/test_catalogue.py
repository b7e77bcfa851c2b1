"""The catalogue against itself and against the source. Most of its texts are said only when things fail."""

import ast
import re
from functools import cache
from string import Formatter
from types import SimpleNamespace

from orkeon.grammar.texts import LANGUAGES, texts
from support.needs import ROOT

# The vocabulary holds words to look for, which differ by language.
TOPICS = sorted({path.stem for path in (ROOT / "grammar/texts").glob("*/*.toml")} - {"vocabulary"})
FOR_A_TERMINAL = re.compile(r"(?<![\w-])--[a-z]|\borkeon (init|forge|run|doctor|schema)|pip install")
# Only a command that was typed can meet these.
TERMINAL_ONLY = {
    "batch.needs_dask",
    "batch.no_output",
    "folders.not_compiled",
    "forge.not_paused",
    "sessions.listed",
}
# By Studio's page, by the system's errors, by SQL's parser, by a rule's code and by a check's operator.
NAMED_ELSEWHERE = ("studio.", "system.", "recipe_sql.", "objections.", "checks.is ", "checks.date ")


@cache
def catalogue(language):
    return {f"{topic}.{name}": entry for topic in TOPICS for name, entry in texts(language, topic).items()}


@cache
def source():
    """Its texts, its f-strings with a star for each value, and the values that each call gives to a key."""
    found = SimpleNamespace(literals=set(), patterns=set(), calls=[])
    layers = [ROOT / layer.name for layer in (ROOT / "src/orkeon").iterdir()]
    for path in (path for layer in layers for path in layer.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Constant(str(text)):
                    found.literals.add(text)
                case ast.JoinedStr(values):
                    found.patterns.add("".join(p.value if type(p) is ast.Constant else "*" for p in values))
                case ast.Call(ast.Name("Wording" | "say" as name), [*rest, ast.Constant(key)], keywords):
                    if name == "Wording" or rest:
                        found.calls.append((name, key, {keyword.arg for keyword in keywords}))
    return found


def parts(entry):
    return entry if isinstance(entry, dict) and "cause" in entry else {"cause": entry}


def forms(part):
    return list(part.values()) if isinstance(part, dict) else part if isinstance(part, list) else [part]


def placeholders(part):
    fields = (name for form in forms(part) for _, name, _, _ in Formatter().parse(form) if name)
    return {name.partition("[")[0] for name in fields} | ({"count"} if isinstance(part, dict) else set())


def test_both_languages_have_the_same_keys_parts_and_placeholders():
    def shape(entry):
        # One language may need a plural where the other does not.
        return {name: placeholders(part) - {"count"} for name, part in parts(entry).items()}

    english, french = ({key: shape(entry) for key, entry in catalogue(code).items()} for code in LANGUAGES)
    # A stored file's kind has only an English name.
    english["stored.damaged"]["cause"].remove("name")
    assert english == french


def test_a_key_in_the_source_exists_and_is_given_its_values():
    faults = []
    for _, key, given in source().calls:
        entries = [catalogue(language).get(key, "{an_entry}") for language in LANGUAGES]
        wanted = {name for one in entries for part in parts(one).values() for name in placeholders(part)}
        # With **values, there is no telling.
        faults += [f"{key} lacks {name}" for name in wanted - given if None not in given]
    assert source().calls
    assert not faults, "\n".join(faults)


def test_no_key_is_unused():
    """A key is written whole, or its topic has a helper that takes the name, or a pattern makes it."""
    literals, patterns = source().literals, source().patterns
    families = [
        one for one in patterns if re.fullmatch(r"[\w .*]+", one) and re.search(r"\w[_ ]\*|\*_\w", one)
    ]
    made = re.compile("|".join(re.escape(one).replace(r"\*", ".+") for one in families))
    script = "".join(path.read_text("utf-8") for path in (ROOT / "studio/static").rglob("*.js"))

    def is_used(key):
        topic, _, name = key.partition(".")
        if key.startswith(NAMED_ELSEWHERE) or key in literals or key in script or made.fullmatch(key):
            return True
        return f"{topic}.*" in patterns and (name in literals or made.fullmatch(name))

    unused = [key for key in catalogue("en") if not is_used(key)]
    assert not unused, ", ".join(unused)


def test_a_page_is_never_sent_to_a_terminal():
    faults = set()
    for key in {key for name, key, _ in source().calls if name == "Wording"} - TERMINAL_ONLY:
        for entry in (parts(catalogue(language)[key]) for language in LANGUAGES):
            shown = [*forms(entry.get("page", entry["cause"])), *forms(entry.get("way_out", ""))]
            faults |= {key for text in shown if FOR_A_TERMINAL.search(text)}
    assert not faults, ", ".join(faults)
