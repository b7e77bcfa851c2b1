import os
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orkeon.grammar.errors import OrkeonError
from orkeon.runtime.sandbox import mounts as module
from orkeon.runtime.sandbox.mounts import Mount, Mounts, SandboxError, parse_mount

SECRET = b"secret"


def lay_out(base):
    """Two mounts, each holding every kind of way out."""
    (base / "outside").mkdir()
    (base / "outside/secret.txt").write_bytes(SECRET)
    for folder in (base / "in", base / "out"):
        (folder / "sub").mkdir(parents=True)
        (folder / "a.txt").write_text("plain")
        (folder / ".env").write_bytes(SECRET)
        links = {
            "file": "../outside/secret.txt",
            "folder": "../outside",
            "dangling": "../outside/new.txt",
            "loop": "loop",
            "twisted": "loop/../file",
            "env": ".env",
            "other": "../in",
            "inner": "a.txt",
        }
        for name, target in links.items():
            (folder / name).symlink_to(target)
        os.link(base / "outside/secret.txt", folder / "hard")
        os.mkfifo(folder / "pipe")
    return Mounts([Mount(base / "in", "/workspace", False), Mount(base / "out", "/output", True)])


@pytest.fixture
def mounts(tmp_path):
    return lay_out(tmp_path)


def snapshot(*folders):
    return {path: path.is_file() and path.read_bytes() for folder in folders for path in folder.rglob("*")}


NAMES = st.sampled_from(
    [
        *(
            "..",
            ".",
            "",
            "...",
            ".. ",
            "outside",
            "secret.txt",
            "in",
            "sub",
            "a.txt",
            "new.txt",
            ".env",
            "NUL",
        ),
        *(
            "file",
            "folder",
            "dangling",
            "loop",
            "twisted",
            "env",
            "other",
            "inner",
            "hard",
            "pipe",
            "C:",
            "~",
        ),
    ]
) | st.text(max_size=3)
PATHS = st.builds(
    lambda root, separator, names: root + separator.join(names),
    st.sampled_from(["/output/", "/workspace/", "", "/", "/output", "{base}/"]),
    st.sampled_from(["/", "\\", "//"]),
    st.lists(NAMES, min_size=1, max_size=3),
)


@given(st.lists(PATHS, min_size=5, max_size=12))
def test_no_path_reads_or_changes_anything_outside_its_mount(paths):
    with tempfile.TemporaryDirectory() as folder:
        base = Path(folder)
        mounts = lay_out(base)
        before = snapshot(base / "outside", base / "in")
        for path in (path.replace("{base}", folder) for path in paths):
            with suppress(SandboxError):
                assert mounts.read_bytes(path) != SECRET
            with suppress(SandboxError):
                assert not any("secret.txt" in n for n in set(mounts.files(path).paths) - set(mounts.written))
            with suppress(SandboxError):
                mounts.write_bytes(path, b"new")
        assert all(mounts.real(path).is_relative_to(base.resolve() / "out") for path in mounts.staged)
        assert snapshot(base / "outside", base / "in") == before
        assert (base / "out/.env").read_bytes() == SECRET
        assert sorted(os.listdir(base)) == ["in", "out", "outside"]  # noqa: PTH208


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/workspace/../outside/secret.txt", "'..'"),
        ("/elsewhere/a.txt", "outside the mounted folders (/workspace, /output)"),
        ("~/a.txt", "path of the host"),
        ("C:\\a.txt", "path of the host"),
        ("/workspace/con.txt", "device"),
        ("/workspace/folder/secret.txt", "leads out"),
        ("/workspace/hard", "hard link"),
        ("/workspace/pipe", "not a plain file"),
        ("/workspace/env", "hidden"),
        ("/workspace/.ENV", "hidden"),
        ("/workspace/sub", "is a folder"),
        ("/workspace/b.txt", "does not exist"),
        ("/workspace/a\0b", "control character"),
    ],
)
def test_a_refusal_names_its_cause_and_no_real_folder(mounts, tmp_path, path, cause):
    with pytest.raises(SandboxError) as refusal:
        mounts.read_bytes(path)
    assert cause in refusal.value.message
    assert str(tmp_path) not in refusal.value.message


def test_relative_paths_and_inner_links_work(mounts):
    assert mounts.read_bytes("./a.txt") == mounts.read_bytes("/workspace//inner") == b"plain"


