"""Jobs written after the planner was tuned, on other tables and in other words."""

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


def monthly(rows, when, column):
    return Answer([[total(own, column)] for own in grouped(rows, lambda r: f"{r[when]:%Y%m}").values()])


def joined(rows, others, key):
    known = {r[key]: r for r in others}
    return [known[r[key]] | r for r in rows]


def unmatched(rows, others, key, name):
    return only(rows, lambda r: not having(others, key, r[key]), name)


FIRST = ("Ansa", "Bram", "Cleo", "Dov", "Edda", "Fenn", "Gita", "Hale", "Ivo", "Juno")
PEOPLE = [f"{a} {b}" for b in ("Quarn", "Roskel", "Stavin", "Thrupp", "Venlow", "Zarrow") for a in FIRST]
PRENOMS = ("Anaé", "Basile", "Célie", "Dorian", "Élise", "Firmin", "Gaëlle", "Hector", "Inès", "Joris")
NOMS = ("Valbrin", "Tournac", "Querlou", "Pradoux", "Orvanel", "Merlac", "Luzarin")
GENS = [f"{a} {b}" for b in NOMS for a in PRENOMS]


@sheet("warranty_claims.csv", 280)
def claims(dice, n):
    received = TODAY - timedelta(2 + n * 47 % 293)
    return {
        "Claim No": f"WC-{n + 61000}",
        "Purchase Date": received - timedelta(dice.randint(30, 600)),
        "Date Received": received,
        "Appliance": dice.choice(["Dishwasher", "Freezer", "Oven", "Dryer", "Microwave"]),
        "Store": dice.choice(["Harbourside", "Northgate", "Millbank", "Oakfield"]),
        "Engineer": dice.choice(PEOPLE[::9]),
        "Claim Amount": money(dice, 35, 900),
        "Status": dice.choice(["Approved"] * 4 + ["Rejected", "Rejected", "Pending"]),
    }


@sheet("fuel_card_export.csv", 1250)
def fuel(dice, n):
    litres = money(dice, 18, 95)
    return {
        "transaction_id": f"FT{n + 480000}",
        "date": day(dice, -300, -1),
        "driver": dice.choice(PEOPLE[::4]),
        "depot": dice.choice(["Leeds", "Derby", "Exeter", "Carlisle", "Norwich"]),
        "fuel_type": dice.choice(["Diesel", "Diesel", "Petrol"]),
        "litres": litres,
        "amount": round(litres * dice.randint(138, 179) / 100, 2),
        "card_provider": dice.choice(["Fuelmo", "Tankra"]),
    }


def charity(dice):
    donors = [
        {
            "Donor ID": f"DN-{n + 2100}",
            "Donor": name,
            "County": dice.choice(["Devon", "Kent", "Norfolk", "Cumbria", "Surrey"]),
            "Signed up": day(dice, -2500, -330),
            "Newsletter": dice.choice(["Yes", "No"]),
        }
        for n, name in enumerate(PEOPLE)
    ]
    giving = dice.sample(donors, 51)
    gifts = [
        {
            "Receipt": f"RC{n + 90500}",
            "Date": day(dice, -310, -1),
            "Donor ID": dice.choice(giving)["Donor ID"],
            "Campaign": dice.choice(["Roof Fund", "Food Parcels", "Youth Club", "Minibus"]),
            "Method": dice.choice(["Card", "Cheque", "Transfer"]),
            "Amount": money(dice, 5, 480),
        }
        for n in range(620)
    ]
    return {"donors.csv": donors, "donations.csv": gifts}


def freight(dice):
    carriers = ("Haulvex", "Portavia", "Trelloway", "Cargomar", "Velmond", "Skarrin", "Dunmarrow")
    cities = ("Lyon", "Porto", "Turin", "Ghent", "Malmo", "Graz", "Brno", "Gdansk", "Bilbao", "Basel")
    offers = [(city, carrier) for city in cities for carrier in dice.sample(carriers, 5)]
    dice.shuffle(offers)
    prices = dice.sample(range(24000, 99000, 7), len(offers))
    rows = [
        {
            "Quote ref": f"FQ-{n + 7300}",
            "Quoted on": day(dice, -20, -1),
            "Destination": city,
            "Carrier": carrier,
            "Transit days": dice.randint(2, 9),
            "Price": Decimal(prices[n] + 49001 * (carrier == "Skarrin")).scaleb(-2),
        }
        for n, (city, carrier) in enumerate(offers)
    ]
    return {"freight_quotes.csv": rows}


