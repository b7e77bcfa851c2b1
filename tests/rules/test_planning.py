import tomllib
from pathlib import Path

import pytest

from orkeon.grammar.ir import Column, TableStep
from orkeon.grammar.texts import texts
from orkeon.rules import planning
from orkeon.rules.planning import doubts, is_literal, objections

SALES = TableStep(
    "sales",
    "",
    columns=(
        Column("ref"),
        Column("day", "date"),
        Column("region"),
        Column("state", values=("shipped", "cancelled")),
        Column("quantity", "integer"),
        Column("unit_price", "decimal"),
    ),
    row_key=("ref",),
)
REVENUE = "SUM(quantity * unit_price)"


@pytest.mark.parametrize(
    ("need", "good", "bad", "word"),
    [
        (
            "Shipped sales",
            "* FROM sales WHERE state = 'shipped'",
            "* FROM sales WHERE state = 'sent'",
            "sent",
        ),
        ("Cancelled sales", "* FROM sales WHERE state = 'cancelled'", "* FROM sales", "cancelled"),
        (
            "Sales of over 1,200",
            "* FROM sales WHERE quantity > 1200",
            "* FROM sales WHERE quantity > 12",
            "1200",
        ),
        ("At least ten", "* FROM sales WHERE quantity >= 10", "* FROM sales WHERE quantity > 10", "at least"),
        (
            "Overdue sales",
            "* FROM sales WHERE day < CURRENT_DATE",
            "* FROM sales WHERE day <= CURRENT_DATE",
            "overdue",
        ),
        (
            "Les ventes en retard",
            "* FROM sales WHERE day < CURRENT_DATE",
            "* FROM sales WHERE day > CURRENT_DATE",
            "still to come",
        ),
        (
            "Sales of zero",
            "* FROM sales WHERE quantity = 0",
            "* FROM sales WHERE quantity < unit_price",
            "zero",
        ),
        ("Units sold", "SUM(quantity) FROM sales", "COUNT(quantity) FROM sales", "add them up"),
        (
            'Sales. Excluding State "cancelled"',
            "* FROM sales WHERE state <> 'cancelled'",
            "* FROM sales WHERE state = 'cancelled'",
            "keeps only",
        ),
        (
            'Sales. Including State "cancelled"',
            "* FROM sales",
            "* FROM sales WHERE state = 'cancelled'",
            "keeps only",
        ),
        (
            'Shipped sales. Including State "cancelled"',
            "* FROM sales WHERE state IN ('shipped', 'cancelled')",
            "* FROM sales WHERE state = 'shipped'",
            "cancelled",
        ),
        (
            'Shipped sales. Excluding State "cancelled"',
            "* FROM sales WHERE state = 'shipped'",
            "* FROM sales",
            "shipped",
        ),
        ("Oldest first", "* FROM sales ORDER BY day", "* FROM sales ORDER BY day OFFSET 1", "skips"),
        (
            "Which region has the most sales?",
            "region, COUNT(*) n FROM sales GROUP BY 1 ORDER BY n DESC LIMIT 1",
            "region, COUNT(*) n FROM sales GROUP BY 1 ORDER BY n DESC",
            "the most",
        ),
        (
            "Sales per region",
            "region, COUNT(*) n FROM sales GROUP BY 1",
            "region, COUNT(*) n FROM sales GROUP BY 1 ORDER BY n LIMIT 1",
            "only its first rows",
        ),
        ("Largest first", "* FROM sales ORDER BY quantity DESC", "* FROM sales ORDER BY day DESC", "largest"),
        (
            "Du plus ancien au plus récent",
            "* FROM sales ORDER BY day",
            "* FROM sales ORDER BY day DESC",
            "plus ancien",
        ),
        (
            "The 3 best regions",
            f"region, {REVENUE} n FROM sales GROUP BY 1 ORDER BY n DESC LIMIT 3",
            "* FROM sales ORDER BY quantity DESC LIMIT 3",
            "single rows",
        ),
        (
            "Under 10",
            "* FROM sales WHERE quantity < 10",
            "* FROM sales WHERE quantity < 10 AND unit_price < 10",
            "once",
        ),
        (
            "Between 10 and 20",
            "* FROM sales WHERE quantity BETWEEN 10 AND 20",
            "* FROM sales WHERE quantity > 10 AND quantity < 20",
            "between",
        ),
        (
            "Last year's",
            "* FROM sales WHERE year(day) = year(CURRENT_DATE) - 1",
            "* FROM sales WHERE year(day) = year(CURRENT_DATE)",
            "another period",
        ),
        (
            "The next 5 days",
            "* FROM sales WHERE day BETWEEN CURRENT_DATE AND CURRENT_DATE + 5",
            "* FROM sales WHERE day > CURRENT_DATE - 5",
            "another period",
        ),
        ("Revenue", f"{REVENUE} FROM sales", "SUM(quantity) FROM sales", "without its price"),
        (
            "Regions with over 5 sales",
            "region FROM sales GROUP BY 1 HAVING COUNT(*) > 5",
            "region FROM sales GROUP BY 1 HAVING SUM(quantity) > 5",
            "over",
        ),
        ("Whatever the quantity", "* FROM sales", "* FROM sales WHERE quantity > 0", "does not matter"),
        (
            "Since 3 May",
            "* FROM sales WHERE day >= '2026-05-03'",
            "* FROM sales WHERE day > '2026-05-03'",
            "since",
        ),
        (
            "Oldest at the top, and what they add up to",
            "* FROM sales ORDER BY day",
            "* FROM sales",
            "at the top",
        ),
        (
            "Les sales, les plus anciennes d'abord",
            "* FROM sales ORDER BY day",
            "* FROM sales ORDER BY day DESC",
            "plus ancienne",
        ),
        (
            "Par quantity décroissante",
            "* FROM sales ORDER BY quantity DESC",
            "* FROM sales ORDER BY quantity",
            "decroissant",
        ),
        ("Sales sorted by day", "* FROM sales ORDER BY day", "* FROM sales ORDER BY ref", "another"),
        ("How many sales in total?", "COUNT(*) FROM sales", "SUM(quantity) FROM sales", "how many"),
        (
            "No more than 5",
            "* FROM sales WHERE quantity <= 5",
            "* FROM sales WHERE quantity > 5",
            "no more than",
        ),
        ("Big sales", "* FROM sales", "COUNT(*) FROM sales", "only counts"),
        (
            "Sales. Leave out the cancelled ones",
            "* FROM sales WHERE state <> 'cancelled'",
            "* FROM sales WHERE state = 'cancelled'",
            "keeps only",
        ),
        ("Who sold a lot?", "* FROM sales", "region, SUM(quantity) FROM sales GROUP BY 1", "each `region`"),
        ("Oldest first", "* FROM sales ORDER BY day, ref", "* FROM sales ORDER BY ref", "oldest"),
        ("Largest first", "* FROM sales ORDER BY quantity DESC", "* FROM sales ORDER BY ref DESC", "largest"),
        ("Ventes de mars", "* FROM sales WHERE month(day) = 3", "* FROM sales", "March"),
        (
            "Sales up to 31 March",
            "* FROM sales WHERE day <= '2026-03-31'",
            "* FROM sales WHERE day <= '2026-03-13'",
            "2026-03-13",
        ),
        ("This year's", "* FROM sales WHERE year(day) = year(CURRENT_DATE)", "* FROM sales", "this year"),
        ("Oldest first", "* FROM sales ORDER BY day", "* FROM sales ORDER BY day DESC", "oldest"),
        ("Revenue", f"{REVENUE} FROM sales", "SUM(unit_price) FROM sales", "price for one"),
        ("Revenue", f"{REVENUE} FROM sales", "AVG(quantity * unit_price) FROM sales", "average"),
        ("Revenue per region", f"region, {REVENUE} FROM sales GROUP BY 1", f"{REVENUE} FROM sales", "region"),
        (
            "Sales per month",
            "strftime(day, '%Y-%m') m FROM sales GROUP BY m",
            "day FROM sales GROUP BY day",
            "per month",
        ),
        ("An overview", "* FROM sales", "ref, SUM(quantity) FROM sales GROUP BY ref", "only one"),
        ("Which sales?", "* FROM sales", "COUNT(*) FROM sales", "single figure"),
        ("Three sales", "* FROM sales ORDER BY day LIMIT 3", "* FROM sales LIMIT 3", "first rows"),
        (
            "Gap",
            "100 * unit_price / quantity pct FROM sales",
            "unit_price - quantity pct FROM sales",
            "percentage",
        ),
    ],
)
def test_a_rule_objects_to_the_wrong_query_and_not_to_the_right_one(need, good, bad, word):
    assert objections(need, [SALES], f"SELECT {good}") == ()
    assert any(word in reason for reason in objections(need, [SALES], f"SELECT {bad}"))


