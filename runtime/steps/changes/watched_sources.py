"""Reading what a crew of tasks watches, and comparing it with what the team has reported."""

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.paths import is_virtual, within
from orkeon.runtime.data.values import Document
from orkeon.runtime.sandbox.locations import files_at
from orkeon.runtime.steps.changes.exports import sound_news, with_line_end
from orkeon.runtime.steps.changes.news import compare, source_of
from orkeon.runtime.steps.changes.watch import Watch
from orkeon.runtime.steps.job import Job
from orkeon.runtime.steps.memory import Memory
from orkeon.runtime.steps.series import later_version
from orkeon.runtime.steps.snapshot import Snapshot, snapshot_of
from orkeon.runtime.tools.toolbox import Toolbox


def look(names: tuple[str, ...], job: Job, toolbox: Toolbox) -> Watch:
    memory = job.memory or Memory()
    documents: dict[str, Document] = {}
    unreadable = []
    latest = {name: later_version(name, job.mounts, names) or name for name in names}
    for name in names:
        for file in [name] if not is_virtual(name) else files_at(name, job.mounts):
            try:
                documents[file] = toolbox.open(latest.get(file, file))
            except OrkeonError:
                if file == name:
                    raise
                unreadable.append(file)
    news = {}
    for file, document in documents.items():
        now = with_line_end(snapshot_of(source_of(file, job), document), latest.get(file, file), job)
        old = memory.find(now.source)
        is_guarded = job.memory is not None and (old or file in names)
        news[file] = sound_news(old, now, None, file, job) if is_guarded else compare(old, now)
    for known in memory.snapshots:
        file = known.source.name
        is_gone = file not in news and file not in unreadable and any(within(file, name) for name in names)
        if is_gone and known.source.is_same(source := source_of(file, job)):
            news[file] = compare(known, Snapshot(source))
    return Watch(news, documents, tuple(unreadable))
