// A running game: its bar, what its NPC does now, and Play and Tune.

import { counted, h, many, same } from "./dom.js";
import { act } from "./editing.js";
import { start } from "./jobs.js";
import { goTo } from "./place.js";
import { BINS, call, set, state } from "./store.js";
import { banner, button, closeDialog, dialog, prose, select } from "./widgets.js";

const BETWEEN_MS = 75;

export const isFollowing = () =>
  Boolean(state.status.live && !state.status.live.paused && !state.showsLog);

export async function followGame() {
  const began = performance.now();
  if (state.status?.live && !state.isCutOff && !document.hidden) {
    const bins = state.view === "timeline" && isFollowing() ? BINS : 0;
    const { data } = await call("now", { revision: state.status.revision, bins });
    if (data && !same(data, state.now)) set({ now: data });
  }
  // A slow brain is asked after less often, which leaves the server time for the game.
  setTimeout(followGame, Math.max(BETWEEN_MS, (performance.now() - began) / 2));
}

/** The game plays on. `decision` counts all of them from 0. @param {number} [decision] */
export async function pause(decision = Number.POSITIVE_INFINITY) {
  const paused = (await act("pause", { is_paused: true }))?.live?.paused;
  if (!paused) return;
  const { total, skipped } = paused;
  set({ showsLog: false, total, window: [Math.max(total - BINS, 0), total], whatIf: {} });
  goTo(decision - skipped);
}

/** @param {boolean} showsLog */
async function unpause(showsLog) {
  if (state.status.live?.paused) await act("pause", { is_paused: false });
  const place = { at: 0, total: Number.POSITIVE_INFINITY, whatIf: {} };
  set({ showsLog, ...place, window: [0, 120], view: showsLog ? "timeline" : state.view });
}

function tuneView() {
  const use = (/** @type {object} */ aim) => {
    closeDialog();
    start("tune", aim);
  };
  const names = state.now?.outcomes.map(([name]) => name) ?? [];
  const outcome = { name: "outcome", "aria-label": "Outcome", required: true, list: "outcomes" };
  const budget = { name: "budget", "aria-label": "Games", type: "number", min: 50, required: true };
  const aim = h(
    "div.toolbar",
    h("select", { name: "way", "aria-label": "Way" }, many("option", ["Raise", "Lower"])),
    h("input", { ...outcome, placeholder: "an outcome", defaultValue: names[0] ?? "" }),
    h("datalist", { id: "outcomes" }, many("option", names)),
    ["in", h("input", { ...budget, defaultValue: "600" }), "games"],
  );
  return dialog({ title: "Tune by playing", use }, aim, h("button.primary", "Start"));
}

/** @param {Live} live */
function gameView({ isLinked, isOver, paused }) {
  const { now, showsLog, status } = state;
  const npcs = isLinked ? (now?.npcs ?? []).toSorted((a, b) => a - b) : [];
  const choose = (/** @type {unknown} */ npc) => act("watch", { npc });
  /** @type {[string, number][]} */
  const options = npcs.map((each) => [`NPC ${each}`, each]);
  return [
    h("span.lamp", { class: isLinked && "on" }),
    h("div.tabs", [
      button("Live", () => unpause(false), { "aria-current": isFollowing() }),
      button("Look back", () => pause(), { "aria-current": Boolean(paused) }),
      status.logs.length > 0 && button("Log", () => unpause(true), { "aria-current": showsLog }),
    ]),
    npcs.length > 1 && select(options, now?.watched, choose, { "aria-label": "The NPC to watch" }),
    isLinked
      ? h("b.doing", now?.doing)
      : !isOver && h("span.note", "Waiting for a game to call next_game on a --link export"),
    isOver && button("Start the game again", () => act("launch")),
  ];
}

export function liveView() {
  const { live, canPlay } = state.status;
  if (!live && !canPlay) return null;
  const last = state.now?.outcomes.map((each) => each.join(" ")).join(", ");
  const corrected = state.now?.corrected;
  const props = { disabled: !canPlay, title: !canPlay && "This needs --run or --fast-run" };
  const fault = live?.misfit
    ? `The game plays on with the last brain that suited it. ${live.misfit}`
    : live?.fault;
  return h(
    "div",
    h("div.toolbar.live", live && gameView(live), [
      h("span.note.last", last && `Last game: ${last}`),
      live &&
        button("Learn from my corrections", () => start("teach"), {
          disabled: !corrected,
          title: corrected ? `${counted(corrected)} moments` : "Take over in the game first",
        }),
      button("Play", () => start("play"), props),
      button("Tune", () => set({ dialog: tuneView }), props),
    ]),
    fault && banner(h("span.cause", prose(fault))),
  );
}
