"""Mailboxes, databases and e-mail, set up in the page against real servers."""

import pytest
from playwright.sync_api import expect

from support import recipients, servers
from support.page import press, speaks_plainly

MAIL = """
crew mail "List my mail" {
  table messages from "mailbox:orders"
  report result { show messages  deliver "/output/result.md" }
}
"""


@pytest.fixture
def inbox(monkeypatch):
    with servers.Dovecot() as server:
        monkeypatch.setenv("SSL_CERT_FILE", str(server.certificate))
        yield server.account()


def save(form, button, **fields):
    for name, value in fields.items():
        form.locator(f"[id$='-{name}']").fill(value)
    press(form, button)


def holds(secret, folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.parent.name for file in files if secret.encode() in file.read_bytes()}


def test_a_mailbox_and_a_mail_destination_serve_a_colleagues_team(
    studio, visit, inbox, folder, orkeon, request, monkeypatch
):
    outgoing = recipients.MailServer()
    outgoing.start()
    request.addfinalizer(outgoing.stop)
    inbox.deliver(servers.letter("Forty hinges"))
    page = visit(studio, locale="fr-FR")
    page.get_by_role("link", name="Ajouter une boîte aux lettres").click()

    reading = page.get_by_role("region", name="Ajouter une boîte aux lettres")
    account = {"name": "orders", "server": f"127.0.0.1:{inbox.server.tls_port}", "user": inbox.user}
    save(reading, "Enregistrer et tester", **account, password="wrong")
    expect(reading.get_by_role("alert")).to_contain_text("mot de passe")
    speaks_plainly(page)
    save(reading, "Enregistrer et tester", password=servers.PASSWORD)
    expect(reading).to_contain_text("peut être lu")

    sending = page.get_by_role("region", name="Ajouter une destination")
    account = {
        "name": "office",
        "to": "b@x.test",
        "sender": "a@x.test",
        "server": f"127.0.0.1:{outgoing.port}",
    }
    save(sending, "Enregistrer la destination", **account, password="wrong")
    expect(sending.get_by_role("alert")).to_contain_text("mot de passe")
    save(sending, "Enregistrer la destination", password=recipients.PASSWORD)
    expect(sending).to_contain_text("Rien n’a été envoyé")
    assert page.evaluate("localStorage.length") == 0

    (folder / "mail.ork").write_text(MAIL)
    with monkeypatch.context() as colleague:
        colleague.setenv("XDG_STATE_HOME", str(folder / "elsewhere"))
        assert orkeon("compile", "mail.ork", "--out", "team").returncode == 0
    assert orkeon("forge", "place", "team", "--send", "office").returncode == 0
    page.goto(f"{studio.address}#team?folder={folder / 'team'}")
    press(page, "Lancer maintenant")
    expect(page.get_by_role("alert")).to_contain_text("votre autorisation")
    speaks_plainly(page)
    press(page, "L’autoriser et lancer")
    expect(page.get_by_role("region", name="result.md")).to_contain_text("Forty hinges")
    assert "Forty hinges" in outgoing.mails[-1].get_body().get_content()
    assert holds(servers.PASSWORD, folder) == {"secrets"}


def test_a_database_is_added_and_tried(studio, visit, folder):
    page = visit(studio, "#settings")
    form = page.get_by_role("region", name="Add a mailbox or a database")
    form.get_by_label("What to read").select_option("database")
    with servers.Postgres() as server:
        server.execute("CREATE TABLE stock AS SELECT 1 AS count")
        account = {"server": f"127.0.0.1:{server.port}", "database": "postgres", "user": "clerk"}
        save(form, "Save and test it", name="my shop", **account, password=servers.PASSWORD)
        expect(page.get_by_role("alert")).to_contain_text("one word")
        save(form, "Save and test it", name="shop")
        expect(form).to_contain_text("“shop” is saved, and can be read")
        assert holds(server.url(), folder) == {"secrets"}
