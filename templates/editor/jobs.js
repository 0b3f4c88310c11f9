// A long job's progress, and then its proposals to accept or reject.

import { h, percent } from "./dom.js";
import { act, atRevision } from "./editing.js";
import { askFigures, figuresView, outcomesView } from "./figures.js";
import { forget, hasRows, set, state } from "./store.js";
import { button, dialog, diffView, mistake, prose } from "./widgets.js";

/** @param {string} job @param {object} [details] */
export function start(job, details) {
  set({ proposal: 0 });
  forget("proposal");
  act("start", atRevision({ job, ...details }));
}

const close = () => act("stop");

/** @param {Job} job */
export function jobView({ title, task, done, proposals, message }) {
  if (!proposals) {
    const props = {
      role: "progressbar",
      "aria-label": task,
      "aria-valuenow": Math.round(100 * done),
    };
    const bar = h("span", { style: `width:${percent(Math.max(done, 0.03))}` });
    return dialog({ title: `${title}…`, close }, [h("p", task), h("div.progress", props, bar)]);
  }
  // Play proposes nothing, and its outcomes are under Consequences.
  if (!proposals.length && !message) return h("span", { onshown: close });
  if (!proposals.length) return dialog({ title, close, leave: "Close" }, h("p", prose(message)));
  const proposal = Math.min(state.proposal, proposals.length - 1);
  const options = proposals.map(({ words, notes }, at) => {
    const onchange = () => set({ proposal: at });
    const radio = { type: "radio", name: "proposal", checked: at === proposal, onchange };
    const said = [h("b", words), notes.map((note) => h("p.note", prose(note)))];
    return h("label.proposal", proposals.length > 1 && h("input", radio), h("div", said));
  });
  const accept = () => act("accept", { proposal }, "Accepted. Undo takes it back.");
  const answer = hasRows() ? askFigures(`proposal ${proposal}`, { proposal }) : null;
  const outcomes = title === "Tune" && outcomesView("proposal outcomes", proposal);
  const effects = h(
    "div.consequences",
    { "aria-busy": Boolean(answer && !answer.isFresh) },
    outcomes,
    mistake(answer?.failure?.error),
    answer?.data && figuresView(answer.data, false),
  );
  const offered = h("div.offered", options, diffView(proposals[proposal].lines));
  const review = h("div.review", offered, (answer || outcomes) && effects);
  const accepting = button("Accept", accept, { class: "primary" });
  return dialog({ title, close, leave: "Reject" }, review, accepting);
}
