"""`--send`, against a real mail server and a real webhook."""

import json
import os
import shutil
from base64 import b64decode
from datetime import date, timedelta
from pathlib import Path

import pytest

from orkeon.runtime import waking
from orkeon.runtime.service.delivery.destination import Destination
from orkeon.runtime.service.delivery.message import Capacity, Notice, fitted
from orkeon.runtime.service.delivery.notices import Letterhead
from orkeon.runtime.steps.report.model import Paragraph
from support.crews import INVOICES, MOUNTS, PRICES, UNPAID, compile_team, task, write_crew
from support.recipients import PASSWORD, MailServer, Webhook

TOKEN = "t0ken-in-the-path"


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(waking, "STARTING_SECONDS", 0)
    monkeypatch.setattr("apprise.url.URLBase.throttle", lambda *_, **__: None)
    monkeypatch.setattr("socket.getfqdn", lambda *_: "test")
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


def add_mail(orkeon, server, to="anna@example.com", password=PASSWORD):
    flags = ("--mail-to", to, "--mail-server", f"127.0.0.1:{server.port}", "--force")
    return orkeon("init", "--destination", "mail", *flags, stdin=password)


@pytest.fixture
def mail(orkeon):
    server = MailServer()
    server.start()
    assert "The server answers" in add_mail(orkeon, server).stdout
    yield server
    server.stop()


@pytest.fixture
def hook(orkeon):
    server = Webhook()
    server.start()
    url = f"json://127.0.0.1:{server.port}/{TOKEN}"
    assert orkeon("init", "--destination", "hook", "--url-stdin", stdin=url).returncode == 0
    yield server
    server.stop()


def morning(orkeon, price, *names, team="team", today="2026-03-02"):
    if price:
        Path("in/prices.csv").write_text(f"sku,price\nA,{price}\nB,9.00\n")
    sends = [word for name in names for word in ("--send", name)]
    return orkeon("run", team, *MOUNTS, "--today", today, *sends)


def html(message):
    return message.get_body(("html",)).get_content()


def history(orkeon, team="team"):
    return [(run["sent"], run["waiting"]) for run in json.loads(orkeon("history", team, "--json").stdout)]


def test_the_report_is_the_message_and_nothing_new_sends_nothing(orkeon, mail, hook):
    compile_team(orkeon, PRICES)
    runs = [morning(orkeon, price, "mail", "hook", "mail") for price in ("1.50", "1.50", "1.75")]

    assert [run.returncode for run in runs] == [0, 0, 0]
    assert "Sent to mail, hook" in runs[2].stderr
    assert (len(mail.mails), len(hook.posts)) == (2, 2)
    letter, post = mail.mails[1], hook.posts[1]
    assert letter["Subject"] == post["title"] == "Price changes, 2 March 2026"
    assert '<td align="right">1.75</td>' in html(letter) and "1.75 |" in post["message"]
    written = {file.name: file.read_bytes() for file in Path("out").glob("result.*")}
    assert {
        part.get_filename(): part.get_payload(decode=True) for part in letter.iter_attachments()
    } == written
    assert {file["filename"]: b64decode(file["base64"]) for file in post["attachments"]} == written
    assert history(orkeon) == [(["mail", "hook"], []), ([], []), (["mail", "hook"], [])]


@pytest.mark.parametrize("name", ["mail", "hook"])
def test_messages_wait_for_a_server_that_stops_and_go_once_in_order(orkeon, mail, hook, name):
    compile_team(orkeon, PRICES)
    server = {"mail": mail, "hook": hook}[name]
    server.stop()
    down = [morning(orkeon, price, "mail", "hook") for price in ("1.11", "2.22", "3.33")]
    assert [run.returncode for run in down] == [2, 2, 2]
    assert "cannot be reached" in down[2].stderr and "3 messages wait" in down[2].stderr
    assert "3.33" in Path("out/result.md").read_text()
    assert f"{name} (waiting)" in orkeon("history", "team").stdout

    server.start()
    server.takes = 1
    assert morning(orkeon, None, "mail", "hook").returncode == 2
    assert [waiting for _, waiting in history(orkeon)] == [[], [name], [name], []]
    server.takes = 1000
    shutil.copytree("team", "copy")
    Path("team").rename("moved")
    for team in ("moved", "moved", "copy"):
        assert morning(orkeon, None, "mail", "hook", team=team).returncode == 0

    for bodies in ([html(one) for one in mail.mails], [post["message"] for post in hook.posts]):
        newest = [max(price for price in ("1.11", "2.22", "3.33") if price in body) for body in bodies]
        assert newest == ["1.11", "2.22", "3.33"]
    # The server hung up on the second, so nobody knows whether it arrived.
    repeats = [letter["Subject"].startswith("(Possible repeat)") for letter in mail.mails]
    assert repeats == [False, name == "mail", False]
    assert len(set(hook.keys)) == 3
    assert [sorted(sent) for sent, _ in history(orkeon, "moved")[:3]] == [["hook", "mail"]] * 3
    assert not list(Path("moved/.orkeon/outbox").iterdir())


