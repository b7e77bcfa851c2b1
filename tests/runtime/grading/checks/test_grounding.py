import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

from orkeon.grammar.checks.syntax import parse_check
from orkeon.runtime.data.documents import read_document
from orkeon.runtime.data.tables import tables_in
from orkeon.runtime.data.values import Document, Grid
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.grading.check_context import Context
from orkeon.runtime.grading.checks.evaluate import evaluate
from orkeon.runtime.sandbox.mounts import Mount, Mounts

FILES = {
    "offers.csv": "product,price_eur,minimum\nBrass hinge,2.40,100\nOak handle,5.10,40\nFelt pad,0.12,1000\n",
    "tickets.csv": "numéro;client;montant;date\nT-301;Café Zoé;1 250,50;2026-05-03\n"
    "T-302;Rémy;89,90;2026-05-04\n",
    "may.csv": "item,price\nBolt,0.20\nBolt M8,0.30\nWasher,0.04\n",
    "june.csv": "item,price\nBolt,0.20\nBolt M8,0.34\nWasher,0.05\n",
    "quotes.csv": "item,supplier,price\nBolt,Norda,3\nBolt,Velto,4\nNut,Norda,5\nNut,Velto,6\nPin,Norda,7\n",
    "stock.json": '[{"product_name": "Lamp", "id": 101, "left": 7},'
    '{"product_name": "Desk", "id": 102, "left": 9}]',
    "invoice.txt": "Invoice A-20417\n1. Terms\n200 hinges   480.00\nTOTAL  1,606.00, due in thirty days\n",
    "bill.txt": "Acme Ltd\nIssued 3 March 2026, due 2 April 2026\nSubtotal  1,000.00\nVAT (20%)  200.00\n"
    "Total due  1,200.00 EUR\n",
    "facture.txt": "Total HT : 450,00 €\nTVA 20 % : 90,00 €\nTotal TTC : 540,00 €\n",
    "columns.txt": "Net amount   VAT   Total\n300.00   60.00   360.00\n\nDeposit\n75.00\n",
    "menu.txt": "Soup\nPrice: 4.50\n\nPie\nPrice: 7.25\n",
    "move.txt": "We can do the move for £2,400. Packing is extra, at £350.",
    "lease.txt": "The lease starts on 1 May 2026 and ends on 30 April 2027.",
    "notes.txt": "Ana said: the stand is booked for good. See https://fair.example/stands/12.",
    "header.csv": "product,price\n",
    "blank.csv": "product,price\n,2\n,3\n",
}


def run(source, output, *names, **more):
    sources = {f"/workspace/{name}": read_document(name, FILES[name].encode()) for name in names}
    return evaluate(parse_check(source), Context(evolve(RunLog(output, sources=sources), **more)))


