"""Finding sources on the disk, and reading their text."""

import io
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from orkeon.grammar.bounds import MAX_SOURCE_BYTES
from orkeon.grammar.errors import OrkeonError, system_cause
from orkeon.grammar.texts import Wording

SCRIPT = "crew.ork.ts"
YAML = (".yaml", ".yml")
_HEADS = ("config", "crew")
_ENTITIES = ("agents", "tasks", "steps")
_SOURCE_NAMES = (".ork", ".ork.ts", "brief.json", "blueprint.json")
_SECTION = re.compile(rb"^(agents|tasks|steps|goal):", re.MULTILINE)


def read_text(path: Path) -> str:
    """A Unicode file, with or without a byte order mark, with its line ends made plain."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SOURCE_BYTES + 1)
    except OSError as error:
        message = Wording("folders.unreadable", path=path, cause=system_cause(error))
        raise OrkeonError("FORGE-SOURCE-UNREADABLE", message) from None
    if len(data) > MAX_SOURCE_BYTES:
        raise _too_large(path)
    try:
        return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        message = Wording("folders.not_utf8", line=line, path=path)
        raise OrkeonError("FORGE-SOURCE-UNREADABLE", message) from None


def read_crew_files(folder: Path) -> dict[str, str]:
    """The YAML of a crew folder, by relative path. A lone YAML file is the crew, whatever its name."""
    top = _yaml_files(folder)
    entities = [path for name in _ENTITIES for path in _yaml_files(folder / name)]
    paths = [path for path in top if path.stem in _HEADS + _ENTITIES] + entities
    files, size = {}, 0
    for path in paths or (top if len(top) == 1 else ()):
        text = files[path.relative_to(folder).as_posix()] = read_text(path)
        size += len(text)
        if size > MAX_SOURCE_BYTES:
            raise _too_large(folder)
    return files


def is_crew(folder: Path) -> bool:
    names = (SCRIPT, *(stem + suffix for stem in _HEADS for suffix in YAML))
    return any((folder / name).is_file() for name in names) or _has_entities(folder)


def crew_folder_of(file: Path) -> Path | None:
    """The folder to read instead of a file that is only a part of its crew."""
    folder = file.parent
    if file.suffix.lower() not in YAML or not file.is_file():
        return None
    if folder.name in _ENTITIES and any(path.stem in _HEADS for path in _yaml_files(folder.parent)):
        return folder.parent
    return folder if file.stem in _HEADS + _ENTITIES and _has_entities(folder) else None


def discover(path: Path) -> Iterator[Path]:
    """The sources at or beneath a path. Hidden folders are left out."""
    found = False
    for folder, folders, files in os.walk(path):
        here = Path(folder)
        if _has_entities(here) or is_crew(here / "crew"):
            folders.clear()
            sources = [here]
        else:
            folders[:] = sorted(name for name in folders if not name.startswith((".", "node_modules")))
            sources = [here / name for name in sorted(files) if _is_source(here / name)]
        found = found or bool(sources)
        yield from sources
    if not found:
        yield crew_folder_of(path) or path


def _is_source(file: Path) -> bool:
    if (
        file.name.startswith(".")
        or not file.name.lower().endswith(_SOURCE_NAMES + YAML)
        or not file.is_file()
    ):
        return False
    if file.suffix.lower() not in YAML:
        return True
    # Most YAML belongs to other tools.
    with file.open("rb") as stream:
        sections = set(_SECTION.findall(stream.read(MAX_SOURCE_BYTES)))
    return sections >= {b"agents", b"tasks"} or sections >= {b"goal", b"steps"}


def _has_entities(folder: Path) -> bool:
    """Other tools keep a tasks/ or an agents/ too, so one alone is not enough."""
    names = (name + suffix for name in _HEADS + _ENTITIES for suffix in YAML)
    kinds = [name for name in names if (folder / name).is_file()]
    kinds += [name for name in _ENTITIES if _yaml_files(folder / name)]
    return len(kinds) > 1 and any(name.startswith(_ENTITIES) for name in kinds)


def _yaml_files(folder: Path) -> list[Path]:
    """Hidden files are left out: they are an editor's or an archive's, never an entity."""
    paths = sorted(folder.iterdir(), key=lambda path: path.name) if folder.is_dir() else []
    return [
        path
        for path in paths
        if path.suffix.lower() in YAML and not path.name.startswith(".") and path.is_file()
    ]


def _too_large(path: Path) -> OrkeonError:
    message = Wording("folders.too_large", path=path, size=MAX_SOURCE_BYTES // 2**20)
    return OrkeonError("over-limit", message)