def test_a_refused_recipient_neither_holds_up_another_nor_gets_them_a_second_copy(orkeon, mail):
    add_mail(orkeon, mail, "anna@example.com, bob@example.com")
    compile_team(orkeon, PRICES)
    mail.refused = {"anna@example.com"}
    assert [morning(orkeon, price, "mail").returncode for price in ("1.11", "2.22", None)] == [2, 2, 2]
    mail.refused = set()
    assert morning(orkeon, None, "mail").returncode == 0
    got = [(one["To"][0], "2.22" in html(one)) for one in mail.mails]
    assert got == [("b", False), ("b", True), ("a", False), ("a", True)]


def test_a_failure_alerts_once_a_day_in_the_briefs_language_and_its_end_is_announced(orkeon, hook):
    compile_team(orkeon, UNPAID.replace("{ must", "{ language fr must", 1))
    invoices = Path("in/invoices.csv")
    invoices.write_text(INVOICES)
    morning(orkeon, None, "hook")
    invoices.unlink()
    for today in ("2026-03-03", "2026-03-03", "2026-03-04"):
        assert morning(orkeon, None, "hook", today=today).returncode == 1
    Path("team/crew").rename("crew")
    assert morning(orkeon, None, "hook", today="2026-03-04").returncode == 1
    Path("crew").rename("team/crew")
    invoices.write_text(INVOICES)
    for _ in range(2):
        morning(orkeon, None, "hook", today="2026-03-04")

    assert [post["type"] for post in hook.posts] == ["info", *["failure"] * 3, "success", "info", "info"]
    missing, damaged = hook.posts[1], hook.posts[3]
    assert missing["title"].startswith("Échec") and damaged["title"].startswith("Échec")
    assert all(words in missing["message"] for words in ("Il manque", "invoices.csv", "Remettez-le"))
    assert "Norda" not in missing["message"] and not missing["attachments"]


def test_a_result_that_does_not_conform_or_cannot_be_saved_is_not_sent(orkeon, hook):
    compile_team(orkeon, UNPAID.replace("numbers from inputs", 'contains "Zorglub"'))
    Path("in/invoices.csv").write_text(INVOICES)
    assert morning(orkeon, None, "hook").returncode == 3
    shutil.rmtree("team")
    compile_team(orkeon, PRICES)
    morning(orkeon, "1.50")
    Path("team/history").rename("old")
    Path("team/history").touch()
    assert morning(orkeon, "1.75", "hook").returncode != 0
    Path("team/history").unlink()
    morning(orkeon, None, "hook")

    assert [post["type"] for post in hook.posts] == ["failure", "failure", "success", "info"]
    assert "held back" in hook.posts[0]["message"] and "Norda" not in hook.posts[0]["message"]
    assert "1.75" in hook.posts[3]["message"]


def test_an_entry_that_someone_else_wrote_or_changed_is_never_sent(orkeon, hook):
    compile_team(orkeon, PRICES)
    hook.status = 503
    assert "error 503" in morning(orkeon, "1.50", "hook").stderr
    (entry,) = Path("team/.orkeon/outbox").iterdir()
    entry.with_name("0-twin.json").write_bytes(entry.read_bytes())
    entry.with_name("0-planted.json").write_text(entry.read_text().replace("Price changes", "Pay me"))
    hook.status = 200
    assert "2 files in" in morning(orkeon, None, "hook").stderr
    morning(orkeon, None, "hook")
    assert [post["title"] for post in hook.posts] == ["Price changes, 2 March 2026"]
    refused = morning(orkeon, "2.50", f"json://127.0.0.1:{hook.port}/{TOKEN}")
    assert (refused.returncode, len(hook.posts)) == (1, 1)
    assert TOKEN not in refused.stderr + Path("team/.orkeon/runs.log").read_text()


