"""A query as a form, in which the model picks each clause among options."""

from collections.abc import Iterable, Iterator
from typing import Any

from attrs import evolve

from orkeon.forge.answer_schemas import choices, record
from orkeon.forge.planning.queries.clause_options import Options
from orkeon.grammar.frozen import frozen
from orkeon.runtime.models.base import JsonSchema

# Hosted services refuse a schema with more than a thousand choices in all.
_MOST_CHOICES = 400


@frozen
class Form:
    source: str
    where: tuple[str, ...] = ()
    per: tuple[str, ...] = ()
    figures: tuple[str, ...] = ()
    sort: str = "none"
    top: int = 0


def schema_for(source: str, options: Options) -> JsonSchema:
    def one_of(*values: object) -> JsonSchema:
        return {"type": "string" if isinstance(values[0], str) else "integer", "enum": list(values)}

    return record(
        **{"from": one_of(source)},
        where=choices(list(options.conditions)[:_MOST_CHOICES]),
        figures=choices(list(options.figures)[:_MOST_CHOICES], most=3),
        per=choices(options.groups, most=2),
        sort=one_of(*options.orders),
        top=one_of(0, *options.tops) if options.tops else None,
    )


def form_of(reply: dict[str, Any]) -> Form:
    where, per, figures = (tuple(dict.fromkeys(reply.get(name, ()))) for name in ("where", "per", "figures"))
    return Form(reply["from"], where, per, figures, reply["sort"], reply.get("top", 0))


def neighbours(form: Form, options: Options) -> Iterator[Form]:
    """Every form that differs from this one in a single choice."""
    yield from (evolve(form, where=where) for where in _changed(form.where, options.conditions))
    yield from (evolve(form, per=per) for per in _changed(form.per, options.groups))
    yield from (evolve(form, figures=figures) for figures in _changed(form.figures, options.figures))
    yield from (evolve(form, sort=sort) for sort in options.orders if sort != form.sort)
    yield from (evolve(form, top=top) for top in (0, 1, *options.tops) if top != form.top)


def _changed(chosen: tuple[str, ...], offered: Iterable[str]) -> list[tuple[str, ...]]:
    """With one dropped, one added, or one replaced."""
    fewer = [tuple(other for other in chosen if other != one) for one in chosen]
    return [*fewer, *((*rest, new) for rest in (chosen, *fewer) for new in offered if new not in chosen)]
