// The home page: a new need, the teams and the sessions.

import { underWay } from "./activity.js";
import { chooseFolder, folderInput } from "./chooser.js";
import { confirm } from "./confirmation.js";
import { h } from "./dom.js";
import { runBadge } from "./history.js";
import { actions, badge, button, field, form, icon, input, submitOnEnter } from "./parts.js";
import { modelForm } from "./settings.js";
import { act, draft, go, link } from "./state.js";
import { knows, moment, schedule, t } from "./words.js";

const TONES = { Verdict: "warn", Ready: "accent", Promoted: "good" };

export function homePage(view) {
  const open = (folder) => act("open", { folder }, () => go("team", { folder }));
  const openFolder = () => chooseFolder(t("home.open.title"), view.folder, open);
  return h(
    "div.home",
    h("header.hero", h("h1", { tabindex: -1 }, t("home.title")), h("p", t("home.lead"))),
    view.model ? newNeed(view) : modelForm(view, t("model.title")),
    h(
      "section",
      h("header.heading", h("h2", t("home.teams")), button(t("home.open"), openFolder, "small")),
      rows(view.teams.map(teamRow), t("home.teams.none", { folder: view.teamsFolder })),
    ),
    h(
      "section",
      h("header.heading", h("h2", t("home.sessions"))),
      rows(
        view.sessions.map((session) => sessionRow(session, view)),
        t("home.sessions.none"),
      ),
    ),
  );
}

function newNeed({ folder: here, model, live }) {
  const [need, folder] = [draft("need"), draft("folder", here)];
  const begin = () =>
    act("begin", { need: need.get(), folder: folder.get() }, (slug) => {
      if (!slug) return;
      need.clear();
      go("session", { slug });
    });
  const asked = { id: "need", rows: 2, required: true, placeholder: t("home.example"), "data-focus": true };
  const name = model.provider === "local" ? t("provider.local") : model.name;
  return form(
    "card.stack",
    begin,
    field(t("home.need"), input("textarea.large", need, { ...asked, onkeydown: submitOnEnter })),
    field(
      t("home.folder"),
      folderInput(t("home.folder"), folder, { id: "folder" }),
      h("p.hint", t("home.folder.hint"), " ", h("a", { href: link("settings") }, t("reading.add"))),
    ),
    live.busy
      ? underWay(live, "pause")
      : actions(
          button(t("home.begin"), null, "primary"),
          h("a.hint", { href: link("settings") }, t("home.model", { name })),
        ),
  );
}

const rows = (items, otherwise) => (items.length ? h("ul.rows", items) : h("p.empty", otherwise));

function row(href, title, details, status, control) {
  const words = h("span.grow", h("strong", title), h("span.hint", details.filter(Boolean).join(" · ")));
  return h("li", h("a", { href }, words, status, !control && icon("next")), control);
}

function teamRow(team) {
  const details = [
    team.time ? t("team.ran", { time: moment(team.time) }) : t("team.never"),
    team.schedule &&
      (team.standing === "on" ? schedule(team.schedule) : t(`schedule.${team.standing ?? "off"}`)),
    team.path,
  ];
  return row(link("team", { folder: team.path }), team.title, details, runBadge(team));
}

function sessionRow({ slug, title, state: reached, createdAt, read, busy }, { noFiles }) {
  const label = t(busy ? "working" : knows(`state.${reached}`) ? `state.${reached}` : "state.Unknown");
  const name = title || slug;
  const question = { title: t("delete.title", { name }), text: t("delete.text"), label: t("delete") };
  const remove = () => confirm(question, () => act("delete", { slug }));
  return row(
    link("session", { slug }),
    name,
    [createdAt && t("home.started", { time: moment(createdAt) }), read !== noFiles && read],
    badge(label, busy ? "accent" : TONES[reached]),
    button(t("delete"), remove, "small.quiet.danger", { "aria-label": t("delete.named", { name }) }),
  );
}
