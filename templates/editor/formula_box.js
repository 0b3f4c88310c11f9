// A box for formulas: it completes names, and underlines a mistake where it stands.

import { chosenOffer, closeOffers, offersKey, offersView, suggest } from "./completion.js";
import { h, same } from "./dom.js";
import { apply, draft, draftIn, FILE } from "./drafts.js";
import { act, tryOut } from "./editing.js";
import { ask, set, state } from "./store.js";
import { button, prose } from "./widgets.js";

/** In the file's box, Enter begins a new line.
 * @param {{box: string, text: string, label: string, hint?: string, takesFocus?: boolean}} options */
export function formulaBox({ box, text, label, hint, takesFocus }) {
  const [isDraft, isFile] = [box in state.drafts, box === FILE];
  const present = () => draftIn(box, text, label);
  const typed = present().text;
  const change = { edit: "draft", box, draft: present() };
  const question = { change, revision: state.drawn };
  const answer = typed === text ? null : ask(`attempt ${box}`, "attempt", question);
  const failure = answer?.failure ?? null;
  const hasFocus = document.activeElement?.getAttribute("data-box") === box;
  const isDrawn = state.drawn === state.status.revision;
  if (hasFocus && isDrawn && answer?.isFresh) tryOut(failure ? null : change);

  /** @param {Event} event */
  const leaving = ({ target }) => {
    const card = /** @type {Element} */ (target).closest(".card");
    return () => takesFocus && /** @type {HTMLElement} */ (card)?.focus({ preventScroll: true });
  };
  /** @param {Event} event */
  const finish = async (event) => {
    const leave = leaving(event);
    if (await apply(box)) leave();
  };
  /** @param {Event} event */
  const cancel = (event) => {
    leaving(event)();
    draft(box, null);
  };
  const insist = () => act("insist", { box }, "Yours is ready to apply.");
  /** @param {Typed<KeyboardEvent>} event */
  const onkeydown = (event) => {
    const isEnter = event.key === "Enter" && !event.shiftKey;
    set();
    if (event.isComposing) return;
    if (offersKey(box, event)) event.stopPropagation();
    else if (isEnter && (!isFile || event.ctrlKey || event.metaKey)) finish(event);
    else if (event.key === "Escape" && !isFile) cancel(event);
    else return;
    event.preventDefault();
  };
  const putOffersAway = () => {
    closeOffers();
    set();
  };
  const area = h("textarea", {
    value: typed,
    rows: 1,
    spellcheck: "false",
    placeholder: hint,
    "data-box": box,
    "data-repeats": true,
    "aria-label": label,
    "aria-invalid": Boolean(failure),
    "aria-autocomplete": "list",
    "aria-activedescendant": chosenOffer(box),
    onkeydown,
    oninput: (/** @type {Typed} */ { target }) => {
      if (isFile) closeOffers();
      else suggest(box, target, false);
      const isAsBefore = target.value === text && !takesFocus;
      draft(box, isAsBefore ? null : { ...present(), text: target.value });
    },
    onpointerdown: putOffersAway,
    onblur: () => {
      if (state.trial?.change.box === box) tryOut(null);
      putOffersAway();
    },
    onshown: (/** @type {HTMLElement} */ element) => takesFocus && element.focus(),
  });
  const problem = answer?.isFresh ? failure?.problems[0] : undefined;
  const mistakes = failure?.problems.map((x) => (isFile ? `Line ${x.line}: ` : "") + x.message);
  const said = prose(mistakes?.join("\n") || failure?.error);
  const verdict = h(
    "div.verdict",
    h("p", { class: failure && "mistake", role: "status" }, said),
    failure?.isClash && button("Put mine in its place", insist),
    button("Cancel", cancel),
    button("Apply", finish, { class: "primary", disabled: Boolean(failure) }),
  );
  const mirror = h("div.mirror", { "aria-hidden": true }, underlined(typed, box, problem), "\n");
  const typing = h("div.area", mirror, area, offersView(box));
  return h("div.box", { class: isFile && "file" }, typing, isDraft && verdict);
}

/** @param {string} text @param {string} box @param {Problem} [problem] @returns {Child} */
function underlined(text, box, problem) {
  if (!problem) return text;
  // The server counts characters, where a string here counts halves of some.
  const letters = Array.from(text);
  let [start, end] = (problem.span ?? []).map((at) => letters.slice(0, at).join("").length);
  const [kind, key] = JSON.parse(box);
  const isOwn = same(problem.key, kind === "add" ? [] : key);
  if (!(problem.span && isOwn)) {
    const above = box === FILE ? text.split("\n").slice(0, problem.line - 1) : [];
    start = text.indexOf(problem.excerpt, above.join("\n").length);
    end = start + problem.excerpt.length;
  }
  if (start < 0) return text;
  const mark = h("mark", text.slice(start, end) || (end >= text.length ? " " : ""));
  return [text.slice(0, start), mark, text.slice(end)];
}
