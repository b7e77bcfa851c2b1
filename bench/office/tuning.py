"""Jobs that the planner was tuned on."""

from itertools import product

from office.job import (
    TODAY,
    Answer,
    Job,
    day,
    grouped,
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
    for pair in product(("Greta", "Hamid", "Ilona", "Jules", "Kenji"), ("Lowe", "Marsh", "Nadel", "Ortiz"))
]
TOWNS = ["Bristol", "Cardiff", "Dundee", "Exeter"]


def rentals(dice):
    return {
        "rentals.csv": [
            {
                "Agreement": f"RA-{n + 700}",
                "Hirer": dice.choice(PEOPLE),
                "Branch": dice.choice(TOWNS),
                "Days": dice.randint(1, 21),
                "Daily rate": money(dice, 20, 140),
                "Return by": day(dice, -25, 40),
                "State": dice.choice(["returned", "returned", "on hire"]),
            }
            for n in range(380)
        ]
    }


def calls(dice):
    return {
        "calls.csv": [
            {
                "call_id": f"CL{n + 10000}",
                "date": day(dice, -100, 0),
                "adviser": dice.choice(PEOPLE[:7]),
                "topic": dice.choice(["billing", "delivery", "faults"]),
                "minutes": dice.randint(1, 55),
                "resolved": dice.choice(["yes", "yes", "yes", "no"]),
            }
            for n in range(1400)
        ]
    }


def books(dice):
    titles = [
        {
            "isbn": f"BK-{n + 100}",
            "publisher": dice.choice(["Quarto", "Faber", "Virago"]),
            "price": money(dice, 6, 40),
        }
        for n in range(120)
    ]
    return {
        "titles.csv": titles,
        "till.csv": [
            {
                "sold_on": day(dice, -60, 0),
                "isbn": dice.choice(titles[:105])["isbn"],
                "copies": dice.randint(1, 4),
            }
            for _ in range(1100)
        ],
    }


def payroll(dice):
    return {
        "payroll.csv": [
            {
                "Employee": name,
                "Department": dice.choice(["Kitchen", "Reception", "Cleaning"]),
                "Contract hours": dice.choice([80, 120, 150]),
                "Worked hours": dice.randint(70, 170),
                "Gross pay": money(dice, 900, 3400),
            }
            for name in PEOPLE
        ]
    }


def quotes(dice):
    return {
        "freight_quotes.csv": [
            {"Destination": town, "Haulier": haulier, "Quote (EUR)": money(dice, 150, 900)}
            for town in (*TOWNS, "Falkirk", "Grimsby", "Hull")
            for haulier in ("Atlas", "Borden", "Carver", "Drayton")
        ]
    }


def colis(dice):
    return {
        "colis.csv": [
            {
                "Suivi": f"CO{n + 5000}",
                "Expédié le": day(dice, -130, 0),
                "Destination": dice.choice(["France", "Belgique", "Suisse"]),
                "Poids": money(dice, 1, 30),
                "Statut": dice.choice(["Livré", "Livré", "Livré", "En transit", "Perdu"]),
            }
            for n in range(520)
        ]
    }


def cantine(dice):
    pupils = [{"Élève": name, "Classe": dice.choice(["CP", "CE1", "CM2"])} for name in PEOPLE]
    return {
        "eleves.csv": pupils,
        "paiements.csv": [
            {"Reçu": f"RC-{n + 10}", "Élève": pupil["Élève"], "Somme": money(dice, 15, 90)}
            for n, pupil in enumerate(dice.sample(pupils, 15) * 2)
        ],
    }


def contrats(dice):
    return {
        "contrats.csv": [
            {
                "Contrat": f"CT-{n + 200}",
                "Agence": dice.choice(["Nancy", "Metz", "Reims"]),
                "Prime annuelle": money(dice, 200, 4000),
                "Date de fin": day(dice, -15, 350),
            }
            for n in range(300)
        ]
    }


def _worth(titles, sold):
    return sum(title["price"] * total(having(sold, "isbn", title["isbn"]), "copies") for title in titles)


