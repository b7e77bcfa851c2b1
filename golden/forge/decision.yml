source: |
  brief "What was paid" { must A1 "Under 100 words" }
  crew paid "What was paid" {
    table invoices from "/workspace/invoices.csv"
    query paid { sql "SELECT client, amount FROM invoices WHERE status = 'Paid' ORDER BY amount" }
    report result { show paid deliver "/output/result.md" }
  }
arguments: [--brief, team.ork, --blueprint, team.ork]
typed: |
  yes
  should: Mentions "Ames"
  accept
prompts: ''
terminal: |2

  Brief
    Goal        What was paid
    A1 must: Under 100 words
        checked in code: fewer than 100 words

  Plan
    Reads invoices.csv.
    Runs the query `SELECT client, amount FROM invoices WHERE status = 'Paid' ORDER BY amount`.
    The report shows the query's result.
    It is saved as result.md.


  Recipe
    Reads invoices.csv: 3 rows.
    invoices.csv: 3 rows, 2 where Status is Paid, lowest Amount first.
    Shows Client and Amount.
    The report shows the query's result.
    It is saved as result.md.

  Deliverable .orkeon/forge/what-was-paid/runs/1/output/result.md
    │ # What was paid
    │ 
    │ 4 January 2027. From invoices.csv.
    │ 
    │ | Client | Amount |
    │ | ------ | -----: |
    │ | Cy     |     45 |
    │ | Ames   |    120 |

  Not conforming (score 0.50, judge: deterministic)
    ✔ A1 must: Under 100 words
        met by check: 14 words
    ? RECIPE must: The recipe does what was asked
        unverified: the figures follow from the recipe, but nobody has confirmed that it is what you meant; read the recipe, and accept the trial in `orkeon forge` if it is right

  Is this recipe what you meant? Say yes, or no to say what is wrong.
  Or: accept, retry, refine [your remark], edit or stop?
  You can also change a criterion at no cost: `A1: new words`, `drop A1`, `must: …`.

  Conforming (score 1.00, judge: deterministic)
    ✔ A1 must: Under 100 words
        met by check: 14 words
    ✔ RECIPE must: The recipe does what was asked
        met by you: you read the recipe and confirmed it

  accept, retry, refine [your remark], edit or stop?
  You can also change a criterion at no cost: `A1: new words`, `drop A1`, `must: …`.

  Brief
    Goal        What was paid
    A1 must: Under 100 words
        checked in code: fewer than 100 words
    A2 should: Mentions "Ames"
        checked in code: mentions "Ames"

  Conforming (score 1.00, judge: deterministic)
    ✔ A1 must: Under 100 words
        met by check: 14 words
    ✔ A2 should: Mentions "Ames"
        met by check: found "Ames"
    ✔ RECIPE must: The recipe does what was asked
        met by you: you read the recipe and confirmed it
  You changed the criteria after trial 1:
    + A2 should: Mentions "Ames" [mentions "Ames"]

  accept, retry, refine [your remark], edit or stop?
  You can also change a criterion at no cost: `A1: new words`, `drop A1`, `must: …`.

  The team is ready. Keep it with:
    orkeon forge promote what-was-paid --to DIR
