// What the page knows: the server's view of the current address, and what the user has typed but not sent.

import { get, post } from "./api.js";

// Short work is seen to end at once, and long work is not slowed by being watched.
const [FIRST_POLL_MS, BUSY_POLL_MS] = [200, 800];
const IDLE_POLL_MS = 5000;

export const state = {
  name: "",
  fields: {},
  view: null,
  lost: null,
  refusal: null,
  pending: false,
  step: null,
};

let draw;
let timer;
let pace = FIRST_POLL_MS;
// The step to show at the next address.
let arrival = null;
const extras = new Map();
// Answers may come out of order, or for an address that the user has left.
let asked = 0;
let heard = 0;

export const redraw = () => draw();
export const link = (name, fields) => `#${name}?${new URLSearchParams(fields)}`;

export function go(name, fields, step = null) {
  arrival = step;
  location.assign(link(name, fields));
}

// null: the step that the session has reached.
export function showStep(name) {
  state.step = name;
  draw();
}

export function start(drawing) {
  draw = drawing;
  addEventListener("hashchange", arrive);
  addEventListener("focus", refresh);
  arrive();
}

function arrive() {
  const [name, query] = location.hash.slice(1).split("?");
  const fields = Object.fromEntries(new URLSearchParams(query));
  Object.assign(state, { name: name || "home", fields, view: null, lost: null, refusal: null });
  [state.step, arrival] = [arrival, null];
  extras.clear();
  heard = asked;
  refresh();
}

async function refresh() {
  const before = JSON.stringify(state);
  await load();
  if (JSON.stringify(state) !== before) draw();
}

async function load() {
  const turn = ++asked;
  const news = await get(state.name, state.fields).then(
    (view) => ({ view, lost: null }),
    (lost) => ({ lost }),
  );
  if (turn <= heard) return;
  heard = turn;
  // A refusal is no longer news once the work has moved on.
  if (!state.pending && news.view && standing(news.view) !== standing(state.view)) state.refusal = null;
  Object.assign(state, news);
  clearTimeout(timer);
  pace = Math.min(pace * 1.15, BUSY_POLL_MS);
  timer = setTimeout(refresh, state.pending || state.view?.live?.busy ? pace : IDLE_POLL_MS);
}

const standing = (view) => [view?.mark, view?.record?.state, view?.runs?.[0]?.number].join();

// A view that is read when it is first shown, and again when `version` changes: {value}, {error} or {}.
export function extra(name, fields, version) {
  const key = JSON.stringify([name, fields, version]);
  if (!extras.has(key)) {
    extras.set(key, {});
    get(name, { ...state.fields, ...fields })
      .then(
        (value) => extras.set(key, { value }),
        (error) => extras.set(key, { error }),
      )
      .then(draw);
  }
  return extras.get(key);
}

// Asks for an action on the session or team at hand. `done` runs, with the answer, if it was not refused.
export async function act(name, fields = {}, done = () => {}, subject = state.fields) {
  if (state.pending) return;
  Object.assign(state, { pending: name, refusal: null });
  draw();
  clearTimeout(timer);
  pace = FIRST_POLL_MS;
  timer = setTimeout(refresh, BUSY_POLL_MS);
  try {
    const answer = await post(name, { ...subject, ...fields });
    // Drawn before the action has ended, the next question would refuse its answer.
    await load();
    state.step = null;
    done(answer);
  } catch (refusal) {
    state.refusal = refusal;
    await load();
  }
  state.pending = false;
  draw();
}

// Unlike an action, it does not wait for the one under way.
export const interrupt = (name) => post(name, state.fields).then(refresh, refresh);

// For a secret, which the browser must not store.
export function unsaved(initial = "") {
  let value = initial;
  return { get: () => value, set: (typed) => (value = typed), clear: () => (value = initial) };
}

// A value that outlives a reload or a closed tab. Each address has its own.
export function draft(name, initial = "", fields = state.fields) {
  const key = `${link(state.name, fields)}/${name}`;
  return {
    get: () => JSON.parse(localStorage.getItem(key)) ?? initial,
    set: (value) => localStorage.setItem(key, JSON.stringify(value)),
    clear: () => localStorage.removeItem(key),
  };
}
