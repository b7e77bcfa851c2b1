arguments: team.ork --output-format json
files:
  team.ork: |
    crew notes "Write a note" {
      agent writer { role "Writer"  goal "Draft"  tools file_raed }
      task draft by writer { description "Draft a note."  expect "A note" }
    }
output: |
  [
    {
      "code": "FORGE-TOOL-UNKNOWN",
      "severity": "error",
      "message": "agent `writer` has unknown tool `file_raed`",
      "help": "did you mean `file_read`?",
      "file": "team.ork",
      "line": 2,
      "column": 53
    }
  ]
status: 1
