// A box for formulas: it completes names, and underlines a mistake where it stands.

import { h, same } from "./dom.js";
import { act, commit, save, tryOut } from "./editing.js";
import { ask, forget, set, state } from "./store.js";
import { button, prose } from "./widgets.js";

const WORD = /(?:[\p{L}_][\p{L}\p{N}_.]*|(?<=[=(,] *)'[^']*|`[^`]*)$/u;
const NONE = { box: "", items: /** @type {Completion[]} */ ([]), at: 0, word: "" };
let offer = NONE;

/** Starts, changes or drops a draft. The server keeps it for a reload.
 * @param {string} box @param {Draft | null} typed */
export function draft(box, typed) {
  if (typed === null) {
    delete state.drafts[box];
    offer = NONE;
    tryOut(null);
    forget(`attempt ${box}`);
  } else state.drafts[box] = typed;
  set();
  act("typing", () => ({ box, draft: state.drafts[box] ?? null }));
}

/**
 * `change` is the edit that the text goes into. With `isFile`, Enter begins a new line.
 * @param {{box: string, text: string, change: Change, label: string, hint?: string,
 *   takesFocus?: boolean, isFile?: boolean}} options
 */
export function formulaBox({ box, text, change, label, hint, takesFocus, isFile }) {
  const isDraft = box in state.drafts;
  // Until something is typed, the box follows the brain.
  const present = () => {
    const kept = state.drafts[box];
    return kept && kept.text !== kept.base ? kept : { text, base: text, label };
  };
  const asEdit = () => {
    const { text, base } = present();
    return { ...change, text, ...(change.edit === "add-term" ? {} : { base }) };
  };
  const [{ text: typed, base }, edit] = [present(), asEdit()];
  const answer = typed === text ? null : ask(`attempt ${box}`, "attempt", { change: edit });
  const failure = answer?.failure ?? null;
  const items = offer.box === box ? offer.items : [];
  const hasFocus = document.activeElement?.getAttribute("data-box") === box;
  if (hasFocus && answer?.isFresh) tryOut(failure ? null : edit);

  /** @param {Event} event */
  const leave = (event) => {
    const card = /** @type {Element} */ (event.target).closest(".card");
    if (takesFocus) /** @type {HTMLElement} */ (card?.querySelector("header button"))?.focus();
  };
  /** @param {Event} event */
  const apply = async (event) => {
    const now = state.drafts[box];
    if (now === undefined) return;
    if (present().text !== text && !(await commit(asEdit(), box))) return;
    leave(event);
    if (state.drafts[box] === now) draft(box, null);
  };
  /** @param {Event} event */
  const cancel = (event) => {
    leave(event);
    draft(box, null);
  };
  /** @param {HTMLInputElement} area @param {Completion} item */
  const complete = (area, item) => {
    const end = area.selectionStart ?? 0;
    area.setSelectionRange(end - offer.word.length, end);
    // Nothing newer keeps the box's own undo.
    document.execCommand("insertText", false, item.text);
    offer = NONE;
  };
  /** @param {Typed<KeyboardEvent>} event */
  const onkeydown = (event) => {
    const open = offer.box === box ? offer.items : [];
    const way = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isEnter = event.key === "Enter" && !event.shiftKey && !event.isComposing;
    if (open.length && way) offer = { ...offer, at: (offer.at + way + open.length) % open.length };
    else if (open.length && (isEnter || event.key === "Tab"))
      complete(event.target, open[offer.at]);
    else if (open.length && event.key === "Escape") offer = NONE;
    else if (event.key === " " && event.ctrlKey) suggest(box, event.target, true);
    else if (isEnter && (!isFile || event.ctrlKey || event.metaKey)) apply(event);
    else if (event.key === "s" && (event.ctrlKey || event.metaKey)) apply(event).then(save);
    else if (event.key === "Escape" && !isFile) cancel(event);
    else return;
    event.preventDefault();
    set();
  };
  const area = h("textarea", {
    value: typed,
    rows: 1,
    spellcheck: "false",
    placeholder: hint,
    "data-box": box,
    "aria-label": label,
    "aria-invalid": Boolean(failure),
    "aria-autocomplete": "list",
    "aria-activedescendant": items.length ? `offer-${offer.at}` : null,
    onkeydown,
    oninput: (/** @type {Typed} */ { target }) => {
      if (!isFile) suggest(box, target, false);
      draft(
        box,
        target.value === text && !takesFocus ? null : { ...present(), text: target.value },
      );
    },
    onblur: () => {
      offer = NONE;
      if (state.trial?.change.edit === change.edit) tryOut(null);
      set();
    },
    onshown: (/** @type {HTMLElement} */ element) => takesFocus && element.focus(),
  });
  /** @param {Completion} item @param {number} at */
  const option = (item, at) => {
    /** @param {Typed<PointerEvent>} event */
    const onpointerdown = (event) => {
      event.preventDefault();
      complete(/** @type {HTMLInputElement} */ (document.activeElement), item);
    };
    const props = { id: `offer-${at}`, role: "option", "aria-selected": at === offer.at };
    const isCall = item.text.endsWith("(");
    const about = h("span", { class: isCall && "joined" }, item.about);
    return h("li", { ...props, onpointerdown }, h("code", null, item.text), about);
  };
  const problem = answer?.isFresh ? failure?.problems[0] : undefined;
  const mistakes = failure?.problems.map(
    (each) => (isFile ? `Line ${each.line}: ` : "") + each.message,
  );
  return h(
    "div.box",
    { class: isFile && "file" },
    h(
      "div.area",
      null,
      h("div.mirror", { "aria-hidden": true }, underlined(typed, change, problem), "\n"),
      area,
      items.length > 0 && h("ul.offers", { role: "listbox" }, items.map(option)),
    ),
    isDraft &&
      h(
        "div.verdict",
        null,
        h(
          "p",
          { class: failure && "mistake", role: "status" },
          prose(mistakes?.join("\n") || failure?.error),
        ),
        failure &&
          base !== text &&
          button("Put mine in its place", () => draft(box, { ...present(), base: text })),
        button("Cancel", cancel),
        button("Apply", apply, { class: "primary", disabled: Boolean(failure) }),
      ),
  );
}