# A check and its inputs, then the outputs that meet it, that fail it, and that leave it unverified.
CASES = [
    (
        'covers "product" with "price"',
        "offers.csv",
        [
            "- Brass hinge: 2.40\n- Oak handle: €5.1\n- Felt pad costs 0,12",
            "2.40 Brass hinge\n5.10 Oak handle\n0.12 Felt pad",
            "## Brass hinge\nPrice: 2.40\n## Oak handle\nPrice: 5.10\n## Felt pad\nPrice: 0.12",
            '[{"price": 2.4, "name": "Brass hinge"}, {"price": 5.1, "name": "Oak handle"},'
            '{"price": 0.12, "name": "Felt pad"}]',
            "Brass hinge, Oak handle and Felt pad: 2.40, 5.10 and 0.12",
        ],
        [
            "Brass hinge, Oak handle, Felt pad",
            "Brass hinge 2.40, Oak handle 5.10",
            "Brass hinge 12.40, Oak handle 5.10, Felt pad 0.12",
            "Brass hinge 5.10, Oak handle 2.40, Felt pad 0.12",
        ],
        [],
    ),
    ('covers "product" with "colour"', "offers.csv", [], ["Felt pad"], ["Brass hinge, Oak handle, Felt pad"]),
    (
        'covers "client" of "tickets.csv" with "montant"',
        "tickets.csv",
        ["Café Zoé doit 1 250,50 € et Rémy 89,90 €"],
        ["Café Zoé doit 1 250,50 € et Rémy aussi"],
        [],
    ),
    (
        "numbers from inputs",
        "offers.csv",
        [
            "1. Brass hinge: €2.40 (min. 100)\n2. Oak handle: 5,1 €\n3. Felt pad: 0.12, from 1,000",
            "Offer 1: Brass hinge 2.4\nOffer 2: Oak handle 5.10",
            "Brass hinges cost 2.40 and oak handles 5.10.",
            "2.40 for the Brass hinge, 5.10 for the Oak handle",
            "Brass hinge is 2.40, and you pay 5.10 EUR for an Oak handle",
            "Brass hinge and Oak handle cost 2.40 and 5.10 respectively",
            "| # | Item | Price |\n|---|---|---|\n| 1 | Brass hinge | 2.40 |\n| 2 | Felt pad | 0.12 |",
            "## Oak handle\n\n- Price: 5.10\n\n## Felt pad\n\n- Price: 0.12",
            "- Oak handle: 5.10\n- Felt pad: 0.12\n\nThe dearest costs 5.10.",
            "product,price,minimum\nBrass hinge,2.40,100\nOak handle,5.10,40",
            '[{"product": "Oak handle", "price": 5.1}, {"price": 2.4, "product": "Brass hinge"}]',
        ],
        [
            "Brass hinge: 2.45",
            "Brass hinge: ２.４５",
            "Brass hinge: 12.40",
            "Brass hinge: 24",
            "Brass hinge: -2.40",
            "Brass hinge costs nine euros",
            "We have 7 offers",
            "Brass hinge: 5.10\nOak handle: 2.40",
            "- **Brass hinge** – €5.10",
            "Brass hinge 5.10, Oak handle 2.40",
            "Brass hinge (5.10, min 100) and Oak handle (2.40, min 40)",
            "5.10 for the Brass hinge and 2.40 for the Oak handle",
            "Brass hinge and Oak handle cost 5.10 and 2.40 respectively",
            "Brass hinge: 2.40, minimum 40",
            "| Item | Price |\n|---|---|\n| Brass hinge | 5.10 |",
            "| | Brass hinge | Oak handle |\n|---|---|---|\n| Price | 5.10 | 2.40 |",
            "## Oak handle\n\nPrice: 2.40",
            "- Product: Oak handle\n- Price: 2.40",
            "1. Oak handle\n   - Price: 2.40",
            '[{"product": "Oak handle",\n "price": 2.4}]',
            '{"Oak handle": 2.4, "Brass hinge": 5.1}',
            '{"Oak handle": {"price": 2.4}}',
            '[{"product": "Oak handle", "offer": {"price": 2.4}}]',
        ],
        [
            "Brass hinge: 2,400",
            "Brass hinge: 2",
            "Sorry, I cannot help with that.",
            "The Oak handle is a fine piece of work. It costs 2.40.",
        ],
    ),
    (
        "numbers from inputs",
        "tickets.csv",
        ["T-301 : 1250.5", "Café Zoé (ticket 301) : 1\u202f250,50 € le 3 mai 2026", "Rémy, 04/05/2026, 89,9"],
        ["T-301 : 250,50", "T-303", "T-302 : 1 250,50", "T-301 le 9 mai", "T-301, 2026-05-04", "301 €"],
        [],
    ),
    (
        "numbers from inputs",
        "may.csv june.csv",
        ["Bolt M8: from 0.30 to 0.34; Washer: 0.04 → 0.05"],
        ["Bolt M8: 0.20", "Washer: 0.30 → 0.34", "Washer rose by 35%", "Washer: 8"],
        ["Washer rose by 25%"],
    ),
    (
        "numbers from inputs",
        "quotes.csv",
        [
            "Norda Bolt: 3\nVelto Bolt: 4",
            "Bolt: Norda 3, Velto 4",
            "## Velto\n- Bolt: 4\n- Nut: 6\n## Norda\n- Bolt: 3",
        ],
        [
            "Norda Bolt: 4",
            "Nut: 7",
            "Bolt: Norda 4, Velto 3",
            "## Norda\n- Bolt: 4",
            "## Bolt\n- Norda: 4",
            "Velto: 7",
        ],
        ["Norda sells the Bolt at 3, against 4 elsewhere"],
    ),
    ("numbers from inputs", "stock.json", ["Lamp: 7", "#102: 9 left"], ["Lamp: 9", "#102: 7 left"], []),
    (
        "numbers from inputs",
        "invoice.txt",
        ['{"number": "A-20417", "total": 1606}', "200 hinges, within 30 days"],
        ['{"total": 606}', "A-20418", "1 invoice"],
        [],
    ),
    (
        "numbers from inputs",
        "bill.txt",
        [
            "Total: 1,200.00\nVAT: 200.00",
            "Acme asks for 1,200.00 EUR, of which 200.00 is VAT, due on 2 April 2026.",
            "Total incl. VAT: 1,200.00",
            "VAT amount: 200.00",
            '{"total_amount": 1200.0, "vat": 200.0}',
            "| Line | Amount |\n|-|-|\n| VAT | 200.00 |\n| Total | 1,200.00 |",
        ],
        ["Total: 1,300.00"],
        [
            "Total: 200.00\nVAT: 1,200.00",
            "VAT at 20%: 1,200.00",
            "The total is 200.00 and the VAT is 1,200.00.",
            "Acme charges 1,200.00 in VAT.",
            "Total incl. VAT: 200.00",
            "Total: 1,000.00",
            "VAT:\n- 1,200.00",
            "Due: 3 March 2026",
            "Late fee: 200.00",
            "Total discount: 1,200.00",
            "Acme charges a penalty of 1,200.00 EUR.",
            "Delivery: 2 April 2026",
            '{"total": 200.0, "vat": 1200.0}',
            "| Line | Amount |\n|-|-|\n| VAT | 1,200.00 |",
        ],
    ),
    (
        "numbers from inputs",
        "facture.txt",
        ["Le total TTC est de 540,00 €, dont 90,00 € de TVA.", "Montant HT : 450,00 €", "Total : 540 €"],
        [],
        ["Total TTC : 450,00 €", "La TVA est de 540,00 €.", "Total : 450,00 €", "Acompte : 90,00 €"],
    ),
    (
        "numbers from inputs",
        "move.txt",
        ["The move costs £2,400, and packing costs £350."],
        [],
        ["Packing: £2,400", "The move costs £350."],
    ),
    (
        "numbers from inputs",
        "menu.txt",
        ["## Soup\nPrice: 4.50", "Pie, price: 7.25"],
        [],
        ["## Soup\nPrice: 7.25", "Price: 4.50"],
    ),
    (
        "numbers from inputs",
        "columns.txt",
        ["VAT: 60.00, total: 360.00, deposit: 75.00"],
        [],
        ["VAT: 360.00", "Deposit: 60.00"],
    ),
    (
        "numbers from inputs",
        "lease.txt",
        ["The lease ends on 30 April 2027."],
        [],
        ["The lease ends on 1 May 2026."],
    ),
    ("numbers from inputs", "header.csv", [], ["Nothing today"], []),
    ("numbers from inputs", "", [], ["Nothing today"], []),
    ('numbers from "may.csv"', "may.csv june.csv", ["Washer 0.04"], ["Washer 0.05"], []),
    (
        "prices from inputs",
        "offers.csv",
        ["3 offers on 12 March 2027: Oak handle at 5.10"],
        [
            "Oak handle: 3",
            "Oak handle costs 6 each",
            "Oak handle: 2.40",
            "Oak handle: 3 EUR",
            "Oak handle 100 €",
        ],
        ["Oak handle within 9 days"],
    ),
    (
        "links from inputs",
        "notes.txt",
        ["[Stand](https://fair.example/stands/12).", "No link"],
        ["https://fair.example/stands/1", "https://fair.example/stands/123", "www.other.example"],
        ["See other.com"],
    ),
    (
        "quotations from inputs",
        "notes.txt",
        ["“The stand is booked.”", '"the stand … for good"'],
        ['"the stand is cancelled"', "> all is well", '"tand is booked"'],
        ["She said 'all is well'."],
    ),
    (
        'covers column "Product" of "/workspace/offers.csv"',
        "offers.csv",
        ["brass hinges, **Oak** handle, FELT-PAD"],
        ["Brass hinge, Oak handle", "Brass handle, Oak hinge, Felt pad"],
        [],
    ),
    (
        'covers "products" of "offers.csv"',
        "offers.csv",
        ["Brass hinge Oak handle Felt pad"],
        ["Felt pad"],
        [],
    ),
    ('covers "offer"', "offers.csv", ["Brass hinge Oak handle Felt pad"], ["Felt pad"], []),
    ('covers "price"', "offers.csv", ["2,4 € 5.1 0.12"], ["12.40 5.10 0.12"], []),
    ('covers "numero" of "tickets.csv"', "tickets.csv", ["T-301, T-302"], ["T-301, T-3021", "T-301"], []),
    ('covers "ticket"', "tickets.csv", ["T-301\nRémy"], ["T-301"], []),
    ('covers "item"', "may.csv", ["Bolt, Bolt M8, Washer"], ["Bolt M8, Washer"], []),
    ('covers "product" of "stock.json"', "stock.json", ["Lamp, Desk"], ["Lamp"], []),
    ('covers "urgent ticket"', "tickets.csv", [], [], ["T-301, T-302"]),
    ('covers column "colour" of "offers.csv"', "offers.csv", [], ["Brass hinge"], []),
    ('covers "product" of "header.csv"', "header.csv", [], ["Nothing"], []),
    ('covers "product"', "blank.csv", [], ["Nothing"], []),
    ('read "offers.csv"', "offers.csv", ["x"], [], []),
    ('read "offers.csv"', "may.csv", [], ["I read offers.csv"], []),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]} {case[1]}")
