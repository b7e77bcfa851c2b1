"""Reading many items at a time. One that fails is marked, and only an outage stops the others."""

from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice

from orkeon.grammar.ir import EachStep
from orkeon.grammar.texts import say, translated
from orkeon.runtime.models.base import BadReply, ModelError, PromptTooLong
from orkeon.runtime.steps.each.answering import Answers, Record
from orkeon.runtime.steps.each.question import parts_of
from orkeon.runtime.steps.each.typed_records import Checked, checked
from orkeon.runtime.threads import Threads

MAX_PARTS = 50
# A server may refuse one item. So many in a row is an outage.
_FAILURES_IN_A_ROW = 3


def read_all(texts: Sequence[str], step: EachStep, answers: Answers) -> dict[str, list[Checked]]:
    language = answers.context.job.language
    parts = {text: list(islice(parts_of(text, answers.question.room), MAX_PARTS + 1)) for text in texts}
    wanted = dict.fromkeys(part for own in parts.values() if len(own) <= MAX_PARTS for part in own)
    records = {part: kept for part in wanted if (kept := answers.kept(part)) is not None}
    failures = _ask([part for part in wanted if part not in records], answers, records)
    if failures and not records:
        raise next(iter(failures.values()))
    results = {}
    for text, own in parts.items():
        errors = [failures[part].message for part in own if part in failures]
        doubts = [say(language, "each.failed", cause=translated(errors[0], language)[:200])] if errors else []
        if len(own) > MAX_PARTS:
            results[text] = [Checked(doubts=[say(language, "each.too_long")])]
        elif len(errors) == len(own):
            results[text] = [Checked(doubts=doubts)]
        else:
            found = [record for part in own for record in records.get(part, ())]
            results[text] = checked(found, text, step, language)
            for row in results[text]:
                row.doubts += doubts
    return results


def _ask(texts: list[str], answers: Answers, records: dict[str, list[Record]]) -> dict[str, ModelError]:
    """Adds to `records`, and gives the failures. Calls under way end before an outage is raised."""
    context = answers.context
    waiting = iter(texts)
    running: dict[Future[list[Record]], str] = {}
    failures: dict[str, ModelError] = {}
    fatal: BaseException | None = None
    done = in_a_row = 0
    while texts:
        context.emit("progress", text=context.key, done=done, total=len(texts))
        for text in () if fatal else islice(waiting, max(1, context.job.max_parallel) - len(running)):
            running[Threads().submit(answers.ask, text)] = text
        if not running:
            break
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            text, error = running.pop(future), future.exception()
            done += 1
            if error is None:
                records[text], in_a_row = future.result(), 0
            elif isinstance(error, ModelError):
                failures[text] = error
                in_a_row += not isinstance(error, BadReply | PromptTooLong)
                fatal = fatal or (error if in_a_row >= _FAILURES_IN_A_ROW else None)
            else:
                fatal = fatal or error
    if fatal:
        raise fatal
    return failures
