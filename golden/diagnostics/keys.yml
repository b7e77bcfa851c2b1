arguments: team.ork
files:
  team.ork: |
    brief "Write a note" {
      input topic "What it is about"
      input Topic "Its title"
      must A1 "Names the topic"
      should A1 "Under 50 words"
    }
    crew notes "Write a note" {
      agent writer { role "Writer"  goal "Draft" }
      agent Writer { role "Editor"  goal "Polish"  tools grpe }
      task draft by writer { description "Draft a note on {topic}."  expect "A note" }
      task draft by writer { description "Shorten it."  expect "Two lines"  after draft }
      task "../notes" by writer { description "File it."  expect "A title" }
      task NUL { description "Sign it."  expect "A name" }
    }
output: |
  error[duplicate-input]: input `Topic` is declared twice
   --> team.ork:3:9
    |
  3 |   input Topic "Its title"
    |         ^^^^^
    = help: rename one of them, by more than letter case; `topic` is first declared at team.ork:2

  error[duplicate-criterion]: criterion `A1` is declared twice
   --> team.ork:5:10
    |
  5 |   should A1 "Under 50 words"
    |          ^^
    = help: give it an id of its own; `A1` is first declared at team.ork:4

  error[duplicate-agent]: agent `Writer` is declared twice
   --> team.ork:9:9
    |
  9 |   agent Writer { role "Editor"  goal "Polish"  tools grpe }
    |         ^^^^^^
    = help: rename one of them, by more than letter case; `writer` is first declared at team.ork:8

  error[FORGE-TOOL-UNKNOWN]: agent `Writer` has unknown tool `grpe`
   --> team.ork:9:54
    |
  9 |   agent Writer { role "Editor"  goal "Polish"  tools grpe }
    |                                                      ^^^^
    = help: did you mean `grep`?

  error[duplicate-task]: task `draft` is declared twice
    --> team.ork:11:8
     |
  11 |   task draft by writer { description "Shorten it."  expect "Two lines"  after draft }
     |        ^^^^^
     = help: rename one of them, by more than letter case; `draft` is first declared at team.ork:10

  error[unsafe-key]: the key of task `../notes` is not safe as a file name
    --> team.ork:12:8
     |
  12 |   task "../notes" by writer { description "File it."  expect "A title" }
     |        ^^^^^^^^^^
     = help: use letters, digits, `-` and `_`, at most 200 bytes, and no Windows device name such as `con` or `aux`

  error[unsafe-key]: the key of task `NUL` is not safe as a file name
    --> team.ork:13:8
     |
  13 |   task NUL { description "Sign it."  expect "A name" }
     |        ^^^
     = help: use letters, digits, `-` and `_`, at most 200 bytes, and no Windows device name such as `con` or `aux`

  error[task-without-agent]: task `NUL` has no agent
    --> team.ork:13:8
     |
  13 |   task NUL { description "Sign it."  expect "A name" }
     |        ^^^
     = help: give it one of `writer`, `Writer`

  Checked 1 file: 8 errors. `orkeon explain CODE` tells more.
status: 1
