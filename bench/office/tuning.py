"""Jobs that the planner was tuned on."""

from datetime import timedelta
from decimal import Decimal

from office.job import TODAY, Answer, Job, day, grouped, having, mean, money, only, per, summed, top, total


def sheet(name, count):
    return lambda row: lambda dice: {name: [row(dice, n) for n in range(count)]}


def best(rows, by, who, figure, pick):
    won = [pick(own, key=lambda r: r[figure]) for own in grouped(rows, by).values()]
    losers = {r[who] for r in rows} - {r[who] for r in won}
    return Answer([[r[by], r[who], r[figure]] for r in won], sorted(losers))


def with_total(rows, keep, name, figure, order):
    answer = only(rows, keep, name, order=order)
    answer.figures = [total(filter(keep, rows), figure)]
    return answer


def monthly(rows, when, *columns):
    return Answer([[total(own, *columns)] for own in grouped(rows, lambda r: f"{r[when]:%Y%m}").values()])


def joined(rows, others, key):
    known = {r[key]: r for r in others}
    return [known[r[key]] | r for r in rows]


PEOPLE = [
    f"{a} {b}" for a in ("Ada", "Bram", "Cleo", "Dev", "Esme") for b in ("Korr", "Lusk", "Moyle", "Nye")
]
CLIENTS = [
    f"{a} {b}" for a in ("Cabinet", "Studio", "Groupe") for b in ("Orvel", "Pradix", "Sauvel", "Tilmo")
]


@sheet("consignments.csv", 860)
def freight(dice, n):
    return {
        "Consignment": f"CN{n + 41000}",
        "Dispatched": day(dice, -300, -1),
        "Haulier": dice.choice(["Brindle Haulage", "Corvo Freight", "Dunlin Express", "Ferrow Lines"]),
        "Depot": dice.choice(["Swindon", "Carlisle", "Ipswich", "Telford", "Goole"]),
        "Pallets": dice.randint(1, 26),
        "Freight cost": money(dice, 70, 1900),
        "Condition": dice.choice(["Intact", "Intact", "Damaged"]),
    }


@sheet("expense_claims.csv", 380)
def claims(dice, n):
    who = dice.randrange(20)
    return {
        "Claim no": f"EC-{n + 7000}",
        "Submitted": TODAY - timedelta(1 + n * 37 % 401),
        "Employee": PEOPLE[who],
        "Department": ["Marketing", "Legal", "Engineering", "Purchasing"][who % 4],
        "Type": dice.choice(["Hotel", "Rail", "Meals", "Mileage"]),
        "Amount": money(dice, 8, 950),
        "Status": dice.choice(["Approved", "Approved", "Approved", "Pending", "Rejected"]),
    }


@sheet("projects.csv", 90)
def projects(dice, n):
    budget = money(dice, 6000, 80000)
    return {
        "project": f"PRJ-{n + 210}",
        "manager": dice.choice(PEOPLE[:6]),
        "start_date": day(dice, -500, -60),
        "sector": dice.choice(["Retail", "Housing", "Schools"]),
        "budget": budget,
        "actual_cost": budget + money(dice, -5000, 1800),
    }


def school(dice):
    pupils = [
        {
            "Pupil ID": f"PU{n + 500}",
            "Instrument": dice.choice(["Cello", "Flute", "Piano", "Drums", "Guitar"]),
            "Level": dice.choice(["Beginner", "Intermediate", "Advanced"]),
            "Enrolled": day(dice, -900, -200),
            "Town": dice.choice(["Frome", "Wells", "Bruton"]),
        }
        for n in range(85)
    ]
    taught = dice.sample(pupils, 74)
    lessons = [
        {
            "Lesson": f"LS{n + 9000}",
            "Date": day(dice, -190, -1),
            "Pupil ID": dice.choice(taught)["Pupil ID"],
            "Teacher": dice.choice(PEOPLE[10:15]),
            "Minutes": dice.choice([30, 45, 60]),
            "Fee": money(dice, 16, 58),
        }
        for n in range(1100)
    ]
    return {"pupils.csv": pupils, "lessons.csv": lessons}


def rents(dice):
    old = [
        {
            "Flat": f"FL-{n + 100}",
            "Building": dice.choice(["Heron Court", "Mill Yard", "Quay House"]),
            "Bedrooms": dice.randint(1, 4),
            "Furnished": dice.choice(["Yes", "No"]),
            "Rent": money(dice, 620, 1900),
        }
        for n in range(110)
    ]
    new = [r | {"Rent": r["Rent"] + dice.choice([-25, 0, 15, 30, 45, 60, 90, 130])} for r in old]
    return {"rents_2025.csv": old, "rents_2026.csv": dice.sample(new, len(new))}


@sheet("commandes_traiteur.csv", 720)
def traiteur(dice, n):
    return {
        "N° commande": f"CT{n + 3000}",
        "Date": day(dice, -310, -1),
        "Client": dice.choice(CLIENTS),
        "Formule": dice.choice(["Buffet", "Cocktail", "Plateau repas", "Brunch"]),
        "Quantité": dice.randint(6, 90),
        "Prix unitaire": money(dice, 9, 42),
        "Mode de remise": dice.choice(["Livraison", "Retrait"]),
    }