def test_secrets_are_neither_listed_nor_read(tmp_path):
    names = [".env.local", ".git/config", "a/.orkeon/s.json", "id_rsa", "tls.KEY", "conf/settings.toml"]
    for name in [*names, "conf/notes.txt"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("x")
    mounts = Mounts([Mount(tmp_path, "/workspace", False)], hidden=[tmp_path / "conf/settings.toml"])
    assert mounts.files("/workspace").paths == ("/workspace/conf/notes.txt",)
    assert not any(map(mounts.exists, names))
    (tmp_path / "account.json").write_text('{"key": "-----BEGIN PRIVATE KEY-----\\nAAAA"}')
    with pytest.raises(SandboxError, match="private key"):
        mounts.read_bytes("account.json")


def test_a_folder_mounted_inside_a_hidden_one_is_usable(tmp_path):
    mounts = Mounts([Mount(tmp_path / ".orkeon/work", "/forge", True)], hidden=[tmp_path / ".orkeon"])
    mounts.write_bytes("/forge/a.txt", b"a")
    assert mounts.read_bytes("/forge/a.txt") == b"a"


def test_writes_are_only_staged(mounts, tmp_path):
    mounts.write_bytes("/output/a.txt", b"new")
    real = mounts.write_bytes("/output/2026/w1/b.md", b"b")
    assert mounts.read_bytes("/output/a.txt") == b"new"
    assert "/output/2026/w1/b.md" in mounts.files("/output").paths
    assert ((tmp_path / "out/a.txt").read_text(), real.exists()) == ("plain", False)
    assert mounts.staged == {"/output/a.txt": b"new", "/output/2026/w1/b.md": b"b"}


def test_a_link_made_after_staging_is_not_followed(mounts, tmp_path):
    mounts.write_bytes("/output/late/secret.txt", b"new")
    (tmp_path / "out/late").symlink_to("../outside")
    with pytest.raises(SandboxError):
        mounts.real("/output/late/secret.txt")
    assert (tmp_path / "outside/secret.txt").read_bytes() == SECRET


def test_a_read_only_folder_stays_so_inside_a_writable_mount(tmp_path):
    (tmp_path / "in").mkdir()
    mounts = Mounts([Mount(tmp_path / "in", "/workspace", False), Mount(tmp_path, "/output", True)])
    for path in ("/workspace/a.txt", "/output/in/a.txt"):
        with pytest.raises(SandboxError, match="read-only"):
            mounts.write_bytes(path, b"")


def test_a_large_table_is_handed_over_without_being_loaded(mounts, tmp_path):
    with (tmp_path / "in/large.csv").open("wb") as file:
        file.truncate(500 * 10**6)
    assert mounts.readable("large.csv") == (tmp_path / "in/large.csv").resolve()
    with pytest.raises(SandboxError, match="over the limit"):
        mounts.read_bytes("large.csv")


def test_sizes_and_listings_are_capped(mounts, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "MAX_FILE_BYTES", 4)
    monkeypatch.setattr(module, "MAX_WRITTEN_BYTES", 6)
    mounts.write_bytes("/output/one", b"1234")
    for attempt in (
        lambda: mounts.read_bytes("a.txt"),
        lambda: mounts.write_bytes("/output/one", b"12345"),
        lambda: mounts.write_bytes("/output/two", b"1234"),
    ):
        with pytest.raises(SandboxError, match="limit"):
            attempt()
    listing = mounts.files("/workspace", limit=1)
    assert (listing.paths, listing.complete) == (("/workspace/a.txt",), False)


def test_a_report_is_held_to_the_limit_of_tables_and_not_to_that_of_agents(mounts, monkeypatch):
    for name, size in (("MAX_FILE_BYTES", 4), ("MAX_WRITTEN_BYTES", 6), ("MAX_TABLE_BYTES", 10)):
        monkeypatch.setattr(module, name, size)
    mounts.write_bytes("/output/report.csv", b"1234567890", is_report=True)
    mounts.write_bytes("/output/one", b"1234")
    with pytest.raises(SandboxError, match="limit"):
        mounts.write_bytes("/output/report.csv", b"12345678901", is_report=True)


def test_mount_specs(tmp_path):
    assert parse_mount("C:\\a b:/output/:rw") == Mount(Path("C:\\a b"), "/output", True)
    assert parse_mount('"a:b":/workspace:ro') == Mount(Path("a:b"), "/workspace", False)
    for spec in ("a", "a:/output", "a:output:rw", "a:/:ro", "a:/x/..:ro"):
        with pytest.raises(OrkeonError):
            parse_mount(spec)
    with pytest.raises(OrkeonError, match="not a folder"):
        Mounts([Mount(tmp_path / "typo", "/workspace", False)])
