"""What the user can set: models, accounts, permissions and caps."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from attrs import field

from orkeon.grammar.frozen import frozen
from orkeon.runtime.models.model_settings import ModelSettings
from orkeon.runtime.secret import Headers, Secret


@frozen
class McpServer:
    command: str = ""
    args: tuple[str, ...] = ()
    env: Mapping[str, str] = field(factory=dict, repr=False)
    url: str = field(default="", repr=False)
    trial_tools: tuple[str, ...] = ()
    headers: Headers = field(factory=dict)


@frozen
class Mailbox:
    """An IMAP account."""

    host: str
    port: int
    user: str
    password: Secret
    folder: str = "INBOX"
    security: Literal["tls", "starttls", "none"] = "tls"


@frozen
class Settings:
    model: ModelSettings | None = None
    judge: ModelSettings | None = None
    mounts: tuple[str, ...] = ()
    allow_tools: tuple[str, ...] = ()
    allow_hosts: tuple[str, ...] = ()
    mcp: Mapping[str, McpServer] = field(factory=dict)
    # Where each one's address is kept.
    destinations: Mapping[str, Secret] = field(factory=dict)
    databases: Mapping[str, Secret] = field(factory=dict)
    mailboxes: Mapping[str, Mailbox] = field(factory=dict)
    teams: Path = field(factory=lambda: Path.home() / "Orkeon" / "teams")
    max_parallel: int = 4
    # The caps of one run; 0 lifts a cap.
    max_tokens: int = 1_000_000
    max_seconds: int = 3600
    path: Path | None = None
    private_files: tuple[Path, ...] = ()

    @property
    def secrets(self) -> list[Secret]:
        models = [model for model in (self.model, self.judge) if model]
        owners: list[ModelSettings | McpServer] = [*models, *self.mcp.values()]
        headers = [value for owner in owners for value in owner.headers.values() if isinstance(value, Secret)]
        passwords = [mailbox.password for mailbox in self.mailboxes.values()]
        addresses = [*self.destinations.values(), *self.databases.values()]
        return [*(model.key for model in models), *headers, *passwords, *addresses]

    @property
    def key_only_in_environment(self) -> bool:
        return any(model and model.key.only_in_environment for model in (self.model, self.judge))
