// The result of a trial or a run: what was written, and how it meets the criteria.

import { address } from "./api.js";
import { h } from "./dom.js";
import { badge, icon, mark, ticked } from "./parts.js";
import { state } from "./state.js";
import { duration, number, short, t } from "./words.js";

export function resultPanel(result, ...below) {
  const papers = result.deliverables.map(paper);
  return h(
    "div.columns.even",
    h("div.stack", papers.length ? papers : h("p.empty", t("result.none"))),
    h("div.stack", result.verdict && checklist(result.verdict), below),
  );
}

export const cost = ({ tokens, durationMs }) =>
  [
    tokens > 0 && t("tokens.count", { count: number(tokens) }),
    durationMs > 0 && duration(durationMs / 1000),
  ].filter(Boolean);

function paper({ name, html, tables, text, cut }, index) {
  const body = h(
    "div.prose",
    { tabindex: 0, role: "region", "aria-label": name ?? t("deliverable") },
    tables?.map(table),
    text && h("pre", text),
  );
  // The only HTML that the page takes in, made by the server's sanitiser.
  if (html) body.innerHTML = html;
  const download =
    name && h("a", { href: address("download", { ...state.fields, index }), download: name }, t("download"));
  return h(
    "article.card.paper",
    h("header", icon("file"), h("h3.grow", name ?? t("deliverable")), download),
    body,
    cut && h("p.hint", t("result.cut")),
  );
}

const table = ({ columns, rows }) =>
  h(
    "table",
    h(
      "thead",
      h(
        "tr",
        columns.map((name) => h("th", name)),
      ),
    ),
    h(
      "tbody",
      rows.map((row) =>
        h(
          "tr",
          row.map((cell) => h("td", cell)),
        ),
      ),
    ),
  );

function checklist({ criteria, findings }) {
  const listed = new Set(criteria.map((item) => item.id));
  const line = (result, statement, how, evidence, kind) =>
    h(
      "li",
      mark(result),
      h(
        "div.grow",
        h("p", statement, kind === "should" && [" ", badge(t(kind))]),
        h("p.hint", how && h("span.how", how), ticked(short(evidence ?? ""))),
      ),
    );
  return h(
    "article.card.stack",
    h("h3", t("brief.criteria")),
    h(
      "ul.criteria",
      criteria.map((item) =>
        line(
          item.result,
          item.statement,
          t(item.result === "unverified" ? "unverified" : `by.${item.by}`),
          item.evidence,
          item.kind,
        ),
      ),
      findings
        .filter((item) => !listed.has(item.acceptance))
        .map((item) => line("unmet", item.statement, "", item.evidence)),
    ),
  );
}
