"""Which table of a database, and what of a mailbox, a need is about."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from orkeon.forge.known_words import follows
from orkeon.forge.stages.interview.source_list import stems
from orkeon.grammar.ir import Brief
from orkeon.runtime.data.values import Table

if TYPE_CHECKING:
    from orkeon.forge.mail_survey import Attached, MailSurvey


def fitting_attachment(brief: Brief, mail: "MailSurvey") -> "Attached | None":
    """None: the need is about the messages themselves."""
    said = stems(brief.goal) - stems("mail email e-mail message courriel")

    def fit(attached: "Attached") -> tuple[int, int, int]:
        around = f"{attached.subject} {attached.pattern.sender} {' '.join(attached.table.names)}"
        return len(said & stems(attached.pattern.name)), len(said & stems(around)), attached.count

    if not mail.attached:
        return None
    best = max(mail.attached, key=fit)
    by_name, by_content, count = fit(best)
    if by_name:
        return best
    if brief.job == "each" or _is_about_messages(brief.goal):
        return None
    by_subject = max((len(said & stems(subject)) for subject in mail.subjects), default=0)
    if by_content != by_subject:
        return best if by_content > by_subject else None
    return best if brief.job in ("query", "changes") or count > len(mail.subjects) else None


def fitting_tables(brief: Brief, tables: Sequence[Table]) -> list[Table]:
    """The likeliest first. Changes are watched only in those that the need names, if it names any."""
    said = stems(brief.goal)
    named = [table for table in tables if said & stems(table.name)]
    if named and brief.job != "query":
        return named
    others = [table for table in tables if table.rows and not said & stems(table.name)]
    quoted = stems(" ".join(name for table in named for name in table.names))
    # A table that a named one refers to, as customer_id does to customers, may be needed for a join.
    others.sort(key=lambda table: -len(quoted & stems(table.name)) - len(said & stems(" ".join(table.names))))
    return [*named, *others]


def _is_about_messages(need: str) -> bool:
    return follows(need, "the", "mail") or bool(stems(need) & stems("messages"))