def test_secrets_reach_no_file_log_or_message(orkeon, mail, hook, caplog, tmp_path):
    caplog.set_level(1)
    compile_team(orkeon, PRICES)
    add_mail(orkeon, mail, password="wr0ng-secret")
    hook.status = 404
    said = [morning(orkeon, "1.50", "mail", "hook"), orkeon("doctor"), orkeon("history", "team")]
    hook.stop()
    said += [morning(orkeon, None, "mail", "hook")]
    said += [orkeon("init", "--destination", "bad", "--url-stdin", stdin=f"nothing://{TOKEN}")]

    assert "refused the password" in said[0].stderr and "refused the password" in said[1].stdout
    assert said[-1].returncode == 1 and not mail.mails
    files = [*tmp_path.rglob("*"), *Path(os.environ["XDG_STATE_HOME"]).rglob("*")]
    texts = [file.read_text("latin-1") for file in files if file.is_file()]
    texts += [done.stdout + done.stderr for done in said]
    texts += [record.getMessage() for record in caplog.records if record.name != "mail.log"]
    assert not [text for text in texts if TOKEN in text or "wr0ng" in text]


def test_users_text_stays_text(orkeon, mail, hook):
    title = r"Prices\r\nBcc: eve@example.com =?utf-8?q?=0A?= <!channel>"
    compile_team(orkeon, PRICES.replace("Price changes", title))
    row = "<!channel> @everyone <@U1> <at>Bob</at> <script> [x](y) anna@example.com"
    Path("in/prices.csv").write_text(f"sku,price\n{row},1.50\n")
    assert morning(orkeon, None, "mail", "hook").returncode == 0

    (letter,), (post,) = mail.mails, hook.posts
    assert letter["Bcc"] is None and letter["Subject"].startswith("Prices Bcc: eve@example.com = ?utf-8")
    assert "<script>" not in html(letter) and "&lt;script&gt;" in html(letter)
    text = post["title"] + post["message"]
    assert not any(live in text for live in ("<!channel", "@everyone", "<@U1", "<at>", "[x](y)"))
    assert "anna@example.com" in text


def test_a_long_report_is_shortened_and_keeps_its_total(orkeon, hook):
    compile_team(orkeon, UNPAID)
    rows = "".join(f"F-{number},Client {number},2026-03-01,2.00,Unpaid\n" for number in range(1200))
    Path("in/invoices.csv").write_text(INVOICES.partition("\n")[0] + "\n" + rows)
    morning(orkeon, None, "hook")
    (post,) = hook.posts
    assert len(post["message"]) <= 32768 and "2,400.00" in post["message"]
    assert "shortened to fit. The whole result is attached." in post["message"]


@pytest.mark.parametrize("limit", [160, 1000])
def test_prose_is_cut_between_words_and_says_so(limit):
    page = Letterhead("T", "fr", date(2026, 3, 2)).page("T", [Paragraph.of("été à 1 310,50 € " * 500)])
    body = fitted(Notice("T", page), Capacity("text", limit, 0, False)).body
    assert len(body.encode()) <= limit and "été à" in body and body.endswith("raccourci.\n")
    assert not body.partition(" …")[0][-1].isdigit()


@pytest.mark.parametrize(
    ("url", "markup", "takes_files"),
    [
        ("https://hooks.slack.com/services/T1/B2/abc", "markdown", False),
        (f"discord://{'1' * 18}/{'a' * 64}", "markdown", True),
        ("mmost://localhost/token", "markdown", False),
        ("ntfy://topic", "text", True),
        ("json://localhost/?format=text", "text", True),
    ],
)
def test_each_service_gets_the_form_that_it_takes(url, markup, takes_files):
    capacity = Destination("name", url).capacity
    assert (capacity.markup, capacity.takes_files) == (markup, takes_files)


