// Describe: the interview as a conversation, then the brief.

import { underWay } from "./activity.js";
import { briefCard, otherFolder } from "./brief.js";
import { editable, send } from "./changes.js";
import { h } from "./dom.js";
import { actions, button, form, input, intro, submitOnEnter, ticked } from "./parts.js";
import { act, draft, showStep, state } from "./state.js";
import { t } from "./words.js";

export function describeStep(view, current) {
  const { live } = view;
  const busy = h("div", live.busy && underWay(live, "pause"));
  const history =
    view.answers.length > 0 && h("details", h("summary", t("talk.history")), conversation(view));
  if (!current)
    return h(
      "div.narrow.stack",
      intro(t("brief.title"), t("brief.lead")),
      view.brief && briefCard(view.brief, view),
      busy,
      actions(button(t("continue"), () => showStep(null), "primary")),
      history,
    );
  if (live.confirming && (live.question || live.busy))
    return h(
      "div.narrow.stack",
      intro(t("brief.confirm"), t("brief.confirm.lead")),
      briefCard(live.draft, view),
      busy,
      actions(button(t("brief.yes"), () => live.question && send([], true), "primary")),
      history,
    );
  return h(
    "div.narrow.stack",
    intro(t("talk.title"), t("talk.lead")),
    conversation(view, live.question),
    busy,
    live.question || live.busy
      ? composer(view)
      : actions(button(t("resume"), () => act("resume"), "primary", { "data-focus": true })),
  );
}

function conversation({ record, answers, live, brief }, open) {
  const exchange = ({ topic, question, answer }) => {
    const said = h("p.mine", answer || t("say.unknown"));
    const canChange = live.question || brief;
    return [
      h("p.theirs", ticked(question)),
      canChange ? editable({ part: "answer", name: topic, value: answer }, question, said) : said,
    ];
  };
  return h(
    "div.talk",
    { role: "log" },
    record.need && h("p.mine", record.need),
    answers.map(exchange),
    open && h("p.theirs", ticked(open.text)),
  );
}

function readyAnswers({ topic, options }) {
  if (topic.startsWith("network")) return [t("say.yes"), t("say.no")];
  if (topic.startsWith("data")) return [t("say.yes"), t("say.no"), t("say.unknown")];
  return [...options, t(topic.startsWith("must") ? "say.nothing" : "say.unknown")];
}

function composer(view) {
  const { question } = view.live;
  const text = draft("answer");
  const answer = (words, done) => question && act("answer", { topic: question.topic, text: words }, done);
  const offer = (words) =>
    button(words, () => answer(words, () => document.getElementById("answer")?.focus()), "small");
  const attributes = {
    id: "answer",
    rows: 1,
    required: true,
    "aria-label": t("talk.answer"),
    placeholder: t("talk.answer"),
  };
  return form(
    "composer",
    () => answer(text.get(), () => !state.view.live.error && text.clear()),
    h(
      "div.row",
      input("textarea", text, { ...attributes, onkeydown: submitOnEnter, "data-focus": true }),
      button(t("send"), null, "primary"),
    ),
    actions(
      question && readyAnswers(question).map(offer),
      question && button(t("folder.other"), () => otherFolder(view), "small.quiet"),
    ),
  );
}
