"""The files, folders and pages that a task's description names."""

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Task
from orkeon.grammar.paths import searched_folder, within
from orkeon.grammar.references import urls, virtual_paths
from orkeon.grammar.texts import Wording
from orkeon.runtime.sandbox.mounts import Mounts

MAX_FILES = 2000


def named_in(task: Task) -> tuple[str, ...]:
    """What a task may have to read: all that its description names, but its own deliverable."""
    own = task.deliverable.path if task.deliverable else ""
    paths = (path for path in virtual_paths(task.description) if path != own)
    return tuple(dict.fromkeys((*paths, *urls(task.description))))


def files_at(path: str, mounts: Mounts) -> tuple[str, ...]:
    if not mounts.is_dir(searched_folder(path)):
        return (path,)
    listing = mounts.files(searched_folder(path), limit=MAX_FILES)
    if not listing.complete:
        raise OrkeonError(
            "RUN-INPUT-TOO-LARGE",
            Wording("sandbox.too_many_files", path=path, limit=MAX_FILES),
        )
    return tuple(file for file in listing.paths if within(file, path))
