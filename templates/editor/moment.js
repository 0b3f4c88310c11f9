// One moment, term by term, with "what if" and "it should have".

import { counted, h, many, percent } from "./dom.js";
import { start } from "./jobs.js";
import { ask, set, state } from "./store.js";
import { button, mistake, onSubmit, select } from "./widgets.js";

const ALONE = "By the scores alone, with its past and its luck left aside:";
const isSupposing = () => Object.keys(state.whatIf).length > 0;

export function momentView() {
  const question = { at: state.at, what_if: state.whatIf };
  /** @type {Answer<Moment>} */
  const { data, failure, isFresh } = ask("moment", "moment", question);
  const outputs = data?.outputs.map((each) => outputView(each, data));
  const workedOut = (data?.workedOut ?? []).map(([name, value]) => line(name, h("span", value)));
  const hint = h("span.note", "change one to ask “what if”");
  return h(
    "aside.moment",
    { "aria-label": "This moment", "aria-busy": !isFresh },
    h(
      "div.heading",
      h("h2", data ? `Row ${counted(data.row)}${isSupposing() ? ", what if" : ""}` : "…"),
      isSupposing() && button("As logged", () => set({ whatIf: {} }), { class: "quiet" }),
    ),
    mistake(failure?.error),
    h("div", outputs),
    h("div", many("p.story", data?.story)),
    h("section", h("h3", "Inputs", hint), data?.inputs.map(inputView)),
    workedOut.length > 0 && h("section", h("h3", "Worked out"), workedOut),
  );
}

/** @param {string} name @param {View} value */
const line = (name, value) => h("label.input", h("span", { title: name }, name), value);

/** @param {Moment["inputs"][0]} input */
function inputView({ name, value, logged, options }) {
  /** @param {unknown} text */
  const suppose = (text) => {
    const { [name]: _, ...others } = state.whatIf;
    set({ whatIf: text === logged ? others : { ...others, [name]: String(text).trim() } });
  };
  const isSupposed = Object.hasOwn(state.whatIf, name);
  const props = { class: isSupposed && "supposed", title: `Logged: ${logged}`, "aria-label": name };
  const onchange = (/** @type {Typed} */ event) => suppose(event.target.value);
  const now = isSupposed ? state.whatIf[name] : value;
  /** @param {Typed<KeyboardEvent>} event */
  const onkeydown = ({ key, target }) => {
    if (key === "Escape") target.value = now;
  };
  const box = h("input", { ...props, value: now, inputmode: "decimal", onchange, onkeydown });
  return line(name, options.length ? select(options, now, suppose, props) : box);
}

/** @param {Output} output @param {Moment} moment */
function outputView(output, { at, isByScoresAlone, sides }) {
  const { name, options, player, npc, was, saved, agrees, scores, flips, notes, picture } = output;
  const parts = scores.flatMap((each) => each.terms.map((term) => Math.abs(term.value)));
  const most = Math.max(...parts, 1e-30);
  /** @param {Part} term */
  const termView = ({ text, value, spelt }) => {
    const style = `--reach:${percent(Math.abs(value) / most / 2)}`;
    const cells = [h("code", text), h("span.pull", { class: value < 0 && "against", style })];
    return h("div.part", { class: !value && "idle", title: text }, cells, h("span", spelt));
  };
  const rated = scores.map(({ label, spelt, terms, wins, note }) => {
    const props = {
      key: `${label} ${wins}`,
      open: wins || label === player,
      class: wins && "wins",
    };
    const summary = h("summary", h("span", label), h("span.note", note), h("b", spelt));
    return h("details", props, summary, terms.map(termView));
  });
  const others = options
    .filter((each) => each !== npc)
    .map((each) => h("option", { selected: each === player, label: each }, each));
  const named = { name: "wanted", "aria-label": `What ${name} should have been` };
  const wanted = options.length
    ? h("select", { ...named, key: `${at} ${npc} ${player}` }, others)
    : h("input", { ...named, key: `${at} ${player}`, defaultValue: player });
  const onsubmit = onSubmit((values) =>
    start("mend", { at, output: name, what_if: state.whatIf, ...values }),
  );
  const verdict = isSupposing() ? was !== npc && `was ${was}` : !agrees && "differs";
  return h(
    "section.output",
    { "aria-label": name },
    h("h3", name, verdict && h("span.badge", verdict)),
    h("div.sides", [
      h("div", h("span.note", sides[0]), h("b.player", { title: player }, player)),
      h("div", h("span.note", sides[1]), h("b.npc", { title: npc }, npc)),
    ]),
    h("form.should", { onsubmit }, h("span", "Should be"), wanted, h("button", "Find edits")),
    saved !== null && saved !== was && h("p.story", `Before your edits: ${saved}.`),
    picture && h("div.picture", { markup: picture }),
    many("p.story", notes),
    h("div", rated),
    flips.length > 0 && [
      isByScoresAlone && scores.length > 0 && h("p.story", ALONE),
      h("ul.flips", many("li", flips)),
    ],
  );
}
