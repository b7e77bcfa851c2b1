"""How often an office job comes out right: forged on day 1, then run from its folder on day 2."""

import json
import re
import shutil
import statistics
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import click
from office.scoring import faults
from office.user import User


@dataclass
class Result:
    name: str
    seconds: float
    conforming: bool
    day1: list[str]
    day2: list[str]
    day2_tokens: int

    @property
    def right(self) -> bool:
        return not self.day1 and not self.day2


def attempt(job: Path, user: User, changes: list[str]) -> Result:
    def scored(day: int, output: Path) -> list[str]:
        files = sorted(output.glob("*"))
        return (
            faults(json.loads((job / f"expected{day}.json").read_bytes()), files) if files else ["no result"]
        )

    shutil.copytree(job / "day1", user.folder / "in", copy_function=shutil.copyfile)
    conforming, seconds = user.forge((job / "need.txt").read_text("utf-8").strip(), changes)
    if not user.promote():
        return Result(job.name, seconds, conforming, ["not promoted"], [], 0)
    trial = json.loads((user.session / "verdict.json").read_bytes())["run"]
    day1 = scored(1, user.session / f"runs/{trial}/output")
    for file in (job / "day2").iterdir():
        shutil.copyfile(file, user.folder / "in" / file.name)
    # No model is named from here on, so a team that needed one would be refused.
    user.run()
    runs = json.loads(user.type("orkeon", "history", "team", "--json").stdout)
    tokens = sum(run.get("tokens") or 0 for run in runs)
    return Result(job.name, seconds, conforming, day1, scored(2, user.folder / "team/output"), tokens)


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("jobs")
@click.argument("work", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.option("--only", default="", help="A pattern that the names of the jobs must match.")
@click.argument("flags", nargs=-1)
def main(jobs: str, work: Path, only: str, flags: tuple[str, ...]) -> None:
    """JOBS is a folder of jobs, or a module of bench/office. WORK keeps all that is made, for reading.

    Other flags, such as --provider local, go to the forge.
    """
    source, changes = Path(jobs).resolve(), {}
    if not source.is_dir():
        source, module = work / "jobs", import_module(f"office.{jobs}")
        # What the user asks for in words, once they have seen a job's first result.
        changes = getattr(module, "CHANGES", {})
        for job in module.JOBS:
            shutil.rmtree(source / job.name, ignore_errors=True)
            job.write(source / job.name)
    results = []
    for need in sorted(source.glob("*/need.txt")):
        if re.search(only, need.parent.name):
            user = User(work / need.parent.name, flags)
            results.append(result := attempt(need.parent, user, changes.get(need.parent.name, [])))
            verdict = "conforming" if result.conforming else "unverified"
            wrong = "; ".join([*result.day1[:2], *result.day2[:2]])
            click.echo(f"{result.name}: {wrong or 'right'}, {verdict}, {result.seconds:.0f} s")
    right = [result for result in results if result.right]
    click.echo(f"right on both days: {len(right)} of {len(results)}")
    click.echo(f"right but unverified: {sum(not result.conforming for result in right)}")
    click.echo(f"wrong but conforming: {sum(result.conforming and not result.right for result in results)}")
    click.echo(f"tokens on day 2: {sum(result.day2_tokens for result in results)}")
    click.echo(f"median time to forge: {statistics.median(result.seconds for result in results):.0f} s")


if __name__ == "__main__":
    main()
