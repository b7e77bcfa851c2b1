"""Checks on rows and figures, on what a model might write."""

import random
from datetime import date

import pytest

from orkeon.grammar.checks.syntax import parse_check
from orkeon.runtime.data.documents import read_document
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.grading.check_context import Context
from orkeon.runtime.grading.checks.evaluate import evaluate

FILES = {
    "invoices.csv": "invoice,customer,amount,due_date,status\n"
    "INV-2601,Acme,1250.50,2026-11-03,overdue\nINV-2602,Acme,480.00,2026-12-15,paid\n"
    "INV-2603,Dupont,3200.00,2026-10-28,overdue\nINV-2604,Nordic AB,75.25,2027-01-20,open\n"
    "INV-2605,Dupont,329.10,2026-12-01,paid\n",
    "stock.csv": "product,stock,reorder_level,price_eur\n"
    "Hinge,12,50,2.40\nHandle,8,20,5.10\nPad,900,100,0.12\n",
    "sales.csv": "region,q1,q2,rate\nNorth,12000,15000,0.25\nSouth,20000,18000,-0.1\nWest,8000,8400,0.05\n",
    "expenses.csv": "date,employee,amount,currency\n2026-01-02,Ann,10.00,EUR\n2026-01-03,Ann,25.00,USD\n"
    "2026-02-04,Bob,30.00,EUR\n2026-02-09,Bob,47.50,EUR\n",
    "norda.txt": "Norda Ltd\nInvoice N-4471 of 30 June 2026\nTotal 480.00 EUR, payable in 30 days\n",
    "velto.txt": "Velto SA\nInvoice V-9920 of 2 September 2026\nTotal 1,606.00 EUR\n",
}
OVERDUE = "- INV-2603, Dupont: 3,200.00\n- INV-2601, Acme: 1,250.50\n"
TABLE = "| Invoice | Amount | Due |\n|-|-|-|\n| INV-2603 | {} | {} |\n| INV-2601 | 1,250.50 | 3 Nov 2026 |\n"
RIGHT_TABLE = TABLE.format("3,200.00", "28 Oct 2026")
SORRY = "Sorry, I could not open the file."