def test_results(case):
    source, names, *groups = case
    expected = {
        text: result
        for result, texts in zip(("met", "unmet", "unverified"), groups, strict=True)
        for text in texts
    }
    assert {text: run(source, text, *names.split()).result for text in expected} == expected


def test_a_failure_names_each_fault():
    outcome = run("numbers from inputs", "Brass hinge: 5.10\nFelt pad: 0.99", "offers.csv")
    assert outcome.evidence == 'not what the inputs give: 5.10 beside "Brass hinge", 0.99 beside "Felt pad"'
    assert '"Oak handle", "Felt pad"' in run('covers "product"', "Brass hinge", "offers.csv").evidence


def test_variables_are_inputs():
    assert run("numbers from inputs", "Budget: 750", "offers.csv", given={"budget": "750"}).result == "met"


def test_a_query_result_is_an_input():
    queried = tables_in(read_document("result.csv", b"product,cost\nOak handle,203\nFelt pad,119\n"))
    for output, result in [
        ("Oak handle: 5.10, cost 203", "met"),
        ("Oak handle: 119\nFelt pad: 203", "unmet"),
    ]:
        assert run("numbers from inputs", output, "offers.csv", queried=queried).result == result


@pytest.mark.parametrize(
    ("new_rows", "output", "result"),
    [
        ((("Felt pad",),), "Felt pad", "met"),
        ((("Felt pad",),), "Oak handle", "unmet"),
        ((), "Nothing new", "met"),
    ],
)
def test_coverage_of_a_watched_file_asks_only_for_what_is_new(new_rows, output, result):
    fresh = {"/workspace/offers.csv": Document("", (Grid("offers", ("product",), new_rows),))}
    assert run('covers "product" of "offers.csv"', output, "offers.csv", fresh=fresh).result == result


