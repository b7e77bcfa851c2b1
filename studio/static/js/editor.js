// Editing one card. The engine checks the whole plan, and its diagnostics come back to the fields.

import { confirm } from "./confirmation.js";
import { h } from "./dom.js";
import { FIELDS } from "./fields.js";
import { actions, button, form, waiting } from "./parts.js";
import { itemOf, lacks, withItem, without } from "./plan.js";
import { diagnostic } from "./problems.js";
import { act, draft, extra, redraw, showStep, state } from "./state.js";
import { t } from "./words.js";

// {list, key, item}, the item as it was when opened and that plan's mark, and after a refusal its `faults`.
export const editing = () => draft("edit", null);
export const isEditing = (view) => Boolean(view.plan && editing().get());

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const cardOf = (view, list, key) => list !== "agents" && view.cards.find((card) => card.key === key);

// With no key, it adds a card.
export function startEditing(view, list, key) {
  const stored = itemOf(view.plan, list, key);
  const card = cardOf(view, list, key);
  const choices =
    list === "tasks" ? { description: card?.instruction ?? "", mentions: card?.mentions ?? [] } : {};
  const item = { ...(stored ?? blank(view, list)), ...choices };
  editing().set({ list, key: item.key, item, opened: item, stored, seen: view.mark });
  showStep("compose");
  document.querySelector(".editor :is(input, textarea)")?.focus();
}

function blank({ plan, cards }, list) {
  const taken = [...cards, ...(plan.agents ?? [])].map((item) => item.key);
  let number = (plan[list]?.length ?? 0) + 1;
  while (taken.includes(`${list.slice(0, -1)}-${number}`)) number++;
  const key = `${list.slice(0, -1)}-${number}`;
  return list === "agents"
    ? { key, role: "", goal: "" }
    : { key, expectedOutput: "", agent: plan.agents[0].key };
}

export function editor(view) {
  const slot = editing();
  const { list, key, item, opened, stored, faults = [] } = slot.get();
  const fields = FIELDS[item.kind ?? list];
  const name = cardOf(view, list, key)?.name ?? stored?.role ?? t(`plan.add.${list}`);
  const about = (field) =>
    faults.filter((fault) => fault.field === field).map((fault) => diagnostic(fault, fault.card));
  const edited = { get: () => slot.get().item, set: (item) => slot.set({ ...slot.get(), item }) };
  const cancel = () => {
    slot.clear();
    redraw();
  };
  const canRemove =
    stored && list !== "steps" && (list === "agents" ? view.plan.agents : view.cards).length > 1;
  const save = () => {
    const { wish, ...rest } = item;
    if (wish?.trim()) act("amend", { seen: view.mark, changes: [{ part: "plan", value: wish }] }, slot.clear);
    else if (stored && same(rest, opened)) cancel();
    else submit(view, saved(view, list, rest));
  };
  return form(
    "card.stack.editor",
    save,
    h("h4", name),
    Object.entries(fields).map(([field, control]) => control(edited, about(field), view)),
    h("div.alerts", about("")),
    actions(
      button(t("save"), null, "primary"),
      button(t("cancel"), cancel),
      canRemove && button(t("remove"), () => remove(view, name), "quiet.danger"),
      state.pending && waiting(t("stage.validate")),
    ),
  );
}

// A task's inputs go back into its description, and its agent gets the tools that read them.
function saved(view, list, { mentions, ...item }) {
  if (!mentions?.length) return withItem(view.plan, list, item);
  const line = view.inputsLine.replace("{inputs}", () => mentions.join(", "));
  const plan = withItem(view.plan, list, { ...item, description: `${item.description.trim()}\n${line}` });
  const sources = extra("sources", {}, view.record.read).value ?? [];
  const readers = sources
    .filter((source) => mentions.includes(source.mention))
    .flatMap((source) => source.readers);
  const agent = itemOf(plan, "agents", item.agent);
  return agent
    ? withItem(plan, "agents", { ...agent, tools: [...new Set([...(agent.tools ?? []), ...readers])] })
    : plan;
}

function remove(view, name) {
  const { list, key } = editing().get();
  const left = view.cards.filter((card) => list === "agents" || card.key !== key);
  const question = {
    title: t("remove.title", { name }),
    text: t(`remove.${list}`),
    warnings: lacks(left, view.brief).map((what) => t(`remove.no.${what}`)),
    label: t("remove"),
  };
  confirm(question, () => submit(view, without(view.plan, list, key)));
}

function submit(view, blueprint) {
  const slot = editing();
  const { list, key, item, stored, seen } = slot.get();
  // An edit made elsewhere to another card is in the plan that is sent. One to this card must be refused.
  const isCurrent = same(stored, itemOf(view.plan, list, key));
  act("edit", { seen: isCurrent ? view.mark : seen, blueprint }, () => {
    const { error, diagnostics } = state.view.live;
    state.step = "compose";
    if (!error) return slot.clear();
    const lines = linesOf(blueprint, []);
    const faults = diagnostics.map((fault) => {
      const [top, position, field] = lines[fault.line - 1] ?? [];
      const about = blueprint[top]?.[position];
      if (top === list && about?.key === key)
        return { ...fault, field: field in FIELDS[item.kind ?? list] ? field : "" };
      return { ...fault, field: "", card: about?.role ?? cardOf(view, top, about?.key)?.name };
    });
    slot.set({ ...slot.get(), faults });
  });
}

// The engine reads an edit as JSON with one value a line, and its diagnostics count those lines.
function linesOf(value, path) {
  const inner =
    value && typeof value === "object" ? Object.entries(value).filter(([, part]) => part !== undefined) : [];
  return inner.length
    ? [path, ...inner.flatMap(([name, part]) => linesOf(part, [...path, name])), path]
    : [path];
}
