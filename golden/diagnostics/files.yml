arguments: team.ork
files:
  team.ork: |
    crew bills "Report on the bills" {
      process parallel
      agent clerk { role "Clerk"  goal "Report"  tools csv_reader }
      task totals by clerk {
        description """
          List the totals of /workspace/bills.csv,
          and of "/workspace/March bill.pdf".
          """
        expect "A table"
        deliver "/output/totals.csv"
      }
      task report by clerk { description "Sum up /output/totals.csv in /output/report.md."  expect "A note" }
    }
output: |
  error[unreadable-file]: task `totals` reads `/workspace/March bill.pdf`, but its agent `clerk` has no tool for that file
   --> team.ork:7:15
    |
  7 |       and of "/workspace/March bill.pdf".
    |               ^^^^^^^^^^^^^^^^^^^^^^^^^
    = help: add `pdf_reader` to the tools of `clerk`

  error[read-before-write]: task `report` reads `/output/totals.csv`, which task `totals` has not written by then
    --> team.ork:12:46
     |
  12 |   task report by clerk { description "Sum up /output/totals.csv in /output/report.md."  expect "A note" }
     |                                              ^^^^^^^^^^^^^^^^^^
     = help: make `report` depend on `totals`, or leave the path out of its description

  warning[unwritten-file]: task `report` names `/output/report.md`, which no task delivers and its agent can neither read nor write
    --> team.ork:12:68
     |
  12 |   task report by clerk { description "Sum up /output/totals.csv in /output/report.md."  expect "A note" }
     |                                                                    ^^^^^^^^^^^^^^^^^
     = help: make it the task's deliverable, and the runner saves the answer there

  Checked 1 file: 2 errors, 1 warning. `orkeon explain CODE` tells more.
status: 1
