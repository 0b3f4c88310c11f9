// Everything that changes the brain or its file. Requests go one after another, in their order.

import { same } from "./dom.js";
import { call, forget, set, state, take, tell } from "./store.js";

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @param {Failure} failure */
export const failureWords = ({ problems, error }) => problems[0]?.message ?? error;

/** Tells `words` once it is done. Gives null, having said why, if the server refuses.
 * @param {string} name @param {object | (() => object)} [args] @returns {Promise<Status | null>} */
export function act(name, args = {}, words = "") {
  const done = queue.then(async () => {
    const { data, failure } = await call(name, args instanceof Function ? args() : args);
    const kept = data?.backup ? ` The text that gave way is kept as ${data.backup}.` : "";
    if (failure) tell(failureWords(failure), true);
    else if (words || kept) tell((words + kept).trim());
    else if (state.notice?.isError) set({ notice: null });
    take(data);
    return data;
  });
  queue = done;
  return done;
}

/** @param {Promise<unknown> | undefined} request */
export const isLastInQueue = (request) => request === queue;

/** @param {object} args */
export const atRevision = (args) => () => ({ revision: state.status.revision, ...args });

/** @param {Change} change */
export async function commit(change) {
  const { trial } = state;
  const status = await act("change", atRevision({ change }));
  // A trial that is taken stays on show until the new text is.
  if (state.trial === trial && (!status || status.revision === trial?.revision)) tryOut(null);
  return status;
}

let lastClick = "";

/** Until the page is drawn anew, a second click would act on whatever has moved into that place.
 * @param {Change} change @param {() => void} [then] */
export const onClick = (change, then) => async () => {
  const click = JSON.stringify([change, state.drawn]);
  if (click === lastClick) return;
  lastClick = click;
  if (await commit(change)) then?.();
  else lastClick = "";
};

/** @param {Change | null} change */
export function tryOut(change) {
  const trial = change && { change, revision: state.status.revision };
  if (same(trial, state.trial)) return;
  if (trial?.revision !== state.trial?.revision) forget("curve");
  set({ trial });
}

/** The value that is being tried for a number in a view of this revision.
 * @param {Key} key @param {number} index @param {number} revision */
export function tried(key, index, revision) {
  const { change, revision: on } = state.trial ?? {};
  const isIt = change?.edit === "number" && change.index === index && same(change.key, key);
  return isIt && Number(on) >= revision ? Number(change.value) : null;
}

/** @param {number} value @param {number} step */
export const snapped = (value, step) => Number((Math.round(value / step) * step).toPrecision(12));

/** Arrow keys try a number while they are down, and letting go commits it.
 * A number that is typed counts from there, and keeps its last digits.
 * @param {Change} change @param {number} value @param {number} step @param {string[]} keys
 * @param {string} [box] */
export function nudging(change, value, step, keys, box = "") {
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (!keys.includes(event.key)) return;
    event.preventDefault();
    const way = ["ArrowUp", "ArrowRight"].includes(event.key) ? 1 : -1;
    const latest = state.trial && tried(change.key ?? [], change.index ?? 0, state.brain.revision);
    const typed = Number(state.drafts[box]?.text.replace(",", ".").replace("−", "-") || Number.NaN);
    const [from, grain] = Number.isFinite(typed) ? [typed, step / 1e6] : [value, step];
    const next = (latest ?? from) + way * step * (event.shiftKey ? 10 : 1);
    tryOut({ ...change, value: snapped(next, grain) });
  };
  /** @param {KeyboardEvent} event */
  const onkeyup = (event) => keys.includes(event.key) && keepTrial();
  return { onkeydown, onkeyup };
}

export function keepTrial() {
  if (state.trial?.change.edit === "number") commit(state.trial.change);
}

export const save = () => act("save", {}, `Saved ${state.status.file}.`);

/** @param {"undo" | "redo"} way */
export function step(way) {
  const label = state.status[way];
  tryOut(null);
  act(way, {}, label ? `${way === "undo" ? "Undid" : "Redid"} ${label}.` : "");
}
