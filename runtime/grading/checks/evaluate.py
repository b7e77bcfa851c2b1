"""Evaluates a check on what a run wrote."""

import time
import unicodedata
from collections.abc import Mapping

from attrs import evolve

from orkeon.grammar.checks import tree
from orkeon.grammar.checks.description import unit_name
from orkeon.grammar.paths import OUTPUT, is_under
from orkeon.grammar.references import fill
from orkeon.runtime.grading.check_context import Context, Output
from orkeon.runtime.grading.checks import wording_checks
from orkeon.runtime.grading.checks.counts import count
from orkeon.runtime.grading.checks.language import language
from orkeon.runtime.grading.checks.structure import structure
from orkeon.runtime.grading.facts import text_parts
from orkeon.runtime.grading.outcome import Outcome, Translator, worst

# A pattern's own limit would otherwise be paid again on every line.
_SCOPE_SECONDS = 5
_SUFFIXES = {"json": (".json",), "csv": (".csv", ".tsv")}


def evaluate(check: tree.Check, context: Context) -> Outcome:
    """On the deliverables, or on the final answer when there are none."""
    say, outputs = context.say, context.outputs
    if isinstance(check, tree.Both):
        return say.all_of([evaluate(part, context) for part in check.checks])
    fitting = [path for path in outputs if path.lower().endswith(_SUFFIXES.get(_format_of(check), ()))]
    if isinstance(check, tree.Within | tree.Read):
        fitting = list(outputs)[-1:]
    outcomes = {path: _whole(check, outputs[path], context) for path in fitting or outputs}
    if len(set(outcomes.values())) == 1:
        return outcomes.popitem()[1]
    named = [
        evolve(outcome, evidence=say.about(path, outcome.evidence)) for path, outcome in outcomes.items()
    ]
    if _is_prohibition(check) or len({outcome.result for outcome in named}) == 1:
        return say.all_of(named)
    # What must be said is said once it is in the file that the last task delivered.
    if isinstance(check, tree.Search | tree.Covers | tree.Rows | tree.Labels):
        for path, outcome in zip(outcomes, named, strict=True):
            if outcome.result == "met" and outputs[path].text.strip() == context.log.output.strip():
                return outcome
    return Outcome(
        "unverified", say("depends_on_file", evidence=say.all_of(named).evidence), worst(named).advice
    )


def _format_of(check: tree.Check) -> str:
    match check:
        case tree.Valid(name):
            return name.partition("-")[0]
        case tree.Schema() | tree.Labels("keys"):
            return "json"
        case tree.Labels("columns") | tree.Count("rows" | "columns"):
            return "csv"
    return ""


def _is_prohibition(check: tree.Check) -> bool:
    match check:
        case tree.Grounded() | tree.Search(need="none") | tree.Not(tree.Pattern()):
            return True
        case tree.Rows("only rows" | "no rows"):
            return True
        case tree.Count(bound=bound) | tree.Occurrences(bound=bound):
            return bound.most == 0
    return False


def _whole(check: tree.Check, output: Output, context: Context) -> Outcome:
    text = unicodedata.normalize("NFC", output.text.removeprefix("\ufeff").replace("\r\n", "\n"))
    if not text.strip() and not isinstance(check, tree.Within | tree.Read):
        return context.say.unmet("empty")
    return _on(check, evolve(output, text=text), context)


