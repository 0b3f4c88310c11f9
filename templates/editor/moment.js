// One moment, term by term, with "what if" and "it should have".

import { counted, h, percent } from "./dom.js";
import { start } from "./jobs.js";
import { ask, set, state } from "./store.js";
import { button, failureView, onSubmit, select } from "./widgets.js";

export function momentView() {
  /** @type {Answer<Moment>} */
  const { data, failure, isFresh } = ask("moment", "moment", {
    at: state.at,
    what_if: state.whatIf,
  });
  const isSupposed = Object.keys(state.whatIf).length > 0;
  /** @param {[string, string]} pair */
  const workedOut = ([name, value]) =>
    h("div.input", null, h("span", { title: name }, name), h("span", null, value));
  return h(
    "aside.moment",
    { "aria-label": "This moment", "aria-busy": !isFresh },
    h(
      "div.heading",
      null,
      h("h2", null, data ? `Row ${counted(data.row)}${isSupposed ? ", what if" : ""}` : "…"),
      isSupposed && button("As logged", () => set({ whatIf: {} }), { class: "quiet" }),
    ),
    failure && failureView(failure),
    h(
      "div",
      null,
      data?.outputs.map((each) => outputView(each, data)),
    ),
    h(
      "div",
      null,
      data?.story.map((each) => h("p.story", null, each)),
    ),
    h(
      "section",
      null,
      h("h3", null, "Inputs", h("span.note", null, "change one to ask “what if”")),
      [data?.inputs.map(inputView)],
    ),
    Boolean(data?.workedOut.length) &&
      h("section", null, h("h3", null, "Worked out"), data?.workedOut.map(workedOut)),
  );
}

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
  const box = options.length
    ? select(
        options.map((each) => [each || "(empty)", each]),
        now,
        suppose,
        props,
      )
    : h("input", { ...props, value: now, inputmode: "decimal", onchange, onkeydown });
  return h("label.input", null, h("span", { title: name }, name), box);
}

/** @param {Output} output @param {Moment} moment */
function outputView(output, { at, isByScoresAlone, sides }) {
  const { name, options, player, npc, was, saved, agrees, scores, flips, notes, picture } = output;
  const isSupposed = Object.keys(state.whatIf).length > 0;
  const parts = scores.flatMap((each) => each.terms.map((term) => Math.abs(term.value)));
  const most = Math.max(...parts, 1e-30);
  /** @param {Part} term */
  const termView = ({ text, value, spelt }) =>
    h("div.part", { class: !value && "idle", title: text }, h("code", null, text), [
      h("span.pull", {
        class: value < 0 && "against",
        style: `--reach:${percent(Math.abs(value) / most / 2)}`,
      }),
      h("span", null, spelt),
    ]);
  /** @param {Rated} each */
  const scoreView = ({ label, spelt, terms, wins, note }) =>
    h(
      "details",
      { key: `${label} ${wins}`, open: wins || label === player, class: wins && "wins" },
      h("summary", null, h("span", null, label), h("span.note", null, note), h("b", null, spelt)),
      terms.map(termView),
    );
  const others = options.filter((each) => each !== npc);
  const named = { name: "wanted", "aria-label": `What ${name} should have been` };
  const wanted = options.length
    ? h("select", { ...named, key: `${at} ${npc} ${player}` }, [
        others.map((each) => h("option", { selected: each === player, label: each }, each)),
      ])
    : h("input", {
        ...named,
        key: `${at} ${player}`,
        onshown: (/** @type {HTMLInputElement} */ box) => Object.assign(box, { value: player }),
      });
  const onsubmit = onSubmit((values) =>
    start("mend", { at, output: name, what_if: state.whatIf, ...values }),
  );
  const verdict = isSupposed ? was !== npc && `was ${was}` : !agrees && "differs";
  return h(
    "section.output",
    { "aria-label": name },
    h("h3", null, name, verdict && h("span.badge", null, verdict)),
    h("div.sides", null, [
      h("div", null, h("span.note", null, sides[0]), h("b.player", { title: player }, player)),
      h("div", null, h("span.note", null, sides[1]), h("b.npc", { title: npc }, npc)),
    ]),
    h(
      "form.should",
      { onsubmit },
      h("span", null, "Should be"),
      wanted,
      h("button", null, "Find edits"),
    ),
    saved !== null && saved !== was && h("p.story", null, `Before your edits: ${saved}.`),
    picture && h("div.picture", { markup: picture }),
    notes.map((each) => h("p.story", null, each)),
    h("div", null, scores.map(scoreView)),
    flips.length > 0 &&
      scores.length > 0 &&
      isByScoresAlone &&
      h("p.story", null, "By the scores alone, with its past and its luck left aside:"),
    flips.length > 0 &&
      h(
        "ul.flips",
        null,
        flips.map((each) => h("li", null, each)),
      ),
  );
}
