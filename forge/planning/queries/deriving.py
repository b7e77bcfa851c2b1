"""The model writes the query once in SQL and once as a form. The rules and the data then choose."""

from collections.abc import Collection

from attrs import evolve

from orkeon.forge.answer_schemas import choice, record
from orkeon.forge.planning.queries.candidates import Candidate, Derived, Proposer
from orkeon.forge.planning.queries.clause_options import Options
from orkeon.forge.planning.queries.form import form_of, neighbours, schema_for
from orkeon.forge.planning.queries.form_sql import sql_of
from orkeon.forge.planning.queries.scope import Scope, Source, sources
from orkeon.forge.planning.queries.tidying import readable


def derive(proposer: Proposer) -> Derived:
    written, formed = proposer.written("job", wanted="SQL"), _formed(proposer)
    # Told of a fault, a small model writes the same query again, so it is asked only as a last resort.
    if written.flaws and (formed.flaws or not proposer.model.info.profile.small):
        written = proposer.repaired(written)
    derived = proposer.settled(formed, written)
    return evolve(derived, sql=readable(derived.sql, proposer.shapes))


def write(proposer: Proposer) -> str:
    """A query over tables whose rows are not known yet. Empty if the model writes none that runs."""
    written = proposer.written("job", wanted="SQL")
    if written.result is None:
        written = proposer.repaired(written)
    return "" if written.result is None else written.sql


def _formed(proposer: Proposer) -> Candidate:
    offered = sources(proposer.shapes)
    name = _source_among(offered, proposer)
    first, own = _formed_from(name, offered[name], proposer), offered[name]
    # No change of a clause brings in a second table, or turns a join into the rows that it leaves out.
    unmatched = [label for label, other in offered.items() if other.condition and other != own]
    joined = [label for label, other in offered.items() if set(other.tables) > set(own.tables)]
    if not first.flaws or not (unmatched or joined):
        return first
    name = _source_among(unmatched or joined, proposer)
    second = _formed_from(name, offered[name], proposer)
    return second if second.flaws < first.flaws else first


def _source_among(names: Collection[str], proposer: Proposer) -> str:
    if len(names) == 1:
        return next(iter(names))
    return str(proposer.ask("job", record(**{"from": choice(names)}), wanted="Form")["from"])


def _formed_from(name: str, source: Source, proposer: Proposer) -> Candidate:
    options = Options(Scope(proposer.shapes, source))
    return proposer.narrowed(
        form_of(proposer.ask("job", schema_for(name, options), wanted="Form")),
        lambda form: neighbours(form, options),
        lambda form: sql_of(form, options, proposer.language),
    )
