arguments: team.ork
files:
  team.ork: |
    crew notes "Write notes" {
      mounts "/workspace", "/archive"
      agent writer { role "Writer"  goal "Draft" }
      task home by writer { description "Draft."  expect "A note"  deliver "~/notes/a.md" }
      task up by writer { description "Draft."  expect "A note"  deliver "/output/../a.md" }
      task source by writer { description "Draft."  expect "A note"  deliver "/workspace/a.md" }
      task week by writer { description "Draft."  expect "A note"  deliver "/output/2026/w1/a.md" }
      task again by writer { description "Draft."  expect "A note"  deliver "/output/2026/W1/A.md" }
      task hour by writer { description "Draft."  expect "A note"  deliver "/output/08:30.md" }
      task word by writer { description "Draft."  expect "A note"  deliver "/output/a.docx" }
      task paper by writer { description "Draft."  expect "A note"  deliver "/output/a.pdf" }
    }
output: |
  error[deliverable-outside-root]: task `home` delivers `~/notes/a.md`, which is not a file beneath a writable root (allowed: `/output`, `/archive`)
   --> team.ork:4:72
    |
  4 |   task home by writer { description "Draft."  expect "A note"  deliver "~/notes/a.md" }
    |                                                                        ^^^^^^^^^^^^^^
    = help: write a virtual path with no `~` or `..`, such as `/output/report.md`; `--mount` chooses the real folder

  error[deliverable-outside-root]: task `up` delivers `/output/../a.md`, which is not a file beneath a writable root (allowed: `/output`, `/archive`)
   --> team.ork:5:70
    |
  5 |   task up by writer { description "Draft."  expect "A note"  deliver "/output/../a.md" }
    |                                                                      ^^^^^^^^^^^^^^^^^
    = help: write a virtual path with no `~` or `..`, such as `/output/report.md`; `--mount` chooses the real folder

  error[deliverable-outside-root]: task `source` delivers `/workspace/a.md`, which is not a file beneath a writable root (allowed: `/output`, `/archive`)
   --> team.ork:6:74
    |
  6 |   task source by writer { description "Draft."  expect "A note"  deliver "/workspace/a.md" }
    |                                                                          ^^^^^^^^^^^^^^^^^
    = help: write a virtual path with no `~` or `..`, such as `/output/report.md`; `--mount` chooses the real folder

  error[deliverable-written-twice]: task `again` delivers `/output/2026/W1/A.md`, which collides with the deliverable of task `week`
   --> team.ork:8:73
    |
  8 |   task again by writer { description "Draft."  expect "A note"  deliver "/output/2026/W1/A.md" }
    |                                                                         ^^^^^^^^^^^^^^^^^^^^^^
    = help: give each task its own file, or keep the deliverable on the last one only

  error[unsafe-deliverable]: task `hour` delivers `/output/08:30.md`, which is not safe as a file name
   --> team.ork:9:72
    |
  9 |   task hour by writer { description "Draft."  expect "A note"  deliver "/output/08:30.md" }
    |                                                                        ^^^^^^^^^^^^^^^^^^
    = help: leave out `< > : " \ | ? *`, final dots and spaces, and Windows device names; use at most 200 bytes

  error[missing-writer]: task `word` delivers `/output/a.docx`, but its agent `writer` has no tool to make that file
    --> team.ork:10:72
     |
  10 |   task word by writer { description "Draft."  expect "A note"  deliver "/output/a.docx" }
     |                                                                        ^^^^^^^^^^^^^^^^
     = help: add `docx_writer` to the tools of `writer`, or deliver a text format

  error[unwritable-format]: task `paper` delivers `/output/a.pdf`, but no tool makes `.pdf` files
    --> team.ork:11:73
     |
  11 |   task paper by writer { description "Draft."  expect "A note"  deliver "/output/a.pdf" }
     |                                                                         ^^^^^^^^^^^^^^^
     = help: deliver a text format such as `.md` or `.csv`, or `.docx` or `.xlsx` with its writer

  Checked 1 file: 7 errors. `orkeon explain CODE` tells more.
status: 1