def _on(check: tree.Check, output: Output, context: Context) -> Outcome:
    say, text = context.say, output.text
    check = _filled(check, context.log.given)
    match check:
        case tree.Both(parts):
            return say.all_of([_on(part, output, context) for part in parts])
        case tree.Either(parts):
            return _any([_on(part, output, context) for part in parts], say)
        case tree.Not(inner):
            outcome = _on(inner, output, context)
            if outcome.result == "met":
                return Outcome("unmet", outcome.evidence, say.advice("make_sure", check=say.describe(check)))
            return Outcome("met" if outcome.result == "unmet" else "unverified", outcome.evidence)
        case tree.Scope():
            return _scoped(check, text, context)
        case tree.Within(file, inner):
            return _within(file, inner, context)
        case tree.Count():
            return count(check, output, say)
        case tree.Search():
            return wording_checks.search(check, text, say)
        case tree.Occurrences():
            return wording_checks.occurrences(check, text, say)
        case tree.Edge():
            return wording_checks.edge(check, text, say)
        case tree.Pattern():
            return wording_checks.pattern(check, text, say)
        case tree.Case():
            return wording_checks.letter_case(check, text, say)
        case tree.Language():
            return language(check, text, say)
        case tree.Valid() | tree.Schema() | tree.Labels():
            return structure(check, output, say)
    from orkeon.runtime.grading.checks.on_inputs import on_inputs

    return on_inputs(check, output, context)


def _filled(check: tree.Check, given: Mapping[str, str]) -> tree.Check:
    """`{supplier}` stands for that run's value."""
    values = {name: value for name, value in given.items() if value.strip()}
    match check:
        case tree.Search(wanted):
            return evolve(check, terms=tuple(fill(term, values) for term in wanted))
        case tree.Occurrences(term):
            return evolve(check, term=fill(term, values))
        case tree.Edge(text=text):
            return evolve(check, text=fill(text, values))
        case tree.Covers() | tree.Rows() | tree.Grounded() | tree.Read() | tree.Within():
            return evolve(check, file=fill(check.file, values))
    return check


def _any(outcomes: list[Outcome], say: Translator) -> Outcome:
    best = min(outcomes, key=lambda outcome: ("met", "unverified", "unmet").index(outcome.result))
    return evolve(say.all_of(outcomes), advice=best.advice) if best.result == "unmet" else best


def _scoped(scope: tree.Scope, text: str, context: Context) -> Outcome:
    ways = dict.fromkeys(map(tuple, text_parts.parts(text, scope.part)))
    outcomes = [_on_parts(scope, parts, context) for parts in ways]
    if len({outcome.result for outcome in outcomes}) == 1:
        return outcomes[0]
    found, part = worst(outcomes), unit_name(f"{scope.part}s", 2, context.language)
    return Outcome(
        "unverified", context.say("depends_on_parts", parts=part, evidence=found.evidence), found.advice
    )


def _on_parts(scope: tree.Scope, parts: tuple[str, ...], context: Context) -> Outcome:
    say, names = context.say, unit_name(f"{scope.part}s", len(parts) or 2, context.language)
    advice = say.advice("make_sure", check=say.describe(scope))
    if not parts:
        return Outcome(
            "unverified" if scope.which == "each" else "unmet", say("no_parts", parts=names), advice
        )
    outcomes = []
    deadline = time.monotonic() + _SCOPE_SECONDS
    for part in {"first": parts[:1], "last": parts[-1:]}.get(scope.which, parts):
        if time.monotonic() > deadline:
            outcomes.append(say.unverified("parts_too_slow", parts=names, seconds=_SCOPE_SECONDS))
            break
        outcome = _on(scope.check, Output(part), context)
        outcomes.append(Outcome(outcome.result, say.about(say.quote(part), outcome.evidence)))
    found = _any(outcomes, say) if scope.which == "some" else say.all_of(outcomes)
    if found.result != "met":
        return evolve(found, advice=advice)
    return say.met("true_of_each", count=len(parts), parts=names) if scope.which == "each" else found


def _within(file: str, check: tree.Check, context: Context) -> Outcome:
    from orkeon.runtime.grading.facts.run_inputs import matching

    if paths := matching(file, context.log.deliverables):
        return context.say.all_of([_whole(check, context.outputs[path], context) for path in paths])
    # An output judged alone has no path, and a bare name may be an input's.
    was_due = context.log.sources is not None and is_under(file, OUTPUT)
    return context.say.outcome("unmet" if was_due else "unverified", "not_delivered", file=file)
