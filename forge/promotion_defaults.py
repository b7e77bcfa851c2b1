"""The schedule and the destination that a promotion is given, or else takes from the brief."""

from collections.abc import Collection, Sequence

from orkeon.grammar.ir import Brief
from orkeon.grammar.texts import Wording
from orkeon.runtime.events import Emit
from orkeon.runtime.settings import Settings


def defaults(
    brief: Brief, schedule: str, send: Sequence[str], destinations: Collection[str], emit: Emit
) -> tuple[str, tuple[str, ...]]:
    """For a first promotion. A later one keeps what the team has, so that what was removed stays removed."""
    if brief.schedule and not schedule:
        schedule = brief.schedule
        emit("notice", message=Wording("interview.default_schedule", schedule=schedule))
    if brief.destination and not send:
        if brief.destination in destinations:
            send = (brief.destination,)
            emit("notice", message=Wording("interview.default_destination", name=send[0]))
        else:
            message = Wording("interview.unknown_destination", name=brief.destination)
            emit("warning", code="FORGE-BEYOND-REACH", message=message)
    return schedule, tuple(send)


def check_destinations(send: Sequence[str], settings: Settings, emit: Emit) -> None:
    """A fault is best met now, while someone is there to read it."""
    from orkeon.runtime.service.delivery.destination import require_apprise, require_known

    for name in send:
        require_known(name, settings)
        if settings.destinations[name].only_in_environment:
            message = Wording("setup.address_in_shell", name=name)
            emit("warning", code="SETTINGS-SHELL-ONLY", message=message)
    require_apprise()
