import json
import re
import shlex
import shutil
import subprocess
from collections import defaultdict

import click
import pytest

from orkeon.cli.commands import run
from orkeon.cli.main import COMMANDS
from orkeon.forge.session.machine import TABLE, State
from support import recipients, servers
from support.forge_model import play
from support.manual import assert_current
from support.needs import ROOT, program

PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]
OFFERS = ROOT / "examples/supplier-offers"
MODEL_OPTIONS = ("--provider", "--base-url", "--model", "--settings")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def transitions():
    sources = defaultdict(list)
    for (state, trigger), target in TABLE.items():
        sources[trigger, target].append(state)
    yield "| From | Trigger | To |\n|---|---|---|"
    for (trigger, target), states in sources.items():
        others = " and ".join(state for state in State if state not in states)
        if len(State) - len(states) > 2:
            start = ", ".join(states)
        else:
            start = f"any but {others}" if others else "any"
        yield f"| {start} | {trigger} | {target} |"


def events():
    yield "| `kind` | Meaning | Fields |\n|---|---|---|"
    for event in json.loads((ROOT / "forge/events.schema.json").read_text("utf-8"))["oneOf"]:
        kind = event["properties"].pop("kind")["const"]
        fields = (f"`{name}`" if name in event["required"] else f"[`{name}`]" for name in event["properties"])
        yield f"| `{kind}` | {event['description']} | {' '.join(fields)} |"


def run_options():
    yield "| Option | Effect |\n|---|---|"
    for option in run.command.params:
        if isinstance(option, click.Option) and not set(option.opts) & set(MODEL_OPTIONS):
            usage = option.get_help_record(click.Context(run.command))[0].replace("|", "\\|")
            yield f"| `{usage}` | {option.help} |"


@pytest.mark.parametrize(
    ("page", "part"), [("events", transitions), ("events", events), ("commands", run_options)]
)
def test_a_generated_table_is_current(page, part, pytestconfig):
    assert_current(page, part, pytestconfig)


def test_every_command_has_help_with_an_example_and_the_reference_lists_it(orkeon, pytestconfig):
    verbs = [f"forge {verb}" for verb in ("list", "resume", "promote", "place", "reopen", "delete")]
    helps = {name: orkeon(*name.split(), "--help").stdout for name in [*COMMANDS[:3], *verbs, *COMMANDS[3:]]}
    assert all("Example" in text for text in helps.values())
    options = {
        name: re.findall(r"^  (?:-\w, )?(--(?!help)[\w-]+)", text.partition("\nOptions:")[2], re.MULTILINE)
        for name, text in helps.items()
    }

    def commands():
        yield "| Command | What it does | Options |\n|---|---|---|"
        for name, text in helps.items():
            usage, purpose = (" ".join(part.split()) for part in text.split("\n\n")[:2])
            usage = usage.removeprefix("Usage: orkeon ").replace(" [OPTIONS]", "").replace("|", "\\|")
            own = options[name]
            if set(MODEL_OPTIONS) <= set(own):
                own = [*(option for option in own if option not in MODEL_OPTIONS), "MODEL"]
            listed = " ".join(f"`{option}`" for option in own)
            if name == "run":
                listed = "[See below](#the-options-of-run), and `MODEL`"
            yield f"| `{usage}` | {purpose} | {listed} |"

    assert_current("commands", commands, pytestconfig)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_sources_in_a_page_pass_check_and_its_links_lead_somewhere(page, orkeon, tmp_path):
    for source in blocks(page, "ork"):
        (tmp_path / "example.ork").write_text(source, "utf-8")
        done = orkeon("check", "example.ork")
        assert done.returncode == 0, done.stdout
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings}


def follow(commands, orkeon):
    """Runs each command, gives the password to any that asks, and returns what each printed."""
    program("orkeon")
    printed = []
    for command in commands:
        name, *arguments = shlex.split(command)
        if name == "orkeon":
            done = orkeon(*arguments, stdin=servers.PASSWORD)
        else:
            done = subprocess.run([program("sh"), "-c", command], capture_output=True, text=True)
        assert done.returncode == 0, (command, done.stdout, done.stderr)
        printed.append(done.stdout)
    return printed


def tutorial():
    """Its commands on a folder, and those on mail."""
    lines = "".join(blocks(ROOT / "docs/tutorial.md", "sh")).splitlines()
    start = next(at for at, line in enumerate(lines) if "--mailbox" in line)
    return lines[:start], lines[start:]


def test_the_tutorial_reports_what_changed_in_a_folder(model, orkeon, tmp_path):
    play(model, job="watch")
    shutil.copytree(OFFERS, tmp_path / "examples/supplier-offers")
    *_, changed, quiet, history = follow(tutorial()[0], orkeon)
    assert "3 new, 4 changed, 2 gone" in changed
    assert "Nothing new" in quiet
    assert history.count(" done ") == 3


def test_the_tutorial_goes_from_mail_to_mail(model, orkeon, monkeypatch, request):
    def mailed(folder, days_ago):
        prices = {"offers.csv": (OFFERS / folder / "offers.csv").read_text("utf-8")}
        inbox.deliver(servers.letter("Our prices", files=prices, days_ago=days_ago))

    play(model, job="watch")
    monkeypatch.setattr(recipients, "PASSWORD", servers.PASSWORD)
    outgoing = recipients.MailServer()
    outgoing.start()
    request.addfinalizer(outgoing.stop)
    with servers.Dovecot() as incoming:
        monkeypatch.setenv("SSL_CERT_FILE", str(incoming.certificate))
        inbox = incoming.account()
        mailed("input", days_ago=1)
        script = (
            "\n".join(tutorial()[1])
            .replace("imap.example.com", f"127.0.0.1:{incoming.tls_port}")
            .replace("smtp.example.com", f"127.0.0.1:{outgoing.port}")
            .replace("--mail-user me@example.com", f"--mail-user {inbox.user}")
        )
        follow(script.splitlines(), orkeon)
        asked = len(model.requests)
        mailed("next-day", days_ago=0)
        follow(["mail-team/run.sh"], orkeon)
    assert len(model.requests) == asked
    first, second = (mail.get_body().get_content() for mail in outgoing.mails)
    assert "starting point" in first
    assert "3 new, 4 changed, 2 gone" in second


@pytest.mark.parametrize("source", sorted(ROOT.glob("examples/*/*.ork")), ids=lambda path: path.parent.name)
def test_an_example_passes_check(source, orkeon):
    assert orkeon("check", source).returncode == 0
