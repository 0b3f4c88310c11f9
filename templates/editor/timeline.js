// The Timeline view: zoom, scrub, and jump to what differs.

import { clamp, counted, follow, h, percent } from "./dom.js";
import { lanesView, marks, strip } from "./lanes.js";
import { isFollowing, pause } from "./live.js";
import { momentView } from "./moment.js";
import { goTo, NARROWEST, show, zoom } from "./place.js";
import { ask, BINS, call, hasRows, state, tell } from "./store.js";
import { button, empty, icon, iconButton, mistake, needsLog, REPEATS } from "./widgets.js";

/** @param {"disagreement" | "change"} what @param {number} way */
async function seek(what, way) {
  const { data } = await call("seek", { revision: state.status.revision, at: state.at, way, what });
  const none = {
    disagreement: "It always does as the player did.",
    change: "Your edits change no moment.",
  };
  if (data?.at === null) tell(none[what]);
  else if (data) goTo(data.at);
}

/** Returns whether the key meant anything here. @param {KeyboardEvent} event */
export function timelineKey({ key, shiftKey }) {
  if (isFollowing()) return false;
  const stride = shiftKey ? Math.ceil((state.window[1] - state.window[0]) / 10) : 1;
  /** @type {Record<string, () => unknown>} */
  const keys = {
    ArrowLeft: () => goTo(state.at - stride),
    ArrowRight: () => goTo(state.at + stride),
    Home: () => goTo(0),
    End: () => goTo(state.total),
    "+": () => zoom(0.5),
    "=": () => zoom(0.5),
    "-": () => zoom(2),
    d: () => seek("disagreement", shiftKey ? -1 : 1),
    c: () => seek("change", shiftKey ? -1 : 1),
  };
  const action = keys[key.length > 1 ? key : key.toLowerCase()];
  action?.();
  return Boolean(action);
}

/** @param {Element} element @param {MouseEvent} event */
function shareOf(element, event) {
  const { left, width } = element.getBoundingClientRect();
  return clamp((event.clientX - left) / width, 0, 0.9999);
}

/** @param {(share: number) => void} use */
const scrubbing = (use) => (/** @type {Typed<PointerEvent>} */ down) => {
  const element = down.currentTarget;
  use(shareOf(element, down));
  follow(down, (event) => use(shareOf(element, event)));
};

/** @param {Timeline} timeline @param {number} at */
const leftIn = ({ start, end }, at) => `left:${percent((at - start) / (end - start))}`;

/** @param {Timeline} data @param {Props} props @param {Child} [cursor] */
function stackView(data, props, cursor) {
  const ticks = data.ticks.map(([at, text]) => h("span", { style: leftIn(data, at + 0.5) }, text));
  const episodes = data.episodes.map((at) => h("div.episode", { style: leftIn(data, at) }));
  const overlay = h("div.overlay", props, cursor, episodes);
  return [h("div.ruler", ticks), h("div.scroller", h("div.stack", lanesView(data), overlay))];
}

/** The live game's latest moments, which a click holds still. */
function followingView() {
  const { timeline, skipped = 0, fault } = state.now ?? {};
  if (fault) return h("main", mistake(fault));
  if (!timeline) return h("main", !state.now?.doing && empty("No NPC has decided yet"));
  const { start, end } = timeline;
  /** @param {Typed<PointerEvent>} down */
  const onpointerdown = (down) =>
    pause(skipped + start + shareOf(down.currentTarget, down) * (end - start));
  const hint = h("p.note", "Click a moment to have it explained. The game plays on.");
  return h("main.timeline", hint, stackView(timeline, { onpointerdown }));
}

export function timelineView() {
  if (isFollowing()) return followingView();
  if (!hasRows()) return h("main", needsLog(state.status.file));
  const question = { start: state.window[0], end: state.window[1], bins: BINS };
  /** @type {Answer<Timeline>} */
  const { data, failure, isFresh } = ask("timeline", "timeline", question);
  if (failure) return h("main", mistake(failure.error));
  if (!data) return h("main", { "aria-busy": true }, empty("Playing the log…"));
  const { start, end, total } = data;
  if (isFresh) state.total = total;
  /** @param {Typed<WheelEvent>} event */
  const onwheel = (event) => {
    const [first, last] = state.window;
    const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
    if (event.ctrlKey || event.metaKey) {
      const around = first + shareOf(event.currentTarget, event) * (last - first);
      zoom(event.deltaY > 0 ? 1.25 : 0.8, around);
    } else if (Math.abs(sideways) >= Math.abs(event.deltaY)) {
      show(first + (sideways * (last - first)) / 600, last - first);
    } else return;
    event.preventDefault();
  };
  const slider = {
    tabindex: 0,
    role: "slider",
    "aria-label": "Moment",
    "aria-valuemin": 0,
    "aria-valuemax": total - 1,
    "aria-valuenow": state.at,
    onpointerdown: scrubbing((share) => goTo(start + share * (end - start))),
    onwheel,
  };
  const cursor = `${leftIn(data, state.at)};width:${percent(1 / (end - start))}`;
  const stack = stackView(data, slider, h("div.cursor", { style: cursor }));
  const width = state.window[1] - state.window[0];
  const [left, wide] = [state.window[0] / total, Math.min(width / total, 1)].map(percent);
  const overview = h(
    "div.overview",
    { title: "The whole log. Drag to move.", onpointerdown: scrubbing((x) => goTo(x * total)) },
    strip(data.overview.length, marks(data.overview, 0.05)),
    h("div.window", { style: `left:${left};width:${wide}` }),
  );
  const sampled = data.stride > 1 ? `, drawn from a sample of 1 in ${counted(data.stride)}` : "";
  const toolbar = h(
    "div.toolbar",
    REPEATS,
    iconButton("left", "Previous disagreement (Shift+D)", () => seek("disagreement", -1), {
      class: "square",
    }),
    button(["Next disagreement", icon("right")], () => seek("disagreement", 1), { title: "D" }),
    state.status.isEdited &&
      button(["Next change", icon("right")], () => seek("change", 1), { title: "C" }),
    h("span.note", `${counted(end - start)} of ${counted(total)}${sampled}`),
    iconButton("minus", "Zoom out (-)", () => zoom(2), { disabled: width >= total }),
    iconButton("plus", "Zoom in (+)", () => zoom(0.5), { disabled: width <= NARROWEST }),
    button("All", () => show(0, total), { class: "quiet" }),
  );
  return [h("main.timeline", { "aria-busy": !isFresh }, toolbar, overview, stack), momentView()];
}
