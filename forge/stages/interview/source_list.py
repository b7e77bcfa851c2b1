"""What a job could read, as a short list: files, folders, series of files, mailboxes and databases."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import PurePosixPath

from attrs import evolve

from orkeon.forge.survey import DOCUMENTS, TABULAR, Survey, is_database, short
from orkeon.grammar.frozen import frozen
from orkeon.grammar.languages import likeliest
from orkeon.grammar.paths import WORKSPACE
from orkeon.grammar.steps import is_mail
from orkeon.grammar.texts import LANGUAGES
from orkeon.grammar.words import root, words
from orkeon.rules.catalogue import suffix
from orkeon.runtime.data.values import Table

_DAY = re.compile(r"(?:19|20)\d\d[-_. ]?\d\d[-_. ]?\d\d|\d\d[-_. ]\d\d[-_. ](?:19|20)\d\d")
_SERIAL = re.compile(r"[-_ (]*\d[\d\-_. ()]*$")
# From this many, numbered files are a series that will grow, and not things to set side by side.
_LONG_SERIES = {True: 5, False: 3}
_OPENED, _LARGEST_OPENED = 30, 2_000_000
_COLUMNS, _FIRST_WORDS, _SAMPLED_ROWS = 8, 5, 200
_DATABASE_TABLES = 6
_WORDS_OF_A_SENTENCE, _MOST_LEFT_OUT = 5, 30


@frozen
class Source:
    # As a brief holds it.
    path: str
    files: tuple[str, ...] = ()
    # Its columns, its first words, or what it holds.
    shape: str = ""
    # The other tables whose keys it quotes.
    related: tuple[str, ...] = ()

    @property
    def is_table(self) -> bool:
        return bool(self.files) and suffix(self.files[-1]) in TABULAR

    @property
    def label(self) -> str:
        is_folder = any(file.startswith(f"{self.path}/") for file in self.files)
        return "./" if self.path == WORKSPACE else short(self.path) + ("/" if is_folder else "")


def all_sources(survey: Survey) -> list[Source]:
    """Every document belongs to exactly one."""
    by_folder: dict[str, list[str]] = defaultdict(list)
    for path in survey.documents:
        by_folder[str(PurePosixPath(path).parent)].append(path)
    sources: list[Source] = []
    for folder, paths in by_folder.items():
        texts = [path for path in paths if suffix(path) not in TABULAR]
        if folder != WORKSPACE and len(texts) == len(paths) > 1:
            sources.append(Source(folder, tuple(paths)))
        else:
            sources += _by_series(paths, survey)
    return sources


def _scans(survey: Survey) -> Iterator[Source]:
    """Pictures come by the folder or by their ending, and not one by one: there may be hundreds."""
    piles = dict.fromkeys((str(path.parent), path.suffix) for path in map(PurePosixPath, survey.pictures))
    with_documents = {WORKSPACE, *(str(PurePosixPath(path).parent) for path in survey.documents)}
    paths = (f"{folder}/*{ending}" if folder in with_documents else folder for folder, ending in piles)
    return (Source(path, survey.within(path)) for path in dict.fromkeys(paths))


def offered(text: str, survey: Survey, most: int) -> list[Source]:
    """The sources likeliest to serve the text, each with its shape."""
    said = stems(text)

    def affinity(source: Source) -> tuple[int, int]:
        return -2 * len(said & stems(source.label)) - len(said & stems(source.shape)), source.path.count("/")

    sources = all_sources(survey)
    sources += [*_whole_sets(sources, survey), *_scans(survey)]
    # One document of a folder, when the text speaks of it alone.
    for folder in [source for source in sources if source.label.endswith("/") and source.path != WORKSPACE]:
        meant = [
            file for file in folder.files if said & stems(PurePosixPath(file).stem) - stems(folder.label)
        ]
        if len(meant) < min(len(folder.files), 4):
            sources += [Source(file, (file,)) for file in meant]
    opened = sorted(sources, key=affinity)[: max(most, _OPENED)]
    shaped = [evolve(source, shape=_shape(source, survey)) for source in opened]
    return _linked(sorted(shaped, key=affinity)[:most], survey)


def connected_source(name: str, survey: Survey) -> Source:
    return Source(name, shape=_shape(Source(name), survey))


def left_out(files: Iterable[str], survey: Survey) -> tuple[str, ...]:
    used = {file for path in files for file in survey.within(path)}
    unused: list[str] = []
    for source in all_sources(survey):
        rest = [file for file in source.files if file not in used]
        unused += [source.path] if len(rest) == len(source.files) else rest
    if len(unused) <= _MOST_LEFT_OUT:
        return tuple(unused)
    # Too many to read one by one: a folder, or a kind of file, of which nothing is used stands for them all.
    touched = set(map(_pile, used))
    return tuple(dict.fromkeys(path if _pile(path) in touched else _pile(path) for path in unused))


def _pile(path: str) -> str:
    top = short(path).partition("/")[0]
    return (
        f"{WORKSPACE}/*{PurePosixPath(top).suffix}"
        if top == short(path) and suffix(top) in DOCUMENTS
        else f"{WORKSPACE}/{top}"
    )


def tables_of(path: str, survey: Survey) -> tuple[Table, ...]:
    """Of a set of files, those of the last."""
    files = survey.within(path) if path.startswith(WORKSPACE) else ()
    return survey.read(files[-1]) if files else ()


def free_text(table: Table) -> list[str]:
    """The columns that hold sentences."""
    rows = list(islice(table.rows, 20))
    lengths = (sum(len(str(row[at] or "").split()) for row in rows) for at in range(len(table.columns)))
    return [
        name
        for name, length in zip(table.names, lengths, strict=True)
        if length >= _WORDS_OF_A_SENTENCE * len(rows) > 0
    ]


def stems(text: str) -> set[str]:
    """The words that may tell what a text is about, less their endings."""
    said = [
        word for word in words(text) if f".{word}" not in DOCUMENTS and (len(word) > 2 or word.isdecimal())
    ]
    common = likeliest(said, LANGUAGES).common
    return {root(word) for word in said if word not in common}


def _by_series(paths: Sequence[str], survey: Survey) -> Iterator[Source]:
    series: dict[tuple[str, str], list[str]] = defaultdict(list)
    for path in paths:
        pure = PurePosixPath(path)
        series[f"{pure.parent}/{_SERIAL.sub('', pure.stem)}", pure.suffix].append(path)
    for (prefix, ending), members in series.items():
        is_table = ending.lower() in TABULAR
        is_dated = any(_DAY.search(PurePosixPath(path).stem) for path in members)
        grows = (is_table and is_dated) or len(members) >= _LONG_SERIES[is_table]
        if grows and (pattern := _pattern(prefix, ending, members, survey)):
            yield Source(pattern, tuple(members))
        else:
            yield from (Source(path, (path,)) for path in members)


def _pattern(prefix: str, ending: str, members: Sequence[str], survey: Survey) -> str:
    """One that matches the series and nothing else, such as offers-archive.csv."""
    separator = re.split(r"\d", members[0].removeprefix(prefix))[0]
    patterns = (f"{start}*{ending}" for start in (prefix, prefix + separator, f"{prefix}{separator}20"))
    return next((pattern for pattern in patterns if set(survey.within(pattern)) == set(members)), "")


def _whole_sets(sources: Sequence[Source], survey: Survey) -> Iterator[Source]:
    """Loose documents whose names have nothing in common may still be one pile."""
    loose = [source.path for source in sources if source.files == (source.path,)]
    texts = [path for path in loose if suffix(path) not in TABULAR and path.count("/") == 2]
    if len(texts) < 4:
        return
    if not any(suffix(path) in TABULAR for path in survey.documents):
        yield Source(WORKSPACE, survey.documents)
        return
    for ending in sorted({PurePosixPath(path).suffix for path in texts}):
        if len(files := survey.within(f"{WORKSPACE}/*{ending}")) >= 4:
            yield Source(f"{WORKSPACE}/*{ending}", files)


def _shape(source: Source, survey: Survey) -> str:
    last = source.files[-1] if source.files else source.path
    if is_mail(last):
        mail = survey.mail(last)
        attached = [f"{item.pattern.name} ({_columns(item.table)})" for item in mail.attached[:3]]
        subjects = ", ".join(f'"{subject[:40]}"' for subject in mail.subjects[:2])
        return "; ".join([*(f"attachment {text}" for text in attached), f"messages {subjects}".strip()])
    if is_database(last):
        return "; ".join(
            f"{table.name} ({_columns(table)})" for table in survey.read(last)[:_DATABASE_TABLES]
        )
    if not _is_light(last, survey):
        return ""
    if source.is_table:
        return "; ".join(map(_columns, survey.read(last)[:3]))
    opening = " ".join(survey.text(last)[:500].split()[:_FIRST_WORDS])[:80]
    return f'"{opening}"' if len(source.files) == 1 else f'{len(source.files)} documents like "{opening}"'


def _columns(table: Table) -> str:
    sentences = free_text(table)
    return ", ".join(f"{name} (free text)" if name in sentences else name for name in table.names[:_COLUMNS])


def _is_light(path: str, survey: Survey) -> bool:
    return survey.mounts.exists(path) and survey.mounts.real(path).stat().st_size <= _LARGEST_OPENED


def _linked(sources: Sequence[Source], survey: Survey) -> list[Source]:
    """A bank statement that quotes invoice numbers belongs with the invoices, whatever its name."""
    tables = {item.path: survey.read(item.files[-1]) for item in sources if item.is_table and item.shape}
    keys = {path: _texts(found, keys_only=True) for path, found in tables.items()}
    linked = []
    for source in sources:
        cells = _texts(tables.get(source.path, ()), keys_only=False)
        cells |= {word for cell in cells for word in cell.split()}
        # Last year's edition of a table has its keys too, and adds nothing to it.
        unlike = (other.path for other in sources if other.path in keys and other.shape != source.shape)
        others = (path for path in unlike if len(keys[path] & cells) > 1)
        linked.append(evolve(source, related=tuple(others)))
    return linked


def _texts(tables: Iterable[Table], *, keys_only: bool) -> set[str]:
    return {
        cell
        for table in tables
        for row in islice(table.rows, _SAMPLED_ROWS)
        for name, cell in zip(table.names, row, strict=True)
        if isinstance(cell, str) and (not keys_only or table.key == (name,))
    }