@pytest.mark.parametrize(
    ("source", "output", "result"),
    [
        ('covers "numéro" of "tickets.csv"', "T-301 T-302", "met"),
        ('covers "numéro" of "gone.csv"', "T-301 T-302", "unmet"),
        ("numbers from inputs", "Rémy: 89.90", "met"),
        ("numbers from inputs", "Rémy: 77", "unmet"),
        ('read "tickets.csv"', "T-301", "unverified"),
    ],
)
def test_with_no_call_log_the_mounted_files_stand_in(tmp_path, source, output, result):
    (tmp_path / "tickets.csv").write_bytes(FILES["tickets.csv"].encode("cp1252"))
    (tmp_path / "the-output-itself.md").write_text(output, encoding="utf-8")
    context = Context(RunLog(output), mounts=Mounts([Mount(tmp_path, "/workspace", False)]))
    assert evaluate(parse_check(source), context).result == result


@given(
    st.permutations(range(3)),
    st.sampled_from(["{}: {}\n", "{} at €{}, ", "| {} | {} |\n", "### {}\n{} EUR\n\n"]),
)
def test_only_the_true_pairing_passes(order, layout):
    names, prices = ("Brass hinge", "Oak handle", "Felt pad"), ("2.40", "5.10", "0.12")
    output = "".join(layout.format(name, prices[index]) for name, index in zip(names, order, strict=True))
    assert run("numbers from inputs", output, "offers.csv").result == (
        "met" if order == [0, 1, 2] else "unmet"
    )
