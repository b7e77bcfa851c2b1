// The picture of a plan, from top to bottom: the files read, the tasks in layers, the files written.

import { h, svg } from "./dom.js";
import { short, t } from "./words.js";

const [WIDTH, HEIGHT, GAP, ROW, MARGIN, LETTERS] = [172, 48, 14, 84, 30, 23];

export function graph(view, standing = () => "") {
  const nodes = nodesOf(view, standing);
  const rows = [];
  for (const node of nodes) {
    node.row = Math.max(node.kind === "input" ? -1 : 0, ...node.after.map((earlier) => earlier.row)) + 1;
    (rows[node.row] ??= []).push(node);
  }
  const filled = rows.filter(Boolean);
  const width = Math.max(1, ...filled.map((row) => row.length)) * (WIDTH + GAP) + 2 * MARGIN;
  const height = Math.max(1, filled.length) * ROW - (ROW - HEIGHT) + 4;
  filled.forEach((row, y) =>
    row.forEach((node, x) =>
      Object.assign(node, { x: width / 2 + (x - (row.length - 1) / 2) * (WIDTH + GAP), y: y * ROW + 2 }),
    ),
  );
  const tip = {
    id: "tip",
    viewBox: "0 0 8 8",
    refX: 6,
    refY: 4,
    markerWidth: 6,
    markerHeight: 6,
    orient: "auto",
  };
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, width, height, role: "img", "aria-label": t("graph") },
    svg("marker", tip, svg("path", { d: "M0 0L8 4L0 8z" })),
    nodes.flatMap((node) => node.after.map((earlier) => edge(earlier, node))),
    nodes.map(box),
  );
  return h("figure.graph", h("figcaption", t("graph")), picture);
}

// Each node comes after those that it needs.
function nodesOf({ plan, order, brief }, standing) {
  const files = (brief?.brief.files ?? []).map((path) => ({
    kind: "input",
    path,
    title: short(path),
    note: t("graph.input"),
    after: [],
  }));
  const [tasks, outputs] = [new Map(), []];
  let previous;
  for (const key of order) {
    const task = plan.tasks.find((item) => item.key === key);
    // Unless the crew is parallel, a task that names no other still comes after the one before it.
    const implied = plan.crew.process !== "parallel" && previous ? [previous] : [];
    const needs = task.dependencies?.map((name) => tasks.get(name)).filter(Boolean) ?? implied;
    const note = plan.agents.find((agent) => agent.key === task.agent)?.role ?? "";
    const reads = files.filter((file) => task.description.includes(file.path));
    previous = { kind: `task.${standing(key)}`, title: key, note, after: [...reads, ...needs] };
    tasks.set(key, previous);
    const path = task.deliverable?.path ?? task.deliverable;
    if (path) outputs.push({ kind: "output", title: short(path), note: t("deliverable"), after: [previous] });
  }
  const read = new Set([...tasks.values()].flatMap((node) => node.after));
  return [...files.filter((file) => read.has(file)), ...tasks.values(), ...outputs];
}

// An edge that skips a row goes round by the side, clear of the boxes between.
function edge(from, to) {
  const [half, middle] = [WIDTH / 2, HEIGHT / 2];
  const side = Math.max(from.x, to.x) + half + MARGIN * 1.3;
  const bend = (from.y + HEIGHT + to.y) / 2;
  const d =
    to.y - from.y > ROW
      ? `M${from.x + half} ${from.y + middle}C${side} ${from.y + middle} ${side} ${to.y + middle} ${to.x + half + 3} ${to.y + middle}`
      : `M${from.x} ${from.y + HEIGHT}C${from.x} ${bend} ${to.x} ${bend - 8} ${to.x} ${to.y - 3}`;
  return svg("path.edge", { d, "marker-end": "url(#tip)" });
}

function box({ kind, title, note, x, y }) {
  const fitted = (text) => (text.length > LETTERS ? `${text.slice(0, LETTERS - 1)}…` : text);
  return svg(
    `g.node.${kind}`,
    svg("title", `${title} · ${note}`),
    svg("rect", { x: x - WIDTH / 2, y, width: WIDTH, height: HEIGHT, rx: 10 }),
    svg("text", { x, y: y + 21 }, fitted(title)),
    svg("text.note", { x, y: y + 37 }, fitted(note)),
  );
}
