// A number in a formula: type it, nudge it, slide it, or make it a knob.

import { h } from "./dom.js";
import { boxName, numberBox } from "./drafts.js";
import { atRevision, failureWords, keepTrial, nudging, snapped, tried, tryOut } from "./editing.js";
import { call, set, state, take, tell } from "./store.js";
import { button, dialog, mistake } from "./widgets.js";

/** @param {Piece[]} pieces @param {Key} key @param {number} revision @param {boolean} canPromote */
export function piecesView(pieces, key, revision, canPromote = true) {
  const parts = pieces.map((each) =>
    typeof each === "string" ? each : numeral(each, each.key ?? key, revision, canPromote),
  );
  return h("code.pieces", parts);
}

/** @param {Numeral} number @param {Key} key @param {number} revision @param {boolean} canPromote */
function numeral(number, key, revision, canPromote) {
  const { index, role, step } = number;
  const id = boxName("number", key, index);
  const change = { edit: "number", key, index };
  const trying = tried(key, index, revision);
  const typing = numberBox(id, number.text, `The ${role} ${number.text}`);
  const text = trying === null ? typing.value : String(trying);
  const value = trying ?? number.value;
  const arrows = nudging(change, value, step, ["ArrowUp", "ArrowDown"], id);
  const box = h("input", {
    ...typing,
    value: text,
    style: `width:calc(${Math.max(text.length, 2)}ch + 14px)`,
    inputmode: "decimal",
    "aria-label": role,
    title: role,
    onfocus: (/** @type {Typed} */ event) => {
      event.target.select();
      set({ chosen: id });
    },
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      typing.onkeydown(event);
      arrows.onkeydown(event);
    },
    onkeyup: arrows.onkeyup,
  });
  const reach = 2 * Math.abs(number.value) || 5;
  const [least, most] = [-reach, reach].map((each) => snapped(number.value + each, step));
  const { knob, low = least, high = most } = number;
  const named = { "aria-label": `Slide the ${role}`, tabindex: -1 };
  const tools =
    state.chosen === id &&
    h("span.tools", [
      slider(change, { value, low, high, step }, named),
      canPromote && !knob && button("Make a knob", () => promote(key, index, text)),
    ]);
  return h("span.numeral", { class: knob && "knob" }, knob, box, tools);
}

/** @param {Change} change @param {{value: number, low: number, high: number, step: number}} range
 * @param {object} more */
export function slider(change, { value, low, high, step }, more) {
  /** @param {Typed} event */
  const oninput = (event) => tryOut({ ...change, value: Number(event.target.value) });
  const range = { type: "range", min: low, max: high, step, value: String(value) };
  return h("input", { ...range, oninput, onchange: keepTrial, ...more });
}

/** @param {Key} key @param {number} index @param {string} text */
export function promote(key, index, text) {
  let refusal = "";
  /** @type {FormUse} */
  const use = async (values) => {
    const change = { edit: "promote", key, index, ...values };
    const { data, failure } = await call("change", atRevision({ change })());
    refusal = failure ? failureWords(failure) : "";
    take(data);
    set(data ? { dialog: null, chosen: "" } : {});
    if (data) tell(`${values.name} is a knob now. Find it under Knobs and variants.`);
  };
  /** @param {string} label @param {string} name @param {string} placeholder */
  const entry = (label, name, placeholder) =>
    h("label", label, h("input", { name, placeholder, autocomplete: "off" }));
  const about = h("p", `The number ${text} gets a name, and the game may set it for each NPC.`);
  const entries = h("div.entries", [
    entry("Name", "name", "such as aggression"),
    entry("From", "low", "automatic"),
    entry("To", "high", "automatic"),
  ]);
  const [how, make] = [{ title: "Make a knob", use }, h("button.primary", "Make it")];
  set({ dialog: () => dialog(how, [about, entries, mistake(refusal)], make) });
}