def test_an_empty_result_is_suspect():
    assert objections("Sales", [SALES], "SELECT * FROM sales", is_empty=True)


@pytest.mark.parametrize(
    ("need", "word"),
    [
        ("The new sales, oldest first", "new"),
        ("The urgent sales, oldest first", "urgent"),
        ("Sales at weekends, oldest first", "weekends"),
        ("Sales in Q3, oldest first", "q3"),
        ("Sales and their margin, oldest first", "margin"),
        ("Sales since Easter, oldest first", "since"),
        ("Les ventes avant livraison, les plus anciennes d'abord", "avant"),
    ],
)
def test_a_word_that_the_query_does_not_account_for_is_left_to_the_user(need, word):
    sql = "SELECT * FROM sales ORDER BY day"
    assert doubts("List the sales, oldest first", [SALES], sql) == ()
    assert any(f"`{word}`" in reason for reason in doubts(need, [SALES], sql))


@pytest.mark.parametrize(
    ("need", "sure", "sql"),
    [
        ("Sales over 5", "Sales with a quantity over 5", "* FROM sales WHERE quantity > 5"),
        (
            "Who has the highest quantity?",
            "Which region has the highest quantity?",
            "region, SUM(quantity) n FROM sales GROUP BY 1 ORDER BY n DESC LIMIT 1",
        ),
        ("Sales per region", "Number of sales per region", "region, COUNT(*) FROM sales GROUP BY 1"),
        ("Quantity in March", "Total quantity in March", "SUM(quantity) FROM sales WHERE month(day) = 3"),
    ],
)
def test_a_choice_for_which_the_need_gives_no_ground_is_left_to_the_user(need, sure, sql):
    assert doubts(need, [SALES], f"SELECT {sql}")
    assert doubts(sure, [SALES], f"SELECT {sql}") == ()


