// Errors and warnings, each with the control that mends it.

import { h } from "./dom.js";
import { actions, notice, ticked } from "./parts.js";
import { link, state } from "./state.js";
import { knows, t } from "./words.js";

// By code, the mends that may help. Each page gives the controls for those that it can offer.
const MENDS = {
  settings: /^(MODEL-|SETTINGS-|SEND-|SOURCE-(REFUSED|UNREACHABLE)|FORGE-LLM-)/,
  folder: /^(STUDIO-FOLDER-GONE|FORGE-READ-|MOUNT-|INPUT-|RUN-(INPUT|MOUNT|SOURCE)-|FORGE-BRIEF-)/,
  brief: /^(FORGE-(BRIEF|BLUEPRINT|BUDGET)-|MODEL-CONTEXT-|RUN-INPUT-TOO-)/,
  plan: /^(FORGE-VALIDATION-|QUERY-|COLUMN-|REPORT-|RUN-(CONTRACT|STEP)-)/,
  removals: /^RUN-EXPORT-SUSPECT/,
  allow: /^SOURCE-NOT-ALLOWED/,
  trust: /^STUDIO-LAUNCHER-EDITED/,
  home: /^FORGE-(SESSION-(CORRUPT|UNKNOWN)|SOURCE-UNREADABLE|TEAM-UNREADABLE)/,
};

const worded = (kind, code) => knows(`${kind}.${code}`) && t(`${kind}.${code}`);
const said = (text) => text && h("p", ticked(/[.?!…]$/.test(text) ? text : `${text}.`));

// What the engine says in no language but English is kept for whoever helps the reader.
const details = (message) =>
  message && h("details", h("summary", t("error.details")), h("p.hint", { lang: "en" }, message));

function controls(code, offered) {
  const away = (href, label) => h("a.button.small", { href }, t(label));
  const all = {
    settings: state.name !== "settings" && away(link("settings"), "settings.open"),
    home: state.name !== "home" && away("#", "home.back"),
    ...offered,
  };
  return Object.keys(MENDS).map((mend) => MENDS[mend].test(code) && all[mend]);
}

// `offered` holds controls by the name of their mend.
export function problem(error, offered = {}) {
  if (!error) return null;
  const { code, cause, wayOut, message } = error;
  // The page knows best where its own steps are mended, and the engine knows best otherwise.
  const [help, isOfTheSteps] = [worded("help", code), MENDS.brief.test(code) || MENDS.plan.test(code)];
  return h(
    "div.notice.bad",
    { role: "alert" },
    h("strong", worded("error", code) || t("error")),
    said(cause),
    said(isOfTheSteps ? help || wayOut : wayOut || help),
    actions(controls(code, offered)),
    !cause && details(message),
  );
}

export function warning({ code, cause, wayOut, message }) {
  const own = worded("warning", code);
  return notice(
    "warn",
    own ? said(own) : [said(cause || t("warning")), said(wayOut)],
    actions(controls(code)),
    !cause && details(message),
  );
}

// A rule's message names keys and formats, so the page says it in its own words, of the card named `name`.
export function diagnostic(item, name, control) {
  const isError = item.severity === "error";
  const text = worded("rule", item.code) || t(isError ? "rule.error" : "rule.warning");
  return h(
    `div.notice.${isError ? "bad" : "warn"}`,
    { role: isError && "alert" },
    name && h("strong", name),
    h("p", text),
    actions(control),
    details(item.message),
  );
}
