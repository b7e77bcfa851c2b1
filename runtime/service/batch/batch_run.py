"""Running a crew once for each input, with only a few inputs in memory at a time."""

from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait

from attrs import evolve

from orkeon.driver.transaction import recover
from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.paths import OUTPUT, root_of
from orkeon.grammar.texts import Wording
from orkeon.runtime.engine.preflight import filled, input_paths, require_roots, require_variables, unfilled
from orkeon.runtime.events import Emit
from orkeon.runtime.service.batch.batch_inputs import Files, Item, Rows
from orkeon.runtime.service.batch.gather import gather
from orkeon.runtime.service.batch.outcomes import Ledger
from orkeon.runtime.service.batch.work import Done
from orkeon.runtime.service.batch_summary import Summary
from orkeon.runtime.service.request import RunRequest, with_variables
from orkeon.runtime.service.state import exclusive, require_no_links
from orkeon.runtime.steps.job import Job


@frozen
class Workforce:
    """Who does the runs, and how many at once."""

    executor: Executor
    work: Callable[[RunRequest, Mapping[str, bytes]], Done]
    jobs: int
    # The model's name, when it is known here.
    model: str = ""


def check_batch(request: RunRequest, job: Job, items: Rows | Files) -> list[str]:
    """Refuse what would fail for every input alike. Gives the placeholders that will stay as typed."""
    mounted = {root: mount.writable for root, mount in job.mounts.roots.items()}
    needs_output = evolve(request.crew, mounts=(*request.crew.mounts, OUTPUT))
    require_roots(needs_output, mounted | ({items.root: False} if items.root else {}))
    if not mounted[OUTPUT]:
        raise OrkeonError("RUN-MOUNT-MISSING", Wording("batch.no_output", root=OUTPUT))
    first = evolve(job, variables=with_variables(request, next(iter(items)).variables).variables)
    require_variables(request.crew, first)
    return unfilled(request.crew, first)


def run_each(request: RunRequest, job: Job, items: Rows | Files, workforce: Workforce, emit: Emit) -> Summary:
    ledger = Ledger(request, job.mounts, workforce.model)
    summary = Summary(len(items))
    running: dict[Future[Done], tuple[Item, RunRequest, str]] = {}

    def count(item: Item, skipped: bool, problem: str = "") -> None:
        entry = ledger.entry(item)
        summary.skipped += skipped
        summary.unverified += entry["unverified"]
        summary.statuses[entry["status"]] += 1
        for criterion, result in entry["criteria"].items():
            summary.criteria[criterion][result] += 1
        emit("input.finished", input=item.label, folder=item.name, status=entry["status"], skipped=skipped)
        if problem:
            emit("warning", message=Wording("errors.about", name=item.label, message=problem))
        emit("progress", text=Wording("batch.inputs"), done=summary.statuses.total(), total=summary.total)

    def settle(item: Item, own: RunRequest, fingerprint: str, done: Done) -> None:
        named = input_paths(filled(own.crew, own.variables))
        shared = [path for path in (*named, *done.read) if root_of(path) != items.root]
        try:
            ledger.record(item, fingerprint, done, shared)
        except OrkeonError as error:
            done = Done(Exit.FAILED, error.message, tokens=done.tokens)
            ledger.record(item, fingerprint, done, ())
        summary.tokens += done.tokens
        count(item, skipped=False, problem=done.problem)

    def wait_until(at_most: int) -> None:
        while len(running) > at_most:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                error = future.exception()
                settle(*running.pop(future), Done(Exit.FAILED, repr(error)) if error else future.result())

    require_no_links(ledger.folder)
    with exclusive(ledger.folder, "each"):
        recover(ledger.folder)
        emit("progress", text=Wording("batch.inputs"), done=0, total=summary.total)
        for item in items:
            own = with_variables(request, item.variables)
            try:
                files = items.files(item)
            except OrkeonError as error:
                settle(item, own, "", Done(Exit.FAILED, error.message))
                continue
            fingerprint = ledger.fingerprint(own.variables, files)
            if ledger.is_current(item, fingerprint):
                count(item, skipped=True)
            else:
                running[workforce.executor.submit(workforce.work, own, files)] = (item, own, fingerprint)
                wait_until(workforce.jobs - 1)
        wait_until(0)
        summary.results = gather(items, ledger)
    return summary
