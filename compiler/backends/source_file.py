"""A program as one source file again."""

import json

from orkeon.grammar.ir import Program
from orkeon.grammar.json.writer import brief_to_json, crew_to_json
from orkeon.grammar.ork.writer import write_ork


def render_source(program: Program, format: str) -> str:
    """`format` is "ork" or "json"."""
    if format == "ork":
        return write_ork(program)
    parts = {
        "brief": program.brief and brief_to_json(program.brief),
        "blueprint": program.crew and crew_to_json(program.crew),
    }
    return json.dumps({key: part for key, part in parts.items() if part}, ensure_ascii=False, indent=2) + "\n"
