// Choosing a model, and the places to which results can be sent.

import { accountForm } from "./accounts.js";
import { h } from "./dom.js";
import { actions, button, fact, field, form, input, intro, notice, part, select } from "./parts.js";
import { problem } from "./problems.js";
import { act, unsaved } from "./state.js";
import { t } from "./words.js";

// What each provider is asked for, and whether it must be given.
const PROVIDERS = {
  local: {},
  openai: { key: true, name: false },
  anthropic: { key: true, name: false },
  ollama: { address: false, name: false },
  custom: { address: true, name: true, key: false },
};

const typed = unsaved({});
const saved = unsaved(false);

export const settingsPage = (view) =>
  h(
    "div.narrow.stack",
    h("h1", { tabindex: -1 }, t("settings")),
    modelForm(view, t("model.change")),
    saved.get() &&
      notice("good", h("p", t("model.saved")), actions(button(t("back"), () => history.back(), "small"))),
    accounts("reading", [...view.mailboxes, ...view.databases]),
    accounts("sending", view.destinations),
  );

const accounts = (purpose, names) =>
  h(
    "section.card.stack",
    { "aria-label": t(`${purpose}.add`) },
    intro(t(`${purpose}.add`), t(`${purpose}.lead`)),
    h("dl.facts", fact(t("account.known"), names.join(", "))),
    accountForm(purpose),
  );

export function modelForm({ model, problem: fault }, title) {
  const provider = typed.get().provider ?? model?.provider ?? "local";
  const values = {
    address: "",
    name: "",
    key: "",
    ...(provider === model?.provider && model),
    ...typed.get(),
    provider,
  };
  const slot = { get: () => values, set: typed.set };
  const entry = ([name, required]) =>
    field(
      t(`model.${name}`),
      input("input", part(slot, name), {
        id: `model-${name}`,
        type: name === "key" ? "password" : "text",
        required,
        autocomplete: "off",
        placeholder: !required && t(`model.${name}.optional`),
      }),
      name === "key" && h("p.hint", t("model.key.hint")),
    );
  const done = () => {
    typed.clear();
    saved.set(Boolean(model));
  };
  const choice = { get: () => provider, set: (provider) => typed.set({ provider }) };
  const providers = Object.keys(PROVIDERS).map((name) => [name, t(`provider.${name}`)]);
  return form(
    "card.stack",
    () => act("model", values, done),
    intro(title, t("model.lead")),
    fault && problem(fault),
    field(
      t("model.provider"),
      select(choice, { id: "provider" }, providers),
      h("p.hint", t(`provider.${provider}.hint`)),
    ),
    Object.entries(PROVIDERS[provider]).map(entry),
    actions(button(t("model.save"), null, "primary")),
  );
}
