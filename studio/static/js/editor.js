// Editing one card. The engine checks the whole plan, and its diagnostics come back to the fields.

import { h } from "./dom.js";
import { actions, button, diagnostic, field, form, input, select, waiting } from "./parts.js";
import { act, draft, redraw, showStep, state } from "./state.js";
import { t } from "./words.js";

const FIELDS = {
  agents: ["role", "goal", "backstory", "tools"],
  tasks: ["description", "expectedOutput", "agent", "dependencies", "deliverable"],
};

// {list, key, item}; after a refusal, also `faults`, each with the `field` that it is about.
export const editing = () => draft("edit", null);
export const isEditing = (view) => Boolean(view.plan && editing().get());

export function startEditing(view, list, item = blank(view.plan, list)) {
  editing().set({ list, key: item.key, item });
  showStep("compose");
  document.querySelector(".editor :is(input, textarea)").focus();
}

function blank(plan, list) {
  const named = (number) => `${list.slice(0, -1)}-${number}`;
  let number = plan[list].length + 1;
  while (plan[list].some((item) => item.key === named(number))) number++;
  const key = named(number);
  return list === "agents"
    ? { key, role: "", goal: "" }
    : { key, description: "", expectedOutput: "", agent: plan.agents[0]?.key };
}

export function editor(view) {
  const slot = editing();
  const { list, key, item, faults = [] } = slot.get();
  const others = view.plan[list].filter((other) => other.key !== key);
  const known = others.length < view.plan[list].length;
  const amended = known
    ? view.plan[list].map((other) => (other.key === key ? item : other))
    : [...others, item];
  const about = (name) => faults.filter((fault) => fault.field === name).map(diagnostic);
  const cancel = () => {
    slot.clear();
    redraw();
  };
  return form(
    "card.stack.editor",
    () => submit(view, amended),
    h("h4", item.role || key),
    FIELDS[list].map((name) => control(view, name, others, about(name))),
    h("div.alerts", about("")),
    actions(
      button(t("save"), null, "primary"),
      button(t("cancel"), cancel),
      known &&
        others.length > 0 &&
        button(
          t("remove"),
          () =>
            submit(
              view,
              others.map((other) => without(other, key)),
            ),
          "quiet.danger",
        ),
      state.pending && waiting(t("stage.validate")),
    ),
  );
}

const without = (item, key) =>
  item.dependencies ? { ...item, dependencies: item.dependencies.filter((name) => name !== key) } : item;

function submit(view, items) {
  const slot = editing();
  const { list, key } = slot.get();
  const blueprint = { ...view.plan, [list]: items };
  act("edit", { seen: view.mark, blueprint }, () => {
    const { error, diagnostics } = state.view.live;
    if (!error) return slot.clear();
    const place = placer(
      blueprint,
      list,
      items.findIndex((item) => item.key === key),
    );
    slot.set({ ...slot.get(), faults: diagnostics.map((fault) => ({ ...fault, field: place(fault.line) })) });
  });
}

// The engine reads an edit as JSON with one value a line, and its diagnostics count those lines.
function placer(blueprint, list, index) {
  const paths = (value, path) => {
    const inner =
      value && typeof value === "object"
        ? Object.entries(value).filter(([, part]) => part !== undefined)
        : [];
    return inner.length
      ? [path, ...inner.flatMap(([name, part]) => paths(part, [...path, name])), path]
      : [path];
  };
  const lines = paths(blueprint, []);
  return (line) => {
    const [top, position, name] = lines[line - 1] ?? [];
    return top === list && position === `${index}` && FIELDS[list].includes(name) ? name : "";
  };
}

function control(view, name, others, faults) {
  const slot = editing();
  const value = () => slot.get().item[name];
  const put = (changed) => slot.set({ ...slot.get(), item: { ...slot.get().item, [name]: changed } });
  const attributes = { id: `edit-${name}`, "aria-invalid": faults.length > 0 && "true" };
  const text = { get: () => value() ?? "", set: put };
  const labelled = (element, hint) => field(t(name), element, hint && h("p.hint", hint), faults);
  switch (name) {
    case "role":
      return labelled(input("input", text, attributes));
    case "agent":
      return labelled(
        select(
          text,
          attributes,
          view.plan.agents.map((agent) => [agent.key, agent.role]),
        ),
      );
    case "deliverable": {
      const set = (path) => put(!path ? undefined : value()?.path ? { ...value(), path } : path);
      const path = { get: () => value()?.path ?? value() ?? "", set };
      return labelled(input("input", path, { ...attributes, spellcheck: "false" }), t("deliverable.hint"));
    }
    case "tools":
      return ticks(name, view.tools, value() ?? [], put, faults);
    case "dependencies":
      return (
        others.length > 0 &&
        ticks(
          name,
          Object.fromEntries(others.map((task) => [task.key, task.description])),
          value() ?? [],
          put,
          faults,
        )
      );
    default:
      return labelled(input("textarea", text, { ...attributes, rows: 2 }));
  }
}

// `offered` maps each name to its description.
function ticks(name, offered, chosen, put, faults) {
  const tick = (option) => {
    const onchange = ({ target }) => {
      put(target.checked ? [...chosen, option] : chosen.filter((other) => other !== option));
      redraw();
    };
    return h(
      "label",
      { title: offered[option] },
      h("input", { type: "checkbox", checked: chosen.includes(option), onchange }),
      option,
    );
  };
  return h(
    "fieldset.field",
    h("legend", t(name)),
    h("div.ticks", [...new Set([...Object.keys(offered), ...chosen])].map(tick)),
    faults,
  );
}
