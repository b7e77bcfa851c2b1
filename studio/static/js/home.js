// The home page: a new need, the teams and the sessions.

import { chooseFolder } from "./chooser.js";
import { h } from "./dom.js";
import {
  actions,
  badge,
  button,
  command,
  field,
  form,
  icon,
  input,
  problem,
  submitOnEnter,
  waiting,
} from "./parts.js";
import { act, draft, go, link, redraw, state } from "./state.js";
import { runBadge } from "./team.js";
import { knows, moment, schedule, t } from "./words.js";

const TONES = { Verdict: "warn", Ready: "accent", Promoted: "good" };

export function homePage(view) {
  const openFolder = () =>
    chooseFolder(t("home.open.title"), view.folder, (folder) => go("team", { folder }));
  return h(
    "div.home",
    h("header.hero", h("h1", { tabindex: -1 }, t("home.title")), h("p", t("home.lead"))),
    view.model ? newNeed(view) : noModel(view),
    h(
      "section",
      h("header.heading", h("h2", t("home.teams")), button(t("home.open"), openFolder, "small")),
      rows(view.teams.map(teamRow), t("home.teams.none", { folder: view.teamsFolder })),
    ),
    h(
      "section",
      h("header.heading", h("h2", t("home.sessions"))),
      rows(view.sessions.map(sessionRow), t("home.sessions.none")),
    ),
  );
}

function newNeed(view) {
  const [need, folder] = [draft("need"), draft("folder", view.folder)];
  const begin = () =>
    act("begin", { need: need.get(), folder: folder.get() }, (slug) => {
      need.clear();
      go("session", { slug });
    });
  const browse = () =>
    chooseFolder(t("home.folder"), folder.get(), (path) => {
      folder.set(path);
      redraw();
    });
  const asked = { id: "need", rows: 2, required: true, placeholder: t("home.example"), "data-focus": true };
  return form(
    "card.stack",
    begin,
    field(t("home.need"), input("textarea.large", need, { ...asked, onkeydown: submitOnEnter })),
    field(
      t("home.folder"),
      h(
        "div.row",
        input("input", folder, { id: "folder", spellcheck: "false" }),
        button(t("browse"), browse),
      ),
      h("p.hint", t("home.folder.hint")),
    ),
    actions(
      button(t("home.begin"), null, "primary"),
      state.pending ? waiting(t("home.reaching")) : h("span.hint", t("home.model", { name: view.model })),
    ),
  );
}

const noModel = (view) =>
  h(
    "section.card.stack",
    h("h2", t("model.title")),
    view.problem && problem({ code: "settings", message: view.problem }),
    h("p", t("model.ask")),
    command("orkeon init"),
    h("p", t("model.local")),
    command("orkeon init --provider local"),
    h("p.hint", t("model.later")),
  );

const rows = (items, otherwise) => (items.length ? h("ul.rows", items) : h("p.empty", otherwise));

const row = (href, title, details, status) =>
  h(
    "li",
    h(
      "a",
      { href },
      h("span.grow", h("strong", title), h("span.hint", details.filter(Boolean).join(" · "))),
      status,
      icon("next"),
    ),
  );

function teamRow(team) {
  const details = [
    team.time ? t("team.ran", { time: moment(team.time) }) : t("team.never"),
    team.schedule && schedule(team.schedule),
  ];
  return row(link("team", { folder: team.path }), team.title, details, runBadge(team.status));
}

function sessionRow({ slug, title, state: reached, updatedAt, busy }) {
  const label = t(busy ? "working" : knows(`state.${reached}`) ? `state.${reached}` : "state.Unknown");
  return row(
    link("session", { slug }),
    title || slug,
    [moment(updatedAt)],
    badge(label, busy ? "accent" : TONES[reached]),
  );
}
