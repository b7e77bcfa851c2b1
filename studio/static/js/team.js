// A team's page: what it may touch, its last result, and running or reopening it.

import { livePanel } from "./activity.js";
import { h } from "./dom.js";
import { actions, badge, button, command, fact, problem, ticked, warnings } from "./parts.js";
import { cost, resultPanel } from "./result.js";
import { act, go } from "./state.js";
import { knows, moment, schedule, t } from "./words.js";

export const runBadge = (status) =>
  knows(`run.${status}`) && badge(t(`run.${status}`), { ok: "good", interrupted: "" }[status] ?? "bad");

export function teamPage(view) {
  const { live, result } = view;
  const folders = (writable) =>
    view.mounts.filter((mount) => mount.writable === writable).map((mount) => h("div", mount.folder));
  const reopen = () => act("reopen", {}, (slug) => go("session", { slug }));
  const choices = [button(t("team.run"), () => act("run"), "primary"), button(t("team.reopen"), reopen)];
  return h(
    "div.stack",
    h("header.heading", h("h1", { tabindex: -1 }, view.title), actions(!live.busy && choices)),
    h("div.alerts", problem(live.error), warnings(live.warnings)),
    h(
      "article.card.stack",
      h(
        "dl.facts",
        fact(t("goal"), view.plan.crew.goal !== view.title && view.plan.crew.goal),
        fact(t("adopt.folder"), view.path),
        fact(t("team.reads"), folders(false)),
        fact(t("team.writes"), folders(true)),
        fact(t("hosts"), view.hosts.join(", ")),
        fact(
          t("brief.sample"),
          Object.entries(view.sample).map(([name, value]) => h("div", `${name} = ${value}`)),
        ),
        fact(t("schedule"), view.schedule && schedule(view.schedule)),
      ),
      view.install &&
        h("details", h("summary", t("schedule.how")), h("p", t("schedule.install")), command(view.install)),
    ),
    live.busy ? livePanel(view, () => act("halt")) : lastResult(result, live),
  );
}

function lastResult(result, live) {
  const heading = h("h2", t("team.last"), " ", runBadge(result?.status));
  if (!result) return h("section.stack", heading, h("p.empty", t("team.never")));
  // The checklist, or the alert above, may already say what went wrong.
  const told = result.verdict || live.error || !result.message;
  return h(
    "section.stack",
    h("header.heading", heading, h("p.hint", [moment(result.time), ...cost(result)].join(" · "))),
    result.nothingNew
      ? h("p.empty", t("team.nothing"))
      : !told && h("div.notice.bad", h("p", ticked(result.message))),
    (result.deliverables.length > 0 || result.verdict) && resultPanel(result),
  );
}
