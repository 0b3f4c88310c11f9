// The names that a formula box offers. Only Tab, a click or a choice with the arrows takes one.

import { h } from "./dom.js";
import { state } from "./store.js";

const WORD = /(?:[\p{L}_][\p{L}\p{N}_.]*|(?<=[=(,] *)'[^']*|`[^`]*)$/u;
const REST_OF_WORD = /^[\p{L}\p{N}_.]*/u;
const QUOTED = /`[^`]*`|'[^']*'|"[^"]*"|#.*\n/g;
const NONE = { box: "", items: /** @type {Completion[]} */ ([]), at: -1, start: 0, end: 0 };
let offer = NONE;

export function closeOffers() {
  offer = NONE;
}

/** @param {string} box @param {HTMLInputElement} area @param {boolean} isAsked */
export function suggest(box, area, isAsked) {
  const cursor = area.selectionStart ?? 0;
  const before = area.value.slice(0, cursor);
  const word = WORD.exec(before)?.[0] ?? "";
  const rest = REST_OF_WORD.exec(area.value.slice(cursor))?.[0] ?? "";
  const { names } = state.brain;
  const bare = word.toLowerCase();
  /** @param {Completion} each */
  const place = (each) => each.text.toLowerCase().indexOf(bare);
  const isWhole = ["and", "or", "not", "in"].includes(word) || names.some((x) => x.text === word);
  const isComment = before.replace(QUOTED, "").includes("#");
  const found = names.filter((each) => place(each) === 0 || (place(each) > 0 && word.length > 1));
  const items = found.sort((a, b) => Math.sign(place(a)) - Math.sign(place(b))).slice(0, 8);
  const span = { start: cursor - word.length, end: cursor + (word ? rest.length : 0) };
  const isWanted = isAsked || (word && !(isWhole || rest || isComment));
  offer = isWanted ? { box, items, at: isAsked ? 0 : -1, ...span } : NONE;
}

/** @param {HTMLInputElement} area @param {Completion} item */
function complete(area, item) {
  area.setSelectionRange(offer.start, offer.end);
  // Nothing newer keeps the box's own undo.
  document.execCommand("insertText", false, item.text);
  closeOffers();
}

/** Returns whether the list took the key. @param {string} box @param {Typed<KeyboardEvent>} event */
export function offersKey(box, { key, ctrlKey, shiftKey, target }) {
  const { items, at } = offer.box === box ? offer : NONE;
  if (key === " " && ctrlKey) suggest(box, target, true);
  else if (!items.length) return false;
  else if (key === "ArrowDown") offer = { ...offer, at: (at + 1) % items.length };
  else if (key === "ArrowUp") offer = { ...offer, at: (at > 0 ? at : items.length) - 1 };
  else if (!shiftKey && (key === "Tab" || (key === "Enter" && at >= 0))) {
    complete(target, items[Math.max(at, 0)]);
  } else {
    // The cursor may leave the word. Typing opens the list again.
    closeOffers();
    return key === "Escape";
  }
  return true;
}

/** @param {string} box */
export const chosenOffer = (box) =>
  offer.box === box && offer.at >= 0 ? `offer-${offer.at}` : null;

/** @param {string} box */
export function offersView(box) {
  /** @param {Completion} item @param {number} at */
  const option = (item, at) => {
    /** @param {Typed<PointerEvent>} event */
    const onpointerdown = (event) => {
      event.preventDefault();
      complete(/** @type {HTMLInputElement} */ (document.activeElement), item);
    };
    const props = { id: `offer-${at}`, role: "option", "aria-selected": at === offer.at };
    const about = h("span", { class: item.text.endsWith("(") && "joined" }, item.about);
    return h("li", { ...props, onpointerdown }, h("code", item.text), about);
  };
  const isOpen = offer.box === box && offer.items.length > 0;
  return isOpen && h("ul.offers", { role: "listbox" }, offer.items.map(option));
}
