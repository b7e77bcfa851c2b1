// A session: the stepper, and the step that is shown.

import { adoptStep } from "./adopt.js";
import { chooseFolder } from "./chooser.js";
import { composeStep } from "./compose.js";
import { describeStep } from "./describe.js";
import { h } from "./dom.js";
import { isEditing } from "./editor.js";
import { button, icon } from "./parts.js";
import { problem, warning } from "./problems.js";
import { act, showStep, state } from "./state.js";
import { isTrying, tryStep } from "./try.js";
import { t } from "./words.js";

const STEPS = { describe: describeStep, compose: composeStep, try: tryStep, adopt: adoptStep };
const NAMES = Object.keys(STEPS);

function reached(view) {
  const at = view.record.state;
  if (isTrying(view)) return "try";
  if (at === "Brief" || at === "Failed") return "describe";
  if (at === "Ready" || at === "Promoted") return "adopt";
  const isTried =
    ["Diagnose", "Verdict", "Abandoned"].includes(at) || (at === "Test" && (view.tried || view.result));
  return isTried ? "try" : "compose";
}

export function wizardPage(view) {
  const current = reached(view);
  // Earlier trials stay within reach after an edit.
  const furthest = Math.max(NAMES.indexOf(current), view.trials?.length ? NAMES.indexOf("try") : 0);
  const wanted = state.step ?? (isEditing(view) && current !== "describe" ? "compose" : current);
  const shown = NAMES[Math.min(NAMES.indexOf(wanted), furthest)];
  const tabs = NAMES.map((name, n) =>
    tab(name, n, { done: n < NAMES.indexOf(current), open: n <= furthest, shown }),
  );
  return h(
    "div.wizard",
    h("h1", view.record.title || t("untitled")),
    h("nav", { "aria-label": t("steps") }, h("ol.stepper", tabs)),
    h("div.alerts", alerts(view)),
    h(
      "section.step",
      { id: shown, tabindex: -1, "aria-label": t(shown) },
      STEPS[shown](view, shown === current),
    ),
  );
}

function alerts({ live, record, error, folderGone, brief, plan }) {
  const repoint = () => chooseFolder(t("home.folder"), record.read, (read) => act("resume", { read }));
  const offered = !live.busy &&
    !live.question && {
      folder: button(t("folder.other"), repoint, "small"),
      brief: brief && button(t("brief.open"), () => showStep("describe"), "small"),
      plan: plan && button(t("decide.edit"), () => showStep("compose"), "small"),
    };
  if (folderGone) return problem({ code: "STUDIO-FOLDER-GONE" }, offered);
  // A refused edit is explained on its card.
  const explained = live.action === "edit" && error?.code === "FORGE-BLUEPRINT-INVALID";
  return [!explained && problem(error, offered), live.warnings.map(warning)];
}

function tab(name, index, { done, open, shown }) {
  const attributes = {
    type: "button",
    onclick: () => showStep(name),
    disabled: !open,
    "aria-current": name === shown && "step",
  };
  const sign = h("span.number", { "aria-hidden": "true" }, done ? icon("met") : `${index + 1}`);
  return h(`li.${done ? "done" : ""}`, h("button", attributes, sign, t(name)));
}
