// The Rules view: the brain's parts on the left, and the chosen one beside them.

import { chartView } from "./chart.js";
import { h, same } from "./dom.js";
import { showDrafts } from "./drafts.js";
import { commit } from "./editing.js";
import { fieldsCard, gridCard } from "./fields.js";
import { formulaCard } from "./formula.js";
import { piecesView } from "./numbers.js";
import { ask, set, state } from "./store.js";
import { button, card, empty, mistake, onSubmit } from "./widgets.js";

export function rulesView() {
  const { brain, opened, page } = state;
  const { outline } = brain;
  const keys = outline.flatMap((group) => group.items.map((item) => item.key));
  const key = keys.find((each) => same(each, state.part)) ?? keys[0];
  /** @type {Answer<Section>} */
  const { data, failure, isFresh } = ask("section", "section", { key, opened, page });
  if (data) showDrafts(data);
  /** @param {{key: Key, title: string}} item */
  const link = (item) =>
    button(item.title, () => set({ part: item.key, page: 0 }), {
      "aria-current": same(item.key, key),
      title: item.title,
    });
  const groups = outline.map((each) => [h("h2", each.title), each.items.map(link)]);
  return [
    h("nav.outline", { "aria-label": "Parts of the brain" }, groups),
    h(
      "main.rules",
      { key: JSON.stringify(data?.key), "aria-busy": !isFresh },
      isFresh && mistake(failure?.error),
      data && [
        h("div.heading", h("h1", data.title), h("p.note", data.about)),
        data.blocks.map((each) => blockView(each, data.revision)),
      ],
    ),
  ];
}

/** @param {Block} block @param {number} revision @returns {View} */
function blockView(block, revision) {
  switch (block.type) {
    case "formula":
      return formulaCard(block, revision);
    case "fields":
      return fieldsCard(block.title, block.fields, revision);
    case "grid":
      return gridCard(block, revision);
    case "picture":
      return card(block.title, h("div.picture", { markup: block.markup }));
    case "bands": {
      const { key, pieces } = block;
      const chart = chartView(block.chart, { key, place: [], pieces, revision, width: 760 });
      const cuts = piecesView(pieces, key, revision, false);
      return card(block.title, h("div.inset.bands", cuts, chart));
    }
    case "add": {
      const onsubmit = onSubmit(async ({ name }, form) => {
        const change = { edit: "create", key: [...block.key, name.trim()], value: block.value };
        if (name.trim() && (await commit(change))) form.reset();
      });
      const placeholder = `Name of a new ${block.title}`;
      const name = { name: "name", placeholder, "aria-label": placeholder, autocomplete: "off" };
      return h("form.add", { onsubmit }, h("input", name), h("button", `Add ${block.title}`));
    }
    default:
      return empty(block.title, block.words);
  }
}