/** @param {string} box @param {HTMLInputElement} area @param {boolean} isAsked */
function suggest(box, area, isAsked) {
  const word = WORD.exec(area.value.slice(0, area.selectionStart ?? 0))?.[0] ?? "";
  const { names } = state.brain;
  const bare = word.toLowerCase();
  /** @param {Completion} each */
  const place = (each) => each.text.toLowerCase().indexOf(bare);
  const isWhole = ["and", "or", "not", "in"].includes(word) || names.some((x) => x.text === word);
  const found = names.filter((each) => place(each) === 0 || (place(each) > 0 && word.length > 1));
  const items = found.sort((a, b) => Math.sign(place(a)) - Math.sign(place(b))).slice(0, 8);
  offer = isAsked || (word && !isWhole) ? { box, items, at: 0, word } : NONE;
}

/** @param {string} text @param {Change} change @param {Problem} [problem] @returns {Child} */
function underlined(text, change, problem) {
  if (!problem) return text;
  // The server counts characters, where a string here counts halves of some.
  const letters = Array.from(text);
  let [start, end] = (problem.span ?? []).map((at) => letters.slice(0, at).join("").length);
  const isOwn = same(problem.key, change.edit === "formula" ? change.key : []);
  if (!(problem.span && isOwn)) {
    const above = change.edit === "text" ? text.split("\n").slice(0, problem.line - 1) : [];
    start = text.indexOf(problem.excerpt, above.join("\n").length);
    end = start + problem.excerpt.length;
  }
  if (start < 0) return text;
  const mark = h("mark", null, text.slice(start, end) || (end >= text.length ? " " : ""));
  return [text.slice(0, start), mark, text.slice(end)];
}
