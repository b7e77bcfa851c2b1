"""What is wrong with a run whatever its criteria. Each fault blocks."""

import re
from collections.abc import Iterator

from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import joined, translated
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.grading.check_context import Context
from orkeon.runtime.grading.demands import NEGATION, file_names, plain
from orkeon.runtime.grading.self_praise import sentences
from orkeon.runtime.grading.verdict import Finding

_CLAIM = re.compile(
    r"\b(?:(?:i|we)(?:'ve| have)?(?: \w+ly| just| also| first| then)?"
    r" (?:opened|read|loaded|checked|reviewed|analy[sz]ed|examined|consulted|inspected|looked)"
    r"|after (?:opening|reading|loading|checking|reviewing|analy[sz]ing)"
    r"|(?:j'ai|nous avons|apres avoir)(?: bien)? (?:ouvert|lu|charge|verifie|analyse|examine|consulte))\b"
)


@frozen
class Fault:
    finding: Finding
    # An instruction for the next plan.
    advice: str
    task: str = ""


def is_blank(log: RunLog) -> bool:
    return not any(text.strip() for text in log.deliverables.values() or [log.output])


def run_faults(context: Context) -> Iterator[Fault]:
    log, say = context.log, context.say

    def fault(code: str, evidence: str, task: str = "", **values: object) -> Fault:
        key = f"fault_{code.removeprefix('F-').lower()}"
        name = f"{code}-{task}" if task else code
        return Fault(Finding(name, "blocking", say(key, **values), evidence), say.advice(key, **values), task)

    if log.error:
        yield fault("F-RUN", log.error)
        return
    if is_blank(log):
        yield fault("F-EMPTY", "")
    for task, path in log.missing.items():
        yield fault("F-DELIVERABLE", path, task, file=path)
    if log.unread:
        yield fault("F-UNREAD", translated(joined(log.unread, " "), context.language))
    if claim := _false_claim(context):
        yield fault("F-CLAIM", say.quote(claim[1]), file=claim[0])


def _false_claim(context: Context) -> tuple[str, str] | None:
    """A file that the team says it read, and that neither the call log nor any input knows of."""
    log = context.log
    if log.sources is None:
        return None
    answer = [] if log.shown else [log.output]
    claims = [
        (name, clause)
        for sentence in sentences(
            "\n".join([*answer, *(output.written for output in context.outputs.values())])
        )
        for clause in re.split(r"[,;]\s|\s(?:but|mais)\s", sentence)
        if _CLAIM.search(plain(clause)) and not NEGATION.search(plain(clause))
        for name in file_names(clause)
    ]
    if not claims:
        return None
    texts = (document.text for document in log.sources.values())
    known = "\n".join([*log.sources, *log.deliverables, *texts]).casefold()
    return next((claim for claim in claims if claim[0].casefold() not in known), None)
