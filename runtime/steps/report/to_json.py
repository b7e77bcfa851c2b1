"""For programs: typed columns, and numbers with every digit."""

import json
from datetime import date, timedelta
from decimal import Decimal

from orkeon.compiler.recipe.display_names import heading_of
from orkeon.runtime.data.values import Json, Text
from orkeon.runtime.steps.report.model import Part, Report


def write(report: Report) -> bytes:
    content = {
        "title": report.title,
        "date": report.today,
        "sources": list(report.sources),
        "notes": list(report.notes),
        "sections": [_section(part) for part in report.parts],
    }
    return (_encoded(content, "") + "\n").encode(errors="replace")


def _section(part: Part) -> dict[str, object]:
    named: dict[str, object] = {"step": part.key, "title": part.title}
    if isinstance(part.value, Text):
        return named | {"text": part.value.text}
    if isinstance(part.value, Json):
        return named | {"data": part.value.data}
    names = part.value.names
    return named | {
        "columns": [
            {"name": c.name, "heading": heading_of(c), "type": c.type, "unit": c.unit}
            for c in part.value.columns
        ],
        "rows": [dict(zip(names, row, strict=True)) for row in part.value.rows],
        "totals": part.totals,
    }


def _encoded(value: object, indent: str) -> str:
    """`json` would write a decimal as a float, or as text."""
    inner = indent + "  "
    match value:
        case Decimal():
            return f"{value:f}" if value.is_finite() else "null"
        case date():
            return f'"{value.isoformat()}"'
        case timedelta():
            return json.dumps(value.total_seconds())
        case dict() if value:
            pairs = [f"{_encoded(str(key), '')}: {_encoded(item, inner)}" for key, item in value.items()]
            if not any(isinstance(item, dict | list) for item in value.values()):
                return "{" + ", ".join(pairs) + "}"
            return "{\n" + ",\n".join(inner + pair for pair in pairs) + f"\n{indent}}}"
        case list() if value:
            return "[\n" + ",\n".join(inner + _encoded(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)
