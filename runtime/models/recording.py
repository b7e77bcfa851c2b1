"""The one store of a model's replies. It plays back those that it holds, and then goes live.

It is JSON Lines, one call a line. A recording has a header that describes the model, and keeps each request,
so that a replay can show what differs. A journal keeps only a digest of the request.
"""

import hashlib
import json
import re
import threading
from collections import defaultdict, deque
from contextlib import suppress
from os.path import commonprefix
from pathlib import Path
from typing import Any, NamedTuple

from attrs import asdict, evolve

from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.json.stored import Format
from orkeon.grammar.texts import Wording
from orkeon.runtime.models.base import (
    Model,
    ModelError,
    ModelInfo,
    PromptTooLong,
    Refused,
    Reply,
    Request,
    ToolsUnsupported,
)

FORMAT = "orkeon-recording"
MAX_BYTES = 512 * 2**20

# Faults that steer a run, so that a replay must meet them too. An outage is not one.
_FAULTS: dict[str, type[ModelError]] = {
    kind.__name__: kind for kind in (ToolsUnsupported, PromptTooLong, Refused)
}
_UNRECORDED = ("echo", "seconds", "tokens_left")
# The last line of a task's system message. A recording plays on any day, and version 1 had no such line.
_TODAY = re.compile(r"\n+Today is \d{4}-\d\d-\d\d\.\Z")
_DAMAGE = (ValueError, KeyError, TypeError, AttributeError, RecursionError)


@frozen
class _Line:
    """A call, or a recording's header."""

    format: str = ""
    # In the header, and after a call that taught something about the model.
    model: ModelInfo | None = None
    request: dict[str, Any] | None = None
    digest: str = ""
    reply: Reply | None = None
    fault: str = ""
    message: str = ""


_INVALID = "RECORDING-INVALID"
_LINE = Format("line of a recording", _Line, _INVALID, "stored.record", newer_code=_INVALID)


def record(model: Model, path: Path) -> "ReplyStore":
    """An earlier recording at `path` is replaced once the model has answered for the first time."""
    if path.exists() and path.stat().st_size and not _header(path):
        raise OrkeonError(_INVALID, Wording("run.would_overwrite", file=path))
    return ReplyStore(path, model)


def replay(path: Path) -> "ReplyStore":
    """Needs no model, and spends nothing."""
    if not (header := _header(path)) or path.stat().st_size > MAX_BYTES:
        raise OrkeonError(_INVALID, Wording("run.not_a_recording", file=path, size=MAX_BYTES >> 20))
    # Before version 3 only the header had a version, under another name.
    version = {"v": header.get("version", 1)}
    model = _LINE.load(version | header, str(path)).model
    assert model is not None
    store = ReplyStore(path, _as_recorded(model, path))
    with path.open("rb") as file:
        for number, text in enumerate(file, 1):
            if number > 1 and text.strip():
                place = f"{path}:{number}"
                try:
                    store.hold(_LINE.load(version | json.loads(text), place))
                except _DAMAGE:
                    raise _LINE.damaged(place, "it is not a call") from None
    return store


def resume(model: Model, folder: Path) -> "ReplyStore":
    """Keeps a journal in `folder`, so that no reply is paid for twice. Remove it once the work is done."""
    path = folder / "replies.jsonl"
    store = ReplyStore(path, model, journal=True)
    # Version 1 kept each reply in a file named after its digest and its turn.
    for file in sorted(folder.glob("*-*.json"), key=lambda file: (len(file.name), file.name)):
        with suppress(OrkeonError, *_DAMAGE):
            line = {"digest": file.stem.partition("-")[0], "reply": json.loads(file.read_bytes())}
            store.hold(_LINE.load(line, str(file)))
    for text in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(OrkeonError, *_DAMAGE):  # a line that a crash cut short is simply asked again
            store.hold(_LINE.load(json.loads(text), str(path)))
    return store


class _Call(NamedTuple):
    outcome: Reply | ModelError
    request: str
    info: ModelInfo | None