# A check and its inputs, then the outputs that meet it, that fail it, and that leave it unverified.
CASES = [
    (
        'every row where "status" = "overdue"',
        "invoices.csv",
        [
            OVERDUE,
            RIGHT_TABLE,
            "Acme owes 1,250.50 and Dupont owes 3,200.00.",
            "invoice,amount\nINV-2601,1250.50\nINV-2603,3200.00",
            '{"overdue": ["INV-2601", "INV-2603"]}',
            "## Acme\n- 1,250.50 due 3 November\n## Dupont\n- 3,200.00 due 28 October",
        ],
        ["- INV-2603\n", "## Overdue invoices\n- INV-2603\n", "- Acme: 480.00\n- Dupont: 3,200.00", SORRY],
        ["- Acme\n- Dupont"],
    ),
    (
        'only rows where "status" = "overdue"',
        "invoices.csv",
        [OVERDUE, RIGHT_TABLE, f"# Overdue invoices\n\n{OVERDUE}\nPaid and open invoices are left out."],
        [f"{OVERDUE}- INV-2602, Acme: 480.00", f"{OVERDUE}- Acme: 480.00", "INV-2601 and INV-2605 are late."],
        [
            f"{OVERDUE}- INV-9999, Zeta: 12.00",
            f"{OVERDUE}- INV-9999",
            f"{OVERDUE}\nINV-2602 is not late.",
            "- Acme\n- Dupont",
            SORRY,
        ],
    ),
    (
        'no rows where "due_date" > today',
        "invoices.csv",
        [OVERDUE],
        [f"{OVERDUE}- Nordic AB: 75.25"],
        [SORRY],
    ),
    (
        'flags rows where "stock" < column "reorder_level"',
        "stock.csv",
        ["Order more hinges and handles."],
        ["- Hinge: 12"],
        ["- Hinge: 12\n- Handle: 8\n- Pad: 900"],
    ),
    (
        'total "amount"',
        "invoices.csv",
        [
            f"{OVERDUE}Total: 4,450.50",
            f"{RIGHT_TABLE}| **Total** | **4,450.50** | |",
            f"Two invoices are late, for a total of €4,450.50.\n\n{OVERDUE}",
            "The five invoices add up to 5,334.85.",
            '{"total": 5334.85}',
            "- INV-2603: 3,200.00\n\nTotal: 3,200.00",
        ],
        [f"{OVERDUE}Total: 4,450.00", f"{OVERDUE}Total: 3,200.00", OVERDUE, "Total: 5,334.85M", SORRY],
        [f"{OVERDUE}Total: 5,334.85"],
    ),
    (
        'total "amount" per "customer"',
        "invoices.csv",
        [
            "- Acme: 1,730.50\n- Dupont: 3,529.10\n- Nordic AB: 75.25\n\nTotal: 5,334.85",
            "| Customer | Invoices | Total |\n|-|-|-|\n| Acme | 2 | 1,730.50 |\n| Dupont | 2 | 3,529.10 |\n"
            "| Nordic AB | 1 | 75.25 |",
        ],
        [
            "- Acme: 3,529.10\n- Dupont: 1,730.50\n- Nordic AB: 75.25",
            "- Acme: 1,730.50\n- Dupont: 3,529.10",
            "| Customer | Total |\n|-|-|\n| Acme | 1,250.50 |\n| Dupont | 3,529.10 |\n| Nordic AB | 75.25 |",
            "- Acme: 1,250.50\n- Dupont: 3,200.00\n- Nordic AB: 75.25",
        ],
        [],
    ),
    (
        'row count where "status" = "overdue"',
        "invoices.csv",
        ["2 invoices are overdue.", "Overdue: 2", "Two of the five invoices are overdue."],
        ["3 invoices are overdue.", "5 invoices are overdue.", "Some are overdue."],
        [],
    ),
    (
        'sorted by "amount" descending',
        "invoices.csv",
        [OVERDUE, f"Acme's INV-2601 is new.\n\n{RIGHT_TABLE}"],
        ["- INV-2601\n- INV-2603", "- INV-2603\n- INV-2605\n- INV-2602"],
        [
            "## A\n- INV-2601\n- INV-2604\n## B\n- INV-2603\n- INV-2602",
            "- INV-2603\n- Acme\n- INV-2604",
            SORRY,
        ],
    ),
    (
        "no duplicates",
        "invoices.csv",
        [OVERDUE, f"{OVERDUE}\nINV-2603 is the largest."],
        [f"{OVERDUE}- INV-2603, Dupont: 3,200.00", f"{OVERDUE}- Dupont: 3,200.00"],
        [f"{OVERDUE}\n## Largest\n- INV-2603", SORRY],
    ),
    (
        'shows "due_date"',
        "invoices.csv",
        [RIGHT_TABLE, "### INV-2601\n- Amount: 1,250.50\n- Due: November 3, 2026", "INV-2603: 28/10/2026"],
        [
            OVERDUE,
            TABLE.format("3,200.00", "3 Nov 2026"),
            TABLE.format("3,200.00", ""),
            "- INV-2601: 11 March 2026",
        ],
        [SORRY],
    ),
    (
        'shows "status"',
        "invoices.csv",
        ["- INV-2602: paid\n- INV-2604: Open"],
        ["- INV-2602: not paid", "- INV-2602: unpaid", "- INV-2602: overdue", "- INV-2604: not paid"],
        [],
    ),
    (
        "every row",
        "expenses.csv",
        ["Ann: 10\nAnn: 25\nBob: 30\nBob: 47.50"],
        ["- Ann: 10.00\n- Bob: 30.00"],
        ["Ann: 35\nBob: 77.50"],
    ),
    (
        'currency "EUR"',
        "stock.csv",
        ["Hinge: €2.40", "Prices in euros\n- Hinge: 2.40"],
        ["Hinge: $2.40"],
        ["Hinge: 2.40"],
    ),
    (
        "numbers from inputs",
        "invoices.csv",
        [
            f"# Late on 31 December 2026\n\n2 of 5 invoices (40%) are overdue, "
            f"for 4,450.50 in total.\n\n{OVERDUE}",
            "INV-2605,329.10\nINV-2604,75.25",
            "Dupont owes about 3,500 in all, or 66% of the total.",
            "- INV-2603: 3.2k, 64 days late",
            "- INV-2601: 1,251",
            "The average invoice is 1,066.97.",
            "Acme has 2 invoices, for 1,730.50.",
            "Overdue total: 4,450.50\nPaid total: 809.10",
        ],
        [
            "- INV-2603: 3,200M",
            "- INV-2603: 3,200 kg",
            "- INV-2603: -3,200.00",
            "- INV-2603: 3,200.00, 61 days late",
            "- Acme total: 5,334.85",
            "Acme has 2 invoices, a total of 5,334.85.",
            "Overdue total: 809.10\nPaid total: 4,450.50",
            "Overdue total: 5,334.85",
            "- INV-2601: 03/11/2026\n- INV-2605: 12/01/2026\n- INV-2603: 28/10/2026",
            "# Late on 30 December 2026",
            f"{OVERDUE}- INV-9999: 75.25",
        ],
        ["Someone owes 3,200.00.", "Report of 31 December 2026: sorry, I cannot help."],
    ),
    (
        "numbers from inputs",
        "sales.csv",
        [
            "North: 25%\nSouth: -10%",
            "South fell by 10%, from 20,000 in Q1 to 18,000 in Q2.",
            "Sales were 40,000 in Q1 and 41,400 in Q2, up 3.5%.",
            "North rose by 3,000.",
        ],
        ["South: 10%", "South rose by 10%.", "North: 0.25%", "| Region | Q1 |\n|-|-|\n| North | 15,000 |"],
        ["North fell by 25%.", "- North: 12,000\n- South: 18,000"],
    ),
    (
        "numbers from inputs",
        "stock.csv",
        ["- Hinge: 12 left, reorder level 50", "Hinge: 12 in stock, 38 short", "Hinge costs €2.40"],
        ["- Hinge: 50 left", "Hinge costs 12", "Hinge: $2.40", "Hinge: €12"],
        ["- Hinge: 50 boxed"],
    ),
    (
        "numbers from inputs",
        "expenses.csv",
        ["- Ann: $25.00 on 3 January", "February: 77.50"],
        ["- Ann: €25.00", "- Ann: 25.00 on 2 January", "January: 77.50"],
        [],
    ),
    (
        "numbers from inputs",
        "norda.txt velto.txt",
        [
            "- Norda, N-4471: 480.00 EUR (30 June 2026)\n- Velto: €1,606.00\n\nTotal: 2,086.00 EUR",
            '[{"supplier": "Norda", "total": 480}, {"supplier": "Velto", "total": 1606}]',
        ],
        [
            "- Norda: 1,606.00\n- Velto: 480.00",
            "## Velto\nTotal: 480.00",
            "- Norda: 480.00 USD",
            "Norda is due on 30 September 2026.",
            "- Norda: V-9920",
        ],
        ["One of them is for 480.00.", SORRY],
    ),
]


