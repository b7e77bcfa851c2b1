// A session: the stepper, and the step that is shown.

import { adoptStep } from "./adopt.js";
import { composeStep } from "./compose.js";
import { describeStep } from "./describe.js";
import { h } from "./dom.js";
import { isEditing } from "./editor.js";
import { icon, problem, warnings } from "./parts.js";
import { showStep, state } from "./state.js";
import { isTrying, tryStep } from "./try.js";
import { t } from "./words.js";

const STEPS = { describe: describeStep, compose: composeStep, try: tryStep, adopt: adoptStep };
const NAMES = Object.keys(STEPS);

function reached(view) {
  const at = view.record.state;
  if (isTrying(view)) return "try";
  if (at === "Brief" || at === "Failed") return "describe";
  if (at === "Ready" || at === "Promoted") return "adopt";
  return ["Diagnose", "Verdict", "Abandoned"].includes(at) || (at === "Test" && view.tried)
    ? "try"
    : "compose";
}

export function wizardPage(view) {
  const { live, record } = view;
  const furthest = NAMES.indexOf(reached(view));
  const wanted = state.step ?? (isEditing(view) ? "compose" : "adopt");
  const shown = NAMES[Math.min(NAMES.indexOf(wanted), furthest)];
  // A refused edit is explained on its card.
  const explained = live.action === "edit" && live.error?.code === "FORGE-BLUEPRINT-INVALID";
  const stored = !live.action && record.error && { message: record.error.replace(/^[A-Z-]+: /, "") };
  return h(
    "div.wizard",
    h("h1", record.title || t("untitled")),
    h(
      "nav",
      { "aria-label": t("steps") },
      h(
        "ol.stepper",
        NAMES.map((name, n) => tab(name, n, furthest, shown)),
      ),
    ),
    h("div.alerts", problem(!explained && (live.error ?? stored)), warnings(live.warnings)),
    h(
      "section.step",
      { id: shown, tabindex: -1, "aria-label": t(shown) },
      STEPS[shown](view, shown === NAMES[furthest]),
    ),
  );
}

function tab(name, index, furthest, shown) {
  const onclick = () => showStep(name);
  const attributes = {
    type: "button",
    onclick,
    disabled: index > furthest,
    "aria-current": name === shown && "step",
  };
  const done = index < furthest;
  return h(
    `li.${done ? "done" : ""}`,
    h(
      "button",
      attributes,
      h("span.number", { "aria-hidden": "true" }, done ? icon("met") : `${index + 1}`),
      t(name),
    ),
  );
}