def rents(dice):
    old = [
        {
            "Unit": f"UN-{n + 401}",
            "Building": dice.choice(["Alder Court", "Birch House", "Cedar Yard"]),
            "Bedrooms": dice.randint(1, 4),
            "Rent": money(dice, 620, 1900),
            "Deposit": money(dice, 2500, 3200),
        }
        for n in range(110)
    ]
    new = [
        r | {"Rent": round(r["Rent"] * dice.choice([97, 100, 100, 102, 103, 104, 104, 107, 112]) / 100, 2)}
        for r in dice.sample(old, len(old))
    ]
    return {"rents_2025.csv": old, "rents_2026.csv": new}


def risen(old, new):
    rows = joined([{"Unit": r["Unit"], "New": r["Rent"]} for r in new], old, "Unit")
    return only(rows, lambda r: r["New"] * 100 > r["Rent"] * 105, "Unit", "Rent", "New")


@sheet("translation_projects.csv", 190)
def translations(dice, n):
    deadline = day(dice, -270, -12)
    return {
        "Project": f"TP-{n + 8800}",
        "Language": dice.choice(["German", "Polish", "Korean", "Spanish", "Dutch"]),
        "Translator": dice.choice(PEOPLE[3::8]),
        "Words": dice.randint(400, 22000),
        "Deadline": deadline,
        "Delivered": deadline + timedelta(dice.choice([-6, -4, -3, -2, -2, -1, -1, -1, 2, 9])),
        "Fee": money(dice, 70, 2900),
    }


@sheet("chantiers.csv", 150)
def chantiers(dice, n):
    budget = 4000 + n * 67 % 151 * 500 + money(dice, 0, 400)
    return {
        "N° chantier": f"CH-{n + 3050}",
        "Date de début": day(dice, -300, -10),
        "Ville": dice.choice(["Albi", "Rodez", "Cahors", "Castres", "Millau"]),
        "Type de travaux": dice.choice(["Toiture", "Façade", "Isolation", "Plomberie"]),
        "Responsable": dice.choice(GENS[::12]),
        "Budget": budget,
        "Coût réel": round(budget * dice.choice([71, 78, 84, 88, 93, 97, 104, 116]) / 100, 2),
        "Statut": dice.choice(["Terminé"] * 5 + ["En cours", "En cours", "Suspendu"]),
    }


def cooperative(dice):
    producteurs = [
        {
            "Code producteur": f"PR{n + 510}",
            "Nom": nom,
            "Commune": dice.choice(["Apt", "Gordes", "Sault", "Lauris", "Cadenet"]),
            "Surface (ha)": money(dice, 2, 60),
            "Date d'adhésion": day(dice, -4000, -340),
        }
        for n, nom in enumerate(GENS)
    ]
    actifs = dice.sample(producteurs, 62)
    livraisons = [
        {
            "Bon": f"BL-{n + 26000}",
            "Date": day(dice, -230, -1),
            "Code producteur": dice.choice(actifs)["Code producteur"],
            "Fruit": dice.choice(["Pomme", "Poire", "Cerise", "Abricot", "Prune", "Figue"]),
            "Calibre": dice.choice(["Petit", "Moyen", "Gros"]),
            "Poids (kg)": dice.randint(40, 1900),
            "Montant": money(dice, 60, 3200),
        }
        for n in range(860)
    ]
    return {"producteurs.csv": producteurs, "livraisons.csv": livraisons}