class ReplyStore:
    """Finds a reply by its request, so parallel tasks may ask in any order. Asking twice is another try."""

    def __init__(self, path: Path, source: Model | ModelInfo, journal: bool = False) -> None:
        self._path = path
        self._source = source
        self._journal = journal
        self._started = journal
        self._calls: dict[str, deque[_Call]] = defaultdict(deque)
        self._lock = threading.Lock()

    @property
    def info(self) -> ModelInfo:
        return self._source if isinstance(self._source, ModelInfo) else self._source.info

    def hold(self, line: _Line) -> None:
        outcome = line.reply or _FAULTS[line.fault](line.message)
        if isinstance(outcome, Reply) and not self._journal:
            outcome = evolve(outcome, prompt_tokens=0, completion_tokens=0)
        request = "" if self._journal else _identity(_undated(line.request))
        digest = line.digest if self._journal else self._digest(request)
        info = _as_recorded(line.model, self._path) if line.model else None
        self._calls[digest].append(_Call(outcome, request, info))

    def complete(self, request: Request) -> Reply:
        fields = _plain(request)
        wanted = _identity(_undated(fields))
        digest, undated = self._digest(_identity(fields)), self._digest(wanted)
        with self._lock:
            calls = self._calls.get(digest) or self._calls.get(undated)
            call = calls.popleft() if calls else None
            if call and call.info:
                self._source = call.info
        if call is None:
            if isinstance(self._source, ModelInfo):
                raise self._mismatch(wanted)
            return self._ask(self._source, request, digest)
        if isinstance(call.outcome, ModelError):
            raise call.outcome
        return call.outcome

    def _ask(self, model: Model, request: Request, digest: str) -> Reply:
        before = model.info
        asked = _Line(digest=digest) if self._journal else _Line(request=_plain(request))
        try:
            reply = model.complete(request)
        except tuple(_FAULTS.values()) as error:
            if not self._journal:  # before a resume, the user may have removed the cause
                self._write(before, evolve(asked, fault=type(error).__name__, message=error.message))
            raise
        calls = tuple(evolve(call, echo=None) for call in reply.tool_calls)
        self._write(before, evolve(asked, reply=evolve(reply, tool_calls=calls)))
        return reply

    def _write(self, before: ModelInfo, line: _Line) -> None:
        if not self._journal and self.info != before:
            line = evolve(line, model=self.info)
        with self._lock:
            lines = [line] if self._started else [_Line(FORMAT, before), line]
            text = "".join(json.dumps(_LINE.dump(each), ensure_ascii=False) + "\n" for each in lines)
            if self._journal:
                text = "\n" + text  # apart from any line that a crash left unfinished
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("ab" if self._started else "wb") as file:
                file.write(text.encode(errors="backslashreplace"))
            self._started = True

    def _digest(self, request: str) -> str:
        inner = hashlib.sha256(request.encode(errors="backslashreplace")).hexdigest()
        return hashlib.sha256(f"{self.info.name} {inner}".encode()).hexdigest()[:32]

    def _mismatch(self, wanted: str) -> OrkeonError:
        difference = Wording("run.all_played")
        with self._lock:
            waiting = [calls[0].request for calls in self._calls.values() if calls]
        if waiting:
            same, nearest = max((len(commonprefix([wanted, other])), other) for other in waiting)  # noqa: RUF071
            around = slice(max(0, same - 30), same + 40)
            difference = Wording("run.nearest_call", wanted=wanted[around], nearest=nearest[around])
        message = Wording("run.replay_mismatch", file=self._path, difference=difference)
        return OrkeonError("REPLAY-MISMATCH", message, Exit.FAILED)


def _header(path: Path) -> dict[str, Any] | None:
    """None for a file that is no recording."""
    if not path.is_file():
        return None
    with suppress(*_DAMAGE), path.open("rb") as file:
        header: dict[str, Any] = json.loads(file.readline(10_000))
        if header["format"] == FORMAT and header["model"]:
            return header
    return None


def _as_recorded(info: ModelInfo, path: Path) -> ModelInfo:
    return evolve(info, host=f"the recording {path}")


def _plain(request: Request) -> dict[str, Any]:
    return asdict(request, filter=lambda attribute, _: attribute.name not in _UNRECORDED)


def _undated(request: Any) -> Any:
    messages = [
        message | {"text": _TODAY.sub("", message["text"])} if message["role"] == "system" else message
        for message in request["messages"]
    ]
    return request | {"messages": messages}


def _identity(request: Any) -> str:
    # The messages come first, so that the longest common start points at the nearest request.
    return json.dumps([request["messages"], request | {"messages": None}], ensure_ascii=False, sort_keys=True)
