// Try: the trial as it runs, then its verdict and the user's decision.

import { livePanel } from "./activity.js";
import { h } from "./dom.js";
import { actions, button, field, form, input, intro, mark, waiting } from "./parts.js";
import { cost, resultPanel } from "./result.js";
import { act, draft, showStep } from "./state.js";
import { t } from "./words.js";

export const isTrying = ({ live }) => live.busy && ["trial", "retry", "refine"].includes(live.action);

export function tryStep(view, current) {
  const { live, record, result } = view;
  if (isTrying(view)) {
    const panel = livePanel(view, () => act("pause"), {
      tasks: Boolean(view.plan),
      tokens: record.budget.consumedTokens,
    });
    return h("div.stack", intro(t("trial.running"), t("trial.running.lead")), panel);
  }
  if (live.busy) return waiting(t("working"));
  if (!result && !current) return intro(t("trial.skipped"), t("trial.skipped.lead"));
  if (!result) {
    const resume = button(t("trial.resume"), () => act("trial"), "primary", { "data-focus": true });
    return h("div.stack", intro(t("trial.paused"), t("interrupted")), actions(resume));
  }
  const outcome = outcomeOf(result.verdict);
  const facts = [t("trial.number", { number: result.run ?? record.iteration }), ...cost(result)];
  return h(
    "div.stack",
    h(
      `header.verdict.${outcome}`,
      { role: "status" },
      mark(outcome),
      h("div.grow", h("h2", t(`verdict.${outcome}`)), h("p", t(`verdict.${outcome}.lead`))),
      h("p.hint", facts.join(" · ")),
    ),
    resultPanel(result, live.changes && changes(live.changes), current && decision(view, outcome)),
  );
}

// A verdict that only lacks proof is not a failure.
function outcomeOf({ passing, criteria, findings }) {
  const open = new Set(criteria.filter((item) => item.result === "unverified").map((item) => item.id));
  const failed = findings.some((item) => item.severity === "blocking" && !open.has(item.acceptance));
  return passing ? "met" : open.size && !failed ? "unverified" : "unmet";
}

const changes = (lines) =>
  h(
    "details",
    h("summary", t(lines.length ? "trial.changes" : "trial.unchanged")),
    h(
      "div.changes",
      lines.map((line) => h(line[0] === "+" ? "ins" : "del", line.slice(1).trim())),
    ),
  );

function decision(view, outcome) {
  const remark = draft("remark");
  const decide = (value, done) => act("decide", { seen: view.mark, value, remark: remark.get() }, done);
  const stopped = view.record.state === "Abandoned";
  return form(
    "card.stack",
    () => decide("refine", remark.clear),
    h("h3", t(stopped ? "decide.stopped" : "decide")),
    actions(
      button(t(`decide.accept.${outcome}`), () => decide("accept"), outcome === "unmet" ? "" : "primary"),
      button(t("decide.retry"), () => decide("retry")),
      button(t("decide.edit"), () => showStep("compose")),
      !stopped && button(t("decide.stop"), () => decide("abort"), "quiet.danger"),
    ),
    field(
      t("decide.remark"),
      h(
        "div.row",
        input("input", remark, { id: "remark", placeholder: t("decide.remark.example") }),
        button(t("decide.refine"), null, outcome === "unmet" ? "primary" : ""),
      ),
    ),
  );
}
