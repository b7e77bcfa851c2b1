// Work under way: what is being done, what it has cost, and where each step stands.

import { h } from "./dom.js";
import { graph } from "./graph.js";
import { button, fact, mark, notice, spinner, waiting } from "./parts.js";
import { doer } from "./plan.js";
import { interrupt } from "./state.js";
import { duration, knows, number, t, toolName } from "./words.js";

function activity({ progress, stage, tests_judge }) {
  if (tests_judge) return t("progress.testing");
  const step = `progress.${progress?.wording?.key}`;
  if (knows(step)) return t(step);
  return t(knows(`stage.${stage}`) ? `stage.${stage}` : "working");
}

function delay(progress) {
  if (!progress?.reason) return null;
  const wait = progress.waitSeconds;
  return notice(
    "warn",
    wait === undefined ? t("progress.slow") : t("progress.retry", { time: duration(wait) }),
  );
}

// `stop` is the action that interrupts the work.
export function underWay(live, stop) {
  // How much of one prompt the model has read says nothing of how far the work has come.
  const { done = 0, total } =
    (live.progress?.wording?.key !== "models.reading_prompt" && live.progress) || {};
  return h(
    "div.stack.tight",
    h(
      "div.heading",
      waiting(activity(live)),
      button(t("pause"), () => interrupt(stop), "small", { "aria-disabled": false }),
    ),
    h("div", delay(live.progress)),
    h("div", total > 0 && h("progress", { max: total, value: done })),
  );
}

// `steps` is false while there is no plan to follow yet.
export function livePanel(view, stop, { steps = true, tokens = view.live.tokens } = {}) {
  const { live } = view;
  const spent = tokens + (live.progress?.wording?.values.count ?? 0);
  const panel = h(
    "article.card.stack",
    underWay(live, stop),
    h("ul.criteria", steps && view.cards.map((card) => stepLine(view, card))),
    h(
      "dl.figures",
      fact(t("time"), duration(live.seconds)),
      fact(t("tokens.spent"), spent > 0 && number(spent)),
    ),
  );
  if (!steps) return h("div.narrow", panel);
  return h(
    "div.columns",
    panel,
    graph(view, (key) => standing(live.tasks[key])),
  );
}

function standing(event) {
  if (event?.kind !== "task.completed") return event ? "running" : "queued";
  return event.success ? "met" : "unmet";
}

function stepLine({ plan, live }, card) {
  const event = live.tasks[card.key];
  const at = standing(event);
  const counted = event?.total && t("step.counted", event);
  const [sign, detail] = {
    queued: () => [h("span.mark"), t("step.queued")],
    running: () => [
      h("span.mark.running", spinner()),
      counted || (event.tool ? toolName(event.tool) : t("working")),
    ],
    met: () => [
      mark(at),
      event.rows >= 0 ? t("rows", { count: event.rows }) : duration(event.durationMs / 1000),
    ],
    unmet: () => [mark(at), t(event.skipped ? "step.skipped" : "step.failed")],
  }[at]();
  return h(
    "li",
    sign,
    h("div.grow", h("p", h("strong", card.name), ` · ${doer(plan, card)}`), h("p.hint", detail)),
  );
}