def test_a_lone_crew_sends_a_models_answer_and_its_replay_sends_nothing(orkeon, model, hook):
    crew = write_crew({"one": task()})
    model.replies = ["Bolts are **cheaper**. <img src=x>"]
    hook.status = 500
    assert orkeon("run", crew, "--send", "hook", "--record", "tape").returncode == 2
    hook.status = 200
    assert orkeon("run", crew, "--send", "hook", "--replay", "tape").returncode == 0
    assert not hook.posts
    model.replies = ["Nuts too."]
    assert orkeon("run", crew, "--send", "hook").returncode == 0
    first, second = (post["message"] for post in hook.posts)
    assert "**cheaper**" in first and " <img" not in first and "Nuts too." in second


def test_a_batch_sends_its_results_unless_all_were_done_before(orkeon, model, hook):
    crew = write_crew({"one": task("Greet {name}.")})
    Path("names.csv").write_text("name\nAnna\n")
    model.replies = ["Hello Anna."]
    for _ in range(2):
        assert orkeon("run", crew, *MOUNTS, "--each", "names.csv", "--send", "hook").returncode == 0
    (post,) = hook.posts
    assert b64decode(post["attachments"][0]["base64"]) == Path("out/results.csv").read_bytes()


@pytest.mark.parametrize("late", ["source", "mail"])
def test_an_unattended_run_waits_for_its_source_and_its_destination(orkeon, mail, hook, monkeypatch, late):
    host = f"127.0.0.1:{hook.port}"
    compile_team(orkeon, PRICES.replace("/workspace/prices.csv", f"http://{host}/prices.csv"))
    hook.page = b"sku,price\nA,1.50\n"
    server, pauses = hook if late == "source" else mail, []
    server.stop()

    class Clock:
        monotonic = staticmethod(waking.time.monotonic)

        def sleep(seconds):
            pauses.append(seconds)
            if len(pauses) == 2:
                server.start()

    monkeypatch.setattr(waking, "STARTING_SECONDS", 100)
    monkeypatch.setattr(waking, "time", Clock)
    done = orkeon("run", "team", *MOUNTS, "--allow-host", host, "--send", "mail")
    assert (done.returncode, pauses, len(mail.mails)) == (0, [0.5, 1], 1), done.stderr


def test_init_asks_about_mail_and_doctor_checks_without_sending(orkeon, mail, hook):
    answers = ["y", "anna", "anna@example.com", "", f"127.0.0.1:{mail.port}", "", PASSWORD]
    done = orkeon("init", "--destination", "me", stdin="\n".join(answers) + "\n")
    assert "The server answers" in done.stdout and "in full" in done.stderr
    assert "--force" in orkeon("init", "--destination", "me", "--url-env", "X").stderr
    hook.stop()
    found = {row["check"]: row["status"] for row in json.loads(orkeon("doctor", "--json").stdout)}
    assert (found["destination me"], found["destination hook"], mail.mails) == ("ok", "fail", [])
    assert orkeon("init", "--provider", "ollama", "--model", "m", "--no-probe").returncode == 0


NO_REPORT = """
crew prices "Price changes" {
  table prices from "/workspace/prices.csv" { changes true key sku column sku column price type decimal }
  agent clerk { role "Clerk" goal "Be exact" }
  task digest by clerk { description "List them." expect "CSV" after prices deliver "/output/result.csv" }
}
"""


@pytest.mark.parametrize(
    "source", [PRICES.replace('"/output/result.md", ', ""), NO_REPORT], ids=["code", "task"]
)
def test_what_a_csv_file_cannot_say_is_printed_and_sent(orkeon, model, hook, source):
    compile_team(orkeon, source)
    model.answer = lambda request: "sku,price\nA,1.50\nB,9.00\n"
    Path("in/prices.csv").write_text("sku,price\nA,1.50\nB,9.00\n")
    later = str(date.today() + timedelta(9))
    first, second = (morning(orkeon, None, "hook", today=later) for _ in range(2))
    for told in (first.stdout + first.stderr, hook.posts[0]["message"]):
        assert (told.count("This is the starting point"), told.count("9 days ago")) == (1, 1), told
    assert "Nothing new" in second.stdout and "9 days ago" in second.stderr


def test_a_message_says_that_a_later_file_was_not_read(orkeon, hook):
    compile_team(orkeon, UNPAID)
    for name in ("invoices.csv", f"invoices-{date.today() + timedelta(1)}.csv"):
        Path("in", name).write_text(INVOICES)
    assert morning(orkeon, None, "hook", today="2026-03-31").returncode == 0
    assert "looks like a later version" in hook.posts[0]["message"]
