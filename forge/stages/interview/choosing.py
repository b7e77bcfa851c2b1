"""Which sources a model is offered for a need, and which of its picks stand."""

import re
from collections.abc import Sequence

from orkeon.forge.known_words import mentions
from orkeon.forge.stages.interview.file_names import Named
from orkeon.forge.stages.interview.source_list import Source, connected_source, offered, stems
from orkeon.forge.survey import Survey
from orkeon.grammar.references import placeholders, urls
from orkeon.rules.mentions import Mentions
from orkeon.rules.planning import speaks_of

# Offered when the need speaks of the user's mail and no mailbox is set up.
NO_MAILBOX = "my mailbox"


def candidates(
    work: str,
    sending: str,
    named: Named,
    survey: Survey,
    connected: Sequence[str],
    files: Sequence[str] | None,
    most: int,
) -> list[Source]:
    sources = offered(work, survey, most)
    known = {source.path: source for source in sources}
    sure = [known.get(path) or Source(path, survey.within(path)) for path in files or named.found]
    if files is not None:
        return sure
    if sure:
        spoken = stems(named.rest)
        sources = [item for item in sources if item not in sure and _goes_with(item, sure, spoken)]
    listed = [*sure, *sources, *(connected_source(name, survey) for name in connected)]
    if sure or not mentions(work.replace(sending, ""), "mail"):
        return listed
    mailboxes = [source for source in listed if source.path.startswith("mailbox:")] or [Source(NO_MAILBOX)]
    if any(stems(work) & stems(source.label) for source in sources):
        return list(dict.fromkeys([*listed, *mailboxes]))
    return list(dict.fromkeys([*mailboxes, *listed]))


def beyond_doubt(need: str, named: Named, sources: Sequence[Source]) -> tuple[str, ...] | None:
    """The files, when there is no choice to make."""
    if len(sources) == len(named.found) or (urls(need) and not named.found):
        return named.found
    if len(sources) == 1 and not placeholders(need):
        return (sources[0].path,)
    return None


def borne_out(picked: Sequence[Source], sources: Sequence[Source], named: Named) -> list[Source]:
    """A small model runs on after its first pick, and may miss a source that the need calls by name."""
    spoken = stems(named.rest)
    called = [source for source in sources if spoken & stems(source.label)]
    first = picked[0] if picked and picked[0].files else None
    if first and called and not named.found and not spoken & stems(f"{first.label} {first.shape}"):
        picked = called
    # A table that only shares a key is needed to tell which rows have no match, or to price them.
    # "No-show" denies nothing.
    plain = Mentions(re.sub(r"\w+-\w+", " ", named.rest))
    is_matching = speaks_of(plain, "negative_word", "unmatched_word", "equal_word", "value_word")
    others = (source for source in picked[1:] if _goes_with(source, picked[:1], spoken, by_key=is_matching))
    return [*picked[:1], *others]


def with_named_columns(picked: Sequence[Source], sources: Sequence[Source], named: Named) -> list[Source]:
    """With a table that shares a key with the picks, if it alone has something that the need names."""
    spoken, picks = stems(named.rest), list(picked)
    for source in (source for source in sources if source.is_table and source not in picked):
        if _shares_a_key(source, picked) and _goes_with(source, picks, spoken, by_key=False):
            picks.append(source)
    return picks


def chosen(picked: Sequence[Source], named: Named) -> tuple[str, ...]:
    """The named files and the picks, less any that another pick holds."""
    if picked and picked[0].path == NO_MAILBOX:
        return (NO_MAILBOX,)
    whole = (
        one for one in picked if not any(one.files and set(one.files) < set(other.files) for other in picked)
    )
    return tuple(
        dict.fromkeys([*named.found, *(source.path for source in whole if source.path != NO_MAILBOX)])
    )


def _shares_a_key(source: Source, others: Sequence[Source]) -> bool:
    return any(source.path in other.related or other.path in source.related for other in others)


def _goes_with(source: Source, main: Sequence[Source], spoken: set[str], *, by_key: bool = True) -> bool:
    """It shares a key with them, or the need speaks of something that it has and they lack."""
    if by_key and _shares_a_key(source, main):
        return True
    # Two documents may both be "the quotes", but a second table must bring something new.
    covered = stems(" ".join(f"{other.label} {other.shape}" for other in main if other.is_table))
    # A table that has no column in common with them could not be joined, so only its name can call for it.
    is_apart = source.is_table and not stems(source.shape) & covered
    return bool(spoken & stems(source.label if is_apart else f"{source.label} {source.shape}") - covered)
