// The brief and its criteria. Given `answer`, each criterion can be changed, in the interview's own shorthand.

import { h } from "./dom.js";
import { actions, badge, button, fact, form, input, select } from "./parts.js";
import { draft, redraw } from "./state.js";
import { short, t } from "./words.js";

const kinds = () => ["must", "should"].map((kind) => [kind, t(kind)]);

export function briefCard({ brief, checks, assumed }, folder, answer) {
  const inputs = [
    ...(brief.files ?? []).map(short),
    ...(brief.inputs ?? []).map((item) => `${item.name} = ${item.example ?? ""}`),
  ];
  const criteria = brief.acceptance.map((item) =>
    criterion(item, checks[item.id], assumed.includes(item.id), answer),
  );
  return h(
    "article.card.stack",
    h(
      "dl.facts",
      fact(t("goal"), brief.goal),
      fact(t("brief.folder"), brief.files && folder),
      fact(t("brief.inputs"), inputs.join(", ")),
      fact(t("brief.sample"), brief.sample?.initialContext),
      fact(t("hosts"), brief.hosts?.join(", ")),
      fact(t("brief.output"), brief.expectedOutput?.description),
      fact(t("brief.constraints"), brief.constraints?.join("; ")),
    ),
    h("h3", t("brief.criteria")),
    h("ul.criteria", criteria),
    answer && addition(answer),
  );
}

function criterion(item, checks, assumed, answer) {
  const change = draft(`criterion/${item.id}`, null);
  if (answer && change.get() !== null) return h("li", rewording(item, change, answer));
  const how = !checks.length ? "brief.judged" : item.partial ? "brief.partly" : "brief.checked";
  const edit = () => {
    change.set(item.statement);
    redraw();
    document.getElementById(`reword-${item.id}`).focus();
  };
  return h(
    "li",
    badge(t(item.kind), item.kind === "must" ? "accent" : ""),
    h(
      "div.grow",
      h("p", item.statement),
      h("p.hint", assumed && `${t("brief.assumed")} `, t(how, { checks: short(checks.join("; ")) })),
    ),
    answer && button(t("edit"), edit, "small.quiet", { "aria-label": `${t("edit")}: ${item.statement}` }),
  );
}

function rewording(item, change, answer) {
  const other = item.kind === "must" ? "should" : "must";
  const cancel = () => {
    change.clear();
    redraw();
  };
  // New words drop the criterion's checks, so the same words are not sent again.
  const save = () =>
    change.get() === item.statement ? cancel() : answer(`${item.id}: ${change.get()}`, change.clear);
  return form(
    "stack.grow",
    save,
    input("input", change, { id: `reword-${item.id}`, required: true, "aria-label": t("brief.criterion") }),
    actions(
      button(t("save"), null, "small.primary"),
      button(t("cancel"), cancel, "small"),
      button(t(`brief.make.${other}`), () => answer(`${item.id} ${other}`, change.clear), "small.quiet"),
      button(t("remove"), () => answer(`drop ${item.id}`, change.clear), "small.quiet.danger"),
    ),
  );
}

function addition(answer) {
  const [kind, words] = [draft("addition/kind", "must"), draft("addition")];
  const others = ["constraint", "goal", "output", "files"].map((name) => [name, t(`brief.set.${name}`)]);
  return form(
    "row.wrap",
    () => answer(`${kind.get()}: ${words.get()}`, words.clear),
    select(kind, { "aria-label": t("brief.add.kind") }, [...kinds(), ...others]),
    input("input", words, { required: true, "aria-label": t("brief.add"), placeholder: t("brief.add") }),
    button(t("apply")),
  );
}
