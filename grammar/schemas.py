"""The JSON Schemas that the readers validate against.

A key of the original Orkeon that is not implemented here carries its reason: under `x-ignored` if the result
is right without it, under `x-refused` if not. Either is silent when the value is the key's `default`.
"""

from typing import Any

Schema = dict[str, Any]

_TEXT: Schema = {"type": "string"}
_FILLED: Schema = {"type": "string", "pattern": r"\S"}
_FLAG: Schema = {"type": "boolean"}
_TEXTS: Schema = {"type": "array", "items": _TEXT}
_COUNT: Schema = {"type": "integer", "minimum": 1}
_FILE: Schema = {"$schema": _TEXT, "v": _COUNT | {"maximum": 1, "description": "The version of this format."}}


def _record(title: str, required: Schema, **optional: Schema) -> Schema:
    return {
        "title": title,
        "type": "object",
        "properties": required | optional,
        "required": list(required),
        "additionalProperties": False,
    }


def _some(item: Schema) -> Schema:
    return {"type": "array", "minItems": 1, "items": item}


def _ignored(reason: str) -> Schema:
    return {"x-ignored": reason}


def _ignored_flag(reason: str, default: bool = False) -> Schema:
    return _FLAG | _ignored(reason) | {"default": default}


def _refused(feature: str) -> Schema:
    return {"x-refused": feature}


_FROM_SETTINGS = _ignored("the settings choose the model and how it is called")
_RATE = _ignored("a rate-limited request waits and is sent again")
_CAPS = _ignored("the settings cap the time and tokens of a run")
_VERBOSE = _ignored_flag("`orkeon run --events jsonl` shows each step")
_MEMORY = "a task sees the outputs of its dependencies, and nothing from earlier runs"
_DECISION = _refused("decision tasks")
_GUARDRAILS = _refused("guardrails")
_GRAPH = _ignored("only the process `graph` would use it")
_LLM = _record(
    "model options",
    {},
    responseFormat={"enum": ["text", "json_object"]},
    **dict.fromkeys(("profile", "model", "temperature", "maxTokens", "topP"), _FROM_SETTINGS),
)

_CREW_REQUIRED = {"name": _FILLED | {"maxLength": 60}, "goal": _FILLED}
_CREW: Schema = {
    "process": {
        "enum": ["sequential", "parallel", "hierarchical"],
        "x-refused-values": ["consensual", "graph", "autonomous"],
    },
    "verbose": _VERBOSE,
    "memory": _ignored_flag(_MEMORY),
    "decision": _DECISION,
}
_AGENT: Schema = {
    "backstory": _TEXT,
    "tools": _TEXTS,
    "allowDelegation": _ignored_flag(
        "an agent does its own tasks; only a hierarchical manager hands out work"
    ),
}
_TASK_REQUIRED = {"description": _FILLED, "expectedOutput": _FILLED}
_TASK: Schema = {
    "agent": _TEXT,
    "dependencies": _TEXTS,
    "tools": _TEXTS,
    "deliverable": _record(
        "deliverable",
        {"path": _FILLED},
        source={"enum": ["final_message", "tool_call", "structured_output", "none"]},
        format={"enum": ["markdown", "json", "text"]},
        schemaInline=_TEXT,
        schemaPath=_TEXT,
        sanitize=_ignored_flag("a model's reasoning is always kept out of a deliverable", default=True),
    )
    | {"type": ["string", "object"]},
    "decision": _DECISION,
    "when": _refused("conditional tasks"),
}

BRIEF = _record(
    "brief",
    {
        "goal": _FILLED,
        "acceptance": _some(
            _record(
                "criterion",
                {"id": _FILLED, "statement": _FILLED, "kind": {"enum": ["must", "should"]}},
                checks=_TEXTS,
                partial=_FLAG,
            )
        ),
    },
    context=_TEXT,
    inputs={"type": "array", "items": _record("input", {"name": _FILLED}, description=_TEXT, example=_TEXT)},
    expectedOutput=_record("expected output", {}, format=_TEXT, description=_TEXT),
    constraints=_TEXTS,
    toolHints=_TEXTS,
    sample=_record(
        "sample", {}, variables={"type": "object", "additionalProperties": _TEXT}, initialContext=_TEXT
    ),
    language=_TEXT,
    files=_TEXTS,
    network=_FLAG,
    hosts=_TEXTS,
    **_FILE,
)

BLUEPRINT = _record(
    "blueprint",
    {
        "crew": _record("crew", _CREW_REQUIRED, **_CREW, mounts=_TEXTS, watch=_TEXTS),
        "agents": _some(
            _record(
                "agent", {"key": _FILLED, "role": _FILLED, "goal": _FILLED}, **_AGENT, maxIterations=_COUNT
            )
        ),
        "tasks": _some(_record("task", {"key": _FILLED} | _TASK_REQUIRED, **_TASK, jsonAnswer=_FLAG)),
    },
    manager=_TEXT,
    rationale=_TEXT,
    **_FILE,
)

_YAML_AGENT = _record(
    "agent",
    {"goal": _FILLED},
    role=_FILLED,
    **_AGENT,
    maxIter=_COUNT,
    llm=_LLM,
    verbose=_VERBOSE,
    maxRpm=_RATE,
    maxExecutionTime=_CAPS,
    guardrails=_GUARDRAILS,
    knowledge=_refused("retrieval from knowledge collections"),
    workingRoot=_refused("a working folder per agent"),
    filesystem=_refused("file rights per agent"),
)
_YAML_TASK = _record(
    "task",
    _TASK_REQUIRED,
    **_TASK,
    llmOverride=_LLM,
    asyncExecution=_ignored_flag("tasks overlap only under the process `parallel`"),
    humanInput=_ignored_flag("nobody is asked during a run, so review this task's output afterwards"),
    context={"type": "object"}
    | _ignored("name earlier tasks under `dependencies`, and facts in the description"),
    retry=_ignored("a failed request is sent again, but a failed task is not"),
    guardrails=_GUARDRAILS,
)
CREW = _record(
    "crew",
    _CREW_REQUIRED
    | {
        "agents": {"type": "object", "minProperties": 1, "additionalProperties": _YAML_AGENT},
        "tasks": {"type": "object", "minProperties": 1, "additionalProperties": _YAML_TASK},
    },
    **_CREW,
    managerAgent=_TEXT,
    mounts=_TEXTS,
    llm=_LLM,
    anchors={"type": "object"},
    planning=_ignored_flag("tasks run as written, with no planning step before them"),
    maxRpm=_RATE,
    memoryProvider=_ignored(_MEMORY),
    budget=_CAPS,
    graph=_GRAPH,
    graphConfig=_GRAPH,
    rag=_refused("retrieval from knowledge collections"),
    links=_refused("links between crews"),
)

SCHEMAS = {"brief": BRIEF, "blueprint": BLUEPRINT, "crew": CREW}


def schema(name: str) -> Schema:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | SCHEMAS[name]
