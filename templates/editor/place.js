// The chosen moment, and the stretch of the log that the timeline shows.

import { clamp } from "./dom.js";
import { set, state } from "./store.js";

export const NARROWEST = 12;

/** @param {number} start @param {number} length */
export function show(start, length) {
  const { total } = state;
  const width = Math.round(clamp(length, Math.min(NARROWEST, total), total));
  const first = Math.round(clamp(start, 0, total - width));
  set({ window: [first, first + width] });
}

/** @param {number} moment */
export function goTo(moment) {
  const at = clamp(Math.floor(moment), 0, state.total - 1);
  const [start, end] = state.window;
  set({
    view: "timeline",
    showsLog: !state.status.live?.paused,
    at,
    whatIf: at === state.at ? state.whatIf : {},
  });
  if (at < start || at >= end) show(at - (end - start) / 2, end - start);
}

/** @param {number} factor */
export function zoom(factor, around = state.at + 0.5) {
  const [start, end] = state.window;
  const width = clamp((end - start) * factor, NARROWEST, state.total);
  show(around - ((around - start) * width) / (end - start), width);
}