JOBS = [
    Job(
        "overdue-hires",
        "Each morning, the rentals still on hire that are past their return date",
        rentals,
        lambda rows: only(rows, lambda r: r["State"] == "on hire" and r["Return by"] < TODAY, "Agreement"),
    ),
    Job(
        "branch-takings",
        "How much does each branch earn from rentals?",
        rentals,
        lambda rows: per(rows, "Branch", summed("Days", "Daily rate")),
    ),
    Job(
        "long-hires",
        "List the Cardiff rentals of at least 18 days",
        rentals,
        lambda rows: only(rows, lambda r: r["Branch"] == "Cardiff" and r["Days"] >= 18, "Agreement"),
    ),
    Job(
        "unresolved-calls",
        "Number of unresolved calls by topic",
        calls,
        lambda rows: per(having(rows, "resolved", "no"), "topic", len),
    ),
    Job(
        "call-length",
        "How long is the average call for each adviser?",
        calls,
        lambda rows: per(rows, "adviser", mean("minutes")),
    ),
    Job(
        "october-billing",
        "Total minutes spent on billing calls in October",
        calls,
        lambda rows: Answer(
            [[total([r for r in having(rows, "topic", "billing") if r["date"].month == 10], "minutes")]]
        ),
    ),
    Job(
        "busiest-advisers",
        "Show the two advisers with the most minutes on calls",
        calls,
        lambda rows: top(per(rows, "adviser", summed("minutes")), 2),
    ),
    Job(
        "unsold-titles",
        "Which titles have not sold at all?",
        books,
        lambda titles, sold: only(titles, lambda r: not having(sold, "isbn", r["isbn"]), "isbn"),
    ),
    Job(
        "publisher-sales",
        "Give me the sales value for each publisher",
        books,
        lambda titles, sold: per(titles, "publisher", lambda own: _worth(own, sold)),
    ),
    Job(
        "overtime",
        "Who worked more than their contract hours?",
        payroll,
        lambda rows: only(rows, lambda r: r["Worked hours"] > r["Contract hours"], "Employee"),
    ),
    Job(
        "wage-bill",
        "I want the wage bill by department, with the total",
        payroll,
        lambda rows: per(rows, "Department", summed("Gross pay")),
    ),
    Job(
        "cheapest-haulier",
        "Tell me the cheapest haulier for every destination",
        quotes,
        lambda rows: Answer(
            [
                [town, min(own, key=lambda r: r["Quote (EUR)"])["Haulier"]]
                for town, own in grouped(rows, "Destination").items()
            ]
        ),
    ),
    Job(
        "regular-hirers",
        "Hirers with more than 22 rentals",
        rentals,
        lambda rows: where(per(rows, "Hirer", len), lambda count: count > 22),
    ),
    Job(
        "colis-perdus",
        "Combien de colis perdus pour chaque destination ?",
        colis,
        lambda rows: per(having(rows, "Statut", "Perdu"), "Destination", len),
        french=True,
    ),
    Job(
        "colis-bloques",
        "Tous les matins, les colis en transit depuis plus de 90 jours",
        colis,
        lambda rows: only(
            rows, lambda r: r["Statut"] == "En transit" and (TODAY - r["Expédié le"]).days > 90, "Suivi"
        ),
        french=True,
    ),
    Job(
        "poids-suisse",
        "Quel est le poids total expédié en Suisse ?",
        colis,
        lambda rows: Answer([[total(having(rows, "Destination", "Suisse"), "Poids")]]),
        french=True,
    ),
    Job(
        "sans-paiement",
        "Les élèves pour lesquels il n'y a aucun paiement",
        cantine,
        lambda pupils, paid: only(pupils, lambda r: not having(paid, "Élève", r["Élève"]), "Élève"),
        french=True,
    ),
    Job(
        "encaisse-par-classe",
        "Fais la somme des paiements par classe",
        cantine,
        lambda pupils, paid: per(
            pupils, "Classe", lambda own: sum(total(having(paid, "Élève", r["Élève"]), "Somme") for r in own)
        ),
        french=True,
    ),
    Job(
        "fins-de-contrat",
        "Quels contrats se terminent dans les 30 prochains jours ?",
        contrats,
        lambda rows: only(rows, lambda r: 0 <= (r["Date de fin"] - TODAY).days <= 30, "Contrat"),
        french=True,
    ),
    Job(
        "grosses-primes",
        "Les dix contrats dont la prime est la plus élevée",
        contrats,
        lambda rows: top(per(rows, "Contrat", summed("Prime annuelle")), 10),
        french=True,
    ),
]
