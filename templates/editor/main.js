// The frame of the page, its keys, and the loop that keeps it in step with the server.

import { h, many, redraw } from "./dom.js";
import { hasUnsaved, showDrafts } from "./drafts.js";
import { save, step } from "./editing.js";
import { exportView } from "./exports.js";
import { consequencesView } from "./figures.js";
import { bannerView, fileView } from "./file.js";
import { jobView, start } from "./jobs.js";
import { followGame, liveView } from "./live.js";
import { rulesView } from "./rules.js";
import { call, drawWith, set, state, take, tell } from "./store.js";
import { timelineKey, timelineView } from "./timeline.js";
import { button, dialog, iconButton, prose, REPEATS } from "./widgets.js";

/** @type {Record<string, [string, () => Child]>} */
const VIEWS = {
  rules: ["Rules", rulesView],
  timeline: ["Timeline", timelineView],
  export: ["Export", exportView],
  file: ["File", fileView],
};
const KEYS = [
  ["1 2 3 4", "Rules, Timeline, Export, File"],
  ["Ctrl+S", "Save (⌘ on a Mac)"],
  ["Ctrl+Z", "Undo; with Shift, redo"],
  ["↑ ↓", "Nudge a number or a handle; with Shift, ten times as far"],
  ["Ctrl+Space", "List the names that a formula may use"],
  ["Tab", "Complete a name"],
  ["Enter Esc", "Apply or cancel what you typed"],
  ["← →", "Step through the timeline; with Shift, faster"],
  ["+ -", "Zoom, as does Ctrl and the wheel"],
  ["D C", "Next disagreement, next change; with Shift, the last"],
];

function keysView() {
  const rows = KEYS.map(([keys, words]) => [h("dt", many("kbd", keys.split(" "))), h("dd", words)]);
  return dialog({ title: "Keys", leave: "Close" }, h("dl", rows));
}

const system = matchMedia("(prefers-color-scheme: dark)");

/** @param {boolean} [isDark] */
const switchTheme = (isDark) => document.documentElement.classList.toggle("dark", isDark);

/** @param {"undo" | "redo"} way @param {string} verb */
function stepButton(way, verb, label = state.status[way] ?? "") {
  const props = { ...REPEATS, disabled: !label };
  return iconButton(way, `${verb} ${label}`.trim(), () => step(way), props);
}

function headerView() {
  const { file, logs } = state.status;
  const isEdited = hasUnsaved();
  const tabs = Object.entries(VIEWS).map(([view, [title]]) =>
    button(title, () => set({ view }), { "aria-current": view === state.view }),
  );
  const jobs = state.brain.jobs.map(({ job, title, needsLog }) => {
    const disabled = needsLog && !logs.length;
    return button(title, () => start(job), { disabled, title: disabled && "This needs a log" });
  });
  const played = logs.length > 1 ? `${logs.length} logs` : logs[0];
  return h(
    "header.top",
    h("div.brand", h("img", { src: "icon.svg", alt: "npcsmith" }), h("b", file), [
      played && h("span.note", { title: logs.join("\n") }, `on ${played}`),
    ]),
    h("nav.tabs", { "aria-label": "Views" }, tabs),
    h(
      "div.actions",
      jobs,
      stepButton("undo", "Undo"),
      stepButton("redo", "Redo"),
      iconButton("theme", "Light or dark", () => switchTheme()),
      iconButton("keys", "Keys (?)", () => set({ dialog: keysView })),
      button(isEdited ? "Save" : "Saved", save, { class: "primary save", disabled: !isEdited }),
    ),
  );
}

let isFetching = false;

async function fetchBrain() {
  isFetching = true;
  /** @type {{data: Brain | null}} */
  const { data } = await call("brain");
  isFetching = false;
  if (data) set({ brain: data });
}

