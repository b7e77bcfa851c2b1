"""Finished jobs that are then changed in words. Each answer is the right one after all the remarks."""

from office.job import TODAY, Job, having, mean, only, per, summed, top
from office.tuning import claims, freight, monthly, prets, projects, traiteur, with_total

JOBS = [
    Job(
        "r01",
        "Total amount claimed per department",
        claims,
        lambda rows: per(
            [r for r in rows if r["Submitted"].year == TODAY.year], "Department", summed("Amount")
        ),
    ),
    Job(
        "r02",
        "Add up the claims by type",
        claims,
        lambda rows: top(per([r for r in rows if r["Status"] != "Rejected"], "Type", summed("Amount")), 4),
    ),
    Job(
        "r03",
        "List the claims over 900",
        claims,
        lambda rows: only(rows, lambda r: r["Amount"] > 750, "Claim no"),
    ),
    Job(
        "r04",
        "Total freight cost per depot",
        freight,
        lambda rows: monthly(rows, "Dispatched", "Freight cost"),
    ),
    Job(
        "r05",
        "Total amount claimed per employee",
        claims,
        lambda rows: top(per(rows, "Employee", summed("Amount")), 5),
    ),
    Job(
        "r06",
        "List the pending claims over 400",
        claims,
        lambda rows: only(
            rows, lambda r: r["Status"] == "Pending", "Claim no", order=lambda r: TODAY - r["Submitted"]
        ),
    ),
    Job(
        "r07",
        "Total freight cost per haulier",
        freight,
        lambda rows: per(rows, "Haulier", mean("Freight cost")),
    ),
    Job(
        "r08",
        "List the projects in the Housing sector",
        projects,
        lambda rows: with_total(rows, lambda r: r["sector"] == "Retail", "project", "budget", None),
    ),
    Job(
        "r09",
        "Quantité totale par formule",
        traiteur,
        lambda rows: per(having(rows, "Mode de remise", "Livraison"), "Formule", summed("Quantité")),
        french=True,
    ),
    Job(
        "r10",
        "Liste des prêts dont la caution dépasse 550",
        prets,
        lambda rows: only(rows, lambda r: r["Caution"] > 480, "Prêt", order=lambda r: -r["Caution"]),
        french=True,
    ),
    Job(
        "r11",
        "Total des cautions par association",
        prets,
        lambda rows: per(rows, "Matériel", summed("Caution")),
        french=True,
    ),
    Job(
        "r12",
        "Quantité totale par client",
        traiteur,
        lambda rows: top(per([r for r in rows if r["Formule"] != "Brunch"], "Client", summed("Quantité")), 3),
        french=True,
    ),
]

CHANGES = {
    "r01": ["I only want the ones submitted this year"],
    "r02": ["don't count the rejected ones", "put the biggest total at the top"],
    "r03": ["actually, lower that to 750"],
    "r04": ["can I have it by month rather than by depot?"],
    "r05": ["too long, just keep the five highest"],
    "r06": ["forget the 400 limit, any amount", "most recent first"],
    "r07": ["I meant the average, not the total"],
    "r08": ["sorry, Retail, not Housing", "and add the total budget at the end"],
    "r09": ["seulement les commandes en livraison"],
    "r10": ["mets plutôt 480", "trie de la plus grosse caution à la plus petite"],
    "r11": ["finalement, par matériel à la place"],
    "r12": ["enlève les brunchs", "garde uniquement les 3 clients qui ont la plus grosse quantité"],
}
