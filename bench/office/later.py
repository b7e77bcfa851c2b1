"""Jobs written after the planner was tuned, on other tables and in other words."""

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

STAFF = ["Nora Quill", "Omar Rudd", "Pia Sands", "Ravi Thorn", "Sara Unwin", "Theo Vance", "Una Webb"]
SHOPS = ["Alnwick", "Buxton", "Cromer", "Dorking", "Ely"]


def appointments(dice):
    return {
        "appointments.csv": [
            {
                "Ref": f"AP{n + 2000}",
                "Day": day(dice, -110, 30),
                "Clinician": dice.choice(STAFF),
                "Treatment": dice.choice(["Check-up", "Filling", "Whitening"]),
                "Charge": money(dice, 25, 420),
                "Outcome": dice.choice(["attended", "attended", "attended", "missed"]),
            }
            for n in range(900)
        ]
    }


def timber(dice):
    return {
        "timber.csv": [
            {
                "code": f"TM-{n + 100}",
                "species": dice.choice(["ash", "beech", "larch", "walnut"]),
                "quantity": dice.randint(0, 150),
                "minimum": dice.choice([15, 25]),
                "unit_price": money(dice, 3, 70),
            }
            for n in range(200)
        ]
    }


def licences(dice):
    return {
        "licences.csv": [
            {
                "Licence": f"LIC-{n + 40}",
                "Team": dice.choice(["Design", "Finance", "Support"]),
                "Yearly cost": money(dice, 60, 5200),
                "Expires": day(dice, -40, 320),
            }
            for n in range(130)
        ]
    }


def takings(dice):
    return {
        "takings.csv": [
            {"date": day(dice, -290, 0), "shop": dice.choice(SHOPS), "amount": money(dice, 80, 2200)}
            for _ in range(1300)
        ]
    }


def members(dice):
    listed = [{"card": f"MB{n + 300}", "tier": dice.choice(["Gold", "Silver", "Bronze"])} for n in range(80)]
    return {
        "members.csv": listed,
        "visits.csv": [
            {"day": day(dice, -90, 0), "card": dice.choice(listed[9:])["card"], "spend": money(dice, 2, 60)}
            for _ in range(1000)
        ],
    }


def vendanges(dice):
    return {
        "vendanges.csv": [
            {
                "Benne": f"BE-{n + 600}",
                "Parcelle": dice.choice(["Les Coteaux", "La Combe", "Le Clos", "Bel Air"]),
                "Cépage": dice.choice(["Gamay", "Syrah", "Viognier"]),
                "Kilos": dice.randint(300, 2400),
            }
            for n in range(340)
        ]
    }


def reparations(dice):
    return {
        "reparations.csv": [
            {
                "Dossier": f"DR{n + 1500}",
                "Reçu le": day(dice, -150, 0),
                "Atelier": dice.choice(["Tours", "Blois", "Angers"]),
                "Coût": money(dice, 20, 650),
                "État": dice.choice(["Terminé", "Terminé", "En cours"]),
            }
            for n in range(410)
        ]
    }


def stagiaires(dice):
    listed = [{"Matricule": f"ST{n + 70}", "Site": dice.choice(["Pau", "Dax"])} for n in range(60)]
    return {
        "stagiaires.csv": listed,
        "conventions.csv": [
            {"Signée le": day(dice, -80, 0), "Matricule": one["Matricule"]} for one in dice.sample(listed, 51)
        ],
    }


def _ahead(row, column):
    return (row[column] - TODAY).days


