// A formula's card: a line for each term, with its numbers, its meaning and its curves.

import { chartView } from "./chart.js";
import { colour, h } from "./dom.js";
import { boxName, draft } from "./drafts.js";
import { onClick, tried } from "./editing.js";
import { formulaBox } from "./formula_box.js";
import { piecesView } from "./numbers.js";
import { set, state } from "./store.js";
import { button, icon, iconButton, REPEATS, swatch } from "./widgets.js";

/** @param {FormulaBlock} block @param {number} revision */
export function formulaCard(block, revision) {
  const { id, key, title, open, code } = block;
  const [whole, adding] = [boxName("formula", key), boxName("add", key)];
  const labels = { [whole]: `Formula of ${title}`, [adding]: `New term of ${title}` };
  const fold = () => set({ opened: { ...state.opened, [id]: !open } });
  /** @param {string} box @param {string} text */
  const begin = (box, text) =>
    draft(box, state.drafts[box] ?? { text, base: text, label: labels[box] });
  const quiet = { class: "quiet" };
  const name = [icon(open ? "down" : "right"), code !== undefined && swatch(code), title];
  const header = h(
    "header",
    h("h2", button(name, fold, { ...REPEATS, class: "fold", "aria-expanded": Boolean(open) })),
    h("span.note", open ? "" : `${block.count} ${block.count === 1 ? "term" : "terms"}`),
    open?.legend && h("span.note.legend", h("span.swatch.marked"), open.legend),
    open && !open.isTest && button("Add a term", () => begin(adding, ""), quiet),
    button("Edit as text", () => begin(whole, block.text), quiet),
    block.isRemovable && iconButton("remove", `Remove ${title}`, onClick({ edit: "remove", key })),
  );

  /** @param {string} edit @param {number} index */
  const doing = (edit, index) => onClick({ edit, key, index });
  /** @param {Term} term @param {number} at */
  const termView = ({ pieces, words, isPinned, charts }, at) => {
    const pin = { ...quiet, "aria-pressed": isPinned, title: "Refit and simplify leave it alone" };
    const tools = h(
      "div.term-tools",
      button(isPinned ? "Pinned" : "Pin", doing("pin", at), pin),
      button("Mute", doing("mute", at), { ...quiet, title: "Keep it in the file as a comment" }),
      button("Remove", doing("remove-term", at), quiet),
    );
    const drawn = charts.map((each, place) =>
      chartView(each, { key, place: [at, place], pieces, revision }),
    );
    const isTall = pieces.some((each) => typeof each === "string" && each.includes("\n"));
    const isMoving = pieces.some(
      (each) => typeof each !== "string" && tried(each.key ?? key, each.index, revision) !== null,
    );
    const meaning = h("p.note", { style: isMoving && "visibility:hidden" }, words);
    const said = h("div.said", piecesView(pieces, key, revision), meaning, !open?.isTest && tools);
    const layout = isTall ? "several tall" : ["bare", "", "several"][Math.min(charts.length, 2)];
    return h("li.term", { class: layout }, said, h("div.curves", drawn));
  };
  const muted = open?.muted.map((text, at) => {
    const tools = h("div.term-tools", [
      button("Unmute", doing("unmute", at), quiet),
      button("Remove", doing("forget", at), quiet),
    ]);
    return h("li.term.bare.muted", h("div.said", h("code", text), h("p.note", "muted"), tools));
  });

  /** @param {string} box @param {string} text @param {string} [hint] */
  const boxView = (box, text, hint) =>
    box in state.drafts && formulaBox({ box, text, hint, label: labels[box], takesFocus: true });
  const style = `--own:${code === undefined ? "var(--accent)" : colour(code)}`;
  return h(
    "section.card.formula",
    { key: id, tabindex: -1, "aria-label": title, style },
    header,
    boxView(whole, block.text),
    open && !block.text && h("p.note.inset", "There is no condition. Edit as text to give one."),
    Boolean(open?.around.length) && h("div.inset", piecesView(open?.around ?? [], key, revision)),
    h("ul", open?.terms.map(termView), muted),
    boxView(adding, "", "such as 2*(hp < 30)"),
  );
}
