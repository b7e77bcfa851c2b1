"""Small sources for the tests of the back ends, and ways to look at what is compiled from them."""

import json
from pathlib import Path

HOSTILE = [
    'it\'s "quoted" and "odd',
    "$(touch gone) `touch gone` $HOME ${X}",
    "100% %PATH% %1 %~dp0",
    "a & b | c < d > e ^ f (g) ; #",
    "wow! !PATH! ^!",
    'back\\slash \\" \\\\% end\\',
    "équipe “à” l’été 价格",
]


def write_source(path, goal="Digest the offers", tasks=("digest",), **brief):
    """A brief and a blueprint in one JSON file. `brief` adds fields to the brief."""
    program = {
        "brief": {
            "goal": goal,
            "acceptance": [{"id": "A1", "statement": "Under 150 words", "kind": "must"}],
            **brief,
        },
        "blueprint": {
            "crew": {"name": "offers", "goal": goal},
            "agents": [{"key": "writer", "role": "Analyst", "goal": "Be exact", "tools": ["file_read"]}],
            "tasks": [
                {
                    "key": key,
                    "description": "Summarise /workspace/offers.txt.",
                    "expectedOutput": "A list",
                    "agent": "writer",
                    "deliverable": f"/output/{key}.md",
                }
                for key in tasks
            ],
        },
    }
    Path(path).write_text(json.dumps(program), "utf-8")
    return path


def tree(folder):
    """Every file's bytes, and None for every folder."""
    paths = sorted(Path(folder).rglob("*"))
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None for path in paths
    }
