// Adding a destination, a mailbox or a database. What is typed holds a secret, so the browser stores none of it.

import { h } from "./dom.js";
import { actions, button, field, form, input, notice, part, select, tick } from "./parts.js";
import { problem } from "./problems.js";
import { act, unsaved } from "./state.js";
import { knows, t } from "./words.js";

const SECRET = { type: "password", autocomplete: "new-password" };

// Each kind is an action, with the fields that it takes beside its name.
const KINDS = {
  sending: {
    mail: {
      to: { type: "email", multiple: true },
      sender: { type: "email" },
      server: {},
      password: { ...SECRET, required: false },
    },
    destination: { address: SECRET },
  },
  reading: {
    mailbox: { server: {}, user: {}, password: SECRET },
    database: { server: {}, database: {}, user: {}, password: { ...SECRET, required: false } },
  },
};

const typed = { sending: unsaved({ kind: "mail" }), reading: unsaved({ kind: "mailbox" }) };
// {name, fault}: what was last saved, and why it cannot be used yet.
const outcomes = { sending: unsaved({}), reading: unsaved({}) };

// `purpose` is "sending" or "reading". `added` is told the name of what was saved and works.
export function accountForm(purpose, added = () => {}, suggested = "") {
  const [slot, outcome] = [typed[purpose], outcomes[purpose]];
  const { kind, unencrypted } = slot.get();
  const fields = Object.entries({ name: {}, ...KINDS[purpose][kind] });
  const value = (key) => part(slot, key, key === "name" ? suggested : "");
  const word = (key) => t(knows(`${kind}.${key}`) ? `${kind}.${key}` : `account.${key}`);
  const entry = ([key, attributes]) =>
    field(
      word(key),
      input("input", value(key), {
        id: `${kind}-${key}`,
        required: true,
        autocomplete: "off",
        ...attributes,
      }),
      h("p.hint", word(`${key}.hint`)),
    );
  const done = (fault) => {
    outcome.set({ name: value("name").get().trim(), fault });
    if (fault) return;
    added(outcome.get().name);
    slot.clear();
  };
  const save = () => {
    const given = Object.fromEntries(fields.map(([key]) => [key, value(key).get()]));
    outcome.clear();
    act(kind, kind === "database" ? { ...given, unencrypted } : given, done, {});
  };
  const kinds = Object.keys(KINDS[purpose]).map((name) => [name, t(`kind.${name}`)]);
  const choice = { get: () => kind, set: (kind) => slot.set({ kind }) };
  const { name, fault } = outcome.get();
  return form(
    "stack",
    save,
    field(t(`${purpose}.kind`), select(choice, { id: `${purpose}-kind` }, kinds)),
    h("div.pairs", fields.map(entry)),
    kind === "database" && tick(t("database.unencrypted"), part(slot, "unencrypted", false)),
    h(
      "div.alerts",
      name && (fault ? problem(fault, { settings: null }) : notice("good", t(`${purpose}.saved`, { name }))),
    ),
    actions(button(t(`${purpose}.save`))),
  );
}
