// What the page knows: the server's view of the current address, and what the user has typed but not sent.

import { get, post } from "./api.js";

const BUSY_POLL_MS = 350;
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
// Answers may come out of order, or for an address that the user has left.
let asked = 0;
let heard = 0;

export const redraw = () => draw();
export const link = (name, fields) => `#${name}?${new URLSearchParams(fields)}`;
export const go = (name, fields) => location.assign(link(name, fields));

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
  Object.assign(state, { name: name || "home", fields, view: null, lost: null, refusal: null, step: null });
  heard = asked;
  refresh();
}

async function refresh() {
  await load();
  draw();
}

async function load() {
  const turn = ++asked;
  const news = await get(state.name, state.fields).then(
    (view) => ({ view, lost: null }),
    (lost) => ({ lost }),
  );
  if (turn <= heard) return;
  heard = turn;
  Object.assign(state, news);
  clearTimeout(timer);
  timer = setTimeout(refresh, state.view?.live?.busy ? BUSY_POLL_MS : IDLE_POLL_MS);
}

// Asks for an action on the session or team at hand. `done` runs, with the answer, if it was not refused.
export async function act(name, fields = {}, done = () => {}) {
  if (state.pending) return;
  Object.assign(state, { pending: name, refusal: null });
  draw();
  try {
    const answer = await post(name, { ...state.fields, ...fields });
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

// A value that outlives a reload or a closed tab. Each address has its own.
export function draft(name, initial = "") {
  const key = `${link(state.name, state.fields)}/${name}`;
  return {
    get: () => JSON.parse(localStorage.getItem(key)) ?? initial,
    set: (value) => localStorage.setItem(key, JSON.stringify(value)),
    clear: () => localStorage.removeItem(key),
  };
}
