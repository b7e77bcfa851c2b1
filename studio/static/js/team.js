// A team's page: its history, what it may touch, and running, moving or reopening it.

import { livePanel } from "./activity.js";
import { address, get } from "./api.js";
import { chooseFolder } from "./chooser.js";
import { h } from "./dom.js";
import { history } from "./history.js";
import { actions, button, fact, field, input, notice, part } from "./parts.js";
import { placementForm, spared, timingFacts } from "./placement.js";
import { problem, warning } from "./problems.js";
import { scheduleSwitch } from "./schedule.js";
import { act, draft, go, redraw, state } from "./state.js";
import { fileName, moment, t } from "./words.js";

const typed = (view) => draft("variables", view.variables);
const run = (view, consent) => act("run", { variables: typed(view).get(), ...consent });
const reopen = () => act("reopen", {}, (slug) => slug && go("session", { slug }, "compose"));

function follow(view, folder) {
  const values = typed(view).get();
  if (Object.keys(values).some((name) => values[name] !== view.variables[name]))
    draft("variables", {}, { folder }).set(values);
  go("team", { folder });
}

export function teamPage(view) {
  const { live } = view;
  const choices = [button(t("team.run"), () => run(view), "primary"), button(t("team.reopen"), reopen)];
  // A team's history tells of its errors, and a bare crew has none.
  const error = view.folderGone
    ? { code: "STUDIO-FOLDER-GONE" }
    : (!view.runs.length || live.error?.code === "STUDIO-CHILD-LOST") && live.error;
  return h(
    "div.stack",
    h("header.heading", h("h1", { tabindex: -1 }, view.title), actions(!live.busy && choices)),
    h(
      "div.alerts",
      problem(error, controls(view)),
      view.overdue &&
        view.standing === "on" &&
        notice("warn", t("team.overdue", { time: moment(view.overdue) })),
      live.warnings.map(warning),
      spared(live),
      scheduleSwitch(view),
    ),
    h(
      "div.variables",
      Object.keys(view.variables).map((name) => variable(view, name)),
    ),
    h("div", live.busy ? livePanel(view, "halt") : history(view, controls(view))),
    about(view),
    view.placeable &&
      placementForm(view, view.destinations, (folder) => folder !== view.path && follow(view, folder)),
  );
}

function variable(view, name) {
  const [slot, usual] = [part(typed(view), name), view.variables[name]];
  return field(
    name,
    input("input", slot, { id: `variable-${name}` }),
    view.schedule && slot.get() !== usual && h("p.hint", t("team.variable", { value: usual })),
  );
}

function controls(view) {
  const repoint = (read) =>
    act("place", { to: view.path, read, schedule: view.schedule, send: view.send, on: false });
  const otherFolder = () => chooseFolder(t("home.folder"), view.read, repoint);
  return {
    folder: view.placeable && button(t("folder.other"), otherFolder, "small"),
    removals: button(t("team.removals"), () => run(view, { removals: true }), "small"),
    allow: button(t("team.allow"), () => run(view, { allow: true }), "small"),
    plan: button(t("team.reopen"), reopen, "small"),
  };
}

function share({ path }) {
  const download = `${path.split(/[\\/]/).at(-1)}.zip`;
  get("shared", { folder: path }).then(
    (key) => h("a", { href: address(`download/${key}`), download }).click(),
    (refusal) => {
      state.refusal = refusal;
      redraw();
    },
  );
}

function about(view) {
  const folders = (writable) =>
    view.mounts.filter((mount) => mount.writable === writable).map((mount) => h("div", mount.folder));
  return h(
    "article.card.stack",
    h(
      "dl.facts",
      fact(t("goal"), view.plan.crew.goal !== view.title && view.plan.crew.goal),
      fact(t("adopt.folder"), view.path),
      fact(t("team.reads"), [...folders(false), ...view.sources.map((name) => h("div", fileName(name)))]),
      fact(t("team.writes"), folders(true)),
      fact(t("hosts"), view.hosts.join(", ")),
      timingFacts(view),
    ),
    view.placeable &&
      actions(
        button(t("team.share"), () => share(view), "small"),
        h("span.hint", t("team.share.hint")),
      ),
  );
}
