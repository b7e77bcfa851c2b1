"""Reports: earlier outputs are laid out once, and each format has a writer."""

from collections.abc import Mapping, Sequence
from datetime import date
from importlib import import_module

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import ReportStep
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.values import Table, Value
from orkeon.runtime.steps.report.layout import lay_out
from orkeon.runtime.steps.report.model import Note

__all__ = ["SUFFIXES", "Note", "render"]

# Each is imported when it is needed, since Word and Excel take long to load.
_WRITERS = {
    ".md": "to_markdown",
    ".txt": "to_text",
    ".csv": "to_csv",
    ".json": "to_json",
    ".xlsx": "to_excel",
    ".docx": "to_word",
    ".html": "to_html",
}
SUFFIXES = tuple(_WRITERS)
_MAX_ROWS = {".docx": 10_000, ".html": 100_000, ".xlsx": 1_000_000}


def render(
    step: ReportStep,
    outputs: Mapping[str, Value],
    *,
    title: str,
    today: date,
    language: str,
    suffix: str,
    notes: Sequence[Note] = (),
    preview_rows: int | None = None,
) -> bytes:
    """With `preview_rows`, a longer table shows its first rows and says so. Its total is still of all."""
    suffix = suffix.lower()
    if suffix not in _WRITERS:
        message = Wording("report_faults.unknown_format", suffix=suffix, known=", ".join(SUFFIXES))
        raise OrkeonError("REPORT-FORMAT", message)
    for section in step.sections:
        value, limit = outputs[section.step], _MAX_ROWS.get(suffix)
        if limit and preview_rows is None and isinstance(value, Table) and len(value.rows) > limit:
            raise OrkeonError(
                "REPORT-TOO-LARGE",
                Wording(
                    "report_faults.too_many_rows",
                    step=section.step,
                    rows=len(value.rows),
                    suffix=suffix,
                    limit=limit,
                ),
            )
    report = lay_out(step, outputs, title, today, language, notes, preview_rows)
    content: bytes = import_module(f"{__name__}.{_WRITERS[suffix]}").write(report)
    return content
