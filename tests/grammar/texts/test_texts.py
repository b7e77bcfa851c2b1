import errno
import json
import pickle
import ssl

import pytest

from orkeon.grammar.errors import OrkeonError, system_fault
from orkeon.grammar.texts import (
    Wording,
    cause_and_way_out,
    joined,
    translated,
    wording_from_json,
    wording_to_json,
)
from orkeon.runtime.events import EventStream

TOO_SLOW = Wording("refusals.file", name="prix.csv", cause=Wording("refusals.run_too_long", seconds=1.5))
IN_FRENCH = (
    "prix.csv est illisible : l'exécution prend plus de 1,5 s ; découpez-le, ou augmentez --max-seconds"
)


def test_a_wording_reads_as_english_until_it_is_translated():
    assert (
        TOO_SLOW == "prix.csv cannot be read: the run takes more than 1.5 s; split it, or raise --max-seconds"
    )
    assert translated(TOO_SLOW, "fr") == IN_FRENCH
    assert translated(translated(TOO_SLOW, "fr"), "en") == TOO_SLOW
    assert translated("as a server said it", "fr") == "as a server said it"


def test_a_page_gets_the_cause_apart_and_no_flag_or_code():
    both = OrkeonError("INPUT-UNREADABLE", joined([TOO_SLOW, TOO_SLOW])).coded
    cause = "prix.csv est illisible : l'exécution prend plus de 1,5 s"
    assert cause_and_way_out(both, "fr") == (f"{cause} ; {cause}", "découpez-le")


def test_a_wording_survives_pickling_and_an_event():
    error = pickle.loads(pickle.dumps(OrkeonError("INPUT-UNREADABLE", joined([TOO_SLOW]))))
    lines = []
    EventStream(lambda event: lines.append(json.dumps(event)))("warning", message=error.message)
    event = json.loads(lines[0])
    assert event["message"] == TOO_SLOW
    assert translated(wording_from_json(event["message"], event["wording"]), "fr") == IN_FRENCH


@pytest.mark.parametrize(
    "stored",
    [None, "odd", {}, {"key": "gone.text", "values": {}}, wording_to_json(TOO_SLOW) | {"values": {}}],
)
def test_a_text_stored_by_another_version_is_shown_as_it_was(stored):
    assert translated(wording_from_json("it failed", stored), "fr") == "it failed"


def test_the_system_s_own_errors_are_translated_and_no_others():
    denied = PermissionError(errno.EACCES, "Permission denied", "out/bilan.md")
    assert translated(system_fault(denied), "fr") == "out/bilan.md : accès refusé"
    assert system_fault(ssl.SSLError(errno.EPERM, "wrong version number")) == "wrong version number"
