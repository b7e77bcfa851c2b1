// Where a team lives, what it reads, when it runs and who is told.

import { accountForm } from "./accounts.js";
import { folderInput } from "./chooser.js";
import { h } from "./dom.js";
import {
  actions,
  button,
  fact,
  field,
  form,
  input,
  notice,
  part,
  select,
  tick,
  ticked,
  ticks,
} from "./parts.js";
import { act, draft } from "./state.js";
import { schedule, t } from "./words.js";

const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const KINDS = ["", "hourly", "daily", "weekdays", "weekly"];

// What is typed in the form, which starts from the team as it is, or as the brief wants it.
export function placementDraft({ path, read = "", schedule, send, standing }, destinations) {
  const [kind = "", ...rest] = schedule?.toLowerCase().split("@") ?? [];
  const day = kind === "weekly" ? rest[0].slice(0, 3) : "mon";
  const time = rest.at(-1)?.padStart(5, "0") ?? "08:00";
  return draft("placement", {
    to: path,
    read,
    kind,
    day,
    time,
    // A schedule that is new to the team starts at once, and one that it has stays as it is.
    on: standing && schedule ? null : true,
    send: send.filter((name) => destinations.includes(name)),
  });
}

export function chosen(slot) {
  const { to, kind, day, time, send, on } = slot.get();
  const parts = [kind, kind === "weekly" && day, !["", "hourly"].includes(kind) && time];
  return { to, send, on: Boolean(kind && on), schedule: parts.filter(Boolean).join("@") };
}

export const homeField = (slot, hint) =>
  field(
    t("adopt.folder"),
    input("input", part(slot, "to"), { id: "to", required: true, spellcheck: "false" }),
    h("p.hint", hint),
  );

export function timingFields(slot, destinations) {
  const { kind, on } = slot.get();
  const kinds = KINDS.map((name) => [name, t(`schedule.${name || "none"}`)]);
  const days = DAYS.map((name) => [name, t(`day.${name}`)]);
  const names = destinations.map((name) => [name, name]);
  return [
    field(
      t("schedule"),
      h(
        "div.row.wrap",
        select(part(slot, "kind"), { id: "schedule" }, kinds),
        kind === "weekly" && select(part(slot, "day"), { "aria-label": t("schedule.day") }, days),
        !["", "hourly"].includes(kind) &&
          input("input", part(slot, "time"), {
            type: "time",
            required: true,
            "aria-label": t("schedule.time"),
          }),
      ),
      kind && on !== null && tick(t("schedule.start"), part(slot, "on", false)),
    ),
    ticks(t("sending"), part(slot, "send"), names, !names.length && h("p.hint", t("sending.none"))),
  ];
}

// It stands outside the form, since forms do not nest.
export function newDestination(slot, name) {
  const send = part(slot, "send");
  const tickIt = (added) => send.set([...new Set([...send.get(), added])]);
  return h("details", h("summary", t("sending.add")), h("div.card", accountForm("sending", tickIt, name)));
}

// For a team that exists. `placed` is told its folder, which may be a new one.
export function placementForm(team, destinations, placed = () => {}) {
  const slot = placementDraft(team, destinations);
  const save = () => {
    const fields = { ...chosen(slot), read: slot.get().read === team.read ? "" : slot.get().read };
    const done = (folder) => {
      slot.clear();
      placed(folder);
    };
    act("place", fields, done, { folder: team.path });
  };
  return h(
    "details",
    h("summary", t("adopted.change")),
    form(
      "card.stack",
      save,
      field(t("home.folder"), folderInput(t("home.folder"), part(slot, "read"), { id: "read" })),
      homeField(slot, t("adopt.folder.move")),
      timingFields(slot, destinations),
      actions(button(t("adopt.update"), null, "primary")),
    ),
    newDestination(slot),
  );
}

export const timingFacts = (team) => [
  fact(t("schedule"), team.schedule ? schedule(team.schedule) : t("schedule.none")),
  fact(t("sending"), team.send.join(", ")),
];

export const spared = ({ promoted }) =>
  promoted &&
  [
    ...Object.entries(promoted.kept).map(([file, beside]) => t("adopted.kept", { file, beside })),
    ...Object.entries(promoted.backups).map(([file, backup]) => t("adopted.backup", { file, backup })),
  ].map((text) => notice("warn", h("p", ticked(text))));
