import pytest

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import QueryStep, ReportStep, Section, TableStep
from orkeon.runtime.data import tables
from support.steps import Office, crew_of


def rows_in(tmp_path, text):
    (file := tmp_path / "a.csv").write_text(text.replace(" ", "\n") + "\n")
    return " ".join(
        ",".join(str(cell or "") for cell in row) for row in tables.read_tables("a.csv", file)[0].rows
    )


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("area,item,n North,Tea,1 ,Jam,2 East,Tea,4 ,Oil,9", "North,Tea,1 North,Jam,2 East,Tea,4 East,Oil,9"),
        ("area,item,n North,, ,Tea,1 ,Jam,2 East,, ,Oil,9", "North,Tea,1 North,Jam,2 East,Oil,9"),
        (
            "area,shop,item,n N,Hull,Tea,1 ,,Jam,2 ,York,Tea,4 E,Ely,Tea,9 ,,Oil,20",
            "N,Hull,Tea,1 N,Hull,Jam,2 N,York,Tea,4 E,Ely,Tea,9 E,Ely,Oil,20",
        ),
    ],
)
def test_a_label_above_its_rows_is_given_to_each(tmp_path, monkeypatch, text, rows):
    assert rows_in(tmp_path, text) == rows
    monkeypatch.setattr(tables, "LARGE_BYTES", 0)
    with pytest.raises(OrkeonError, match="area names each group only once"):
        rows_in(tmp_path, text)


@pytest.mark.parametrize(
    "rows",
    [
        "Zeta,Ann,1 ,Bob,2 Acme,Cy,4 Moon,Di,9 ,Ed,20",
        "Acme,Ann,1 ,Bob,2 Zeta,Cy,4 ,Di,9 Acme,Ed,20 ,Flo,50",
        "A1,Ann,1 A2,Bob,2 ,Cy,4 A4,Di,9 A5,Ed,20",
    ],
)
def test_a_column_that_is_merely_often_empty_stays_so(tmp_path, rows):
    assert rows_in(tmp_path, f"firm,name,n {rows}") == rows


def totals_per_firm(office, rows):
    office.write("a.csv", f"firm,name,n {rows} ".replace(" ", "\n"))
    query = QueryStep("q", "SELECT firm, sum(n) AS n FROM t GROUP BY 1")
    return office.run(crew_of(TableStep("t", "/workspace/a.csv"), query, ReportStep("r", (Section("q"),))))


def test_a_guess_is_in_the_report_and_labels_in_doubt_are_not_grouped(tmp_path, monkeypatch):
    office = Office(tmp_path)
    assert "were given the label above" in totals_per_firm(office, "Zeta,Ann,1 ,Bob,2 Acme,Cy,4 ,Di,9").output
    for rows in ("Zeta,Ann,1 ,Bob,2 Acme,Cy,4 Moon,Di,9 ,Ed,20", "Zeta,Ann,1 ,Bob,2 Acme,Cy,4"):
        assert "may or may not belong" in totals_per_firm(office, rows).error
    assert totals_per_firm(office, "Zeta,Ann,1 -,Bob,2 Acme,Cy,4").success
    monkeypatch.setattr(tables, "LARGE_BYTES", 0)
    assert "may or may not belong" in totals_per_firm(office, "Zeta,Ann,1 ,Bob,2 Acme,Cy,4").error
