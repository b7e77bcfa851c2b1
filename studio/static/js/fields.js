// The fields of each kind of card. Each is given the item as a slot, its own faults, and the view.

import { h } from "./dom.js";
import { button, field, input, part, select, tick, ticks } from "./parts.js";
import { extra, redraw } from "./state.js";
import { fileName, t, toolName } from "./words.js";

const SUFFIXES = {
  md: "markdown",
  xlsx: "xlsx",
  docx: "docx",
  html: "html",
  csv: "csv",
  txt: "text",
  json: "json",
};
const TYPES = ["text", "decimal", "integer", "date", "boolean"];

// A slot that shows a value in another form than the one that the plan holds.
const through = (slot, shown, stored) => ({
  get: () => shown(slot.get()),
  set: (value) => slot.set(stored(value)),
});
const at = (list, index) => ({
  get: () => list.get()[index],
  set: (value) => list.set(list.get().with(index, value)),
});
const attributesOf = (name, faults) => ({ id: `edit-${name}`, "aria-invalid": faults.length > 0 && "true" });

const text =
  (name, tag = "textarea", required = true) =>
  (item, faults) =>
    field(
      t(name),
      input(tag, part(item, name), { ...attributesOf(name, faults), rows: 2, required }),
      faults,
    );

const agent = (item, faults, { plan }) =>
  field(
    t("agent"),
    select(
      part(item, "agent"),
      attributesOf("agent", faults),
      plan.agents.map(({ key, role }) => [key, role]),
    ),
    faults,
  );

function tools(item, faults, view) {
  const names = [...new Set([...view.tools, ...(item.get().tools ?? [])])];
  const choices = names.map((name) => [name, toolName(name)]);
  return h(
    "details",
    { open: faults.length > 0 },
    h("summary", t("tools")),
    ticks(t("tools.hint"), part(item, "tools", []), choices, faults),
  );
}

function inputs(item, faults, view) {
  const sources = (extra("sources", {}, view.record.read).value ?? []).filter((source) => source.mention);
  const labels = new Map(
    item.get().mentions.map((mention) => [mention, fileName(mention.replaceAll("`", ""))]),
  );
  const choices = new Map([
    ...labels,
    ...sources.map(({ mention, path, value }) => [mention, path ? fileName(path) : value]),
  ]);
  const sorted = [...choices].sort(([, a], [, b]) => a.localeCompare(b));
  return sorted.length > 0 && ticks(t("brief.inputs"), part(item, "mentions"), sorted, faults);
}

function dependencies(item, faults, { cards }) {
  const others = cards.filter(({ key, kind }) => key !== item.get().key && kind !== "report");
  const choices = others.map(({ key, name }) => [key, name]);
  return choices.length > 0 && ticks(t("dependencies"), part(item, "dependencies", []), choices, faults);
}

