// Entries of the brain file as fields, alone or in the rows of a grid.

import { h, same } from "./dom.js";
import { boxName, numberBox } from "./drafts.js";
import { commit, onClick, tried, tryOut } from "./editing.js";
import { formulaBox } from "./formula_box.js";
import { promote, slider } from "./numbers.js";
import { set, state } from "./store.js";
import { button, card, iconButton, REPEATS, select } from "./widgets.js";

/** @param {Field} field @param {number} revision @returns {Child} */
function fieldView(field, revision) {
  const { key, label, value, hint } = field;
  const named = { "aria-label": label };
  switch (field.kind) {
    case "button":
      return button(label, onClick(field.change));
    case "trial": {
      const isOn = state.trial?.revision === revision && same(state.trial.change, field.change);
      return button(label, () => tryOut(isOn ? null : field.change), { "aria-pressed": isOn });
    }
    case "choice": {
      const choose = (/** @type {unknown} */ value) => commit({ edit: "value", key, value });
      return select(field.options, value, choose, { ...named, class: value === null && "unset" });
    }
    case "flag": {
      const onchange = () => commit({ edit: "value", key, value: value ? null : true });
      return h("input", { type: "checkbox", checked: value, onchange, ...named });
    }
    case "test":
      return formulaBox({ box: boxName("field", key), text: String(value), label, hint });
    case "slider": {
      const now = tried(key, 0, revision) ?? Number(value);
      return slider({ edit: "number", key, index: 0 }, { ...field, value: now }, named);
    }
    default: {
      const text = String(tried(key, 0, revision) ?? value);
      const typing = numberBox(boxName("setting", key), text, label);
      const knob = { class: "quiet", title: `Make a knob of ${label}` };
      return h(
        "span.setting",
        h("input", { ...typing, placeholder: "–", ...named }),
        field.canPromote && button("Knob…", () => promote(key, 0, text), knob),
      );
    }
  }
}

/** @param {string} title @param {Field[]} fields @param {number} revision */
export function fieldsCard(title, fields, revision) {
  const lines = fields.map((each) => {
    const box = h("div", fieldView(each, revision));
    return h("div.field", h("span", each.label), box, h("span.note", each.hint));
  });
  return card(title, lines);
}

/** @param {GridBlock} grid @param {number} revision */
export function gridCard({ title, columns, rows, buttons, page = 0, pages, perPage }, revision) {
  /** @param {Row} row */
  const tools = ({ key, count, title: name }) => {
    const at = Number(key?.at(-1));
    /** @param {"up" | "down"} way @param {number} to */
    const moving = (way, to) => {
      // A button that is disabled would drop the focus.
      const isAtEnd = to < 0 || to >= Number(count);
      const turnPage = () => perPage && set({ page: Math.floor(to / perPage) });
      const move = isAtEnd ? null : onClick({ edit: "move-row", key, to }, turnPage);
      return iconButton(way, `Move ${name} ${way}`, move, { ...REPEATS, "aria-disabled": isAtEnd });
    };
    return [
      Number(count) > 1 && [moving("up", at - 1), moving("down", at + 1)],
      key && iconButton("remove", `Remove ${name}`, onClick({ edit: "remove", key })),
    ];
  };
  /** @param {Field | string} each */
  const cell = (each) => {
    if (typeof each === "string") return h("td.note", each);
    const key = JSON.stringify([each.label, each.key?.slice(4)]);
    return h("td", { class: each.kind, key }, fieldView(each, revision));
  };
  const lines = rows.map((row) => {
    const head = h("th", { scope: "row" }, row.title);
    return h("tr", { key: row.id }, head, row.cells.map(cell), h("td.row-tools", tools(row)));
  });
  const heads = columns.map((each) => h(each ? "th" : "td", { scope: each ? "col" : null }, each));
  const table = h("table", h("thead", h("tr", heads, h("td"))), h("tbody", lines));
  /** @param {"left" | "right"} way @param {string} words @param {number} to */
  const turning = (way, words, to) =>
    iconButton(way, words, () => set({ page: to }), {
      ...REPEATS,
      disabled: to < 0 || to === pages,
    });
  const pager = pages && [
    turning("left", "Earlier rows", page - 1),
    h("span.note", `Page ${page + 1} of ${pages}`),
    turning("right", "Later rows", page + 1),
  ];
  const actions = buttons?.map((each) =>
    button(each.label, onClick(each.change), { class: "quiet" }),
  );
  const hasBoxes = rows[0]?.cells.some((each) => typeof each !== "string" && each.kind === "test");
  const grid = h("div.grid", { class: !hasBoxes && "scrolls" }, table);
  return card(title, rows.length ? grid : h("p.note.inset", "There is none."), pager, actions);
}
