"""What the page may ask of a session, and the `orkeon forge` command that each request becomes.

A user's words are never taken for a verb or a flag: most travel on stdin, or after an option's `=`.
"""

from typing import Any

from orkeon.forge.session.machine import State
from orkeon.forge.starting import MAX_NEED_CHARACTERS
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording
from orkeon.runtime.settings_layers import load_settings
from orkeon.studio.children import EVENTS, UNNAMED, Children, out_of_date
from orkeon.studio.folders import located, no_files
from orkeon.studio.known_teams import remember
from orkeon.studio.team_actions import switch_schedule, timing_options
from orkeon.studio.unlocked_session import Glance, glance

# The decisions that start a trial. The others stop short of one.
_AGAIN = ("retry", "refine")


@frozen
class SessionActions:
    """Each public method is one request; its parameters are the fields of the request's body."""

    _children: Children

    def begin(self, need: str, folder: str) -> str:
        if len(need) > MAX_NEED_CHARACTERS:
            message = Wording("sessions.no_need", limit=MAX_NEED_CHARACTERS)
            raise OrkeonError("FORGE-BRIEF-INCOMPLETE", message)
        read = located(folder) if folder.strip() else no_files()
        if not folder.strip():
            read.mkdir(parents=True, exist_ok=True)
        # With a space before it, which the forge strips, no need reads as an option.
        arguments = ["forge", EVENTS, f"--read={read}", "--dry", f" {need}"]
        return self._children.start_session("resume", arguments)[0]

    def answer(self, slug: str, topic: str, text: str) -> None:
        self._children.answer(slug, topic, "user.message", text=text)

    def change(self, slug: str, topic: str, changes: list[Any], confirm: bool) -> None:
        """Change the brief in answer to a question."""
        self._children.answer(slug, topic, "brief.changed", changes=changes, confirm=confirm)

    def amend(self, slug: str, seen: str, changes: list[Any]) -> None:
        """Change a brief that was settled."""
        options = ["--edit", "--dry"]
        child = self._children.start(slug, "amend", _resume(_as_seen(slug, seen), *options))
        child.send("brief.changed", changes=changes, revision=seen)
        child.say_no_more()
        child.wait_until(lambda live: live.stage in ("blueprint", "verdict"))

    def resume(self, slug: str, read: str = "") -> None:
        """Go on as far as the pause before the trial, in another folder if one is given."""
        session = glance(slug)
        options = [f"--read={located(read)}"] if read else []
        child = self._children.start(slug, "resume", _resume(session, "--dry", *options))
        if session.record.state not in (State.BRIEF, State.FAILED):
            child.say_no_more()

    def edit(self, slug: str, seen: str, blueprint: dict[str, Any]) -> None:
        child = self._children.start(slug, "edit", _resume(_as_seen(slug, seen), "--edit", "--dry"))
        child.send("blueprint.edited", blueprint=blueprint, revision=seen)
        child.say_no_more()
        child.wait()

    def trial(self, slug: str) -> None:
        session = glance(slug)
        if session.record.state in (State.BRIEF, State.FAILED):
            raise out_of_date()
        self._children.start(slug, "trial", _resume(session)).say_no_more()

    def decide(self, slug: str, seen: str, value: str, remark: str) -> None:
        session = _as_seen(slug, seen)
        if not (verdict := session.verdict()):
            raise out_of_date()
        options = [] if value in _AGAIN else ["--dry"]
        if session.record.state is State.READY:
            # An accepted team is asked nothing more, until its trial is taken up again.
            options.append(f"--restore={verdict.get('run')}")
        child = self._children.start(slug, value, _resume(session, *options))
        child.send("decision.made", value=value, remark=remark)
        child.say_no_more()
        if value not in _AGAIN:
            child.wait()

    def restore(self, slug: str, seen: str, run: int) -> None:
        child = self._children.start(
            slug, "restore", _resume(_as_seen(slug, seen), "--dry", f"--restore={run}")
        )
        child.say_no_more()
        child.wait()

    def adopt(self, slug: str) -> None:
        self._children.start(slug, "adopt", _resume(glance(slug), "--adopt")).wait()

    def promote(self, slug: str, to: str, schedule: str, send: list[Any], keep: bool, on: bool) -> None:
        folder = located(to, load_settings().teams)
        options = [f"--to={folder}", *timing_options(schedule, send)]
        if keep:
            options.append("--keep-case")
        self._children.finish(slug, "promote", ["forge", "promote", EVENTS, *options, "--", slug])
        remember(folder)
        if on:
            switch_schedule(self._children, folder, on=True)

    def pause(self, slug: str = UNNAMED) -> None:
        self._children.stop(slug)

    def delete(self, slug: str) -> None:
        self._children.stop(slug)
        self._children.finish(slug, "delete", ["forge", "delete", EVENTS, "--", slug])


def _as_seen(slug: str, seen: str) -> Glance:
    """A second tab must not accept a verdict, or replace a plan, that it has not shown."""
    session = glance(slug)
    if session.revision() != seen:
        raise out_of_date()
    return session


def _resume(session: Glance, *options: str) -> list[str]:
    """The limit on iterations is for unattended work; here the user asks for each one."""
    budget = session.record.budget
    one_more = f"--max-iterations={max(budget.max_iterations, budget.consumed_iterations + 1)}"
    return ["forge", "resume", EVENTS, one_more, *options, "--", session.record.slug]
