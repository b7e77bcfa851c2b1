arguments: team.ork
files:
  team.ork: |
    brief "Report the offers" {
      must A1 "No invented price" check numbers form inputs
    }
    crew offers "Report the offers" {
      agent writer { role: "Writer"  goal "Report"  backstroy "Exact" }
      agent buyer { role "Buyer"  role "Clerk"  goal "Buy"  max_iterations many }
      task digest by writr { description "Summarise." }
    }
output: |
  error[invalid-check]: unexpected `form inputs` in a check; checks look like `words < 150`, `contains "text"` or `numbers from inputs`
   --> team.ork:2:45
    |
  2 |   must A1 "No invented price" check numbers form inputs
    |                                             ^^^^^^^^^^^
    = help: a check reads like `numbers from inputs`; without one, the statement's own words decide

  error[syntax-error]: unexpected `:`
   --> team.ork:5:22
    |
  5 |   agent writer { role: "Writer"  goal "Report"  backstroy "Exact" }
    |                      ^
    = help: remove it: a statement reads `role "Analyst"`

  error[unknown-key]: unknown key `backstroy` in agent `writer`
   --> team.ork:5:49
    |
  5 |   agent writer { role: "Writer"  goal "Report"  backstroy "Exact" }
    |                                                 ^^^^^^^^^
    = help: did you mean `backstory`?

  error[repeated-key]: duplicate key `role` in agent `buyer`
   --> team.ork:6:31
    |
  6 |   agent buyer { role "Buyer"  role "Clerk"  goal "Buy"  max_iterations many }
    |                               ^^^^
    = help: keep one; the first is on line 6

  error[invalid-value]: `max_iterations` in agent `buyer` must be a whole number
   --> team.ork:6:72
    |
  6 |   agent buyer { role "Buyer"  role "Clerk"  goal "Buy"  max_iterations many }
    |                                                                        ^^^^

  error[missing-key]: task `digest` has no `expect`
   --> team.ork:7:8
    |
  7 |   task digest by writr { description "Summarise." }
    |        ^^^^^^
    = help: add `expect`

  error[unknown-agent]: task `digest` names unknown agent `writr`
   --> team.ork:7:18
    |
  7 |   task digest by writr { description "Summarise." }
    |                  ^^^^^
    = help: did you mean `writer`?

  Checked 1 file: 7 errors. `orkeon explain CODE` tells more.
status: 1
