"""Setting up a model, a destination or a source, through `orkeon init`. A secret goes by stdin alone."""

from urllib.parse import quote

from orkeon.grammar.frozen import frozen
from orkeon.studio.children import EVENTS, Children
from orkeon.studio.messages import Fault

_SETTINGS = ("settings",)


@frozen
class SetupActions:
    """Each public method is one request. It answers with the reason why what it saved cannot be used yet."""

    _children: Children

    def model(self, provider: str, address: str, name: str, key: str) -> Fault | None:
        """The first need tries the model, where a download shows its progress and can be interrupted."""
        given = {"--provider": provider, "--base-url": address, "--model": name}
        options = [f"{flag}={value.strip()}" for flag, value in given.items() if value.strip()]
        if key.strip():
            options.append("--api-key-stdin")
        return self._init(["--no-probe", *options], key)

    def destination(self, name: str, address: str) -> Fault | None:
        return self._init([f"--destination={name.strip()}", "--url-stdin"], address)

    def mail(self, name: str, to: str, sender: str, server: str, password: str) -> Fault | None:
        options = [f"--mail-to={to}", f"--mail-from={sender}", f"--mail-server={server.strip()}"]
        return self._init([f"--destination={name.strip()}", *options], password)

    def mailbox(self, name: str, server: str, user: str, password: str) -> Fault | None:
        options = [f"--mail-server={server.strip()}", f"--mail-user={user}"]
        return self._init([f"--mailbox={name.strip()}", *options], password)

    def database(
        self, name: str, server: str, database: str, user: str, password: str, unencrypted: bool = False
    ) -> Fault | None:
        account = f"{quote(user.strip(), safe='')}:{quote(password, safe='')}"
        place = f"{quote(server.strip(), safe=':[]')}/{quote(database.strip(), safe='')}"
        address = f"postgresql://{account}@{place}{'?sslmode=disable' if unencrypted else ''}"
        return self._init([f"--database={name.strip()}"], address)

    def _init(self, options: list[str], secret: str) -> Fault | None:
        live = self._children.finish(_SETTINGS, "init", ["init", EVENTS, "--force", *options], secret)
        # A forge reads the settings once, and resumes at the same question.
        self._children.stop_waiting()
        return next(iter(live.warnings), None)
