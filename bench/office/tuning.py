"""Jobs that the planner was tuned on."""

from itertools import product

from office.job import (
    TODAY,
    Answer,
    Job,
    day,
    having,
    mean,
    money,
    only,
    per,
    summed,
    top,
    total,
    where,
)

PEOPLE = [
    " ".join(pair)
    for pair in product(
        ("Alma", "Boris", "Celia", "Dario", "Edith", "Femi"), ("Garner", "Hale", "Imbert", "Joyce", "Kovac")
    )
]
FIRMS = ["Arden Paper", "Bexley Print", "Crane Freight", "Delta Power", "Exeter Steel", "Foxton Glass"]


def purchases(dice):
    return {
        "purchase_orders.csv": [
            {
                "PO number": f"PO-{n + 3100}",
                "Supplier": dice.choice(FIRMS),
                "Raised on": day(dice, -240, 0),
                "Cost centre": dice.choice(["Workshop", "Office", "Yard"]),
                "Value (GBP)": money(dice, 30, 6000),
                "Status": dice.choice(["received", "received", "open", "cancelled"]),
            }
            for n in range(500)
        ]
    }


def subscriptions(dice):
    return {
        "subscriptions.csv": [
            {
                "account": f"AC{n + 100}",
                "plan": dice.choice(["Basic", "Plus", "Premium"]),
                "seats": dice.randint(1, 60),
                "price_per_seat": money(dice, 4, 30),
                "renewal_date": day(dice, -10, 330),
                "manager": dice.choice(PEOPLE[:4]),
            }
            for n in range(240)
        ]
    }


def meters(dice):
    starts = [dice.randint(1000, 90000) for _ in range(70)]
    return {
        "readings.csv": [
            {"Meter": f"M-{n:03}", "Previous": start, "Current": start + used}
            for n, (start, used) in enumerate(zip(starts, dice.sample(range(20, 2500), 70), strict=True))
        ]
    }


def courses(dice):
    titles = [
        f"{level} {topic}" for level in ("Basic", "Advanced") for topic in ("Welding", "Excel", "Safety")
    ]
    return {
        "courses.csv": [{"course": title, "fee": money(dice, 90, 700)} for title in titles],
        "enrolments.csv": [
            {"ref": f"EN{n + 500}", "student": dice.choice(PEOPLE), "course": dice.choice(titles)}
            for n in range(180)
        ],
    }


def equipment(dice):
    tools = [{"asset": f"AS-{n + 200}", "site": dice.choice(["Leeds", "Derby"])} for n in range(90)]
    return {
        "equipment.csv": tools,
        "inspections.csv": [
            {"asset_tag": tool["asset"], "inspected": day(dice, -300, -1)} for tool in dice.sample(tools, 78)
        ],
    }


def shipments(dice):
    rows = []
    for n in range(600):
        promised = day(dice, -90, -8)
        rows.append(
            {
                "Shipment": f"SH{n + 9000}",
                "Courier": dice.choice(["Hermes", "Pronto", "Zephyr"]),
                "Promised": promised,
                "Arrived": promised + (day(dice, -4, 2) - TODAY),
                "Weight kg": money(dice, 1, 80),
            }
        )
    return {"shipments.csv": rows}


def notes_de_frais(dice):
    return {
        "notes_de_frais.csv": [
            {
                "Note": f"NF-{n + 100}",
                "Date": day(dice, -200, 0),
                "Salarié": dice.choice(PEOPLE[:9]),
                "Nature": dice.choice(["Repas", "Train", "Hôtel", "Péage"]),
                "Montant": money(dice, 4, 380),
                "Remboursée": dice.choice(["oui", "oui", "non"]),
            }
            for n in range(420)
        ]
    }


def pharmacie(dice):
    return {
        "inventaire.csv": [
            {
                "Lot": f"L{n + 4000}",
                "Famille": dice.choice(["Pansements", "Sirops", "Crèmes"]),
                "Quantité": dice.randint(1, 300),
                "Prix unitaire": money(dice, 1, 25),
                "Péremption": day(dice, -30, 600),
            }
            for n in range(260)
        ]
    }


def chantiers(dice):
    budgets = [money(dice, 5000, 90000) for _ in range(50)]
    return {
        "chantiers.csv": [
            {
                "Chantier": f"CH-{n + 10}",
                "Responsable": dice.choice(PEOPLE[10:15]),
                "Budget": budget,
                "Dépensé": budget + money(dice, -4500, 1500),
            }
            for n, budget in enumerate(budgets)
        ]
    }


def _days_ahead(row, column):
    return (row[column] - TODAY).days


