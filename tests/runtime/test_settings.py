import pytest

from orkeon.grammar.errors import OrkeonError
from orkeon.runtime.models.base import Message, Request
from orkeon.runtime.models.connect import connect
from orkeon.runtime.settings_layers import load_settings, settings_path
from orkeon.runtime.settings_writer import save_destination, save_secret

HOSTED = '[model]\nprovider = "custom"\nname = "m"\nbase_url = "https://a.example/v1"\n'


@pytest.fixture
def save(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)

    def write(text):
        path = settings_path()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


def test_flags_beat_the_environment_which_beats_the_file(save, monkeypatch):
    save(HOSTED)
    assert load_settings().model.name == "m"
    monkeypatch.setenv("ORKEON_MODEL", "ambient")
    assert load_settings().model.name == "ambient"
    chosen = load_settings(model="flag").model
    assert (chosen.name, chosen.url) == ("flag", "https://a.example/v1")


def test_another_provider_inherits_nothing(save):
    save(HOSTED + 'api_key_env = "MINE"\ncontext_tokens = 99\n')
    chosen = load_settings(provider="ollama").model
    assert (chosen.name, chosen.url) == ("llama3.2", "http://localhost:11434")
    assert (chosen.key.env, chosen.context_tokens) == ("", 0)


def test_the_working_folder_chooses_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in (tmp_path, tmp_path / ".orkeon", tmp_path / "HuggingFaceTB" / "SmolLM3-3B"):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "settings.toml").write_text(HOSTED)
    assert load_settings().model is None
    assert load_settings(provider="local").model.name == "HuggingFaceTB/SmolLM3-3B"


