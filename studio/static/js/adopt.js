// Adopt: where the team goes, when it runs, who is told, and whether its trial is kept as a test.

import { h } from "./dom.js";
import { actions, button, fact, form, intro, mark, part, tick } from "./parts.js";
import {
  chosen,
  homeField,
  newDestination,
  placementDraft,
  placementForm,
  spared,
  timingFacts,
  timingFields,
} from "./placement.js";
import { scheduleSwitch } from "./schedule.js";
import { act, link } from "./state.js";
import { t } from "./words.js";

export function adoptStep(view) {
  const { record, team } = view;
  if (record.state !== "Promoted" || !team) return adoption(view);
  return h(
    "div.narrow.stack",
    h(
      "header.verdict.met",
      { role: "status" },
      mark("met"),
      h("div.grow", h("h2", t("adopted")), h("p", t("adopted.lead"))),
    ),
    h("div.alerts", spared(view.live)),
    h(
      "article.card.stack",
      h("dl.facts", fact(t("adopt.folder"), team.path), timingFacts(team)),
      scheduleSwitch(team),
      actions(h("a.button.primary", { href: link("team", { folder: team.path }) }, t("adopted.open"))),
    ),
    placementForm(team, view.destinations),
  );
}

function adoption({ team, brief, result, destinations, suggestedFolder }) {
  const { schedule, destination } = brief.brief;
  const slot = placementDraft(team ?? { path: suggestedFolder, schedule, send: [destination] }, destinations);
  const keep = part(slot, "keep", false);
  const canKeep = Boolean(result && !result.absent && !result.edited);
  const fields = () => ({ ...chosen(slot), ...(team && { to: team.path }), keep: canKeep && keep.get() });
  return h(
    "div.narrow.stack",
    intro(t(team ? "adopt.again" : "adopt.title"), t(result ? "adopt.lead" : "adopt.lead.untried")),
    form(
      "card.stack",
      () => act("promote", fields(), slot.clear),
      !team && homeField(slot, t("adopt.folder.hint")),
      timingFields(slot, destinations),
      canKeep && h("div.field", tick(t("adopt.keep"), keep), h("p.hint", t("adopt.keep.hint"))),
      actions(button(t(team ? "adopt.update" : "adopt.go"), null, "primary")),
    ),
    newDestination(slot, destination),
  );
}
