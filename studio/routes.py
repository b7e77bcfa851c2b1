"""Studio's addresses: the page, what it reads, and what it asks for."""

import inspect
import json
import mimetypes
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, get_origin

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import LANGUAGES
from orkeon.studio.children import Children
from orkeon.studio.guard import FRAMES
from orkeon.studio.messages import Fault, in_language
from orkeon.studio.offers import Offers
from orkeon.studio.session_actions import SessionActions
from orkeon.studio.setup_actions import SetupActions
from orkeon.studio.team_actions import TeamActions
from orkeon.studio.views import Views

_STATIC = Path(__file__).parent / "static"
_MOST_BYTES = 4_000_000


def application() -> Starlette:
    # Windows takes this from its registry, where it is often wrong; a browser then refuses the modules.
    mimetypes.add_type("text/javascript", ".js")
    children, offers = Children(), Offers()
    actions = [SessionActions(children), TeamActions(children), SetupActions(children)]

    async def api(request: Request) -> Response:
        name = request.path_params["name"]
        if request.method == "POST":
            call = _bound(actions, name, await _body(request))
        else:
            fields = {k: value for k, value in request.query_params.items() if k not in ("token", "language")}
            call = _bound([Views(children, offers, _language(request))], name, fields)
        return _json(await run_in_threadpool(call), request)

    def download(request: Request) -> Response:
        headers = {"Content-Disposition": "attachment"}
        return Response(offers.content(request.path_params["key"]), 200, headers, "application/octet-stream")

    def frame(request: Request) -> Response:
        return Response(offers.content(request.path_params["key"]), media_type="text/html")

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        yield
        children.stop_all()

    routes = [
        Route("/", lambda request: FileResponse(_STATIC / "index.html")),
        Route("/api/download/{key}", download),
        Route("/api/{name}", api, methods=["GET", "POST"]),
        Route(FRAMES + "{key}", frame),
        Mount("/static", StaticFiles(directory=_STATIC)),
    ]
    return Starlette(
        routes=routes, lifespan=lifespan, exception_handlers={OrkeonError: _refusal, OSError: _refusal}
    )


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, OrkeonError):
        return _json(Fault(error.code, error.message), request, 400)
    return _json(Fault("STUDIO-FILES", str(error)), request, 400)


def _bound(targets: Sequence[object], name: str, fields: Any) -> Callable[[], Any]:
    """The method of that name, if the fields fit its parameters."""
    target = next((target for target in targets if name in vars(type(target))), None)
    if name.startswith("_") or target is None:
        raise _bad_request(f"there is no `{name}`")
    method = getattr(target, name)
    signature = inspect.signature(method)
    try:
        signature.bind(**fields)
    except TypeError as error:
        raise _bad_request(str(error)) from None
    for key, value in fields.items():
        kind = signature.parameters[key].annotation
        if not isinstance(value, get_origin(kind) or kind) or _has_null(value):
            raise _bad_request(f"`{key}` cannot have that value")
    return lambda: method(**fields)


def _has_null(value: object) -> bool:
    """No path or argument of a command can hold one."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    return any(map(_has_null, value)) if isinstance(value, list) else isinstance(value, str) and "\0" in value


async def _body(request: Request) -> Any:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_BYTES:
            raise _bad_request(f"it is over {_MOST_BYTES} bytes")
    try:
        # Half of a surrogate pair is valid JSON, but is no text.
        return json.loads(json.dumps(json.loads(body), ensure_ascii=False).encode())
    except (ValueError, RecursionError):
        raise _bad_request("it is not JSON text") from None


def _bad_request(reason: str) -> OrkeonError:
    return OrkeonError("STUDIO-BAD-REQUEST", f"the request was refused: {reason}")


def _language(request: Request) -> str:
    asked = request.query_params.get("language", "")
    return asked if asked in LANGUAGES else "en"


def _json(value: object, request: Request, status: int = 200) -> Response:
    # ASCII, unlike JSONResponse, so that a file name that is not UTF-8 gets through.
    return Response(json.dumps(in_language(value, _language(request))), status, media_type="application/json")
