"""Studio's addresses: the page, what it reads, and what it asks for."""

import inspect
import json
import mimetypes
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, get_origin

from attrs import frozen
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from orkeon.forge.survey import is_too_wide
from orkeon.grammar.errors import OrkeonError
from orkeon.rules.catalogue import catalogue
from orkeon.runtime.settings import Settings, load_settings
from orkeon.studio.actions import Actions
from orkeon.studio.children import Children, out_of_date
from orkeon.studio.folders import browse, is_team, located
from orkeon.studio.sessions import glance, session_rows, session_view
from orkeon.studio.teams import open_team, team_row, team_rows, team_view

_STATIC = Path(__file__).parent / "static"
_MOST_BYTES = 4_000_000


@frozen
class Views:
    """Each public method is one GET; its parameters are those of the address."""

    _children: Children

    def home(self) -> dict[str, Any]:
        settings, problem = _settings()
        here = Path.cwd()
        teams = team_rows(settings.teams)
        return {
            "model": settings.model and (settings.model.name or settings.model.provider),
            "problem": problem,
            "folder": "" if is_too_wide(here) else str(here),
            "teamsFolder": str(settings.teams),
            "teams": [team_row(here), *teams] if is_team(here) and here.parent != settings.teams else teams,
            "sessions": [row | {"busy": self._children.live(row["slug"]).busy} for row in session_rows()],
        }

    def folder(self, path: str) -> dict[str, Any]:
        return browse(located(path))

    def session(self, slug: str) -> dict[str, Any]:
        # The child is asked first: once it says that it has ended, the files are final.
        view = session_view(slug, self._children.live(slug))
        promoted = view["record"].get("promotedTo")
        return view | {
            "tools": {name: tool.description for name, tool in catalogue().items() if not tool.unsafe},
            "destination": promoted or str(_settings()[0].teams / slug),
            "team": team_row(Path(promoted)) if promoted and is_team(Path(promoted)) else None,
        }

    def team(self, folder: str) -> dict[str, Any]:
        team = open_team(located(folder))
        return team_view(team, self._children.live(team.folder))

    def download(self, index: str, slug: str = "", folder: str = "") -> FileResponse:
        team = None if slug else open_team(located(folder))
        files = team.deliverables(self._children.live(team.folder)) if team else glance(slug).deliverables()
        if not (file := next((file for number, file in enumerate(files) if str(number) == index), None)):
            raise out_of_date()
        return FileResponse(file, filename=file.name, media_type="application/octet-stream")


def application() -> Starlette:
    # Windows takes this from its registry, where it is often wrong; a browser then refuses the modules.
    mimetypes.add_type("text/javascript", ".js")
    children = Children()

    async def api(request: Request) -> Response:
        name = request.path_params["name"]
        try:
            if request.method == "POST":
                call = _bound(Actions(children), name, await _body(request))
            else:
                fields = {key: value for key, value in request.query_params.items() if key != "token"}
                call = _bound(Views(children), name, fields)
            answer = await run_in_threadpool(call)
        except OrkeonError as error:
            return _json({"code": error.code, "message": error.message}, 400)
        except OSError as error:
            return _json({"code": "STUDIO-FILES", "message": str(error)}, 400)
        return answer if isinstance(answer, Response) else _json(answer)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        yield
        children.stop_all()

    routes = [
        Route("/", lambda request: FileResponse(_STATIC / "index.html")),
        Route("/api/{name}", api, methods=["GET", "POST"]),
        Mount("/static", StaticFiles(directory=_STATIC)),
    ]
    return Starlette(routes=routes, lifespan=lifespan)


def _bound(target: Views | Actions, name: str, fields: Any) -> Callable[[], Any]:
    """The method of that name, if the fields fit its parameters."""
    if name.startswith("_") or name not in vars(type(target)):
        raise _bad_request(f"there is no `{name}`")
    method = getattr(target, name)
    signature = inspect.signature(method)
    try:
        signature.bind(**fields)
    except TypeError as error:
        raise _bad_request(str(error)) from None
    for key, value in fields.items():
        kind = signature.parameters[key].annotation
        if not isinstance(value, get_origin(kind) or kind) or (kind is str and "\0" in value):
            raise _bad_request(f"`{key}` cannot have that value")
    return lambda: method(**fields)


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


def _json(value: object, status: int = 200) -> Response:
    # ASCII, unlike JSONResponse, so that a file name that is not UTF-8 gets through.
    return Response(json.dumps(value), status, media_type="application/json")


def _settings() -> tuple[Settings, str]:
    """Read each time, so that `orkeon init` needs no restart. Faulty settings hide no session."""
    try:
        return load_settings(), ""
    except OrkeonError as error:
        return Settings(), error.message
