// Words, dates and numbers in the browser's language. The words come from the product's one catalogue.

import { get } from "./api.js";

const catalogue = await get("texts", { languages: navigator.languages });
const { locale, texts } = catalogue;
const plurals = new Intl.PluralRules(locale);

document.documentElement.lang = catalogue.language;

export const knows = (key) => Object.hasOwn(texts, key);

export function t(key, values = {}) {
  const text = texts[key].other ? (texts[key][plurals.select(values.count)] ?? texts[key].other) : texts[key];
  return text.replace(/\{(\w+)\}/g, (_, name) => (name === "count" ? number(values.count) : values[name]));
}

export const number = (value) => value.toLocaleString(locale);
export const short = (text) => text.replace(/(?<![\w/])\/(workspace|output)\//g, "");

export function fileName(path) {
  const [, kind, name] = path.match(/^(mailbox|database):(.*)/) ?? [];
  return kind ? t(`inputs.${kind}`, { name }) : path === "/workspace" ? t("inputs.all") : short(path);
}

export const toolName = (name) => (knows(`tool.${name}`) ? t(`tool.${name}`) : name);

export function duration(seconds) {
  const whole = Math.ceil(seconds);
  return whole < 60 ? `${whole}\u00a0s` : `${Math.floor(whole / 60)}\u00a0min ${whole % 60}\u00a0s`;
}

export function moment(text) {
  const date = new Date(text);
  return text && !isNaN(date) ? date.toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" }) : "";
}

export function schedule(text) {
  const [kind, ...rest] = text.toLowerCase().split("@");
  const day = `day.${rest[0]?.slice(0, 3)}`;
  return knows(`when.${kind}`) ? t(`when.${kind}`, { time: rest.at(-1), day: knows(day) && t(day) }) : text;
}
