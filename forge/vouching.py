"""Who or what vouches that a session's recipe is what the user meant."""

from attrs import asdict

from orkeon.forge.session.folder import Session
from orkeon.forge.store import Changes, stamped
from orkeon.grammar.ir import Crew
from orkeon.grammar.texts import wording_from_json, wording_to_json
from orkeon.runtime.grading.verdict import Voucher
from orkeon.runtime.service.recipe_mark import recipe_mark

VOUCHER = "voucher.json"


def vouching(crew: Crew, voucher: Voucher | None) -> Changes:
    """What to write into the session, so that the voucher stands for this crew's recipe and no other."""
    if voucher is None:
        return {VOUCHER: None}
    wording = wording_to_json(voucher.evidence)
    return {VOUCHER: stamped({"recipe": recipe_mark(crew), **asdict(voucher), "wording": wording})}


def voucher_for(session: Session, crew: Crew) -> Voucher | None:
    stored = session.json(VOUCHER)
    if stored.get("recipe") != recipe_mark(crew):
        return None
    return Voucher(stored["by"], wording_from_json(stored["evidence"], stored.get("wording")))
