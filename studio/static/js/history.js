// A team's runs: each day's outcome, and the result of the one that is chosen.

import { h } from "./dom.js";
import { badge, button, notice, waiting } from "./parts.js";
import { problem } from "./problems.js";
import { resultPanel } from "./result.js";
import { extra, redraw, unsaved } from "./state.js";
import { knows, moment, t } from "./words.js";

// {path, latest, number}: a choice lasts until the team runs again.
const choice = unsaved({});

export function runBadge({ status, unverified, nothingNew }) {
  if (status === "ok" && nothingNew) return badge(t("run.nothing"));
  if (status === "ok" && unverified) return badge(t("run.unverified"), "warn");
  return (
    knows(`run.${status}`) && badge(t(`run.${status}`), { ok: "good", interrupted: "" }[status] ?? "bad")
  );
}

function summary({ news, sent }) {
  const counts = ["new", "changed", "gone"]
    .filter((kind) => news[kind])
    .map((kind) => t(`history.${kind}`, { count: news[kind] }));
  return [counts.join(", "), sent.length > 0 && t("run.sent", { names: sent.join(", ") })]
    .filter(Boolean)
    .join(" · ");
}

// `mend` holds the controls for the latest run's error.
export function history(view, mend) {
  const { runs, path } = view;
  if (!runs.length) return view.result ? resultPanel(view.result) : h("p.empty", t("team.never"));
  const latest = runs[0].number;
  const isChosen = choice.get().path === path && choice.get().latest === latest;
  const numbered = (wanted) => runs.find(({ number }) => number === wanted);
  const [run, good] = [numbered(isChosen ? choice.get().number : latest), numbered(view.lastGood)];
  const entry = (item) => {
    const choose = () => {
      choice.set({ path, latest, number: item.number });
      redraw();
    };
    const label = [h("span.grow", moment(item.time), h("span.hint", summary(item))), runBadge(item)];
    return h(
      "li",
      button(label, choose, "entry", { "aria-current": item === run && "true", "aria-disabled": false }),
    );
  };
  return h(
    "div.history",
    h(
      "nav.cards",
      { "aria-label": t("team.history") },
      h("h3", t("team.history")),
      h("ul.runs", runs.map(entry)),
    ),
    h(
      "div.stack",
      day(run, t(run.number === latest ? "team.last" : "team.earlier"), run.number === latest ? mend : {}),
      run.number === latest && good && good !== run && day(good, t("team.good")),
    ),
  );
}

function day(run, title, mend) {
  const { value, error } = run.result.length ? extra("run", { number: run.number }, run.time) : {};
  return h(
    "section.stack",
    { "aria-label": title },
    h("header.heading", h("h2", title, " ", runBadge(run)), h("p.hint", moment(run.time))),
    problem(run.error, mend),
    run.status === "not-conforming" && !run.error && notice("bad", t("team.rejected")),
    run.waiting.length > 0 && notice("warn", t("run.waiting", { names: run.waiting.join(", ") })),
    run.nothingNew && h("p.empty", t("team.nothing")),
    run.result.length > 0 && (value ? resultPanel(value) : (problem(error) ?? waiting(t("working")))),
  );
}