def test_a_file_saved_on_windows_with_every_section(save):
    text = f"""version = 1
teams = "équipes"
{HOSTED}api_key_file = "key"
[judge]
name = "larger"
[run]
mounts = ["out:/output:rw"]
allow_tools = ["shell_command"]
max_tokens = 0
[mcp.crm]
command = "crm"
env = {{ TOKEN = "hush" }}
"""
    path = save(text.replace("\n", "\r\n").encode("utf-8-sig"))
    settings = load_settings()
    assert settings.teams == path.parent / "équipes"
    assert settings.mounts == (f"{path.parent / 'out'}:/output:rw",)
    assert (settings.allow_tools, settings.max_tokens) == (("shell_command",), 0)
    assert (settings.judge.name, settings.judge.key.file) == ("larger", path.parent / "key")
    assert settings.private_files == (path, path.parent / "key")
    assert settings.mcp["crm"].env == {"TOKEN": "hush"}
    assert "hush" not in repr(settings)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[model]\nprovidr = 'ollama'", "unknown key `providr` in [model], which takes provider"),
        ("[model]\nprovider = 'gpt'", "choose one of ollama, openai"),
        ("[model]\napi_key = 'sk-secret-1'", "settings hold no key"),
        ("[model]\napi_key_env = 'sk-secret-1'", "not the key itself"),
        ("[model]\nbase_url = 'https://me:sk-secret-1@a.example'", "no password"),
        ("[model]\nbase_url = 'localhost:80'", "must look like http"),
        ("[run]\nmax_parallel = 0\nmounts = 'a'", "a list of texts; `max_parallel` in [run] must be a whole"),
        ("[run]\nmounts = ['out']", "FOLDER:/root:ro"),
        ("[mcp.a]\nargs = []", "either `command` or `url`"),
        ("[run]\nmax_parallel = 2.0", "a whole number"),
        ("[run]\nallow_hosts = [1]", "each item of `allow_hosts` in [run] must be text"),
        ("model = 3", "`model` at the top of the file must be a table"),
        ("[model.headers]\nAuthorization = 'sk-secret-1'", "`headers_env` or `headers_file`"),
        ('[model.headers]\nX-Team = "a\\nB: c"', "one line"),
        ("[model]\nbase_url = 'https://a.example?key=sk-secret-1'", "no query"),
        ("[destinations.me]\nurl = 'mailto://sk-secret-1'", "use `url_env` or `url_file`"),
        ("[databases.erp]", "[databases.erp] needs either `url_env` or `url_file`"),
        ("[mailboxes.a]\nhost = 'h'\npassword = 'sk-secret-1'", "[mailboxes.a] needs `user`"),
        ("[mailboxes.a]\nhost = 'h'\nuser = 'u'\npassword_env = 'P'\nsecurity = 'none'", "in the clear"),
        ("version = 2\nfuture = true", "upgrade orkeon-forge"),
        ("[model\n", "line 1"),
        ("a = " + "[" * 5000, "not valid TOML"),
        (HOSTED.encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_is_named_with_its_fault(save, text, complaint):
    path = save(text)
    with pytest.raises(OrkeonError) as caught:
        load_settings()
    assert str(path) in caught.value.message
    assert complaint in caught.value.message
    assert "sk-secret" not in caught.value.message


def test_a_file_that_was_asked_for_must_exist(tmp_path):
    with pytest.raises(OrkeonError, match="cannot read"):
        load_settings(tmp_path / "absent.toml")


@pytest.mark.parametrize(
    "elsewhere", ["https://b.example/v1", "http://a.example/v1", "https://a.example:8/v1"]
)
@pytest.mark.parametrize("variable", ["MINE", "ORKEON_API_KEY"])
def test_a_key_stays_with_its_host(save, monkeypatch, elsewhere, variable):
    save(f'{HOSTED}api_key_env = "{variable}"\napi_key_file = "key"\n')
    monkeypatch.setenv(variable, "sk-secret-1")
    assert load_settings(base_url="https://a.example/v2").model.read_key() == "sk-secret-1"
    assert load_settings(base_url=elsewhere).model.read_key() == ""


def test_a_providers_usual_key_goes_only_to_that_provider(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-1")
    assert load_settings(provider="openai").model.read_key() == "sk-secret-1"
    assert load_settings(provider="openai", base_url="https://b.example/v1").model.read_key() == ""


def test_the_general_key_follows_a_flag_until_the_environment_names_its_host(monkeypatch):
    monkeypatch.setenv("ORKEON_API_KEY", "sk-secret-1")
    assert load_settings(base_url="https://b.example/v1").model.read_key() == "sk-secret-1"
    monkeypatch.setenv("ORKEON_BASE_URL", "https://a.example/v1")
    assert load_settings().model.read_key() == "sk-secret-1"
    assert load_settings(base_url="https://b.example/v1").model.read_key() == ""


def test_a_judge_elsewhere_does_not_get_the_models_key(save, monkeypatch):
    save(f'{HOSTED}api_key_env = "MINE"\n[judge]\nbase_url = "https://b.example/v1"\n')
    monkeypatch.setenv("MINE", "sk-secret-1")
    monkeypatch.setenv("ORKEON_API_KEY", "sk-secret-2")
    assert load_settings().judge.read_key() == ""


def test_a_key_file_must_be_private_and_then_serves_a_scheduler(save, model):
    path = save(f'[model]\nbase_url = "{model.url}"\napi_key_file = "key"\n')
    key = path.with_name("key")
    key.write_bytes("sk-secret-1\r\n".encode("utf-8-sig"))
    key.chmod(0o644)
    with pytest.raises(OrkeonError, match="chmod 600"):
        connect(load_settings().model)
    key.chmod(0o600)
    model.replies = ["hello"]
    connect(load_settings().model).complete(Request((Message("user", "hi"),)))
    assert model.headers[0]["Authorization"] == "Bearer sk-secret-1"
    assert not load_settings().key_only_in_environment


def test_a_missing_key_names_its_variable(save):
    settings = load_settings(provider="openai")
    assert settings.key_only_in_environment
    with pytest.raises(OrkeonError, match=r"FORGE-LLM-UNAVAILABLE.*set OPENAI_API_KEY"):
        connect(settings.model)


def test_a_key_cannot_add_a_header(model, monkeypatch):
    monkeypatch.setenv("ORKEON_API_KEY", "sk-secret-1\nX-Other: 1")
    with pytest.raises(OrkeonError, match="key alone") as caught:
        connect(load_settings().model)
    assert "sk-secret" not in str(caught.value)


def test_places_of_secrets_load_without_a_model_and_their_files_are_private(save, monkeypatch):
    path = save("""
[destinations.me]
url_env = "MY_URL"
[databases.erp]
url_file = "erp.url"
[mailboxes.orders]
host = "imap.example"
user = "me"
password_file = "mail.key"
security = "starttls"
[mcp.crm]
url = "https://crm.example/mcp"
headers_file = { Authorization = "crm.key" }
""")
    settings = load_settings()
    assert settings.model is None
    assert (settings.mailboxes["orders"].port, settings.mailboxes["orders"].folder) == (143, "INBOX")
    assert {path.with_name(name) for name in ("erp.url", "mail.key", "crm.key")} < set(settings.private_files)
    with pytest.raises(OrkeonError, match="the address is missing: set MY_URL"):
        settings.destinations["me"].require("the address")
    monkeypatch.setenv("MY_URL", "mailto://moi:mot de passé@example")
    assert settings.destinations["me"].require("the address") == "mailto://moi:mot de passé@example"


def test_a_destination_is_added_with_its_address_in_a_private_file(save):
    path = save(f"{HOSTED}# mine\n")
    for name, url in (("me", "json://old"), ("../équipe a.b", "json://team"), ("me", "json://new")):
        save_destination(path, name, save_secret(path, name, url))
    settings = load_settings()
    assert {name: url.read() for name, url in settings.destinations.items()} == {
        "me": "json://new",
        "../équipe a.b": "json://team",
    }
    assert "# mine" in path.read_text()
    assert "json://" not in path.read_text()
    assert set(settings.private_files) == {path, *(path.parent / "secrets").iterdir()}


def test_headers_stay_with_their_host(save):
    save(f'{HOSTED}headers_env = {{ Authorization = "MINE" }}\n[judge]\nbase_url = "https://b.example/v1"\n')
    assert list(load_settings(model="other").model.headers) == ["Authorization"]
    assert not load_settings().judge.headers
    assert not load_settings(base_url="https://b.example/v1").model.headers