JOBS = [
    Job(
        "missed-visits",
        "How many appointments were missed, for each clinician?",
        appointments,
        lambda rows: per(having(rows, "Outcome", "missed"), "Clinician", len),
    ),
    Job(
        "dear-fillings",
        "Fillings that were charged at more than 400",
        appointments,
        lambda rows: only(rows, lambda r: r["Treatment"] == "Filling" and r["Charge"] > 400, "Ref"),
    ),
    Job(
        "treatment-charge",
        "What do we charge on average for each treatment?",
        appointments,
        lambda rows: per(rows, "Treatment", mean("Charge")),
    ),
    Job(
        "todays-list",
        "Every weekday, give me today's appointments",
        appointments,
        lambda rows: only(rows, lambda r: r["Day"] == TODAY, "Ref", "Clinician"),
    ),
    Job(
        "timber-short",
        "Show the timber where the quantity has dropped under the minimum",
        timber,
        lambda rows: only(rows, lambda r: r["quantity"] < r["minimum"], "code"),
    ),
    Job(
        "timber-value",
        "Stock value by species, largest first",
        timber,
        lambda rows: top(per(rows, "species", summed("quantity", "unit_price")), 4),
    ),
    Job(
        "licences-ending",
        "Warn me about licences that expire within 45 days",
        licences,
        lambda rows: only(rows, lambda r: 0 <= _ahead(r, "Expires") <= 45, "Licence"),
    ),
    Job(
        "dearest-licences",
        "Our 6 most expensive licences",
        licences,
        lambda rows: top(per(rows, "Licence", summed("Yearly cost")), 6),
    ),
    Job(
        "team-licences",
        "Add up what the Finance team pays for its licences",
        licences,
        lambda rows: Answer([[total(having(rows, "Team", "Finance"), "Yearly cost")]]),
    ),
    Job(
        "takings-last-month",
        "Last month's takings, shop by shop",
        takings,
        lambda rows: per([r for r in rows if r["date"].month == TODAY.month - 1], "shop", summed("amount")),
    ),
    Job(
        "buxton-months",
        "Total takings per month for Buxton",
        takings,
        lambda rows: Answer(
            [
                [total(own, "amount")]
                for own in grouped(having(rows, "shop", "Buxton"), lambda r: r["date"].month).values()
            ]
        ),
    ),
    Job(
        "absent-members",
        "Members with no visits",
        members,
        lambda listed, came: only(listed, lambda r: not having(came, "card", r["card"]), "card"),
    ),
    Job(
        "tier-spend",
        "How much do the members of each tier spend on their visits?",
        members,
        lambda listed, came: per(
            listed, "tier", lambda own: sum(total(having(came, "card", r["card"]), "spend") for r in own)
        ),
    ),
    Job(
        "kilos-par-cepage",
        "Les kilos récoltés pour chaque cépage",
        vendanges,
        lambda rows: per(rows, "Cépage", summed("Kilos")),
        french=True,
    ),
    Job(
        "meilleure-parcelle",
        "Quelle parcelle a donné le plus de kilos de Syrah ?",
        vendanges,
        lambda rows: top(per(having(rows, "Cépage", "Syrah"), "Parcelle", summed("Kilos")), 1),
        french=True,
    ),
    Job(
        "dossiers-en-cours",
        "Chaque lundi, les réparations en cours, les plus anciennes en premier",
        reparations,
        lambda rows: only(rows, lambda r: r["État"] == "En cours", "Dossier", order=lambda r: r["Reçu le"]),
        french=True,
    ),
    Job(
        "cout-moyen",
        "Coût moyen d'une réparation terminée, par atelier",
        reparations,
        lambda rows: per(having(rows, "État", "Terminé"), "Atelier", mean("Coût")),
        french=True,
    ),
    Job(
        "recues-en-septembre",
        "Combien de réparations avons-nous reçues en septembre à Blois ?",
        reparations,
        lambda rows: Answer([[sum(r["Reçu le"].month == 9 for r in having(rows, "Atelier", "Blois"))]]),
        french=True,
    ),
    Job(
        "sans-convention",
        "Quels stagiaires n'ont pas de convention ?",
        stagiaires,
        lambda listed, signed: only(
            listed, lambda r: not having(signed, "Matricule", r["Matricule"]), "Matricule"
        ),
        french=True,
    ),
    Job(
        "grosses-parcelles",
        "Les parcelles qui comptent plus de 85 bennes",
        vendanges,
        lambda rows: where(per(rows, "Parcelle", len), lambda count: count > 85),
        french=True,
    ),
]
