"""Evidence for an output that is judged on its own, with no run and so no call log."""

from collections.abc import Iterable
from pathlib import Path

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Brief
from orkeon.rules.catalogue import writer_for
from orkeon.runtime.documents.reading import read_document, read_text
from orkeon.runtime.mounts import MAX_WRITTEN_FILES, Mount, Mounts
from orkeon.runtime.verdict.evidence import Evidence

# Nobody reads these as they are written; other text formats are graded with their syntax.
_ENCODED = (".pdf", ".eml")


def evidence_on_disk(brief: Brief, output: Path, read: Path, hidden: Iterable[Path] = ()) -> Evidence:
    output, hidden = output.resolve(), tuple(hidden)
    if output.is_dir():
        delivered = Mounts([Mount(output, "/output", False)], hidden)
        listing = delivered.files("/output", limit=MAX_WRITTEN_FILES)
        if not listing.complete:
            raise OrkeonError(
                "OUTPUT-UNREADABLE",
                f"{output} holds over {MAX_WRITTEN_FILES} files, or some that cannot be listed; "
                "give --output a folder of deliverables only",
            )
        paths = listing.paths
    else:
        delivered, paths = Mounts([Mount(output.parent, "/output", False)]), (f"/output/{output.name}",)

    texts: dict[str, str] = {}
    gaps: list[str] = []
    for path in paths:
        data = delivered.read_bytes(path)
        if writer_for(path) or path.lower().endswith(_ENCODED):
            document = read_document(path, data)
            texts[path] = document.text
            gaps += document.gaps
        else:
            texts[path] = read_text(path, data)

    # An output that lies among the inputs must not vouch for its own numbers.
    inputs = Mounts([Mount(read, "/workspace", False)], (*hidden, *map(delivered.real, paths)))
    given = brief.sample | ({"initial_context": brief.initial_context} if brief.initial_context else {})
    return Evidence("\n\n".join(texts.values()), texts, inputs, given=given, unread=tuple(gaps))
