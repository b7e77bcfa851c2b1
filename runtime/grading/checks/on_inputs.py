"""The checks that compare an output with what it was made from."""

from orkeon.grammar.checks import tree
from orkeon.runtime.grading.check_context import Context, Output
from orkeon.runtime.grading.checks.currency import currency
from orkeon.runtime.grading.checks.grounding import grounded
from orkeon.runtime.grading.checks.row_rules import covers, rows
from orkeon.runtime.grading.facts.run_inputs import InputError, matching
from orkeon.runtime.grading.outcome import Outcome


def on_inputs(check: tree.OnInputs | tree.Read, output: Output, context: Context) -> Outcome:
    if isinstance(check, tree.Read):
        return _was_read(check, context)
    outcome = _compared(check, output, context)
    # Agreeing with what was recognised does not show that the page says so.
    if outcome.result == "met" and (scans := context.inputs.scans(getattr(check, "file", ""))):
        return context.say.unverified("from_scan", files=context.say.listed(scans))
    return outcome


def _compared(check: tree.OnInputs, output: Output, context: Context) -> Outcome:
    try:
        match check:
            case tree.Covers():
                return covers(check, output, context)
            case tree.Rows():
                return rows(check, output, context)
            case tree.Currency():
                return currency(check, output, context)
            case tree.Grounded():
                return grounded(check, output, context)
    except InputError as error:
        word = context.say.unmet if error.is_fault else context.say.inapplicable
        return word(error.key, **error.values)


def _was_read(check: tree.Read, context: Context) -> Outcome:
    say, log = context.say, context.log
    if log.sources is None:
        return say.unverified("no_call_log")
    paths = matching(check.file, log.sources) if check.file else list(log.sources)
    wanted = check.file or say("input_files")
    if not paths:
        return say.unmet("not_read", file=wanted)
    if gaps := [gap for gap in log.unread if any(path in gap for path in paths)]:
        return say.unverified("partly_read", file=wanted, gaps=say.listed(gaps, " "))
    return say.met("read", files=say.listed(paths))