@sheet("devis_impression.csv", 96)
def devis(dice, n):
    return {
        "Support": ["Affiche", "Brochure", "Dépliant", "Catalogue", "Enveloppe", "Calendrier"][n % 6],
        "Imprimeur": ["Encre", "Presse", "Atelier", "Typo"][n // 24]
        + [" Valcor", " Brunel", " Osmane", " Kervel"][n // 6 % 4],
        "Reçu le": day(dice, -40, -1),
        "Prix": money(dice, 180, 1400),
        "Délai (jours)": dice.randint(2, 20),
    }


@sheet("prets_materiel.csv", 390)
def prets(dice, n):
    return {
        "Prêt": f"PM-{n + 1200}",
        "Date de sortie": TODAY - timedelta(1 + n * 53 % 397),
        "Association": dice.choice(["Les Lucioles", "Tempo Vif", "Cap Rando", "Scène Bleue"]),
        "Matériel": dice.choice(["Barnum", "Sono", "Estrade", "Projecteur"]),
        "Caution": money(dice, 40, 600) // 4 * 4 + Decimal(n).scaleb(-2),
        "Rendu": dice.choice(["Oui", "Oui", "Non"]),
        "Jours prévus": dice.randint(2, 12),
    }


def _dearer(old, new):
    pairs = joined(new, [{"Flat": r["Flat"], "Was": r["Rent"]} for r in old], "Flat")
    return only(pairs, lambda r: r["Rent"] - r["Was"] > 75, "Flat", "Was", "Rent")


JOBS = [
    Job(
        "a01",
        "I need the pending claims, oldest at the top, and what they add up to",
        claims,
        lambda rows: with_total(
            rows, lambda r: r["Status"] == "Pending", "Claim no", "Amount", lambda r: r["Submitted"]
        ),
    ),
    Job(
        "a02",
        "Every Friday, total freight cost by haulier please",
        freight,
        lambda rows: per(rows, "Haulier", summed("Freight cost")),
    ),
    Job(
        "a03",
        "Number of damaged consignments at each depot",
        freight,
        lambda rows: per(having(rows, "Condition", "Damaged"), "Depot", len),
    ),
    Job(
        "a04",
        "How many pallets did we dispatch each month?",
        freight,
        lambda rows: monthly(rows, "Dispatched", "Pallets"),
    ),
    Job(
        "a05",
        "The 4 employees with the highest total of approved claims, with the amount for each",
        claims,
        lambda rows: top(per(having(rows, "Status", "Approved"), "Employee", summed("Amount")), 4),
    ),
    Job(
        "a06",
        "In each department, who put in the largest single claim and how much was it?",
        claims,
        lambda rows: best(rows, "Department", "Employee", "Amount", max),
    ),
    Job(
        "a07",
        "Flag the projects whose actual cost is over budget",
        projects,
        lambda rows: only(rows, lambda r: r["actual_cost"] > r["budget"], "project"),
    ),
    Job(
        "a08",
        "What's the combined budget of each manager's projects?",
        projects,
        lambda rows: per(rows, "manager", summed("budget")),
    ),
    Job(
        "a09",
        "Which pupils have never had a lesson?",
        school,
        lambda pupils, given: only(
            pupils, lambda r: not having(given, "Pupil ID", r["Pupil ID"]), "Pupil ID"
        ),
    ),
    Job(
        "a10",
        "On the 1st of every month, add up all the lesson fees to date by instrument",
        school,
        lambda pupils, given: per(joined(given, pupils, "Pupil ID"), "Instrument", summed("Fee")),
    ),
    Job(
        "a11",
        "Flats where the rent rose by more than 75 from 2025 to 2026, with the old and new rent",
        rents,
        _dearer,
    ),
    Job(
        "a12",
        "Show consignments from Goole that cost over 1,500, most expensive first",
        freight,
        lambda rows: only(
            rows,
            lambda r: r["Depot"] == "Goole" and r["Freight cost"] > 1500,
            "Consignment",
            order=lambda r: -r["Freight cost"],
        ),
    ),
    Job(
        "a13",
        "How many lessons has each teacher given to beginners?",
        school,
        lambda pupils, given: per(
            having(joined(given, pupils, "Pupil ID"), "Level", "Beginner"), "Teacher", len
        ),
    ),
    Job(
        "a14",
        "Tous les lundis, le chiffre d'affaires de chaque formule",
        traiteur,
        lambda rows: per(rows, "Formule", summed("Quantité", "Prix unitaire")),
        french=True,
    ),
    Job(
        "a15",
        "Nos 3 plus gros clients en chiffre d'affaires, avec le montant",
        traiteur,
        lambda rows: top(per(rows, "Client", summed("Quantité", "Prix unitaire")), 3),
        french=True,
    ),
    Job(
        "a16",
        "Donne-moi la quantité totale de buffets commandés, mois par mois",
        traiteur,
        lambda rows: monthly(having(rows, "Formule", "Buffet"), "Date", "Quantité"),
        french=True,
    ),
    Job(
        "a17",
        "Pour chaque support, quel imprimeur est le moins cher et à quel prix ?",
        devis,
        lambda rows: best(rows, "Support", "Imprimeur", "Prix", min),
        french=True,
    ),
    Job(
        "a18",
        "Liste des prêts pas encore rendus, du plus ancien au plus récent, avec le total des cautions",
        prets,
        lambda rows: with_total(
            rows, lambda r: r["Rendu"] == "Non", "Prêt", "Caution", lambda r: r["Date de sortie"]
        ),
        french=True,
    ),
    Job(
        "a19",
        "Combien de prêts a-t-on faits à chaque association ?",
        prets,
        lambda rows: per(rows, "Association", len),
        french=True,
    ),
    Job(
        "a20",
        "Je voudrais le prix moyen des devis par support",
        devis,
        lambda rows: per(rows, "Support", mean("Prix")),
        french=True,
    ),
]
