// Work under way: what is being done, what it has cost, and where each task stands.

import { h } from "./dom.js";
import { graph } from "./graph.js";
import { actions, button, fact, mark, spinner, ticked, waiting } from "./parts.js";
import { state } from "./state.js";
import { duration, knows, number, t } from "./words.js";

export function activity({ progress, stage }) {
  const step = `progress.${progress?.text.match(/^\w+/)}`;
  if (knows(step)) return t(step);
  if (progress) return t("progress.other");
  return t(knows(`stage.${stage}`) ? `stage.${stage}` : "working");
}

// `tasks` is false while there is no plan to follow yet.
export function livePanel(view, stop, { tasks = true, tokens = view.live.tokens } = {}) {
  const { live } = view;
  const written = live.progress?.text.match(/^generating: (\d+)/)?.[1] ?? 0;
  const panel = h(
    "article.card.stack",
    waiting(activity(live)),
    h(
      "div",
      live.progress?.total && h("progress", { max: live.progress.total, value: live.progress.done ?? 0 }),
    ),
    h("ul.criteria", tasks && view.order.map((key) => taskLine(view.plan, key, live.tasks[key]))),
    h(
      "dl.figures",
      fact(t("tokens.spent"), number(tokens + Number(written))),
      fact(t("time"), duration(live.seconds)),
    ),
    actions(button(t("pause"), stop, "small", { "aria-disabled": state.pending && "true" })),
  );
  return tasks
    ? h(
        "div.columns",
        panel,
        graph(view, (key) => standing(live.tasks[key])),
      )
    : h("div.narrow", panel);
}

function standing(event) {
  if (event?.kind !== "task.completed") return event ? "running" : "queued";
  return event.success ? "met" : "unmet";
}

function taskLine(plan, key, event) {
  const agent = plan.tasks.find((task) => task.key === key).agent;
  const role = plan.agents.find((member) => member.key === agent)?.role;
  const at = standing(event);
  const [sign, detail] = {
    queued: () => [h("span.mark"), t("task.queued")],
    running: () => [
      h("span.mark.running", spinner()),
      event.tool ? t("task.tool", { tool: event.tool }) : t("working"),
    ],
    met: () => [
      mark(at),
      `${t("tokens.count", { count: number(event.tokens) })} · ${duration(event.durationMs / 1000)}`,
    ],
    unmet: () => [mark(at), ticked(event.error ?? "")],
  }[at]();
  return h("li", sign, h("div.grow", h("p", h("strong", key), role && ` · ${role}`), h("p.hint", detail)));
}
