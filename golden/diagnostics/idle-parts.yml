arguments: flat.ork managed.ork
files:
  flat.ork: |
    brief "Greet a client" { input client "The client's name"  must A1 "Names the client" }
    crew greeting "Greet a client" {
      manager chief
      agent chief { role "Chief"  goal "Review" }
      agent writer { role "Writer"  goal "Greet" }
      agent editor { role "Editor"  goal "Polish" }
      task greet by writer { description "Greet the client."  expect "A greeting" }
    }
  managed.ork: |
    crew greeting "Greet a client" {
      process hierarchical
      agent chief { role "Chief"  goal "Review" }
      agent writer { role "Writer"  goal "Greet" }
      task greet { description "Greet the client."  expect "A greeting" }
    }
output: |
  warning[unused-input]: no task uses input `client`
   --> flat.ork:1:32
    |
  1 | brief "Greet a client" { input client "The client's name"  must A1 "Names the client" }
    |                                ^^^^^^
    = help: write `{client}` in the description of the task that needs it, or remove the input

  warning[unused-manager]: manager `chief` manages nothing, because the crew is not hierarchical
   --> flat.ork:3:11
    |
  3 |   manager chief
    |           ^^^^^
    = help: make the process `hierarchical`, or remove the manager

  warning[unused-agent]: agent `editor` has no task
   --> flat.ork:6:9
    |
  6 |   agent editor { role "Editor"  goal "Polish" }
    |         ^^^^^^
    = help: give it a task, or remove it

  warning[missing-manager]: the crew is hierarchical but names no manager, so its first agent manages
   --> managed.ork:2:11
    |
  2 |   process hierarchical
    |           ^^^^^^^^^^^^
    = help: name one of `chief`, `writer` as the manager

  Checked 2 files: 4 warnings. `orkeon explain CODE` tells more.
status: 0
