arguments: team.ork --sandbox
files:
  team.ork: |
    crew sales "Total the sales" {
      agent clerk { role "Clerk"  goal "Total"  tools shell_command }
      task total by clerk { description "Total the sales."  expect "The total"  tools code_interpreter }
    }
output: |
  error[sandbox-tool]: agent `clerk` has tool `shell_command`, which is removed from the sandbox
   --> team.ork:2:51
    |
  2 |   agent clerk { role "Clerk"  goal "Total"  tools shell_command }
    |                                                   ^^^^^^^^^^^^^
    = help: remove it; `table_query` computes over tables, and the readers open files

  error[sandbox-tool]: task `total` has tool `code_interpreter`, which is removed from the sandbox
   --> team.ork:3:83
    |
  3 |   task total by clerk { description "Total the sales."  expect "The total"  tools code_interpreter }
    |                                                                                   ^^^^^^^^^^^^^^^^
    = help: remove it; `table_query` computes over tables, and the readers open files

  Checked 1 file: 2 errors. `orkeon explain CODE` tells more.
status: 1
