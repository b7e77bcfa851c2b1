// The frame around every page.

import { chooser } from "./chooser.js";
import { h, patch } from "./dom.js";
import { homePage } from "./home.js";
import { problem } from "./parts.js";
import { start, state } from "./state.js";
import { teamPage } from "./team.js";
import { wizardPage } from "./wizard.js";
import { language, t } from "./words.js";

const PAGES = { home: homePage, session: wizardPage, team: teamPage };

let shownPlace = "";
let shownAlert = "";

function draw() {
  const content = state.view && PAGES[state.name]?.(state.view);
  const brand = h("a.brand", { href: "#" }, h("img", { src: "/static/mark.svg", alt: "" }), "Orkeon Studio");
  patch(document.getElementById("page"), [
    h("header.top", brand, state.name !== "home" && h("a", { href: "#" }, t("home.back"))),
    h("main", h("div.alerts", problem(state.lost ?? state.refusal)), content),
    chooser(),
  ]);
  const title = document.querySelector("h1")?.textContent;
  document.title = state.name !== "home" && title ? `${title} – Orkeon Studio` : "Orkeon Studio";
  guide();
}

// A new page or step starts at its top; the keyboard is never left nowhere; a new alert is never out of sight.
function guide() {
  const place = location.hash + (document.querySelector(".step")?.id ?? "");
  const moved = place !== shownPlace;
  if (moved) scrollTo(0, 0);
  if (moved || (document.activeElement === document.body && getSelection().isCollapsed)) {
    const target = document.querySelector("[data-focus]") ?? (moved && document.querySelector(".step, h1"));
    if (target) target.focus({ preventScroll: true });
  }
  const alert = document.querySelector("[role=alert]");
  if (alert && alert.textContent !== shownAlert) alert.scrollIntoView({ block: "nearest" });
  [shownPlace, shownAlert] = [place, alert?.textContent];
}

document.documentElement.lang = language;
start(draw);
