import json
import shutil
from datetime import timedelta

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from orkeon.grammar.ir import Column, QueryStep, ReportStep, Section, TableStep, Task
from support.steps import CLERK, TODAY, Office, Scripted, crew_of, rows_of

STEP = TableStep("t", "/workspace/a.csv", changes=True)
PRICES = crew_of(STEP)
DIGEST = ReportStep("r", (Section("t"),), ("/output/r.md",))
LONG = "item,price\n" + "".join(f"Part {n},{n}.25\n" for n in range(1, 41))


def watching(name="a.csv"):
    task = Task("digest", f"Report /workspace/{name}", "Text", "clerk")
    reader = evolve(CLERK, tools=("csv_reader", "file_read"))
    return crew_of(task, agents=(reader,), watch=(f"/workspace/{name}",))


def day(office, content, crew=PRICES, reply=None, name="a.csv", **more):
    office.write(name, content)
    return office.run(crew, Scripted(lambda text: reply or text), **more)


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("item,price\nBolt,1.50\nNut,2\n", "\ufeffPrice;Item\r\n2,0;Nut\r\n1,5;Bolt\r\n", []),
        (
            "item,price\nBolt,2.40\nNut,1\n",
            "item,price\nBolt,3\nPin,5\n",
            ["new Pin 5 - -", "changed Bolt 3 2.40 0.60", "gone Nut - 1 -"],
        ),
        (
            "item,price\nBolt,2.40\nNut,1.10\n",
            "item,cost\nBolt,9.99\nNut,1.10\n",
            ["changed Bolt 9.99 2.40 7.59"],
        ),
        ("item\nBolt\nNut\n", "item,note\nBolt,\nNut,promo\n", ["changed Nut promo -"]),
        ("item,price\nBolt,1\nNut,2\n", "item,price\nBolt,1\nNut,2\nNut,2\n", ["new Nut 2 - -"]),
        ("item,price\nBolt,1.5\nNut,2\n", "item,price\nBolt,1.50\nNut,ask\n", ["changed Nut ask 2"]),
        (
            "item,price\nBolt,1 €\nNut,2 €\n",
            "item,price\nBolt,1 $\nNut,2 $\n",
            ["changed Bolt 1 - -", "changed Nut 2 - -"],
        ),
        ("a,b\nx,1.5\nx,1.5\ny,2.5\n", "a,b\nx,1.5\nx,1.5\ny,3.5\n", ["new y - 3.5 - -", "gone - y - 2.5 -"]),
    ],
)
def test_what_changed_is_reported_once(office, old, new, changes):
    assert "starting point" in day(office, old).steps[0].notes[0]
    assert rows_of(day(office, new)) == changes
    assert day(office, new).nothing_new


@pytest.mark.parametrize("crew", [PRICES, watching()])
@pytest.mark.parametrize(
    "export",
    [
        "",
        "item,price\n",
        LONG[:100],
        LONG[: LONG.index("Part 31")],
        LONG[:-20],
        LONG[:-2],
        "<html>\n<body>\n<h1>502 Bad Gateway</h1>\n</body>\n</html>\n",
    ],
    ids=[
        "empty",
        "header",
        "most gone",
        "cut at a line",
        "cut in a line",
        "cut in the last cell",
        "error page",
    ],
)
def test_a_bad_export_is_refused_and_the_memory_kept(office, crew, export):
    day(office, LONG, crew)
    refused = day(office, export, crew)
    assert "a.csv" in refused.error and refused.memory is None
    assert day(office, LONG, crew).nothing_new


@pytest.mark.parametrize("crew", [PRICES, watching()])
def test_rows_cut_from_the_end_are_neither_gone_nor_new_again(office, crew):
    day(office, LONG, crew)
    cut, warnings = LONG[: LONG.index("Part 38")].replace(",7.25", ",8"), []
    told = day(office, cut, crew, emit=lambda kind, message="", **_: warnings.append(message))
    assert told.news == {"new": 0, "changed": 1, "gone": 0}
    assert "stops before its last 3 rows (Part 38, Part 39, Part 40)" in " ".join(warnings)
    assert day(office, cut, crew).nothing_new
    whole = LONG.replace(",7.25", ",8").replace(",40.25", ",41")
    assert day(office, whole, crew).news == {"new": 0, "changed": 1, "gone": 0}


@pytest.mark.parametrize(("price", "today"), [("7.25", TODAY + timedelta(1)), ("8", TODAY)])
def test_last_rows_that_stay_away_are_gone(office, price, today):
    day(office, LONG)
    short = LONG[: LONG.index("Part 39")]
    assert day(office, short).nothing_new
    assert day(office, short.replace(",7.25", f",{price}"), today=today).news["gone"] == 2
    assert office.run(PRICES, today=today).nothing_new


def test_a_last_row_is_gone_at_once_with_a_doubt_unless_the_file_shows_its_end(office):
    crew, short = crew_of(STEP, DIGEST), LONG[: LONG.index("Part 40")]
    day(office, LONG, crew)
    told = day(office, short, crew)
    assert told.news["gone"] == 1 and "either withdrawn, or cut off" in told.output
    closed = day(office, short[: short.index("Part 38")] + "Total,712.25\n", crew)
    assert closed.news["gone"] == 2 and "cut" not in closed.output


def test_a_title_and_a_header_are_no_starting_point(office):
    assert "has no rows" in day(office, "Tarif\n\nRéf;Libellé;Prix\n").error


def test_a_table_too_large_to_remember_is_refused(office, monkeypatch):
    monkeypatch.setattr("orkeon.runtime.steps.table.changed.MAX_COMPARED_ROWS", 39)
    assert day(office, LONG).error_code == "RUN-INPUT-TOO-LARGE"


