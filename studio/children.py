"""The latest child of each session or team."""

import threading
from collections.abc import Hashable, Sequence

from orkeon.grammar.errors import OrkeonError
from orkeon.studio.child import Child
from orkeon.studio.live import Live


def out_of_date() -> OrkeonError:
    return OrkeonError("STUDIO-OUT-OF-DATE", "things have moved on since this page showed them; look again")


class Children:
    def __init__(self) -> None:
        self._latest: dict[Hashable, Child] = {}
        self._lock = threading.Lock()

    def live(self, subject: Hashable) -> Live:
        child = self._latest.get(subject)
        return child.live() if child else Live()

    def start(self, subject: Hashable, action: str, arguments: Sequence[str]) -> Child:
        with self._lock:
            if (live := self.live(subject)).busy or live.question:
                raise out_of_date()
            self._latest[subject] = Child(action, arguments)
            return self._latest[subject]

    def start_session(self, action: str, arguments: Sequence[str]) -> tuple[str, Child]:
        """For a forge that has yet to say which session it works on."""
        unnamed = object()
        child = self.start(unnamed, action, arguments)
        live = child.wait_for_session()
        with self._lock:
            del self._latest[unnamed]
            if not live.slug:
                raise OrkeonError(live.error["code"], live.error["message"]) if live.error else out_of_date()
            self._latest[live.slug] = child
        return live.slug, child

    def answer(self, slug: str, topic: str, text: str) -> None:
        with self._lock:
            question = self.live(slug).question
            if not question or question["topic"] != topic:
                raise out_of_date()
            self._latest[slug].send("user.message", text=text)

    def stop(self, subject: Hashable) -> None:
        if child := self._latest.get(subject):
            child.stop()

    def stop_all(self) -> None:
        for subject in list(self._latest):
            self.stop(subject)
