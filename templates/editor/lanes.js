// The timeline's lanes. A bin is one unit wide, and a lane one unit high.

import { colour, h, percent } from "./dom.js";
import { swatch } from "./widgets.js";

/** @type {WeakMap<Timeline, View>} */
const drawn = new WeakMap();

/** They are made once for each answer, so that scrubbing moves only the cursor.
 * @param {Timeline} timeline */
export function lanesView(timeline) {
  const { lanes, bins } = timeline;
  if (!drawn.has(timeline)) {
    const rows = lanes.map((lane, at) => [
      lane.group !== lanes[at - 1]?.group && groupView(lane.group, lanes),
      laneView(lane, bins),
    ]);
    drawn.set(timeline, h("div.lanes", rows));
  }
  return drawn.get(timeline);
}

/** @param {string} group @param {Lane[]} lanes */
function groupView(group, lanes) {
  const own = lanes.filter((lane) => lane.group === group && group !== "Inputs");
  const entries = own.flatMap((lane) => lane.labels).sort((a, b) => a[0] - b[0]);
  const once = new Map(entries.map(([code, label]) => [label, code]));
  const legend = [...once].slice(0, 16).map(([label, code]) => h("span", swatch(code), label));
  return h("div.group", h("h2", { title: group }, group), h("div.key", legend));
}

/** @param {number} bins @param {Child[]} shapes */
export const strip = (bins, ...shapes) =>
  h("svg", { viewBox: `0 0 ${bins} 1`, preserveAspectRatio: "none", "aria-hidden": true }, shapes);

/** Even a lone mark is tall enough to see. @param {number[]} shares */
export function marks(shares, least = 0.3) {
  const bars = shares.map((share, bin) =>
    share ? `M${bin} 1h1v${-least - (1 - least) * share}h-1z` : "",
  );
  return h("path.marks", { d: bars.join("") });
}

/** @param {Lane} lane @param {number} bins */
function laneView(lane, bins) {
  const range = lane.kind === "lines" && h("span.note", `${lane.bottom} to ${lane.top}`);
  const name = h("div.name", { title: lane.title }, h("span", lane.title), range);
  const isTall = lane.kind === "lines" && lane.lines.length > 1;
  /** @type {Child} */
  let track;
  if (lane.kind === "codes") track = codesView(lane.labels, lane.cells, bins);
  else if (lane.kind === "lines") track = strip(bins, lane.lines.map(lineView));
  else track = strip(bins, marks(lane.shares, lane.kind === "truth" ? 0 : 0.3));
  const props = { class: `${lane.kind} ${isTall ? "tall" : ""}`, "data-group": lane.group };
  return h("div.lane", props, name, h("div.track", track));
}

/** A run that is wide enough says its name, for those who cannot tell the colours apart.
 * @param {[number, string][]} labels @param {number[][]} cells @param {number} count */
function codesView(labels, [bins, codes, shares], count) {
  const names = new Map(labels);
  const paths = new Map(labels.map(([code]) => [code, ""]));
  /** @type {{code: number, start: number, end: number}[]} */
  const runs = [];
  let top = 0;
  bins.forEach((bin, at) => {
    const [code, share, run] = [codes[at], shares[at], runs.at(-1)];
    top = bins[at - 1] === bin ? top + shares[at - 1] : 0;
    paths.set(code, `${paths.get(code)}M${bin} ${top}h1v${share}h-1z`);
    if (share === 1 && run?.code === code && run.end === bin) run.end += 1;
    else if (share === 1) runs.push({ code, start: bin, end: bin + 1 });
  });
  const words = runs
    .filter(({ start, end }) => (end - start) / count > 0.035)
    .map(({ code, start, end }) => {
      const place = `left:${percent(start / count)};width:${percent((end - start) / count)}`;
      const style = `${place};color:var(--on, var(--on${code < 8 ? code : 1}))`;
      return h("span.run", { style }, names.get(code));
    });
  const shapes = [...paths].map(([code, d]) =>
    h("path.cells", { d, style: `fill:${colour(code)}` }),
  );
  return [strip(count, shapes), words];
}

/** @param {Line} line */
function lineView({ code, lows, highs }) {
  /** @param {number} share */
  const up = (share) => (0.94 - 0.88 * share).toFixed(3);
  const steps = lows.map((low, bin) => {
    if (low === null) return "";
    const start = lows[bin - 1] == null ? "M" : "L";
    return `${start}${bin + 0.5} ${up(low)}V${up(highs[bin])}`;
  });
  return h("path.line", { d: steps.join(""), style: code !== null && `stroke:${colour(code)}` });
}
