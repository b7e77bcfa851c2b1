"""Jobs that the planner was tuned on."""

from datetime import timedelta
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

NAMES = [
    " ".join(pair)
    for pair in product(
        ("Ines", "Jonas", "Keiko", "Liam", "Mira", "Noel"), ("Abbott", "Brandt", "Costa", "Duval", "Eklund")
    )
]
SITES = ["Leith", "Marlow", "Newry", "Oban"]


def bookings(dice):
    return {
        "bookings.csv": [
            {
                "Booking ref": f"BK{4000 + n}",
                "Guest": dice.choice(NAMES),
                "Room type": dice.choice(["single", "double", "suite"]),
                "Check-in": day(dice, -150, 45),
                "Nights": dice.randint(1, 9),
                "Nightly rate": money(dice, 60, 240),
                "Channel": dice.choice(["direct", "agency", "website"]),
            }
            for n in range(700)
        ]
    }


def staff(dice):
    return {
        "staff.csv": [
            {
                "name": name,
                "site": dice.choice(SITES),
                "hired": day(dice, -3000, -30),
                "salary": dice.randrange(26000, 78000, 37),
                "leave_taken": dice.randint(5, 29),
                "leave_allowed": 25,
            }
            for name in NAMES
        ]
    }


def training(dice):
    return staff(dice) | {
        "training.csv": [
            {"attendee": name, "completed_on": day(dice, -200, -1), "score": dice.randint(55, 100)}
            for name in dice.sample(NAMES, 23)
        ]
    }


def fleet(dice):
    return {
        "vehicles.csv": [
            {
                "Plate": f"VX{n:02}-KLM",
                "Depot": dice.choice(SITES),
                "Mileage": dice.randint(8000, 190000),
                "Insurance expiry": day(dice, -20, 340),
                "Fuel": dice.choice(["diesel", "electric", "petrol"]),
            }
            for n in range(80)
        ]
    }


def donations(dice):
    return {
        "donations.csv": [
            {
                "received": day(dice, -600, 0),
                "donor": dice.choice(NAMES),
                "campaign": dice.choice(["Winter appeal", "Roof fund", "Marathon"]),
                "gift_gbp": money(dice, 5, 400),
            }
            for _ in range(1500)
        ]
    }


def returns(dice):
    items = [f"P-{n:03}" for n in range(40)]
    return {
        "catalogue.csv": [
            {"item": item, "family": dice.choice(["Lamps", "Chairs", "Rugs", "Mirrors"])} for item in items
        ],
        "returns.csv": [
            {
                "rma": f"RMA{n + 100}",
                "item": dice.choice(items),
                "reason": dice.choice(["damaged", "wrong size", "unwanted"]),
                "refund": money(dice, 8, 300),
            }
            for n in range(260)
        ],
    }


def adherents(dice):
    return {
        "adherents.csv": [
            {
                "Nom": name,
                "Ville": dice.choice(["Nantes", "Rennes", "Brest"]),
                "Formule": dice.choice(["Famille", "Solo", "Étudiant"]),
                "Cotisation": money(dice, 30, 260),
                "Réglée": dice.choice(["oui", "oui", "non"]),
            }
            for name in NAMES
        ]
    }


def interventions(dice):
    return {
        "interventions.csv": [
            {
                "N° bon": f"BI-{n + 300}",
                "Jour": day(dice, -120, 0),
                "Technicien": dice.choice(NAMES[:6]),
                "Type": dice.choice(["Dépannage", "Entretien", "Installation"]),
                "Heures": money(dice, 1, 8),
                "Taux horaire": dice.choice([45, 55, 70]),
            }
            for n in range(450)
        ]
    }


def commandes(dice):
    orders = [
        {"Commande": f"CM{n + 8000}", "Client": dice.choice(NAMES), "Montant": money(dice, 40, 2500)}
        for n in range(140)
    ]
    return {
        "commandes.csv": orders,
        "livraisons.csv": [
            {"Livré le": day(dice, -60, 0), "Commande": row["Commande"]} for row in dice.sample(orders, 125)
        ],
    }


def _last_month(when):
    return f"{when:%Y-%m}" == f"{TODAY.replace(day=1) - timedelta(1):%Y-%m}"


