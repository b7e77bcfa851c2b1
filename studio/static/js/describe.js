// Describe: the interview as a conversation, then the brief.

import { activity } from "./activity.js";
import { briefCard } from "./brief.js";
import { h } from "./dom.js";
import { actions, button, form, input, intro, submitOnEnter, ticked, waiting } from "./parts.js";
import { act, draft } from "./state.js";
import { t } from "./words.js";

export function describeStep(view, current) {
  const { live, record } = view;
  const talk = record.need ? [{ role: "user", text: record.need }, ...view.talk] : view.talk;
  const history = h("details", h("summary", t("talk.history")), conversation(talk));
  if (!current)
    return h(
      "div.narrow.stack",
      intro(t("brief.title")),
      view.brief && briefCard(view.brief, record.read),
      history,
    );

  const answer = (text, done) => live.question && act("answer", { topic: live.question.topic, text }, done);
  if (live.draft && (live.question || live.busy)) {
    return h(
      "div.narrow.stack",
      intro(t("brief.confirm"), t("brief.confirm.lead")),
      h("div.alerts", live.refused && h("div.notice.bad", { role: "alert" }, h("p", ticked(live.refused)))),
      briefCard(live.draft, record.read, answer),
      actions(
        button(t("brief.yes"), () => answer("yes"), "primary"),
        live.busy && waiting(t("working")),
      ),
      history,
    );
  }
  return h(
    "div.narrow.stack",
    intro(t("talk.title"), t("talk.lead")),
    conversation(talk),
    h("div", live.busy && waiting(activity(live))),
    live.question || live.busy
      ? composer(live.question, answer)
      : actions(button(t("resume"), () => act("resume"), "primary", { "data-focus": true })),
  );
}

const conversation = (talk) =>
  h(
    "div.talk",
    { role: "log" },
    talk.map(({ role, text }) =>
      h(`p.${role === "user" ? "mine" : "theirs"}`, role === "user" ? text : ticked(text)),
    ),
  );

function readyAnswers(topic) {
  if (topic === "network") return ["say.yes", "say.no"];
  return [/^(must\.[1-9]|should|constraints)/.test(topic) ? "say.nothing" : "say.unknown"];
}

function composer(question, answer) {
  const text = draft("answer");
  const offer = (key) => {
    const send = () => answer(t(key), () => document.getElementById("answer")?.focus());
    return button(t(key), send, "small");
  };
  const attributes = {
    id: "answer",
    rows: 1,
    required: true,
    "aria-label": t("talk.answer"),
    placeholder: t("talk.answer"),
  };
  return form(
    "composer",
    () => answer(text.get(), text.clear),
    h(
      "div.row",
      input("textarea", text, { ...attributes, onkeydown: submitOnEnter, "data-focus": true }),
      button(t("send"), null, "primary"),
    ),
    actions(question && readyAnswers(question.topic).map(offer)),
  );
}
