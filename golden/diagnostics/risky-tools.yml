arguments: team.ork
files:
  team.ork: |
    crew prices "Compare prices" {
      agent clerk { role "Clerk"  goal "Total"  tools csv_reader, shell_command }
      agent scout { role "Scout"  goal "Compare"  tools http_api }
      task costs by clerk { description "Total /workspace/costs.csv."  expect "The costs" }
      task compare by scout { after costs  description "Compare with https://example.org."  expect "The gaps" }
    }
output: |
  warning[unsafe-tool]: agent `clerk` has tool `shell_command`, which runs programs outside the sandbox
   --> team.ork:2:63
    |
  2 |   agent clerk { role "Clerk"  goal "Total"  tools csv_reader, shell_command }
    |                                                               ^^^^^^^^^^^^^
    = help: the forge refuses this crew, and so does `orkeon run` unless the person running it allows the tool

  warning[data-leak-risk]: agent `scout` sees web content and private files (from `csv_reader`), and can send data out with `http_api`
   --> team.ork:3:9
    |
  3 |   agent scout { role "Scout"  goal "Compare"  tools http_api }
    |         ^^^^^
    = help: fetch in an earlier task, and give the files to an agent with no network tool

  Checked 1 file: 2 warnings. `orkeon explain CODE` tells more.
status: 0
