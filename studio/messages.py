"""The engine's messages, said in the reader's language and with nothing that needs a terminal."""

from collections.abc import Mapping
from typing import Any

from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording, cause_and_way_out, wording_from_json


@frozen
class Fault:
    """An error or a warning. The page has a title for each code, and a control for many."""

    code: str
    message: str = ""


def fault_of(event: Mapping[str, Any]) -> Fault:
    return Fault(event.get("code", ""), wording_from_json(event["message"], event.get("wording")))


def in_language(view: Any, language: str) -> Any:
    """As JSON data. A message that has no wording is left for the page's technical details."""
    match view:
        case Fault(code, Wording() as message):
            cause, way_out = cause_and_way_out(message, language)
            return {"code": code, "message": message, "cause": cause, "wayOut": way_out}
        case Fault(code, message):
            return {"code": code, "message": message}
        case Wording():
            return cause_and_way_out(view, language)[0]
        case dict():
            return {key: in_language(value, language) for key, value in view.items()}
        case list() | tuple():
            return [in_language(item, language) for item in view]
    return view