def test_a_query_that_only_copies_its_table_is_left_to_the_user():
    assert doubts("What moved?", [SALES], "SELECT * FROM sales")


def test_each_rule_has_its_sentence():
    files = Path(planning.__file__).with_name("planned_queries").glob("*.toml")
    rules = [rule for file in files for rule in tomllib.loads(file.read_text("utf-8")).get("rule", ())]
    assert {rule["code"] for rule in rules} == set(texts("en", "objections"))


@pytest.mark.parametrize(("need", "count"), [("Total of the bank", 1), ("Total of the bank's debits", 0)])
def test_an_amount_that_the_need_does_not_single_out_is_left_to_the_user(need, count):
    bank = TableStep("bank", "", columns=(Column("debit", "decimal"), Column("credit", "decimal")))
    assert len(doubts(need, [bank], "SELECT SUM(debit) FROM bank")) == count


def test_a_need_is_literal_when_the_tables_and_the_lists_have_all_its_words():
    assert is_literal("List the shipped sales per region, oldest first", [SALES])
    assert not is_literal("What does each region owe?", [SALES])


@pytest.mark.parametrize(("order", "count"), [("current", 2), ("current - previous", 1)])
def test_a_ranking_by_one_of_two_like_columns_is_left_to_the_user(order, count):
    meters = TableStep("meters", "", columns=(Column("previous", "integer"), Column("current", "integer")))
    sql = f"SELECT * FROM meters ORDER BY {order} DESC LIMIT 5"
    assert len(doubts("The 5 meters with the highest consumption", [meters], sql)) == count


@pytest.mark.parametrize(
    ("need", "sql"),
    [
        ("Il y a combien de ventes ?", "COUNT(*) FROM ventes"),
        ("Le plus gros montant", "* FROM ventes ORDER BY montant DESC LIMIT 1"),
    ],
)
def test_the_words_of_an_idiom_ask_for_nothing_alone(need, sql):
    columns = (
        Column("date", "date"),
        Column("calibre", values=("Gros", "Petit")),
        Column("montant", "decimal"),
    )
    assert objections(need, [TableStep("ventes", "", columns=columns)], f"SELECT {sql}") == ()


def test_what_is_owed_is_no_guess_once_the_need_names_the_status():
    sql = "SELECT * FROM sales WHERE state = 'shipped'"
    assert doubts("List the shipped sales, with the total owed", [SALES], sql, ["state"]) == ()
    assert doubts("List the sales, with the total owed", [SALES], sql, ["state"])
