arguments: crew.ork.ts broken.ork.ts
files:
  crew.ork.ts: |
    const clerk = agentBuilder().name("clerk").role("Clerk").goal("Track loans").tools(["csv" + "_raeder"]).build();
    const scan = taskBuilder().name("scan").description("List the loans").expectedOutput("Loans")
      .agent(clerk).deliverable({ path: "/workspace/late.md" }).build();
    globalThis.crew = crewBuilder().name("loans").goal("Find late loans").withAgent(clerk).withTask(scan).build();
  broken.ork.ts: |
    throw new Error("not today");
output: |
  error[deliverable-outside-root]: task `scan` delivers `/workspace/late.md`, which is not a file beneath a writable root (allowed: `/output`)
   --> crew.ork.ts
    = help: write a virtual path with no `~` or `..`, such as `/output/report.md`; `--mount` chooses the real folder

  error[FORGE-TOOL-UNKNOWN]: agent `clerk` has unknown tool `csv_raeder`
   --> crew.ork.ts
    = help: did you mean `csv_reader`?

  error[FORGE-SCRIPT-INVALID]: not today
   --> broken.ork.ts

  Checked 2 files: 3 errors. `orkeon explain CODE` tells more.
status: 1
