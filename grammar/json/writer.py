"""The IR as brief.json and blueprint.json: the original's shape, plus our fields, with defaults left out."""

from functools import cache
from typing import TYPE_CHECKING, Any

from attrs import fields, has

from orkeon.grammar.ir import Brief, Crew, Deliverable, Located, Step, Task
from orkeon.grammar.json.casing import camel
from orkeon.grammar.steps import KINDS

if TYPE_CHECKING:
    from cattrs import Converter

Json = dict[str, Any]

# The original requires these, or would assume another default.
_ALWAYS = {"kind", "process", "source"}
# What a process lowers to has no spelling.
_LOWERED = {"after", "manager", "candidates"}


def brief_to_json(brief: Brief) -> Json:
    data: Json = _converter().unstructure(brief)
    groups = {
        "expectedOutput": _take(data, format="outputFormat", description="outputDescription"),
        "sample": _take(data, variables="variables", initialContext="initialContext"),
    }
    return data | {name: data.get(name, {}) | group for name, group in groups.items() if group}


def crew_to_json(crew: Crew) -> Json:
    data: Json = _converter().unstructure(crew)
    for task in data.get("tasks", ()):
        match task.get("deliverable"):
            case {"path": path, "source": source, **rest} if not rest and source == Deliverable.usual_source(
                path
            ):
                task["deliverable"] = path
    head = ("name", "goal", "process", "verbose", "memory", "mounts", "watch")
    return {"crew": _take(data, **{key: key for key in head}) | data.pop("crew", {})} | data


def step_to_json(step: Step, *, extra: bool = True) -> Json:
    data: Json = _converter(extra).unstructure(step)
    return data


def _take(data: Json, **keys: str) -> Json:
    return {new: data.pop(old) for new, old in keys.items() if old in data}


@cache
def _converter(extra: bool = True) -> "Converter":
    from cattrs import Converter
    from cattrs.gen import make_dict_unstructure_fn, override

    converter = Converter(unstruct_collection_overrides={tuple: list})

    def hook(kind: type[Located]) -> Any:
        omitted = {"spans", "extra", *(_LOWERED if kind is Task else ())}
        overrides: dict[str, Any] = {
            item.name: override(
                rename=camel(item.name), omit=item.name in omitted, omit_if_default=item.name not in _ALWAYS
            )
            for item in fields(kind)
        }
        write = make_dict_unstructure_fn(kind, converter, **overrides)
        head = {"key": "", "kind": KINDS[kind]} if kind in KINDS and kind is not Task else {}
        return lambda entity: {**head, **write(entity), **(entity.extra if extra else {})}

    converter.register_unstructure_hook_factory(has, hook)
    return converter