def test_removals_that_the_user_confirms_are_reported(office):
    day(office, LONG)
    short = LONG[: LONG.index("Part 4,")]
    assert "--accept-removals" in day(office, short).error
    assert day(office, short, accept_removals=True).news == {"new": 0, "changed": 0, "gone": 37}
    assert day(office, short).nothing_new


def test_a_memory_follows_its_team_and_is_no_use_to_another_user_or_folder(office, tmp_path):
    day(office, LONG, team=office.folder)
    moved = Office(shutil.move(office.folder, tmp_path / "renamed"), office.memory)
    assert evolve(moved).run(PRICES, team=moved.folder).nothing_new
    assert evolve(moved).run(PRICES, team=moved.folder, owner="you").news["new"] == 40
    assert evolve(moved).run(PRICES, team=tmp_path / "elsewhere").news["new"] == 40


def test_a_new_file_of_a_series_is_compared_with_the_last(office):
    crew = crew_of(TableStep("t", "/workspace/p_*.csv", newest=True, changes=True))
    day(office, LONG, crew, name="p_2026-01-01.csv")
    later = day(office, LONG.replace(",7.25", ",8.25"), crew, name="p_2026-01-02.csv")
    assert rows_of(later) == rows_of(office.run(crew, trial=True)) == ["changed Part 7 8.25 7.25 1.00"]


def test_a_trial_compares_with_an_older_copy_or_else_rehearses(office):
    office.write("a_other_supplier.csv", LONG.replace("25", "75"))
    rehearsal = day(office, LONG, crew_of(STEP, DIGEST), trial=True)
    assert rehearsal.news == {"new": 2, "changed": 3, "gone": 2} and rehearsal.memory is None
    assert "rehearsal" in rehearsal.deliverables["/output/r.md"].lower()
    office.write("a (old).csv", LONG.replace(",7.25", ",7"))
    assert rows_of(office.run(PRICES, trial=True)) == ["changed Part 7 7.25 7 0.25"]


def test_a_report_that_also_shows_a_plain_table_runs_with_nothing_new(office):
    crew = crew_of(
        STEP, TableStep("all", "/workspace/a.csv"), ReportStep("r", (Section("t"), Section("all")))
    )
    day(office, LONG, crew)
    assert "Part 40" in day(office, LONG, crew).output


def test_an_added_column_is_compared_under_a_contract_too(office):
    contract = (Column("item"), Column("price", "decimal"))
    crew = crew_of(evolve(STEP, columns=contract, row_key=("item",)))
    day(office, "item,price\nBolt,1\n", crew)
    day(office, "item,price,stock\nBolt,1,5\n", crew)
    assert rows_of(day(office, "item,price,stock\nBolt,1,0\n", crew)) == ["changed Bolt 1 1 0 0 5 -5"]


def test_the_memory_of_version_1_opens(office):
    table = {"name": "a", "columns": ["item", "price"], "rows": [["Bolt", "1,50"]], "decimal_mark": ","}
    seen = {"text": "item | price\nBolt | 1,50", "tables": [table], "gaps": []}
    office.memory = json.dumps({"v": 1, "seen": {"/workspace/a.csv": seen}}).encode()
    log = day(office, "item;price\nBolt;1,50\nNut;2,25\n", watching())
    assert log.fresh["/workspace/a.csv"].text == "item | price\nNut | 2.25"


def test_only_the_lines_that_a_result_shows_are_consumed(office):
    crew, old = watching("news.txt"), "Harbour reopens after storm\n"
    day(office, old, crew, name="news.txt")
    new = f"Council approves cycling bridge\nBakery closes after ninety years\n{old}"
    assert day(office, new, crew, "Sorry, I cannot help with that", "news.txt").unread
    assert not day(office, new, crew, "The council will build a bridge.", "news.txt").unread
    assert day(office, new, crew, name="news.txt").fresh["/workspace/news.txt"].text.startswith("Bakery")
    assert day(office, new, crew, name="news.txt").nothing_new


ITEMS = ["Bolt", "Nut", "Pin", "Rivet", "Washer"]
DAYS = st.tuples(
    st.dictionaries(st.sampled_from(ITEMS), st.integers(1, 3), min_size=3), st.sets(st.sampled_from(ITEMS))
)


@settings(max_examples=25)
@given(st.lists(DAYS, min_size=1, max_size=5))
def test_a_model_is_given_each_change_until_it_shows_it_and_never_after(tmp_path_factory, days):
    office, told = Office(tmp_path_factory.mktemp("team")), {}
    for prices, shown in days:
        due = {item for item in ITEMS if prices.get(item) != told.get(item)}
        office.write(
            "a.csv", "item,price\n" + "".join(f"{item},{price}.5\n" for item, price in prices.items())
        )
        model = Scripted(lambda text, shown=shown: " ".join(["News:", *shown]))
        office.run(watching(), model)
        asked = " ".join(request.messages[-1].text for request in model.requests)
        assert {item for item in ITEMS if item in asked} == due
        told |= {item: prices.get(item) for item in shown & due}


def test_groups_of_changes_are_a_table_and_not_a_digest(office):
    sums = "SELECT change, shelf, sum(price) AS price, sum(price_before) AS price_before FROM t GROUP BY 1, 2"
    crew = crew_of(STEP, QueryStep("q", sums), ReportStep("r", (Section("q"),)))
    day(office, "sku,shelf,price\nA,top,1\nB,top,2\n", crew)
    shown = day(office, "sku,shelf,price\nA,top,3\nB,top,4\n", crew).output
    assert "| Changed | top" in shown and "1 changed" not in shown
