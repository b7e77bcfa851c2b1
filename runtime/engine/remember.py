"""What a team is to remember after a run: only the news that its result shows."""

from collections import Counter
from typing import TYPE_CHECKING

from attrs import evolve

from orkeon.grammar.ir import ReportStep, Task
from orkeon.grammar.texts import Wording, say
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.engine.runner import Runner

if TYPE_CHECKING:
    from orkeon.runtime.steps.changes.news import News


def has_nothing_new(runner: Runner) -> bool:
    """Whether all that the crew would give is about changes, and there are none."""
    run = runner.run
    tables = _table_news(runner)
    if run.job.memory is None or run.watch.has_news or any(news.count for news in tables.values()):
        return False
    tasks = [task.key for task in run.crew.tasks] if run.crew.watch else []
    about_changes = runner.downstream([*tables, *tasks])
    read = {name for inputs in runner.inputs.values() for name in inputs}
    ends = {key for key in runner.nodes if key not in read}
    shown = {name for key in ends for name in _sections(key, runner)}
    return bool(about_changes) and ends | shown <= about_changes


def remembered(log: RunLog, runner: Runner) -> RunLog:
    run = runner.run
    job = run.job
    # Code shows every row that it is given. A model may not.
    retold = list(run.watch.news.values())
    shown: list[News] = []
    for key, news in _table_news(runner).items():
        readers = [runner.nodes[name] for name, inputs in runner.inputs.items() if key in inputs]
        # A summary of mail need not name every message.
        by_model = bool(readers and news.tables) and all(isinstance(reader, Task) for reader in readers)
        (retold if by_model else shown).append(news)
    if not log.success or not (retold or shown):
        return log
    from orkeon.runtime.steps.changes.shown_news import Mentions
    from orkeon.runtime.steps.report import Note

    for doubt in filter(None, (news.doubt for news in run.watch.news.values())):
        run.emit("warning", message=doubt)
        log = evolve(log, notes=(*log.notes, Note("warning", text=doubt)))
    kinds = sum((news.kinds for news in (*retold, *shown)), Counter[str]())
    log = evolve(log, news={kind: kinds[kind] for kind in ("new", "changed", "gone")})
    result = Mentions("\n".join(log.deliverables.values()) or log.output) if retold else Mentions("")
    left = [news.left_out_of(result) for news in retold]
    waiting = sum(news.count for news in left)
    fresh = sum(news.kinds["new"] + news.kinds["changed"] for news in retold)
    if job.memory is None:
        return log
    if fresh and waiting == sum(news.count for news in retold):
        log = evolve(log, unread=(*log.unread, say(job.language, "steps.none_shown", count=fresh)))
    elif waiting:
        run.emit("warning", message=Wording("steps.left_out", count=waiting))
    if run.toolbox.failed_fetches:
        return log
    snapshots = [news.undone() if news.count else news.now for news in left] + [news.now for news in shown]
    return evolve(log, memory=job.memory.updated(snapshots))


def _table_news(runner: Runner) -> "dict[str, News]":
    return {key: result.news for key, result in runner.results.items() if result.news}


def _sections(key: str, runner: Runner) -> tuple[str, ...]:
    return runner.inputs[key] if isinstance(runner.nodes[key], ReportStep) else ()
