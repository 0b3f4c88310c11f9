// A long job's progress, and then its proposals to accept or reject.

import { h, percent } from "./dom.js";
import { act, atRevision } from "./editing.js";
import { askFigures, figuresView, outcomesView } from "./figures.js";
import { forget, hasRows, set, tell } from "./store.js";
import { button, dialog, diffView, failureView, prose } from "./widgets.js";

let chosen = 0;

/** @param {string} job @param {object} [details] */
export function start(job, details) {
  chosen = 0;
  forget("proposal");
  act("start", atRevision({ job, ...details }));
}

const stop = () => act("stop");

/** @param {Job} job */
export function jobView({ title, task, done, proposals, message }) {
  if (!proposals) {
    const bar = h(
      "div.progress",
      { role: "progressbar", "aria-label": task, "aria-valuenow": Math.round(100 * done) },
      [h("span", { style: `width:${percent(Math.max(done, 0.03))}` })],
    );
    return dialog(
      `${title}…`,
      stop,
      h("p", null, task),
      bar,
      h("footer", null, button("Cancel", stop)),
    );
  }
  // Play proposes nothing, and its outcomes are under Consequences.
  if (!proposals.length && !message) return h("span", { onshown: stop });
  if (!proposals.length) {
    return dialog(
      title,
      stop,
      h("p", null, prose(message)),
      h("footer", null, button("Close", stop)),
    );
  }
  const proposal = Math.min(chosen, proposals.length - 1);
  /** @param {Proposal} each @param {number} at */
  const option = ({ words, notes }, at) => {
    const onchange = () => {
      chosen = at;
      set();
    };
    const radio = h("input", {
      type: "radio",
      name: "proposal",
      checked: at === proposal,
      onchange,
    });
    const said = h(
      "div",
      null,
      h("b", null, words),
      notes.map((note) => h("p.note", null, prose(note))),
    );
    return h("label.proposal", null, proposals.length > 1 && radio, said);
  };
  const accept = async () => {
    if (await act("accept", () => ({ proposal }))) tell("Accepted. Undo takes it back.");
  };
  const answer = hasRows() ? askFigures(`proposal ${proposal}`, { proposal }) : null;
  const outcomes = title === "Tune" && outcomesView(`proposal outcomes`, proposal);
  const effects = h(
    "div.consequences",
    { "aria-busy": Boolean(answer && !answer.isFresh) },
    outcomes,
    answer?.failure && failureView(answer.failure),
    answer?.data && figuresView(answer.data, false),
  );
  return dialog(
    title,
    stop,
    h(
      "div.review",
      null,
      h("div.offered", null, proposals.map(option), diffView(proposals[proposal].lines)),
      [(answer || outcomes) && effects],
    ),
    h("footer", null, button("Reject", stop), button("Accept", accept, { class: "primary" })),
  );
}
