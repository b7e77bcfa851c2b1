import time

import pytest

from orkeon.runtime.data import tables


@pytest.fixture
def in_paris(monkeypatch):
    monkeypatch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


def read(tmp_path, cells):
    (file := tmp_path / "a.csv").write_text("n,at\n" + "".join(f"{n},{at}\n" for n, at in enumerate(cells)))
    return [str(row[1]) for row in tables.read_tables("a.csv", file)[0].rows]


@pytest.mark.parametrize("large_bytes", [0, 1000])
def test_a_time_that_names_its_zone_is_read_as_local_time(tmp_path, monkeypatch, in_paris, large_bytes):
    monkeypatch.setattr(tables, "LARGE_BYTES", large_bytes)
    local = {
        "2026-01-31T23:30:00Z": "2026-02-01 00:30:00",
        "2026-06-30T10:05:07.25Z": "2026-06-30 12:05:07",
        "2026-06-30T23:30:00Z": "2026-07-01 01:30:00",
        "2026-01-31T09:00:00-05:00": "2026-01-31 15:00:00",
        "2026-01-31T09:00:00+01:00": "2026-01-31 09:00:00",
        "2026-01-31 23:30": "2026-01-31 23:30:00",
    }
    assert read(tmp_path, local) == list(local.values())
    assert read(tmp_path, ["2026-01-31T00:00:00+09:00", "2026-02-01T00:00:00Z"]) == [
        "2026-01-31",
        "2026-02-01",
    ]
