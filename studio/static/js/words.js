// Words, dates and numbers in the browser's language.

import en from "../texts/en.js";
import fr from "../texts/fr.js";

const TEXTS = { en, fr };
const locale = navigator.languages.find((tag) => tag.split("-")[0] in TEXTS) ?? "en";

export const language = locale.split("-")[0];
export const knows = (key) => Object.hasOwn(en, key);
export const t = (key, values = {}) => TEXTS[language][key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
export const number = (value) => value.toLocaleString(locale);
export const short = (text) => text.replace(/(?<!\S)\/(workspace|output)\//g, "");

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