function deliverable(item, faults) {
  const slot = part(item, "deliverable");
  const path = () => slot.get().path ?? slot.get();
  const root = path().match(/^\/[^/]+\//)?.[0] ?? "/output/";
  const stored = (name) =>
    !name ? undefined : slot.get().path ? { ...slot.get(), path: root + name } : root + name;
  const name = through(slot, () => path().replace(root, ""), stored);
  const control = input("input", name, { ...attributesOf("deliverable", faults), spellcheck: "false" });
  return field(t("deliverable"), control, h("p.hint", t("deliverable.hint")), faults);
}

// A query is changed in words or in SQL, and not both at once.
function wish(item, faults, { plan, cards }) {
  const stored = plan.steps.find(({ key }) => key === item.get().key);
  const attributes = { id: "edit-wish", rows: 2, placeholder: t("wish.example") };
  return h(
    "div.stack.tight",
    h(
      "ul.recipe",
      cards.find(({ key }) => key === stored?.key)?.recipe.map((line) => h("li", line)),
    ),
    stored?.sql === item.get().sql &&
      field(t("wish"), input("textarea", part(item, "wish"), attributes), h("p.hint", t("wish.hint"))),
  );
}

const sql = (item, faults) =>
  !item.get().wish &&
  h(
    "details",
    { open: faults.length > 0 },
    h("summary", t("sql.hint")),
    field(
      t("sql"),
      input("textarea.code", part(item, "sql"), { ...attributesOf("sql", faults), spellcheck: "false" }),
      faults,
    ),
  );

function columns(item, faults) {
  const list = part(item, "fields", []);
  const change = (fields) => () => {
    list.set(fields);
    redraw();
  };
  let number = list.get().length + 1;
  while (list.get().some(({ name }) => name === `field_${number}`)) number++;
  const row = (_, index) => column(at(list, index), change(list.get().toSpliced(index, 1)));
  const add = button(
    t("column.add"),
    change([...list.get(), { name: `field_${number}`, heading: "" }]),
    "small.quiet",
  );
  return h("fieldset.field", h("legend", t("columns")), list.get().map(row), h("div", add), faults);
}

function column(slot, remove) {
  const named = (key) => ({ "aria-label": t(key), placeholder: t(key) });
  const types = [...new Set([...TYPES, slot.get().type ?? "text"])].map((type) => [type, t(`type.${type}`)]);
  const values = part(slot, "values", []);
  // Split only when the field is left, or a comma could never be typed.
  const onchange = ({ target }) => {
    values.set(
      target.value
        .split(",")
        .map((value) => value.trim())
        .filter(Boolean),
    );
    redraw();
  };
  return h(
    "div.column",
    input("input", part(slot, "heading", slot.get().name), { ...named("column.name"), required: true }),
    select(part(slot, "type", "text"), { "aria-label": t("column.type") }, types),
    button(t("remove"), remove, "small.quiet.danger"),
    input("input", part(slot, "description"), named("column.description")),
    h("input", {
      ...named("column.values"),
      id: `values-${slot.get().name}`,
      defaultValue: values.get().join(", "),
      onchange,
    }),
  );
}

function formats(item, faults) {
  const paths = part(item, "paths", []);
  const suffixOf = (path) => path.split(".").at(-1);
  const stem = paths.get()[0]?.replace(/\.\w+$/, "") ?? "/output/result";
  const pathOf = (suffix) => paths.get().find((path) => suffixOf(path) === suffix) ?? `${stem}.${suffix}`;
  const chosen = through(
    paths,
    (all) => all.map(suffixOf),
    (suffixes) => suffixes.map(pathOf),
  );
  const choices = Object.entries(SUFFIXES).map(([suffix, format]) => [suffix, t(`format.${format}`)]);
  return ticks(t("brief.format"), chosen, choices, faults);
}

function sections(item, faults, { cards }) {
  const list = part(item, "sections");
  const section = ({ step }, index) => {
    const { name, columns = [] } = cards.find(({ key }) => key === step) ?? {};
    const numbers = columns.filter(({ type }) => ["integer", "decimal"].includes(type));
    const chart = through(part(at(list, index), "chart"), String, (kind) => kind || undefined);
    const kinds = ["", "bar", "line"].map((kind) => [kind, t(`chart.${kind || "none"}`)]);
    const label = (key) => (list.get().length > 1 ? `${t(key)} · ${name}` : t(key));
    const totals = numbers.map((column) => [column.name, column.heading]);
    return (
      numbers.length > 0 && [
        ticks(label("totals"), part(at(list, index), "totals", []), totals),
        field(label("chart"), select(chart, { id: `edit-chart-${index}` }, kinds)),
      ]
    );
  };
  return [list.get().map(section), faults];
}

// By the item's key that each one edits, which is where a diagnostic points.
export const FIELDS = {
  agents: {
    role: text("role", "input"),
    goal: text("goal"),
    backstory: text("backstory", "textarea", false),
    tools,
  },
  tasks: {
    description: text("description"),
    inputs,
    expectedOutput: text("expectedOutput"),
    agent,
    dependencies,
    deliverable,
  },
  query: { wish, sql },
  each: {
    description: text("description"),
    fields: columns,
    many: (item) => tick(t("column.many"), part(item, "many", false)),
    agent,
  },
  report: { title: text("title", "input", false), paths: formats, sections },
};
