// Small parts that several views share.

import { colour, h } from "./dom.js";
import { set } from "./store.js";

const ICONS = {
  undo: "M6 3 2.5 6.5 6 10M3 6.5h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "m10 3 3.5 3.5L10 10m3-3.5H6.5a3.5 3.5 0 0 0 0 7H9",
  remove: "m4 4 8 8m0-8-8 8",
  up: "m4 10 4-4 4 4",
  down: "m4 6 4 4 4-4",
  left: "m10 4-4 4 4 4",
  right: "m6 4 4 4-4 4",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  theme: "M13.5 9.5A6 6 0 0 1 6.5 2.5a6 6 0 1 0 7 7",
  keys: "M1.5 4h13v8h-13zM5 9.5h6M4.5 6.5h.01M8 6.5h.01M11.5 6.5h.01",
};

/** @param {keyof typeof ICONS} name */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": true }, h("path", { d: ICONS[name] }));

/** For a button that is meant to be pressed several times in a row. */
export const REPEATS = { "data-repeats": true };

/** @param {Child} label @param {unknown} onclick @param {object} [more] */
export const button = (label, onclick, more) =>
  h("button", { type: "button", onclick, ...more }, label);

/** @param {keyof typeof ICONS} name @param {string} title @param {unknown} onclick @param {object} [more] */
export const iconButton = (name, title, onclick, more) =>
  button(icon(name), onclick, { class: "quiet square", title, "aria-label": title, ...more });

/** @param {number} code */
export const swatch = (code) => h("span.swatch", { style: `background:${colour(code)}` });

/** @param {string} title @param {Child[]} words */
export const empty = (title, ...words) => h("div.empty", h("h2", title), h("p", words));

/** @param {string} file */
export const needsLog = (file) =>
  empty("There is no log", "To see it play, start with one: ", [
    h("code", `npcsmith edit ${file} play.csv`),
  ]);

/** The library's messages put names in backticks. @param {string} [words] */
export const prose = (words = "") =>
  words.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? h("code", part) : part));

/** @param {string} [words] */
export const mistake = (words) => words && h("p.mistake", { role: "alert" }, prose(words));

/** @param {string} title @param {Child} content @param {Child[]} tools */
export function card(title, content, ...tools) {
  const header = (title || tools.some(Boolean)) && h("header", h("h2", title), tools);
  return h("section.card", { "aria-label": title || null }, header, content);
}

/** @param {Child} words @param {Child[]} buttons */
export const banner = (words, ...buttons) =>
  h("div.banner", { role: "alert" }, h("p", words), buttons);

/** @param {string[]} lines */
export function diffView(lines) {
  /** @type {Record<string, string>} */
  const tags = { "+": "ins", "-": "del", "@": "hr" };
  const rows = lines.map((line) => h(tags[line[0]] ?? "div", line === "@" ? [] : line));
  return h("div.diff", { tabindex: 0, role: "group", "aria-label": "Changed lines" }, rows);
}

export const closeDialog = () => set({ dialog: null });

/** `leave` labels the button that closes it, and `use` gets what its fields hold.
 * @param {{title: string, leave?: string, close?: () => unknown, use?: FormUse}} how
 * @param {Child} content @param {Child[]} buttons */
export function dialog(how, content, ...buttons) {
  const { title, leave = "Cancel", close = closeDialog, use = () => {} } = how;
  const opener = document.activeElement;
  const props = {
    key: title,
    "aria-label": title,
    onshown: (/** @type {HTMLDialogElement} */ element) => {
      element.showModal();
      // A dialog that is removed, and not closed, would drop the focus.
      const watcher = new MutationObserver(() => {
        watcher.disconnect();
        if (opener instanceof HTMLElement) opener.focus();
      });
      if (element.parentNode) watcher.observe(element.parentNode, { childList: true });
    },
    oncancel: (/** @type {Event} */ event) => {
      event.preventDefault();
      close();
    },
  };
  const footer = h("footer", button(leave, close), buttons);
  return h(
    "dialog",
    props,
    h("h2", title),
    h("form", { onsubmit: onSubmit(use) }, content, footer),
  );
}

const submitting = new WeakSet();

/** @param {FormUse} use */
export const onSubmit = (use) => async (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const entries = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
  if (submitting.has(form)) return;
  submitting.add(form);
  await use(Object.fromEntries(entries), form);
  submitting.delete(form);
};

/** An option is a label with its value, or a text that is both.
 * @param {(string | [string, unknown])[]} options @param {unknown} value
 * @param {(value: unknown) => unknown} choose @param {object} [more] */
export function select(options, value, choose, more) {
  const pairs = options.map((each) => (Array.isArray(each) ? each : [each || "(empty)", each]));
  const onchange = (/** @type {Typed} */ event) => choose(pairs[Number(event.target.value)][1]);
  const items = pairs.map(([label], at) => h("option", { value: String(at) }, label));
  const chosen = String(pairs.findIndex((each) => each[1] === value));
  return h("select", { value: chosen, onchange, ...more }, items);
}
