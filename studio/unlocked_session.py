"""A session read without its lock, and so never written."""

from orkeon.forge.session.folder import Session
from orkeon.forge.session.listing import session_folders, sessions_folder
from orkeon.grammar.errors import OrkeonError


class Glance(Session):
    def recover(self) -> None:
        """A change under way belongs to the process that holds the lock."""


def glance(slug: str) -> Glance:
    if sessions_folder() / slug not in session_folders():
        raise OrkeonError("FORGE-SESSION-UNKNOWN", f"no session `{slug}` in {sessions_folder()}")
    return Glance(sessions_folder() / slug)
