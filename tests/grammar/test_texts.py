import json
import pickle
from string import Formatter

import pytest

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import (
    Wording,
    cause_and_way_out,
    joined,
    texts,
    translated,
    wording_from_json,
    wording_to_json,
)
from orkeon.runtime.events import EventStream
from support.needs import ROOT

TOPICS = sorted({path.stem for path in (ROOT / "grammar/texts").glob("*/*.toml")} - {"vocabulary"})
TOO_SLOW = Wording("refusals.file", name="prix.csv", cause=Wording("refusals.run_too_long", seconds=1.5))
IN_FRENCH = (
    "prix.csv est illisible : l'exécution prend plus de 1,5 s ; découpez-le, ou augmentez --max-seconds"
)


def placeholders(entry):
    """By part. A language may spell out the count in one of its plural forms."""
    if isinstance(entry, dict) and "cause" in entry:
        return {part: placeholders(form) for part, form in entry.items()}
    forms = entry.values() if isinstance(entry, dict) else entry if isinstance(entry, list) else [entry]
    names = {name for form in forms for _, name, _, _ in Formatter().parse(form) if name is not None}
    return names - {"count"}


@pytest.mark.parametrize("topic", TOPICS)
def test_both_languages_have_the_same_keys_parts_and_placeholders(topic):
    english, french = (
        {key: placeholders(entry) for key, entry in texts(language, topic).items()}
        for language in ("en", "fr")
    )
    # A stored file's kind has only an English name.
    assert {key for key in english | french if english.get(key) != french.get(key)} == (
        {"damaged"} if topic == "stored" else set()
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