JOBS = [
    Job(
        "open-orders",
        "Every morning, show me the open purchase orders, biggest first",
        purchases,
        lambda rows: only(
            rows, lambda r: r["Status"] == "open", "PO number", order=lambda r: -r["Value (GBP)"]
        ),
    ),
    Job(
        "supplier-spend",
        "What have we spent with each supplier? Leave out the cancelled orders",
        purchases,
        lambda rows: per([r for r in rows if r["Status"] != "cancelled"], "Supplier", summed("Value (GBP)")),
    ),
    Job(
        "workshop-september",
        "How many orders did the Workshop raise in September?",
        purchases,
        lambda rows: Answer(
            [[sum(r["Raised on"].month == 9 for r in having(rows, "Cost centre", "Workshop"))]]
        ),
    ),
    Job(
        "stale-orders",
        "Orders that are still open after more than 180 days",
        purchases,
        lambda rows: only(
            rows, lambda r: r["Status"] == "open" and _days_ahead(r, "Raised on") < -180, "PO number"
        ),
    ),
    Job(
        "renewals",
        "Which accounts come up for renewal in the next 14 days?",
        subscriptions,
        lambda rows: only(rows, lambda r: 0 <= _days_ahead(r, "renewal_date") <= 14, "account"),
    ),
    Job(
        "plan-revenue",
        "Work out the revenue from each plan",
        subscriptions,
        lambda rows: per(rows, "plan", summed("seats", "price_per_seat")),
    ),
    Job(
        "small-premium",
        "Premium accounts with fewer than 10 seats",
        subscriptions,
        lambda rows: only(rows, lambda r: r["plan"] == "Premium" and r["seats"] < 10, "account"),
    ),
    Job(
        "heavy-meters",
        "The 5 meters with the highest consumption",
        meters,
        lambda rows: top(Answer([[r["Meter"], r["Current"] - r["Previous"]] for r in rows]), 5),
    ),
    Job(
        "course-numbers",
        "Tell me how many enrolments each course has",
        courses,
        lambda _, taken: per(taken, "course", len),
    ),
    Job(
        "student-fees",
        "Total course fees for each student",
        courses,
        lambda offered, taken: per(
            taken,
            "student",
            lambda own: sum(total(having(offered, "course", r["course"]), "fee") for r in own),
        ),
    ),
    Job(
        "uninspected",
        "Which equipment has never been inspected?",
        equipment,
        lambda tools, done: only(tools, lambda r: not having(done, "asset_tag", r["asset"]), "asset"),
    ),
    Job(
        "late-shipments",
        "Per courier, the number of shipments that arrived later than promised",
        shipments,
        lambda rows: per([r for r in rows if r["Arrived"] > r["Promised"]], "Courier", len),
    ),
    Job(
        "parcel-weight",
        "Average shipment weight by courier",
        shipments,
        lambda rows: per(rows, "Courier", mean("Weight kg")),
    ),
    Job(
        "a-rembourser",
        "Combien reste-t-il à rembourser à chaque salarié ?",
        notes_de_frais,
        lambda rows: per(having(rows, "Remboursée", "non"), "Salarié", summed("Montant")),
        french=True,
    ),
    Job(
        "hotels-chers",
        "Les notes d'hôtel de plus de 300 euros",
        notes_de_frais,
        lambda rows: only(rows, lambda r: r["Nature"] == "Hôtel" and r["Montant"] > 300, "Note"),
        french=True,
    ),
    Job(
        "frais-du-mois",
        "Chaque vendredi, le total des frais de ce mois-ci par nature",
        notes_de_frais,
        lambda rows: per([r for r in rows if r["Date"].month == TODAY.month], "Nature", summed("Montant")),
        french=True,
    ),
    Job(
        "lots-perimes",
        "Quels lots sont périmés ?",
        pharmacie,
        lambda rows: only(rows, lambda r: r["Péremption"] < TODAY, "Lot"),
        french=True,
    ),
    Job(
        "valeur-inventaire",
        "Donne-moi la valeur de l'inventaire pour chaque famille",
        pharmacie,
        lambda rows: per(rows, "Famille", summed("Quantité", "Prix unitaire")),
        french=True,
    ),
    Job(
        "hors-budget",
        "Liste les chantiers qui ont dépassé leur budget",
        chantiers,
        lambda rows: only(rows, lambda r: r["Dépensé"] > r["Budget"], "Chantier"),
        french=True,
    ),
    Job(
        "responsables-charges",
        "Quels responsables ont au moins 11 chantiers ?",
        chantiers,
        lambda rows: where(per(rows, "Responsable", len), lambda count: count >= 11),
        french=True,
    ),
]
