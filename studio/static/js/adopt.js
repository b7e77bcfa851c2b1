// Adopt: where the team goes, when it runs, and the command that installs its schedule.

import { h } from "./dom.js";
import {
  actions,
  button,
  command,
  fact,
  field,
  form,
  input,
  intro,
  mark,
  select,
  warnings,
} from "./parts.js";
import { act, draft, link, state } from "./state.js";
import { schedule, t } from "./words.js";

const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

export function adoptStep(view) {
  const { record, team } = view;
  if (record.state !== "Promoted" || !team) {
    return h(
      "div.narrow.stack",
      intro(t("adopt.title"), t(view.result ? "adopt.lead" : "adopt.lead.untried")),
      h("div.card", placement(view)),
    );
  }
  return h(
    "div.narrow.stack",
    h(
      "header.verdict.met",
      { role: "status" },
      mark("met"),
      h("div.grow", h("h2", t("adopted")), h("p", t("adopted.lead"))),
    ),
    h("div.alerts", view.live.promoted && warnings(spared(view.live.promoted))),
    h(
      "article.card.stack",
      h(
        "dl.facts",
        fact(t("adopt.folder"), team.path),
        fact(t("schedule"), team.schedule && schedule(team.schedule)),
      ),
      team.install && [h("p", t("schedule.install")), command(team.install)],
      actions(h("a.button.primary", { href: link("team", { folder: team.path }) }, t("adopted.open"))),
    ),
    h("details", h("summary", t("adopted.change")), h("div.card", placement(view))),
  );
}

const spared = ({ kept, backups }) => [
  ...Object.entries(kept).map(([file, beside]) => t("adopted.kept", { file, beside })),
  ...Object.entries(backups).map(([file, backup]) => t("adopted.backup", { file, backup })),
];

function placement({ destination, team }) {
  const [earlier = "", ...parts] = team?.schedule?.toLowerCase().split("@") ?? [];
  const to = draft("to", destination);
  const kind = draft("schedule", earlier);
  const day = draft("day", earlier === "weekly" ? parts[0].slice(0, 3) : "mon");
  const time = draft("time", parts.at(-1)?.padStart(5, "0") ?? "08:00");
  const [weekly, timed] = [kind.get() === "weekly", !["", "hourly"].includes(kind.get())];
  const when = () => [kind.get(), weekly && day.get(), timed && time.get()].filter(Boolean).join("@");
  // A promotion keeps the schedule that a team already has, so "none" is offered only before there is one.
  const kinds = ["", "hourly", "daily", "weekdays", "weekly"].filter((name) => name || !earlier);
  const forget = () => state.view.live.promoted && [to, kind, day, time].forEach((slot) => slot.clear());
  return form(
    "stack",
    () => act("promote", { to: to.get(), schedule: when() }, forget),
    field(
      t("adopt.folder"),
      input("input", to, { id: "to", required: true, spellcheck: "false" }),
      h("p.hint", t("adopt.folder.hint")),
    ),
    field(
      t("schedule"),
      h(
        "div.row.wrap",
        select(
          kind,
          { id: "schedule" },
          kinds.map((name) => [name, t(`schedule.${name || "none"}`)]),
        ),
        weekly &&
          select(
            day,
            { "aria-label": t("schedule.day") },
            DAYS.map((name) => [name, t(`day.${name}`)]),
          ),
        timed && input("input", time, { type: "time", required: true, "aria-label": t("schedule.time") }),
      ),
    ),
    actions(button(t(team ? "adopt.update" : "adopt.go"), null, "primary")),
  );
}
