// The frame around every page.

import { chooser } from "./chooser.js";
import { confirmation } from "./confirmation.js";
import { h, patch } from "./dom.js";
import { homePage } from "./home.js";
import { problem } from "./problems.js";
import { trustControl } from "./schedule.js";
import { settingsPage } from "./settings.js";
import { start, state } from "./state.js";
import { teamPage } from "./team.js";
import { wizardPage } from "./wizard.js";
import { t } from "./words.js";

const PAGES = { home: homePage, session: wizardPage, team: teamPage, settings: settingsPage };

let before = {};

function draw() {
  const content = state.view && PAGES[state.name]?.(state.view);
  const brand = h("a.brand", { href: "#" }, h("img", { src: "/static/mark.svg", alt: "" }), "Orkeon Studio");
  patch(document.getElementById("page"), [
    h("header.top", brand, state.name !== "home" && h("a", { href: "#" }, t("home.back"))),
    h(
      "main",
      { id: location.hash },
      h("div.alerts", problem(state.lost ?? state.refusal, { trust: trustControl() })),
      content,
    ),
    chooser(),
    confirmation(),
  ]);
  const title = document.querySelector("h1")?.textContent;
  document.title = state.name !== "home" && title ? `${title} – Orkeon Studio` : "Orkeon Studio";
  guide();
}

// A new page or step starts at its top and takes the keyboard; a new question or alert comes into sight.
function guide() {
  const find = (selector) => document.querySelector(selector);
  const now = {
    place: state.view && location.hash + find(".step")?.id,
    wanted: find("[data-focus]"),
    turns: document.querySelectorAll(".talk p").length,
    alert: find("[role=alert]")?.textContent,
  };
  const changed = (name) => now[name] && now[name] !== before[name];
  if (changed("place")) scrollTo(0, 0);
  if (changed("place") || changed("wanted"))
    (now.wanted ?? find(".step") ?? find("h1"))?.focus({ preventScroll: true });
  if (changed("turns")) find(".composer")?.scrollIntoView({ block: "nearest" });
  if (changed("alert")) find("[role=alert]").scrollIntoView({ block: "nearest" });
  before = now;
}

// The second click of a double click would land on whatever the first has brought up.
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("click", ignoreSecondClick, { capture: true });
start(draw);
