// Everything that changes the brain or its file. Requests go one after another, in their order.

import { same } from "./dom.js";
import { call, forget, set, state, take, tell } from "./store.js";

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @param {Failure} failure */
export const failureWords = ({ problems, error }) => problems[0]?.message ?? error;

/** Gives null, having said why, if the server refuses.
 * @param {string} name @param {() => object} [args] @returns {Promise<Status | null>} */
export function act(name, args = () => ({})) {
  const done = queue.then(async () => {
    const { data, failure } = await call(name, args());
    if (failure) tell(failureWords(failure), true);
    else if (state.notice?.isError) set({ notice: null });
    take(data);
    return data;
  });
  queue = done;
  return done;
}

/** @param {object} args */
export const atRevision = (args) => () => ({ revision: state.status.revision, ...args });

/** @param {Change} change @param {string} [box] */
export async function commit(change, box) {
  const { trial } = state;
  const status = await act("change", atRevision({ change, box }));
  // A trial that is taken stays on show until the new text is.
  if (state.trial === trial && (!status || status.revision === trial?.revision)) tryOut(null);
  return status;
}

/** A second click of a double click would hit whatever has moved into that place.
 * @param {Change} change */
export const onClick = (change) => (/** @type {MouseEvent} */ event) => {
  if (event.detail < 2) commit(change);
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
 * @param {Change} change @param {number} value @param {number} step @param {string[]} keys */
export function nudging(change, value, step, keys) {
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (!keys.includes(event.key)) return;
    event.preventDefault();
    const way = ["ArrowUp", "ArrowRight"].includes(event.key) ? 1 : -1;
    const latest = state.trial && tried(change.key ?? [], change.index ?? 0, state.brain.revision);
    const next = (latest ?? value) + way * step * (event.shiftKey ? 10 : 1);
    tryOut({ ...change, value: snapped(next, step) });
  };
  /** @param {KeyboardEvent} event */
  const onkeyup = (event) => keys.includes(event.key) && keepTrial();
  return { onkeydown, onkeyup };
}

export function keepTrial() {
  if (state.trial?.change.edit === "number") commit(state.trial.change);
}

/** @param {Status} status */
export const backupWords = ({ backup }) =>
  backup ? ` The other version is kept as ${backup}.` : "";

export async function save() {
  // A number counts as typed once its box is left.
  const box = document.activeElement;
  if (box instanceof HTMLInputElement) {
    box.blur();
    box.focus();
  }
  const status = await act("save");
  const isTyping = Object.keys(state.drafts).length > 0;
  const note = isTyping ? " Text that you have typed but not applied is not in it: see File." : "";
  if (status) tell(`Saved ${status.file}.${backupWords(status)}${note}`);
}

/** @param {"undo" | "redo"} way */
export async function step(way) {
  const label = state.status[way];
  tryOut(null);
  if ((await act(way)) && label) tell(`${way === "undo" ? "Undid" : "Redid"} ${label}.`);
}
