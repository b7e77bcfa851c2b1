// Compose: a card for each agent and task, and the picture of the plan.

import { livePanel } from "./activity.js";
import { h } from "./dom.js";
import { editor, editing, isEditing, startEditing } from "./editor.js";
import { graph } from "./graph.js";
import { actions, badge, button, diagnostic, fact, intro } from "./parts.js";
import { act, showStep } from "./state.js";
import { short, t } from "./words.js";

export function composeStep(view, current) {
  const { live, record } = view;
  if (live.busy && current && live.action === "resume") {
    const panel = livePanel(view, () => act("pause"), { tasks: false, tokens: record.budget.consumedTokens });
    return h("div.stack", h("div.narrow", intro(t("plan.making"), t("plan.making.lead"))), panel);
  }
  const resume = button(t("resume"), () => act("resume"), "primary", { "data-focus": true });
  if (!view.plan) return h("div.narrow.stack", intro(t("plan.making"), t("interrupted")), actions(resume));

  const onward = button(t("continue"), () => showStep(null), "primary");
  const paused = [
    button(t("plan.try"), () => act("trial"), "primary"),
    button(t("plan.adopt"), () => act("adopt")),
  ];
  const otherwise = current ? resume : onward;
  const choices = record.state === "Test" ? paused : otherwise;
  const free = !live.busy && !isEditing(view);
  return h(
    "div.stack",
    h("div.heading", intro(t("plan.title"), t("plan.lead")), actions(free && choices)),
    h("div.alerts", view.diagnostics?.map(diagnostic)),
    h(
      "div.columns",
      h("div.stack", group(view, "agents", agentCard, free), group(view, "tasks", taskCard, free)),
      graph(view),
    ),
  );
}

function group(view, list, body, free) {
  const open = isEditing(view) && editing().get().list === list ? editing().get() : null;
  const card = (item) => {
    if (open?.key === item.key) return editor(view);
    const title = item.role ?? item.key;
    const edit = button(t("edit"), () => startEditing(view, list, item), "small", {
      "aria-label": `${t("edit")}: ${title}`,
    });
    return h("article.card.member", h("header.heading", h("h4", title), free && edit), body(item, view));
  };
  const cards = view.plan[list].map(card);
  const added = open && !view.plan[list].some((item) => item.key === open.key) && editor(view);
  const add = button(t(`plan.add.${list}`), () => startEditing(view, list), "small.quiet");
  return h("section.cards", h("header.heading", h("h3", t(list)), free && add), cards, added);
}

const chips = (tools, view) =>
  tools?.length > 0 &&
  h(
    "span.chips",
    tools.map((name) => h("span", { title: view.tools[name] }, badge(name))),
  );

const agentCard = (agent, view) => [
  h("p", agent.goal),
  agent.backstory && h("p.hint", agent.backstory),
  h("dl.facts", fact(t("tools"), chips(agent.tools, view))),
];

function taskCard(task, view) {
  const file = task.deliverable?.path ?? task.deliverable;
  return [
    h("p", task.description.trim()),
    h(
      "dl.facts",
      fact(t("agent"), view.plan.agents.find((agent) => agent.key === task.agent)?.role),
      fact(t("dependencies"), task.dependencies?.join(", ")),
      fact(t("tools"), chips(task.tools, view)),
      fact(t("expectedOutput"), task.expectedOutput),
      fact(t("deliverable"), file && short(file)),
    ),
  ];
}
