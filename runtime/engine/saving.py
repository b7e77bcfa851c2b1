"""A run's log to and from JSON data, so that it can be graded again."""

from datetime import date
from functools import cache
from typing import TYPE_CHECKING, Any

from attrs import evolve

from orkeon.grammar.json.stored import Format
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.storing import from_data, to_data
from orkeon.runtime.data.values import Table, Text, Value
from orkeon.runtime.engine.log import ReportLog, RunLog
from orkeon.runtime.steps.memory import Memory
from orkeon.runtime.steps.report import Note

if TYPE_CHECKING:
    from cattrs import Converter

_FORMAT = Format("run log", RunLog, "RUN-STATE-DAMAGED", "stored.run_again", newer_code="RUN-STATE-NEWER")
_NAME = "this run's saved log"
MAX_SAVED_ROWS = 10_000


def log_to_json(log: RunLog) -> dict[str, Any]:
    """Without the memory, and with only the first rows of a large table."""
    return _FORMAT.stamped(_converter().unstructure(evolve(log, memory=None)))


def log_from_json(data: dict[str, Any]) -> RunLog:
    from cattrs import BaseValidationError

    try:
        return _converter().structure(_FORMAT.migrated(data, _NAME), RunLog)
    except (BaseValidationError, AttributeError, KeyError, TypeError):
        raise _FORMAT.damaged(_NAME, Wording("stored.unreadable")) from None


@cache
def _converter() -> "Converter":
    from attrs import resolve_types
    from cattrs import Converter, override
    from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn

    from orkeon.grammar.ir import ReportStep, Section

    converter = Converter(omit_if_default=True, unstruct_collection_overrides={tuple: list})
    converter.register_unstructure_hook(date, date.isoformat)
    converter.register_structure_hook(date, lambda text, _: date.fromisoformat(text))
    values = (Value, Value | None, Table, Table | None, Text)
    converter.register_unstructure_hook_func(
        lambda kind: kind in values, lambda value: value and to_data(value, MAX_SAVED_ROWS)
    )
    converter.register_structure_hook_func(
        lambda kind: kind in values, lambda data, _: data and from_data(data)
    )
    for log in (ReportLog, RunLog):
        resolve_types(log, localns={"Note": Note, "Memory": Memory})
    for kind in (Section, ReportStep):
        omitted: Any = {"spans": override(omit=True)}
        converter.register_unstructure_hook(kind, make_dict_unstructure_fn(kind, converter, **omitted))
        converter.register_structure_hook(kind, make_dict_structure_fn(kind, converter, **omitted))
    return converter
