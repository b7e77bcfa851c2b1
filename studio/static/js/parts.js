// The small pieces that every page is made of.

import { h, svg } from "./dom.js";
import { redraw, state } from "./state.js";
import { short, t } from "./words.js";

const ICONS = {
  met: "M3.5 8.5l3 3 6-7",
  unmet: "M4.5 4.5l7 7m0-7l-7 7",
  unverified: "M5.8 6a2.2 2.2 0 1 1 3.3 1.9c-.7.4-1.1.8-1.1 1.6m0 2.4v.1",
  folder: "M2 4h4l1.5 1.5H14V12.5H2z",
  file: "M4 2h5l3 3v9H4zM9 2v3h3",
  up: "M8 13V3M4 7l4-4 4 4",
  next: "M6 4l4 4-4 4",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
export const mark = (result) =>
  h(`span.mark.${result}`, { role: "img", "aria-label": t(result) }, icon(result));
export const spinner = () => h("span.spinner", { "aria-hidden": "true" });
export const badge = (text, tone = "") => h(`span.badge.${tone}`, text);
export const actions = (...buttons) => h("div.actions", buttons);
export const fact = (label, ...value) =>
  value.flat().some(Boolean) && h("div", h("dt", label), h("dd", value));
export const intro = (title, text) => h("header.intro", h("h2", title), text && h("p", text));
export const waiting = (text) => h("p.waiting", { role: "status" }, spinner(), text);

// With no `onclick` it submits its form. It is never `disabled`, which would drop the keyboard's focus.
export function button(label, onclick, style = "", attributes = {}) {
  const type = onclick ? "button" : "submit";
  const engaged = state.pending || state.view?.live?.busy;
  return h(`button.${style}`, { type, onclick, "aria-disabled": engaged && "true", ...attributes }, label);
}

export function form(tag, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h(`form.${tag}`, { onsubmit }, children);
}

// `slot` has get and set, as a draft does.
export function input(tag, slot, attributes, ...children) {
  const oninput = ({ target }) => {
    slot.set(target.value);
    redraw();
  };
  return h(tag, { ...attributes, value: slot.get(), oninput }, children);
}

export const select = (slot, attributes, choices) =>
  input(
    "select",
    slot,
    attributes,
    choices.map(([value, label]) => h("option", { value }, label)),
  );

export function field(label, control, ...below) {
  const target = control.id || control.querySelector("[id]").id;
  return h("div.field", h("label", { for: target }, label), control, below);
}

// `choices` are pairs of a value and its label, and `slot` holds the list of those chosen.
export function ticks(legend, slot, choices, ...below) {
  const one = ([value, label]) => {
    const others = () => slot.get().filter((other) => other !== value);
    const get = () => slot.get().includes(value);
    return tick(label, { get, set: (on) => slot.set(on ? [...others(), value] : others()) });
  };
  return h("fieldset.field", h("legend", legend), h("div.ticks", choices.map(one)), below);
}

export function tick(label, slot) {
  const onchange = ({ target }) => {
    slot.set(target.checked);
    redraw();
  };
  return h("label.tick", h("input", { type: "checkbox", checked: slot.get(), onchange }), label);
}

// One field of the object that `slot` holds, as a slot.
export const part = (slot, name, otherwise = "") => ({
  get: () => slot.get()[name] ?? otherwise,
  set: (value) => slot.set({ ...slot.get(), [name]: value }),
});

export function table(headings, rows) {
  const isNumber = (text) => /^[^\p{L}\d]*\d[\d\s.,]*\D{0,4}$/u.test(text);
  const sides = (rows[0] ?? []).map((_, n) => rows.every((row) => !row[n] || isNumber(row[n])));
  const line = (tag) => (cells) =>
    h(
      "tr",
      cells.map((text, n) => h(`${tag}.${sides[n] ? "number" : ""}`, text)),
    );
  return h("table", h("thead", line("th")(headings)), h("tbody", rows.map(line("td"))));
}

export const notice = (tone, ...content) => h(`div.notice.${tone}`, content);

export function submitOnEnter(event) {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.target.form.requestSubmit();
}

export const sentence = (text) => text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());

// The engine writes names between backticks.
export const ticked = (text) =>
  sentence(short(text))
    .split("`")
    .map((part, n) => (n % 2 ? h("code", part) : part));
