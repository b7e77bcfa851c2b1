"""From a model's reply to the file that a task promised."""

import json
import re
from collections.abc import Collection
from pathlib import PurePosixPath

from attrs import evolve

from orkeon.compiler.passes.steering import keys_schema
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Deliverable, Task
from orkeon.grammar.paths import CREW, within
from orkeon.grammar.texts import Wording
from orkeon.rules.catalogue import suffix, writer_for
from orkeon.runtime.models.base import JsonSchema, ModelProfile
from orkeon.runtime.models.fences import fenced_blocks
from orkeon.runtime.models.replies import extract_json
from orkeon.runtime.sandbox.mounts import Mount, Mounts
from orkeon.runtime.steps.job import Job
from orkeon.runtime.steps.task.loop import Rejected, object_schema
from orkeon.runtime.steps.task.material import say

TEXT_WRITER = "file_write"
_PROSE = {"", ".md", ".markdown", ".txt"}
_CELL = {"type": ["string", "number", "boolean", "null"]}
_ROWS = object_schema(rows={"type": "array", "items": {"type": "object", "additionalProperties": _CELL}})
# An answer fenced as its inputs were, perhaps under a file's name.
_AS_DATA = re.compile(r'(?:/\S+:\n)?"""((?:(?!""").)+)"""', re.DOTALL)
_QUOTED = re.compile(r'"([^"]*\s[^"]*)"')


@frozen
class Delivery:
    """How one task's deliverable comes to be. The default is for a task that has none."""

    path: str = ""
    # The tool with which the agent writes the file. Empty: the runner writes it from the answer.
    tool: str = ""
    is_json: bool = False
    schema: JsonSchema | None = None
    # The model is a small one, which puts quotes around its answer.
    unquote: bool = False

    @property
    def from_answer(self) -> bool:
        return bool(self.path) and not self.tool

    @property
    def wants_json(self) -> bool:
        return self.is_json and not self.tool

    def instruction(self, tools: Collection[str]) -> str:
        lines = []
        if self.tool in tools:
            lines.append(say("write_it", path=self.path, tool=self.tool))
        elif self.from_answer and TEXT_WRITER in tools:
            lines.append(say("saved", path=self.path))
        if self.schema is _ROWS:
            lines.append(say("rows"))
        elif self.wants_json:
            lines.append(_json_instruction(self.schema))
        return "\n".join(lines)

    def accept(self, reply: str) -> str:
        """The answer in a reply, without the chatter and fences that would spoil the file."""
        if self.wants_json:
            try:
                value = extract_json(reply)
            except ValueError:
                raise Rejected(Wording("tasks.no_json")) from None
            self.validate(value)
            return json.dumps(value, ensure_ascii=False, indent=2)
        text = reply.strip()
        if quoted := _AS_DATA.fullmatch(text) or (self.unquote and _QUOTED.fullmatch(text)):
            text = quoted[1].strip()
        fences = fenced_blocks(text) if self.from_answer else []
        if len(fences) != 1 or suffix(self.path) == ".docx":
            return text
        language, body, is_whole = fences[0]
        is_prose = language in ("markdown", "md", "text", "txt") or (not language and body[:1] == "|")
        return body if (is_prose and is_whole) or suffix(self.path) not in _PROSE else text

    def without_tool(self) -> "Delivery":
        """The same file, made by the runner from the answer."""
        if suffix(self.path) == ".xlsx":
            return Delivery(self.path, is_json=True, schema=_ROWS)
        return evolve(self, tool="")

    def content(self, answer: str) -> bytes:
        from orkeon.runtime.data.writing import defused, docx_bytes, xlsx_bytes

        if suffix(self.path) == ".xlsx":
            rows = json.loads(answer)["rows"]
            headers = list(dict.fromkeys(name for row in rows for name in row))
            return xlsx_bytes([("", headers, [[row.get(name) for name in headers] for row in rows])])
        if suffix(self.path) == ".docx":
            return docx_bytes("", filter(str.strip, answer.splitlines()))
        return defused(self.path, answer).encode(errors="replace")

    def validate(self, value: object) -> None:
        if self.schema:
            from orkeon.runtime.models.structured import schema_faults

            if faults := schema_faults(value, self.schema):
                raise Rejected(Wording("tasks.unfit_json", faults="; ".join(faults)))


def _json_instruction(schema: JsonSchema | None) -> str:
    if not schema:
        return say("json")
    # Shown a schema of bare keys, a small model writes one back.
    if keys := _only_keys(schema):
        return say("json_keys", keys=", ".join(json.dumps(key, ensure_ascii=False) for key in keys))
    return say("json_schema", schema=json.dumps(schema, ensure_ascii=False))


def _only_keys(schema: JsonSchema) -> list[str]:
    """The keys of a schema that asks for nothing else."""
    keys = schema.get("required")
    if not isinstance(keys, list) or not all(isinstance(key, str) for key in keys):
        return []
    return keys if any(schema == keys_schema(keys, listed=listed) for listed in (False, True)) else []


def plan_delivery(task: Task, job: Job, profile: ModelProfile) -> Delivery:
    deliverable = task.deliverable
    if deliverable is None or deliverable.source == "none":
        schema = _parsed(task.json_schema, task.key)
        return Delivery(is_json=task.json_answer, schema=schema, unquote=profile.small)
    path = deliverable.path
    schema = schema_of(deliverable, job) or _parsed(task.json_schema, task.key)
    is_json = task.json_answer or deliverable.format == "json" or deliverable.source == "structured_output"
    tool = writer_for(path) or (TEXT_WRITER if deliverable.source == "tool_call" else "")
    return Delivery(
        path, tool, is_json or suffix(path) == ".json" or schema is not None, schema, profile.small
    )


def schema_of(deliverable: Deliverable, job: Job) -> JsonSchema | None:
    text: str | bytes = deliverable.schema_inline
    if not text and deliverable.schema_path:
        path = str(PurePosixPath(CREW, deliverable.schema_path))
        mounts = job.mounts
        if job.crew_folder and within(path, CREW):
            mounts = Mounts([Mount(job.crew_folder, CREW, writable=False)])
        text = mounts.read_bytes(path)
    return _parsed(text, deliverable.path)


def _parsed(text: str | bytes, owner: str) -> JsonSchema | None:
    if not text:
        return None
    try:
        schema = json.loads(text)
    except ValueError:
        schema = None
    if not isinstance(schema, dict):
        raise OrkeonError("RUN-SCHEMA-INVALID", Wording("tasks.bad_schema", owner=owner))
    return schema
