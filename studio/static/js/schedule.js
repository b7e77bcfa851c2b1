// Whether this computer's scheduler has a team's schedule, and the button that changes that.

import { h } from "./dom.js";
import { actions, button, notice } from "./parts.js";
import { act, state } from "./state.js";
import { schedule, t } from "./words.js";

function turn(on, trusted = false) {
  const { path } = state.view.team ?? state.view;
  act("schedule", { on, trusted }, undefined, { folder: path });
}

export const trustControl = () => button(t("schedule.trust"), () => turn(true, true), "small");

export function scheduleSwitch({ schedule: when, standing }) {
  if (!standing || (!when && standing === "off")) return null;
  return notice(
    `switch.${standing === "on" ? "good" : "warn"}`,
    h(
      "div.grow",
      h("strong", t(`schedule.${standing}`)),
      h("p", t(`schedule.${standing}.text`, { when: schedule(when) })),
    ),
    actions(
      when && standing !== "on" && button(t(`schedule.${standing}.mend`), () => turn(true), "small.primary"),
      standing !== "off" && button(t("schedule.stop"), () => turn(false), "small"),
    ),
  );
}
