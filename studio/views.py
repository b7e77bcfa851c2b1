"""What the page may read."""

from functools import cache
from pathlib import Path
from typing import Any

from orkeon.driver.scheduling import installed_jobs
from orkeon.driver.sharing import shared_copy
from orkeon.forge.session.folder import SESSION
from orkeon.forge.session.listing import list_sessions, sessions_folder
from orkeon.forge.survey import is_too_wide
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import LANGUAGES, texts
from orkeon.rules.catalogue import catalogue
from orkeon.runtime.service.state import LAST_RUN
from orkeon.runtime.settings import Settings
from orkeon.runtime.settings_layers import load_settings
from orkeon.studio.children import UNNAMED, Children
from orkeon.studio.folders import browse, is_team, located, no_files
from orkeon.studio.known_teams import known_teams
from orkeon.studio.messages import Fault
from orkeon.studio.offers import Offers
from orkeon.studio.results import earlier_trial_view
from orkeon.studio.sessions import current_brief, session_view
from orkeon.studio.step_rows import rows_view, sources_view
from orkeon.studio.teams import open_team, run_view, team_row, team_view
from orkeon.studio.unlocked_session import glance

# The terminal's topics from which the page also takes words.
_SHARED_TOPICS = ("forge", "history")


@frozen
class Views:
    """Each public method is one GET; its parameters are those of the address."""

    _children: Children
    _offers: Offers
    _language: str

    def texts(self, languages: str) -> dict[str, Any]:
        """In the first of the browser's languages that the catalogue has."""
        locale = next((tag for tag in languages.split(",") if tag.partition("-")[0] in LANGUAGES), "en")
        language = locale.partition("-")[0]
        shared = {
            f"{topic}.{name}": text
            for topic in _SHARED_TOPICS
            for name, text in texts(language, topic).items()
        }
        return {"locale": locale, "language": language, "texts": shared | texts(language, "studio")}

    def home(self) -> dict[str, Any]:
        settings, here, jobs = _settings()[0], Path.cwd(), cache(installed_jobs)
        return self.settings() | {
            "folder": "" if is_too_wide(here) else str(here),
            "teamsFolder": str(settings.teams),
            "teams": [team_row(folder, jobs) for folder in known_teams(settings.teams)],
            "sessions": [row | {"busy": self._children.live(row["slug"]).busy} for row in list_sessions()],
            "noFiles": str(no_files()),
            "live": self._children.live(UNNAMED).view(),
        }

    def settings(self) -> dict[str, Any]:
        settings, problem = _settings()
        model = settings.model
        return {
            "model": model and {"provider": model.provider, "name": model.name, "address": model.base_url},
            "destinations": list(settings.destinations),
            "mailboxes": list(settings.mailboxes),
            "databases": list(settings.databases),
            "problem": problem,
        }

    def folder(self, path: str) -> dict[str, Any]:
        return browse(located(path))

    def session(self, slug: str) -> dict[str, Any]:
        # The child is asked first: once it says that it has ended, the files are final.
        live = self._children.live(slug, sessions_folder() / slug / SESSION)
        session = glance(slug)
        team = Path(session.record.promoted_to) if session.record.promoted_to else None
        return {
            **session_view(session, live, self._offers, self._language),
            **self.settings(),
            "tools": [name for name, tool in catalogue().items() if not tool.unsafe],
            "noFiles": str(no_files()),
            "suggestedFolder": str(_settings()[0].teams / slug),
            "team": team_row(team, None if live.busy else installed_jobs) if team and is_team(team) else None,
        }

    def rows(self, slug: str) -> dict[str, Any]:
        return rows_view(glance(slug), load_settings(), self._language)

    def sources(self, slug: str) -> list[dict[str, Any]]:
        session = glance(slug)
        return sources_view(session, current_brief(session), load_settings())

    def trial(self, slug: str, number: str) -> dict[str, Any]:
        return earlier_trial_view(glance(slug), _number(number), self._offers, self._language)

    def team(self, folder: str) -> dict[str, Any]:
        team = open_team(located(folder))
        live = self._children.live(team.folder, team.folder / LAST_RUN)
        return team_view(team, live, self._offers, self._language) | self.settings()

    def shared(self, folder: str) -> str:
        """The key of an archive of the team that holds none of the user's data."""
        return self._offers.offer(shared_copy(located(folder)))

    def run(self, folder: str, number: str) -> dict[str, Any]:
        return run_view(located(folder), _number(number), self._offers)


def _number(text: str) -> int:
    if not text.isdecimal() or len(text) > 9:
        raise OrkeonError("STUDIO-BAD-REQUEST", "the request was refused: `number` is not one")
    return int(text)


def _settings() -> tuple[Settings, Fault | None]:
    """Read each time, so that a change needs no restart. Faulty settings hide no session."""
    try:
        return load_settings(), None
    except OrkeonError as error:
        return Settings(), Fault(error.code, error.message)
