"""The log of an output that is judged on its own, with no run and so no call log."""

from collections.abc import Sequence
from pathlib import Path

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Brief
from orkeon.grammar.paths import OUTPUT, WORKSPACE
from orkeon.grammar.texts import Wording
from orkeon.rules.catalogue import writer_for
from orkeon.runtime.data.documents import read_document, read_text
from orkeon.runtime.data.values import Document
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.sandbox.mounts import MAX_FILE_BYTES, MAX_WRITTEN_FILES, MIB, Mount, Mounts

# Nobody reads these as they are written; other text formats are graded with their syntax.
_ENCODED = (".pdf", ".eml")


def log_on_disk(brief: Brief, output: Path, read: Path, hidden: Sequence[Path] = ()) -> tuple[RunLog, Mounts]:
    files = _files_in(output, hidden) if output.is_dir() else {f"{OUTPUT}/{output.name}": output}
    documents = {path: _document(file) for path, file in files.items()}
    texts = {path: document.text for path, document in documents.items()}
    log = RunLog(
        "\n\n".join(texts.values()),
        texts,
        given=brief.sample | ({"initial_context": brief.initial_context} if brief.initial_context else {}),
        unread=tuple(gap for document in documents.values() for gap in document.gaps),
    )
    # An output that lies among the inputs must not vouch for its own numbers.
    return log, Mounts([Mount(read, WORKSPACE, False)], (*hidden, *files.values()))


def _files_in(folder: Path, hidden: Sequence[Path]) -> dict[str, Path]:
    mounts = Mounts([Mount(folder, OUTPUT, False)], hidden)
    listing = mounts.files(OUTPUT, limit=MAX_WRITTEN_FILES)
    if not listing.complete:
        raise OrkeonError(
            "OUTPUT-UNREADABLE",
            Wording("commands.too_many_outputs", folder=folder, limit=MAX_WRITTEN_FILES),
        )
    # .gitignore and .DS_Store are nobody's deliverables.
    return {path: mounts.real(path) for path in listing.paths if "/." not in path}


def _document(file: Path) -> Document:
    with file.open("rb") as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise OrkeonError(
            "OUTPUT-UNREADABLE", Wording("commands.output_too_large", file=file, size=MAX_FILE_BYTES // MIB)
        )
    if writer_for(file.name) or file.suffix.lower() in _ENCODED:
        return read_document(str(file), data)
    return Document(read_text(str(file), data))
