"""The latest child of each session or team."""

import threading
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

from orkeon.grammar.errors import OrkeonError
from orkeon.studio.child import Child
from orkeon.studio.live import Live

EVENTS = "--events=jsonl"
# The subject of a forge that has yet to say which session it works on.
UNNAMED = ""


def out_of_date() -> OrkeonError:
    return OrkeonError("STUDIO-OUT-OF-DATE", "things have moved on since this page showed them; look again")


def refuse_if_failed(live: Live) -> Live:
    if live.error:
        raise OrkeonError(live.error.code, live.error.message)
    return live


class Children:
    def __init__(self) -> None:
        self._latest: dict[Hashable, Child] = {}
        self._lock = threading.Lock()

    def live(self, subject: Hashable, record: Path | None = None) -> Live:
        """What a child said is stale once another process has written the subject's `record`."""
        child = self._latest.get(subject)
        live = child.live() if child else Live()
        if live.ended_at and record and record.exists() and record.stat().st_mtime > live.ended_at:
            return Live()
        return live

    def start(self, subject: Hashable, action: str, arguments: Sequence[str]) -> Child:
        with self._lock:
            if (live := self.live(subject)).busy or live.question:
                raise out_of_date()
            self._latest[subject] = Child(action, arguments)
            return self._latest[subject]

    def start_session(self, action: str, arguments: Sequence[str]) -> tuple[str, Child]:
        """The slug is empty if the user interrupted the forge before it had one."""
        child = self.start(UNNAMED, action, arguments)
        live = child.wait_until(lambda live: live.slug)
        with self._lock:
            del self._latest[UNNAMED]
            if live.slug:
                self._latest[live.slug] = child
            else:
                refuse_if_failed(live)
        return live.slug, child

    def finish(self, subject: Hashable, action: str, arguments: Sequence[str], stdin: str = "") -> Live:
        """For short work, whose refusal answers the request and is then forgotten."""
        child = self.start(subject, action, arguments)
        child.write(stdin)
        child.say_no_more()
        live = child.wait()
        if live.error:
            self._latest.pop(subject, None)
        return refuse_if_failed(live)

    def answer(self, slug: str, topic: str, kind: str, **fields: Any) -> None:
        """Returns once the answer is taken or refused."""
        with self._lock:
            question = self.live(slug).question
            if not question or question["topic"] != topic:
                raise out_of_date()
            child = self._latest[slug]
            child.send(kind, topic=topic, **fields)
        child.wait_until(lambda live: live.stage != "brief")

    def stop(self, subject: Hashable) -> None:
        if child := self._latest.get(subject):
            child.stop()

    def stop_waiting(self) -> None:
        for child in list(self._latest.values()):
            if child.live().question:
                child.say_no_more()
                child.wait()

    def stop_all(self) -> None:
        for subject in list(self._latest):
            self.stop(subject)
