"""The tools for plain files and folders."""

import codecs
import math
import re
import time
from contextlib import suppress
from fnmatch import fnmatchcase

from orkeon.grammar.errors import OrkeonError
from orkeon.rules.catalogue import can_read, reader_for, writer_for
from orkeon.runtime.data.documents import read_text
from orkeon.runtime.data.values import Document
from orkeon.runtime.data.writing import defused
from orkeon.runtime.sandbox.mounts import MAX_LISTED, Listing, normalise
from orkeon.runtime.tools.arguments import BadArguments
from orkeon.runtime.tools.passage import Passage, lines_of
from orkeon.runtime.tools.tool_context import ToolContext, ToolError

SEARCH_SECONDS = 10
_MAX_REPEATS = 100_000


def file_read(
    bench: ToolContext, path: str, encoding: str = "", max_length: int | None = None, limit: int | None = None
) -> Passage:
    with bench.opened(path) as (path, data):
        if not can_read("file_read", path):
            raise ToolError(f"{path} is not a text file; {reader_for(path)} reads it")
        text = read_text(path, data, _codec(encoding) if encoding else None)
    document = Document(text)
    # Checks want the tables of a well-formed file. A malformed one is still text.
    with suppress(OrkeonError):
        document = document if encoding else bench.parse(path, data)
    bench.record(path, document)
    return Passage(lines_of(text, max_length), (path,), max_pieces=limit, max_chars=max_length)


def file_write(
    bench: ToolContext,
    path: str,
    content: str,
    encoding: str = "utf-8",
    append: bool = False,
    create_backup: bool = False,
) -> str:
    path = normalise(path)
    if not can_read("file_read", path):
        way_out = f"{writer_for(path)} writes it" if writer_for(path) else "choose another format"
        raise ToolError(f"{path} is not a text file; {way_out}")
    with bench.writing:
        earlier = (
            bench.mounts.read_bytes(path) if (append or create_backup) and bench.mounts.exists(path) else b""
        )
        try:
            text = earlier.decode(_codec(encoding)) + content if append else content
            data = defused(path, text).encode(_codec(encoding))
        except UnicodeError:
            raise BadArguments(f"{encoding} does not suit this file or text; name another encoding") from None
        if create_backup and earlier:
            bench.mounts.write_bytes(f"{path}.bak", earlier)
        bench.mounts.write_bytes(path, data)
    return f"Wrote {path}."


def directory_read(
    bench: ToolContext, path: str, recursive: bool = False, pattern: str = "*", max_results: int | None = None
) -> Passage | str:
    if normalise(path) == "/":
        return "\n".join(f"{root}/" for root in sorted(bench.mounts.roots))
    listing = bench.mounts.files(path, recursive or "/" in pattern)
    entries = sorted([*listing.paths, *(f"{folder}/" for folder in listing.folders)])
    return _found(bench, path, [e for e in entries if _matches(e, path, pattern)], listing, max_results)


def glob(bench: ToolContext, path: str, pattern: str, max_results: int | None = None) -> Passage:
    listing = bench.mounts.files(path, recursive="/" in pattern or "**" in pattern)
    return _found(bench, path, [p for p in listing.paths if _matches(p, path, pattern)], listing, max_results)


def grep(
    bench: ToolContext,
    path: str,
    pattern: str,
    glob: str = "*",
    case_insensitive: bool = False,
    max_results: int | None = None,
    max_files: int = MAX_LISTED,
    output_mode: str = "content",
) -> Passage:
    import regex

    # The engine unrolls counted repeats as it compiles, where no time limit applies.
    if math.prod(int(count) or 1 for count in re.findall(r"\{\s*(\d+)", pattern)) > _MAX_REPEATS:
        raise BadArguments("the pattern repeats too many times")
    try:
        expression = regex.compile(pattern, regex.IGNORECASE if case_insensitive else 0)
    except regex.error as error:
        raise BadArguments(f"the pattern is not a regular expression: {error}") from None
    listing = bench.mounts.files(path)
    files = [file for file in listing.paths if _matches(file, path, glob)]
    skipped, lines = files[max_files:], []
    deadline = time.monotonic() + SEARCH_SECONDS
    for file in files[:max_files]:
        try:
            found = [
                f"{file}:{number}: {line}"
                for number, line in enumerate(_searchable(bench, file).split("\n"), 1)
                if expression.search(line, timeout=max(deadline - time.monotonic(), 0))
            ]
        except OrkeonError:
            skipped.append(file)
            continue
        except TimeoutError:
            raise ToolError(f"the search took over {SEARCH_SECONDS} s; narrow the pattern or path") from None
        if found:
            shown = {"files_with_matches": [file], "count": [f"{file}: {len(found)}"]}.get(output_mode, found)
            lines += shown
            if bench.is_input(file):
                bench.ledger.record_result(file, "\n".join(shown))
    notes = [f"{len(skipped)} file(s) were not searched, such as {skipped[0]}"] if skipped else []
    text = "\n".join(lines) or "No match."
    return Passage(lines_of(text), max_pieces=max_results, notes=(*notes, *_overflow(listing)))


def _searchable(bench: ToolContext, path: str) -> str:
    data = bench.mounts.read_bytes(path)
    return read_text(path, data) if can_read("file_read", path) else bench.parse(path, data).text


def _found(bench: ToolContext, folder: str, paths: list[str], listing: Listing, limit: int | None) -> Passage:
    if inputs := [path for path in paths if bench.is_input(path.rstrip("/"))]:
        bench.ledger.record_result(normalise(folder), "\n".join(inputs))
    return Passage(lines_of("\n".join(paths) or "No file."), max_pieces=limit, notes=_overflow(listing))


def _overflow(listing: Listing) -> tuple[str, ...]:
    return () if listing.complete else ("Some entries are left out; name a smaller folder",)


def _matches(path: str, folder: str, pattern: str) -> bool:
    """A pattern with no slash applies to the name alone. Letter case does not count."""
    start = f"{normalise(folder)}/".casefold()
    relative = path.casefold().rstrip("/").removeprefix(start)
    pattern = pattern.casefold().removeprefix(start).removeprefix("./")
    if "/" not in pattern:
        relative = relative.rpartition("/")[2]
    elif "**" not in pattern and pattern.count("/") != relative.count("/"):
        return False
    choice = re.fullmatch(r"(.*)\{([^{}]*)\}(.*)", pattern)
    forms = [choice[1] + option + choice[3] for option in choice[2].split(",")] if choice else [pattern]
    return any(fnmatchcase(relative, one) for form in forms for one in (form, form.replace("**/", "")))


def _codec(encoding: str) -> str:
    try:
        "".encode(name := codecs.lookup(encoding).name)
    except (LookupError, ValueError):
        raise BadArguments(f"there is no encoding {encoding[:40]!r}") from None
    return name
