// Text that is typed but not applied. The server owns it, and moves it along with its item.

import { act, isLastInQueue, tryOut } from "./editing.js";
import { forget, set, state } from "./store.js";

/** What was typed here, and the server's count of typing once it had heard of that.
 * `waiting` is the request while it is not sent yet.
 * @type {Map<string, {draft: Draft | null, typed: number, waiting?: Promise<Status | null>}>} */
const sent = new Map();

/** @param {string} kind @param {Key} key */
export const boxName = (kind, key, place = 0) => JSON.stringify([kind, key, place]);

export const FILE = boxName("file", []);

/** A view draws the drafts that came with its data, so that each is beside its own item.
 * @param {Drafted} answer */
export function showDrafts({ revision, typed, drafts }) {
  Object.assign(state, { drawn: revision, drafts: { ...drafts } });
  for (const [box, each] of sent) if (each.typed > typed) show(box, each.draft);
}

/** @param {string} box @param {Draft | null} typed */
function show(box, typed) {
  if (typed) state.drafts[box] = typed;
  else delete state.drafts[box];
}

/** Starts, changes or drops a draft. @param {string} box @param {Draft | null} typed */
export async function draft(box, typed) {
  show(box, typed);
  if (!typed) {
    tryOut(null);
    forget(`attempt ${box}`);
  }
  set();
  const last = sent.get(box);
  // Keys may come faster than the server keeps them.
  if (typed && last?.draft && isLastInQueue(last.waiting)) {
    last.draft = typed;
    return;
  }
  /** @type {NonNullable<typeof last>} */
  const entry = { draft: typed, typed: Number.POSITIVE_INFINITY };
  sent.set(box, entry);
  entry.waiting = act("typing", () => {
    entry.waiting = undefined;
    return { box, draft: entry.draft };
  });
  const status = await entry.waiting;
  if (status) entry.typed = status.typed;
}

/** @param {string} box */
export const apply = (box) => act("apply", { box });

/** @param {Draft} draft */
export const isTyped = ({ text, base }) => text !== base;

/** Until something is typed, a box follows the brain.
 * @param {string} box @param {string} text @param {string} label @returns {Draft} */
export function draftIn(box, text, label) {
  const kept = state.drafts[box];
  return kept && isTyped(kept) ? kept : { text, base: text, label };
}

export const hasUnsaved = () =>
  state.status.isEdited || state.status.isTyping || Object.values(state.drafts).some(isTyped);

/** The props of a box for one number. Enter or leaving applies it, and Esc cancels.
 * @param {string} box @param {string} base @param {string} label */
export function numberBox(box, base, label) {
  const finish = () => box in state.drafts && apply(box);
  const present = () => draftIn(box, base, label);
  return {
    value: present().text,
    class: isTyped(present()) && "typed",
    "data-box": box,
    oninput: (/** @type {Typed} */ { target }) => draft(box, { ...present(), text: target.value }),
    onblur: finish,
    onkeydown: (/** @type {KeyboardEvent} */ { key }) => {
      if (key === "Enter") finish();
      if (key === "Escape" && box in state.drafts) draft(box, null);
    },
  };
}
