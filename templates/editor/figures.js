// The consequences of the edits so far, and of the one that is being tried.

import { colour, counted, h, percent } from "./dom.js";
import { goTo } from "./place.js";
import { ask, hasRows, state } from "./store.js";
import { button, failureView, needsLog, prose } from "./widgets.js";

/** An estimate comes first, and then the figures for all rows unless a change is only being tried.
 * @param {string} channel @param {{change?: Change, proposal?: number}} question
 * @returns {Answer<Figures>} */
export function askFigures(channel, question) {
  /** @type {Answer<Figures>} */
  const quick = ask(channel, "figures", { ...question, exact: false });
  const isWhole = quick.data?.rows === quick.data?.total;
  if (!quick.isFresh || quick.failure || isWhole || question.change) return quick;
  /** @type {Answer<Figures>} */
  const exact = ask(`${channel} exact`, "figures", { ...question, exact: true });
  return exact.isFresh ? exact : quick;
}

export function consequencesView() {
  const { status, trial } = state;
  const change = trial?.revision === status.revision ? trial.change : undefined;
  const answer = hasRows() ? askFigures("figures", { change }) : null;
  /** @type {Answer<Problem[]>} */
  const cautions = ask("cautions", "cautions");
  /** @type {Answer<Breach[]>} */
  const breaches = ask("breaches", "breaches", { change });
  /** @param {Breach} each */
  const breach = ({ message, lines }) =>
    h("li", null, prose(message), h("pre", null, lines.join("\n")));
  const now = change?.edit === "variant" ? `preview of ${change.key?.at(-1)}` : "now";
  const against = status.isEdited || change ? `Saved file → ${now}` : "As saved";
  const isEstimate = answer?.data?.rows !== answer?.data?.total;
  /** @param {Problem} each */
  const caution = (each) =>
    h("li", null, h("b", null, each.key.join(" › ")), " ", prose(each.message));
  return h(
    "aside.consequences",
    {
      "aria-label": "Consequences",
      "aria-busy": Boolean(answer && (!answer.isFresh || isEstimate)),
    },
    h("div.heading", null, h("h2", null, "Consequences"), answer && h("span.note", null, against)),
    h(
      "div",
      null,
      Boolean(breaches.data?.length) &&
        h(
          "section.cautions",
          { role: "alert" },
          h("h3", null, "Broken expectations"),
          h("ul", null, breaches.data?.map(breach)),
        ),
    ),
    outcomesView("outcomes"),
    !answer && !status.live && needsLog(status.file),
    answer?.failure && failureView(answer.failure),
    h("div", null, answer?.data && !answer.failure && figuresView(answer.data, true)),
    Boolean(cautions.data?.length) &&
      h(
        "section.cautions",
        null,
        h("h3", null, "Worth a look"),
        h("ul", null, cautions.data?.map(caution)),
      ),
  );
}

/** How the two brains did in the same games. @param {string} channel @param {number} [proposal] */
export function outcomesView(channel, proposal) {
  const { canPlay, job } = state.status;
  if (!canPlay) return null;
  /** @type {Answer<Outcomes>} */
  const { data } = ask(channel, "outcomes", { proposal, has_job: Boolean(job) });
  /** @param {Outcomes["pairs"][0]} each */
  const outcomeView = (each) => [
    pairView(each),
    each.interval && h("p.note.interval", null, `95% interval ${each.interval}`),
  ];
  const scope = data?.games ? `mean of ${data.games} games` : "Play measures this";
  return h("section.outcomes", { "aria-label": "Outcomes" }, [
    h("h3", null, "In the game", h("span.note", null, scope)),
    data?.pairs.map(outcomeView),
  ]);
}

/** @param {Pair} pair */
function pairView({ label, before, after, trend = 0 }) {
  const isSame = before === after;
  const [mood, arrow] = [
    ["worse", "▼"],
    ["", ""],
    ["better", "▲"],
  ][isSame ? 1 : trend + 1];
  return h(
    "div.pair",
    null,
    h("span.label", null, label),
    h("span.values", null, !isSame && [h("span.before", null, before), " → "], [
      h("b.after", { class: mood }, after),
      arrow && h("span.trend", { class: mood, role: "img", "aria-label": mood }, arrow),
    ]),
  );
}

/** @param {Share} share @param {number} most */
function shareView({ label, code, shares, player, before, after }, most) {
  const bar = h(
    "div.bar",
    { style: `--own:${colour(code)}` },
    h("span.now", { style: `width:${percent(shares.after / most)}` }),
    h("span.player", { style: `left:${percent(shares.player / most)}` }),
  );
  const title = `${label}: the player ${player}, the NPC ${after}`;
  return h("div.share", { title }, pairView({ label, before, after }), bar);
}

/** @param {Figures} figures @param {boolean} canJump @returns {Child} */
export function figuresView({ rows, total, headline, others, outputs, changed }, canJump) {
  const scope =
    rows < total
      ? `An estimate, from a sample of ${counted(rows)} of the ${counted(total)} moments`
      : `On all ${counted(total)} moments`;
  /** @param {Figures["outputs"][0]} output */
  const outputView = ({ name, facts, mix }) => {
    const most = Math.max(...mix.flatMap(({ shares }) => Object.values(shares)));
    const key = mix.length > 0 && h("span.note", null, h("span.tick"), "the player's share");
    return h("section", { "aria-label": name }, h("h3", null, name, key), facts.map(pairView), [
      mix.map((each) => shareView(each, most)),
    ]);
  };
  /** @param {Figures["changed"]["examples"][0]} example */
  const exampleView = ({ output, at, row, was, now, player }) => {
    const words = [h("span.note", null, `row ${counted(row)}`), `${output}: ${was} → ${now}`];
    const props = { class: "example", title: `${output}: ${was} → ${now}. The player: ${player}` };
    return canJump ? button(words, () => goTo(at), props) : h("p", props, words);
  };
  // A live game has no player to be compared with.
  const hasPlayer = !state.status.live?.paused;
  const moments = changed.count === 1 ? "1 moment" : `${counted(changed.count)} moments`;
  return [
    h("section.overall", null, [
      hasPlayer && headline && h("div.headline", null, pairView(headline)),
      h("p.note.scope", null, scope),
      hasPlayer && others.map(pairView),
    ]),
    changed.count > 0 &&
      h(
        "section.changed",
        null,
        h(
          "h3",
          null,
          `${rows < total ? "About " : ""}${changed.share} changed`,
          h("span.note", null, moments),
        ),
        hasPlayer &&
          h(
            "p.note",
            null,
            `Matches with the player: ${counted(changed.mended)} won, ${counted(changed.broken)} lost`,
          ),
        changed.examples.map(exampleView),
      ),
    hasPlayer && outputs.map(outputView),
  ];
}