JOBS = [
    Job(
        "d01",
        "Can I have the pending claims in order of date received, oldest at the top, and what they add up to",
        claims,
        lambda rows: with_total(
            rows, lambda r: r["Status"] == "Pending", "Claim No", "Claim Amount", lambda r: r["Date Received"]
        ),
    ),
    Job(
        "d02",
        "Every Friday, give me the number of rejected claims for each store",
        claims,
        lambda rows: per(having(rows, "Status", "Rejected"), "Store", len),
    ),
    Job(
        "d03",
        "Add up the claim amounts by the month they were received",
        claims,
        lambda rows: monthly(rows, "Date Received", "Claim Amount"),
    ),
    Job(
        "d04",
        "How many litres of diesel has each depot bought?",
        fuel,
        lambda rows: per(having(rows, "fuel_type", "Diesel"), "depot", summed("litres")),
    ),
    Job(
        "d05",
        "Show the 4 drivers with the highest total amount, biggest first, with their totals",
        fuel,
        lambda rows: top(per(rows, "driver", summed("amount")), 4),
    ),
    Job(
        "d06",
        "I need the names of the donors who have never made a donation",
        charity,
        lambda donors, gifts: unmatched(donors, gifts, "Donor ID", "Donor"),
    ),
    Job(
        "d07",
        "Break down the total amount donated by the donor's county",
        charity,
        lambda donors, gifts: per(joined(gifts, donors, "Donor ID"), "County", summed("Amount")),
    ),
    Job(
        "d08",
        "Every Monday morning, how much has each campaign raised so far?",
        charity,
        lambda donors, gifts: per(gifts, "Campaign", summed("Amount")),
    ),
    Job(
        "d09",
        "Which carrier quoted the lowest price for each destination? Include the price",
        freight,
        lambda rows: best(rows, "Destination", "Carrier", "Price", min),
    ),
    Job("d10", "Units whose rent rose by over 5% from 2025 to 2026, with the old and new rent", rents, risen),
    Job(
        "d11",
        "Which projects were delivered after their deadline?",
        translations,
        lambda rows: only(rows, lambda r: r["Delivered"] > r["Deadline"], "Project"),
    ),
    Job(
        "d12",
        "what's the average fee for each language",
        translations,
        lambda rows: per(rows, "Language", mean("Fee")),
    ),
    Job(
        "d13",
        "Count how many projects each translator has done, please",
        translations,
        lambda rows: per(rows, "Translator", len),
    ),
    Job(
        "d14",
        "Sors-moi les chantiers suspendus, du plus gros budget au plus petit, avec le budget total",
        chantiers,
        lambda rows: with_total(
            rows, lambda r: r["Statut"] == "Suspendu", "N° chantier", "Budget", lambda r: -r["Budget"]
        ),
        french=True,
    ),
    Job(
        "d15",
        "Chaque lundi, signale-moi les chantiers dont le coût réel dépasse le budget",
        chantiers,
        lambda rows: only(rows, lambda r: r["Coût réel"] > r["Budget"], "N° chantier"),
        french=True,
    ),
    Job(
        "d16",
        "Il y a combien de chantiers en cours dans chaque ville ?",
        chantiers,
        lambda rows: per(having(rows, "Statut", "En cours"), "Ville", len),
        french=True,
    ),
    Job(
        "d17",
        "Donne-moi le nom des producteurs qui n'ont fait aucune livraison",
        cooperative,
        lambda tous, bons: unmatched(tous, bons, "Code producteur", "Nom"),
        french=True,
    ),
    Job(
        "d18",
        "Je voudrais le poids total livré par commune",
        cooperative,
        lambda tous, bons: per(joined(bons, tous, "Code producteur"), "Commune", summed("Poids (kg)")),
        french=True,
    ),
    Job(
        "d19",
        "Quels sont les 3 fruits qui totalisent le plus gros montant, et combien pour chacun ?",
        cooperative,
        lambda tous, bons: top(per(bons, "Fruit", summed("Montant")), 3),
        french=True,
    ),
    Job(
        "d20",
        "Montant total des livraisons, mois par mois",
        cooperative,
        lambda tous, bons: monthly(bons, "Date", "Montant"),
        french=True,
    ),
]
