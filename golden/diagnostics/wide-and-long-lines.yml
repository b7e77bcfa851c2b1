arguments: team.ork one-line.json
files:
  team.ork: |
    crew 价格 "Vérifier" {
    	agent v { role "Vérificateur 价格"  goal "Lire"  tools pdf_raeder }
    	task t by v { description "Lire."  expect "Un prix" }
    }
  one-line.json: |
    {"crew": {"name": "notes", "goal": "Write a note"}, "agents": [{"key": "writer", "role": "Writer", "goal": "Draft", "tools": ["teleport"]}], "tasks": [{"key": "draft", "agent": "writer", "description": "Draft a note.", "expectedOutput": "A note"}]}
output: |
  error[FORGE-TOOL-UNKNOWN]: agent `v` has unknown tool `pdf_raeder`
   --> team.ork:2:55
    |
  2 |     agent v { role "Vérificateur 价格"  goal "Lire"  tools pdf_raeder }
    |                                                            ^^^^^^^^^^
    = help: did you mean `pdf_reader`?

  error[FORGE-TOOL-UNKNOWN]: agent `writer` has unknown tool `teleport`
   --> one-line.json:1:127
    |
  1 | ...": "Writer", "goal": "Draft", "tools": ["teleport"]}], "tasks": [{"key": "draft", "agent": "writer", "description": "Dra...
    |                                            ^^^^^^^^^^
    = help: `orkeon explain FORGE-TOOL-UNKNOWN` lists the tools

  Checked 2 files: 2 errors. `orkeon explain CODE` tells more.
status: 1
