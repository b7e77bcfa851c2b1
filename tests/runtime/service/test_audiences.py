import json
import shutil
from pathlib import Path

import pytest

from orkeon.driver.files import state_folder
from support.crews import MOUNTS, PRICES, compile_team

BRIEF = 'brief "Watch prices" { input shop "Whom it is for" example "Lyon" must A1 "Under 900 words" }'


@pytest.fixture
def morning(orkeon):
    compile_team(orkeon, BRIEF + PRICES)

    def run(price, variable, *more):
        Path("in/prices.csv").write_text(f"sku,price\nA,{price}\nB,9.00\n")
        done = orkeon("run", "team", *MOUNTS, "--var", variable, *more)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_what_one_audience_was_told_is_still_news_to_another(morning):
    assert "starting point" in morning("1.50", "shop=Lyon")
    assert "starting point" in morning("1.50", "shop=Nice")
    for shop in ("Nice", "Lyon"):
        told = morning("1.75", f"shop={shop}")
        assert "1.50" in told and "1.75" in told
        assert "Nothing new" in morning("1.75", f"SHOP={shop}")


@pytest.mark.parametrize("shop", ["Lyon", "Le Mans"])
def test_a_memory_that_names_no_audience_serves_the_launchers_values(morning, shop):
    launcher, file = Path("team/run.sh"), Path("team/.orkeon/memory.json")
    assert "shop=Lyon" in launcher.read_text()
    launcher.write_text(launcher.read_text().replace("Lyon", shop))
    morning("1.50", f"shop={shop}")
    file.write_text(json.dumps({k: v for k, v in json.loads(file.read_text()).items() if k != "audience"}))
    assert "starting point" in morning("1.75", "shop=Nice")
    assert "1.50" in morning("1.75", f"shop={shop}")


@pytest.mark.parametrize(
    "values",
    [("1 March", "2026-03-02", "3 mars"), ("run 9", "run 10", "run 11"), ("dry", "wet", "foggy")],
)
def test_a_variable_that_changes_every_day_loses_and_repeats_no_news(morning, values):
    def told(day, price):
        return morning(price, f"shop={values[day]}", "--today", f"2026-03-0{day + 1}")

    told(0, "1.50")
    assert "1.50" in told(1, "1.75")
    assert "Nothing new" in told(2, "1.75")


def test_each_audience_goes_on_from_its_own_last_day_and_old_days_are_forgotten(morning):
    for day, price, word in (("2026-03-01", "1.50", "starting point"), ("2026-05-01", "1.75", "1.50")):
        for shop in ("Lyon", "Nice"):
            assert word in morning(price, f"shop={shop}", "--var", f"day={day}", "--today", day)
    assert len(list(Path("team/.orkeon").glob("memory*"))) == 2


@pytest.mark.parametrize("case", ["renamed", "copied", "a colleague's"])
def test_only_ones_own_memory_follows_a_renamed_folder(orkeon, morning, case):
    morning("1.50", "shop=Lyon")
    (shutil.copytree if case == "copied" else shutil.move)("in", "prices")
    if case == "a colleague's":
        state_folder("installation").unlink()
    told = orkeon("run", "team", "--mount", "prices:/workspace:ro", "out:/output:rw", "--var", "shop=Lyon")
    assert ("Nothing new" if case == "renamed" else "starting point") in told.stdout