function paint() {
  const { status, brain, notice } = state;
  if (status && !(brain?.revision >= status.revision) && !isFetching && !state.isCutOff)
    fetchBrain();
  if (!status || !brain) return;
  showDrafts(brain);
  document.title = `${hasUnsaved() ? "• " : ""}${status.file} · npcsmith`;
  const place = `#${encodeURIComponent(JSON.stringify([state.view, state.part]))}`;
  if (place !== location.hash) history.replaceState(null, "", place);
  const view = h("div.view", { key: state.view }, VIEWS[state.view][1]());
  const said =
    notice && h("p.notice", { class: notice.isError && "is-error" }, prose(notice.words));
  redraw(/** @type {Element} */ (document.getElementById("editor")), [
    headerView(),
    liveView(),
    bannerView(),
    h("div.body", { inert: state.isCutOff }, view, consequencesView()),
    h("div.notices", { role: "status" }, said),
    h("div", status.job && !state.isCutOff ? jobView(status.job) : state.dialog?.()),
  ]);
}

/** A box with text that is not entered yet has an undo of its own. @type {EventTarget | null} */
let typedIn = null;

/** @param {Event} event */
function noteTyping({ type, target }) {
  const isText =
    target instanceof HTMLInputElement && target.type === "text" && !target.dataset.box;
  typedIn = type === "input" && isText ? target : null;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {Element} */ (event.target);
  const [key, isCommand] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
  const view = Object.keys(VIEWS)[Number(key) - 1];
  const isDrafting = target === typedIn || (target.getAttribute("data-box") ?? "") in state.drafts;
  if (!state.brain || event.defaultPrevented || event.altKey || target.closest("dialog")) return;
  if (isCommand && key === "s") save();
  else if (isCommand && ["y", "z"].includes(key) && !isDrafting) {
    step(key === "y" || event.shiftKey ? "redo" : "undo");
  } else if (key === "escape") set({ chosen: "", notice: null, trial: null });
  else if (isCommand || target.matches("input, textarea, select")) return;
  else if (view) set({ view });
  else if (key === "?") set({ dialog: keysView });
  else if (!(state.view === "timeline" && timelineKey(event))) return;
  event.preventDefault();
}

const DOUBLE_MS = 500;
let enteredAt = -DOUBLE_MS;

/** The second half of a double click or a double Enter would act again, or on what has taken the
 * place of the first one's target. @param {Event} event */
function countOnce(event) {
  const isEnter = event instanceof KeyboardEvent && event.key === "Enter";
  const isSecond = isEnter
    ? event.repeat || event.timeStamp - enteredAt < DOUBLE_MS
    : event.type === "click" && /** @type {MouseEvent} */ (event).detail > 1;
  if (isEnter) enteredAt = event.timeStamp;
  else if (event.type !== "click") enteredAt = -DOUBLE_MS;
  if (isSecond && !(/** @type {Element} */ (event.target).closest("[data-repeats]"))) {
    event.preventDefault();
    event.stopPropagation();
  }
}

/** @param {Event} event */
function putSliderAway({ target }) {
  if (state.chosen && target instanceof Element && !target.closest(".numeral")) set({ chosen: "" });
}

async function keepInStep() {
  take((await call("status")).data);
  setTimeout(keepInStep, state.status?.job ? 150 : 400);
}

try {
  const [view, part] = JSON.parse(decodeURIComponent(location.hash.slice(1)));
  if (Object.hasOwn(VIEWS, view)) set({ view, part });
} catch {
  // A new page has no place to go back to.
}
switchTheme(system.matches);
system.addEventListener("change", () => switchTheme(system.matches));
drawWith(paint);
for (const type of ["click", "keydown", "input", "pointerdown"])
  addEventListener(type, countOnce, true);
addEventListener("keydown", onKey);
addEventListener("input", noteTyping);
addEventListener("change", noteTyping);
addEventListener("pointerdown", putSliderAway);
addEventListener("focusin", putSliderAway);
await keepInStep();
followGame();
if (state.status?.isRestored) tell("These are your unsaved edits from last time. Undo drops them.");
