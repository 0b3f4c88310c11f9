// The consequences of the edits so far, and of the one that is being tried.

import { colour, counted, h, percent } from "./dom.js";
import { goTo } from "./place.js";
import { ask, hasRows, state } from "./store.js";
import { button, mistake, needsLog, prose } from "./widgets.js";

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
  const broken = breaches.data?.map((x) => h("li", prose(x.message), h("pre", x.lines.join("\n"))));
  const doubts = cautions.data?.map((x) =>
    h("li", h("b", x.key.join(" › ")), " ", prose(x.message)),
  );
  const now = change?.edit === "variant" ? `preview of ${change.key?.at(-1)}` : "now";
  const against = status.isEdited || change ? `Saved file → ${now}` : "As saved";
  const isEstimate = answer?.data?.rows !== answer?.data?.total;
  const isBusy = Boolean(answer && (!answer.isFresh || isEstimate));
  return h(
    "aside.consequences",
    { "aria-label": "Consequences", "aria-busy": isBusy },
    h("div.heading", h("h2", "Consequences"), answer && h("span.note", against)),
    cautionsView("Broken expectations", broken, "alert"),
    outcomesView("outcomes"),
    !answer && !status.live && needsLog(status.file),
    mistake(answer?.failure?.error),
    h("div", answer?.data && !answer.failure && figuresView(answer.data, true)),
    cautionsView("Worth a look", doubts),
  );
}

/** @param {string} title @param {View[]} [items] @param {string} [role] */
const cautionsView = (title, items = [], role) =>
  items.length > 0 && h("section.cautions", { role }, h("h3", title), h("ul", items));

/** How the two brains did in the same games. @param {string} channel @param {number} [proposal] */
export function outcomesView(channel, proposal) {
  const { canPlay, job } = state.status;
  if (!canPlay) return null;
  /** @type {Answer<Outcomes>} */
  const { data } = ask(channel, "outcomes", { proposal }, Boolean(job));
  const pairs = data?.pairs.map((each) => [
    pairView(each),
    each.interval && h("p.note.interval", `95% interval ${each.interval}`),
  ]);
  const scope = h("span.note", data?.games ? `mean of ${data.games} games` : "Play measures this");
  return h("section.outcomes", { "aria-label": "Outcomes" }, h("h3", "In the game", scope), pairs);
}

/** @param {Pair} pair */
function pairView({ label, before, after, trend = 0 }) {
  const isSame = before === after;
  const mood = isSame ? "" : ["worse", "", "better"][trend + 1];
  const arrow = { class: mood, role: "img", "aria-label": mood };
  const values = h(
    "span.values",
    !isSame && [h("span.before", before), " → "],
    h("b.after", { class: mood }, after),
    mood && h("span.trend", arrow, trend > 0 ? "▲" : "▼"),
  );
  return h("div.pair", h("span.label", label), values);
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
  const outputViews = outputs.map(({ name, facts, mix }) => {
    const most = Math.max(...mix.flatMap(({ shares }) => Object.values(shares)));
    const key = mix.length > 0 && h("span.note", h("span.tick"), "the player's share");
    const shares = mix.map((each) => shareView(each, most));
    return h("section", { "aria-label": name }, h("h3", name, key), facts.map(pairView), shares);
  });
  const examples = changed.examples.map(({ output, at, row, was, now, player }) => {
    const words = [h("span.note", `row ${counted(row)}`), `${output}: ${was} → ${now}`];
    const props = { class: "example", title: `${output}: ${was} → ${now}. The player: ${player}` };
    return canJump ? button(words, () => goTo(at), props) : h("p", props, words);
  });
  // A live game has no player to be compared with.
  const hasPlayer = !state.status.live?.paused;
  const { count, share, mended, broken } = changed;
  const moments = h("span.note", count === 1 ? "1 moment" : `${counted(count)} moments`);
  const heading = h("h3", `${rows < total ? "About " : ""}${share} changed`, moments);
  const matches = `Matches with the player: ${counted(mended)} won, ${counted(broken)} lost`;
  return [
    h("section.overall", [
      hasPlayer && headline && h("div.headline", pairView(headline)),
      h("p.note.scope", scope),
      hasPlayer && others.map(pairView),
    ]),
    count > 0 && h("section.changed", heading, hasPlayer && h("p.note", matches), examples),
    hasPlayer && outputViews,
  ];
}