def run(source, output, names, language="en"):
    sources = {f"/workspace/{name}": read_document(name, FILES[name].encode()) for name in names.split()}
    log = RunLog(output, sources=sources, today=date(2026, 12, 31))
    return evaluate(parse_check(source), Context(log, language))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]} {case[1]}")
def test_results(case):
    source, names, *groups = case
    results = zip(("met", "unmet", "unverified"), groups, strict=True)
    expected = {text: result for result, texts in results for text in texts}
    assert {text: run(source, text, names).result for text in expected} == expected
    assert all(run(source, text, names, "fr").evidence for text in expected)


def test_the_evidence_names_the_rows_in_the_language_of_the_brief():
    check = 'every row where "status" = "overdue"'
    assert [run(check, "- INV-2603", "invoices.csv", language).evidence for language in ("en", "fr")] == [
        '1 of the 2 rows of invoices.csv where "status" is "overdue" is missing: "INV-2601"',
        "il manque 1 des 2 lignes de invoices.csv où « status » vaut « overdue » : « INV-2601 »",
    ]


@pytest.mark.parametrize("source", ['sorted by "weight"', 'only rows where "customer" > 3', 'total "status"'])
def test_a_check_that_does_not_fit_the_files_says_so(source):
    outcome = run(source, OVERDUE, "invoices.csv")
    assert (outcome.result, outcome.applies) == ("unverified", False)


def test_one_cell_taken_from_elsewhere_is_never_met():
    layouts = [
        ("", "- {}, {}: {} due {}\n"),
        ("| Invoice | Client | Amount | Due |\n|-|-|-|-|\n", "| {} | {} | {} | {} |\n"),
        ("invoice,customer,amount,due_date\n", "{},{},{},{}\n"),
        ("", "Invoice {} from {} is for {}, and is due on {}. "),
        ("", "## {} ({})\nAmount: {}\nDue: {}\n\n"),
    ]
    rows = [line.split(",")[:4] for line in FILES["invoices.csv"].splitlines()[1:]]
    chance = random.Random(1)
    for header, layout in layouts * 6:
        listed = [list(row) for row in chance.sample(rows, chance.randint(2, 4))]
        true = header + "".join(layout.format(*row) for row in listed)
        row, at = chance.choice(listed), chance.choice([2, 3])
        row[at] = chance.choice([other[at] for other in rows if other[at] != row[at]])
        false = header + "".join(layout.format(*row) for row in listed)
        results = [run("numbers from inputs", text, "invoices.csv").result for text in (true, false)]
        assert results == ["met", "unmet"], false
