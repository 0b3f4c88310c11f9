// What the page knows, and how it asks the server for more.

import { same } from "./dom.js";

export const BINS = 480;

export const state = {
  status: /** @type {Status} */ (/** @type {unknown} */ (null)),
  brain: /** @type {Brain} */ (/** @type {unknown} */ (null)),
  isCutOff: false,
  view: "rules",
  part: /** @type {Key | null} */ (null),
  page: 0,
  opened: /** @type {Record<string, boolean>} */ ({}),
  // The revision that is drawn, and its text that is typed but not applied, by box.
  drawn: 0,
  drafts: /** @type {Record<string, Draft>} */ ({}),
  // A change that is being tried, on the text of one revision.
  trial: /** @type {{change: Change, revision: number} | null} */ (null),
  // The number whose slider is out.
  chosen: "",
  proposal: 0,
  dialog: /** @type {(() => View) | null} */ (null),
  notice: /** @type {{words: string, isError: boolean} | null} */ (null),
  at: 0,
  total: Number.POSITIVE_INFINITY,
  window: /** @type {[number, number]} */ ([0, 120]),
  whatIf: /** @type {Record<string, string>} */ ({}),
  // The live game's latest moments, and whether the timeline shows the logs in their place.
  now: /** @type {Now | null} */ (null),
  showsLog: false,
};

/** Whether there are moments to play the brain on: the logs', or those of a paused live game. */
export const hasRows = () => Boolean(state.status.logs.length || state.status.live?.paused);

let painter = () => {};
let isDue = false;
let awaited = 0;

const showBusy = () => document.body.toggleAttribute("data-busy", isDue || awaited > 0);

/** @param {() => void} paint */
export function drawWith(paint) {
  painter = paint;
}

/** @param {Partial<typeof state>} [changes] */
export function set(changes) {
  Object.assign(state, changes);
  if (isDue) return;
  isDue = true;
  showBusy();
  requestAnimationFrame(() => {
    isDue = false;
    painter();
    showBusy();
  });
}

let noticeTimer = 0;

/** @param {string} words */
export function tell(words, isError = false) {
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => set({ notice: null }), isError ? 12000 : 5000);
  set({ notice: { words, isError } });
}

/** @template T @param {string} name @param {object} [args]
 * @returns {Promise<{data: T | null, failure: Failure | null, isStale?: boolean}>} */
export async function call(name, args = {}) {
  const headers = { "Content-Type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify(args) };
  const weight = Number(name !== "status" && name !== "now");
  awaited += weight;
  showBusy();
  try {
    const reply = await fetch(`api/${name}`, request);
    if (state.isCutOff !== (reply.status === 403)) set({ isCutOff: !state.isCutOff });
    if (reply.ok) return { data: await reply.json(), failure: null };
    const isOurs = [409, 422].includes(reply.status);
    const failure = isOurs ? await reply.json() : { error: await reply.text(), problems: [] };
    return { data: null, failure, isStale: reply.status === 409 };
  } catch {
    set({ isCutOff: true });
    return { data: null, failure: { error: "The editor has stopped.", problems: [] } };
  } finally {
    awaited -= weight;
    showBusy();
  }
}

/** @param {Status | null} status */
export function take(status) {
  const before = state.status;
  if (!status || status.revision < before?.revision || same(status, before)) return;
  set({ status });
  const isNews = status.revision > before?.revision && !status.isEdited;
  if (isNews && status.undo === "the change to the file") tell("Took in a change to the file.");
}

/** @type {Map<string, Omit<Answer<unknown>, "isFresh"> & Record<string, unknown>>} */
const channels = new Map();

/**
 * The last answer on a channel, for a view to draw. If it answers another question, this one is
 * asked: one at a time, so that a fast drag skips the questions that are out of date.
 * It is also asked again once `stamp` changes.
 * @template T @param {string} channel @param {string} name @param {object} [args]
 * @param {unknown} [stamp] @returns {Answer<T>}
 */
export function ask(channel, name, args, stamp) {
  const known = channels.get(channel) ?? { data: null, failure: null };
  channels.set(channel, known);
  known.wanted = JSON.stringify([name, { revision: state.status.revision, ...args }, stamp]);
  const run = async () => {
    known.isBusy = true;
    while (known.answered !== known.wanted) {
      const question = String(known.wanted);
      const [what, how] = JSON.parse(question);
      const { data, failure, isStale } = await call(what, how);
      if (isStale) known.stale = question;
      else Object.assign(known, { data: data ?? known.data, failure });
      known.answered = question;
      set();
    }
    known.isBusy = false;
  };
  if (!known.isBusy) run();
  const isFresh = known.answered === known.wanted && known.stale !== known.wanted;
  return { data: /** @type {T | null} */ (known.data), failure: known.failure, isFresh };
}

/** @param {string} prefix */
export function forget(prefix) {
  for (const name of channels.keys()) if (name.startsWith(prefix)) channels.delete(name);
}