JOBS = [
    Job(
        "channel-income",
        "What does each booking channel bring in?",
        bookings,
        lambda rows: per(rows, "Channel", summed("Nights", "Nightly rate")),
    ),
    Job(
        "arrivals",
        "I need the guests checking in over the next 7 days, soonest first",
        bookings,
        lambda rows: only(
            rows,
            lambda r: 0 <= (r["Check-in"] - TODAY).days <= 7,
            "Booking ref",
            "Guest",
            order=lambda r: r["Check-in"],
        ),
    ),
    Job(
        "long-suite-stays",
        "Suite bookings of 8 nights or more",
        bookings,
        lambda rows: only(rows, lambda r: r["Room type"] == "suite" and r["Nights"] >= 8, "Booking ref"),
    ),
    Job(
        "site-salaries",
        "Give me the average salary at each site",
        staff,
        lambda rows: per(rows, "site", mean("salary")),
    ),
    Job(
        "too-much-leave",
        "Who has taken more leave than they are allowed?",
        staff,
        lambda rows: only(rows, lambda r: r["leave_taken"] > r["leave_allowed"], "name"),
    ),
    Job(
        "untrained",
        "Each Monday, list the staff who haven't done the training",
        training,
        lambda people, done: only(people, lambda r: not having(done, "attendee", r["name"]), "name"),
    ),
    Job(
        "lapsed-insurance",
        "Which vehicles have insurance that has expired?",
        fleet,
        lambda rows: only(rows, lambda r: r["Insurance expiry"] < TODAY, "Plate"),
    ),
    Job(
        "highest-mileage",
        "The vehicle with the highest mileage in each depot",
        fleet,
        lambda rows: Answer(
            [
                [depot, max(own, key=lambda r: r["Mileage"])["Plate"]]
                for depot, own in grouped(rows, "Depot").items()
            ]
        ),
    ),
    Job(
        "top-donors",
        "Our ten most generous donors, with what each has given",
        donations,
        lambda rows: top(per(rows, "donor", summed("gift_gbp")), 10),
    ),
    Job(
        "raised-last-month",
        "How much did each campaign raise last month?",
        donations,
        lambda rows: per([r for r in rows if _last_month(r["received"])], "campaign", summed("gift_gbp")),
    ),
    Job(
        "roof-fund",
        "What is the total given to the Roof fund so far?",
        donations,
        lambda rows: Answer([[total(having(rows, "campaign", "Roof fund"), "gift_gbp")]]),
    ),
    Job(
        "refunds-by-family",
        "Break down the refunds by product family",
        returns,
        lambda items, back: per(
            items, "family", lambda own: sum(total(having(back, "item", r["item"]), "refund") for r in own)
        ),
    ),
    Job(
        "often-damaged",
        "Which items were returned damaged more than 3 times?",
        lambda dice: {"returns.csv": returns(dice)["returns.csv"]},
        lambda rows: where(per(having(rows, "reason", "damaged"), "item", len), lambda count: count > 3),
    ),
    Job(
        "cotisations-dues",
        "Quels adhérents n'ont pas réglé leur cotisation ?",
        adherents,
        lambda rows: only(rows, lambda r: r["Réglée"] == "non", "Nom"),
        french=True,
    ),
    Job(
        "adherents-par-ville",
        "Nombre d'adhérents dans chaque ville",
        adherents,
        lambda rows: per(rows, "Ville", len),
        french=True,
    ),
    Job(
        "heures-de-depannage",
        "Tous les lundis, fais-moi le total des heures de dépannage par technicien",
        interventions,
        lambda rows: per(having(rows, "Type", "Dépannage"), "Technicien", summed("Heures")),
        french=True,
    ),
    Job(
        "a-facturer",
        "Combien faut-il facturer pour chaque type d'intervention ?",
        interventions,
        lambda rows: per(rows, "Type", summed("Heures", "Taux horaire")),
        french=True,
    ),
    Job(
        "duree-moyenne",
        "Durée moyenne des interventions d'octobre, par type",
        interventions,
        lambda rows: per([r for r in rows if r["Jour"].month == 10], "Type", mean("Heures")),
        french=True,
    ),
    Job(
        "non-livrees",
        "Je veux les commandes qui n'ont pas encore été livrées",
        commandes,
        lambda orders, sent: only(orders, lambda r: not having(sent, "Commande", r["Commande"]), "Commande"),
        french=True,
    ),
    Job(
        "grosses-commandes",
        "Les cinq plus grosses commandes",
        lambda dice: {"commandes.csv": commandes(dice)["commandes.csv"]},
        lambda rows: top(per(rows, "Commande", summed("Montant")), 5),
        french=True,
    ),
]
