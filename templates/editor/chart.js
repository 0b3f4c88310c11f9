// A term's curve over the player's data, with handles to drag.

import { clamp, follow, h, same } from "./dom.js";
import { keepTrial, nudging, snapped, tried, tryOut } from "./editing.js";
import { ask, state } from "./store.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [38, 12, 8, 20];
const APART = 22;
const ARROWS = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"];

/**
 * `place` is the term's index and the chart's, and `pieces` hold the term's numbers.
 * @param {Chart} chart
 * @param {{key: Key, place: number[], pieces: Piece[], revision: number, width?: number}} owner
 */
export function chartView(chart, { key, place, pieces, revision, width = 340 }) {
  const height = 112;
  const [wide, tall] = [width - LEFT - RIGHT, height - TOP - BOTTOM];
  /** @param {number} x */
  const across = (x) => LEFT + (wide * (x - chart.low)) / (chart.high - chart.low);
  /** @param {number} y */
  const up = (y) =>
    clamp(TOP + (tall * (chart.top - y)) / (chart.top - chart.bottom), 1, TOP + tall);
  const numbers = pieces.filter((each) => typeof each !== "string");
  const moving = numbers.find((each) => tried(each.key ?? key, each.index, revision) !== null);
  /** @type {Trace} */
  let trace = chart;
  if (moving && chart.line.length) {
    const { index } = moving;
    const value = tried(moving.key ?? key, index, revision);
    const question = { key, place, index, value, revision: state.trial?.revision };
    trace = ask(`curve ${JSON.stringify([key, place, index])}`, "curve", question).data ?? chart;
  }
  /** @param {Trace} each */
  const path = ({ line }) =>
    line
      .map(([x, y], at) => `${at ? "L" : "M"}${across(x).toFixed(1)} ${up(y).toFixed(1)}`)
      .join("");
  /** @param {2 | 3} part */
  const bars = (part) =>
    chart.bars
      .map((bar) => {
        const [x, rise] = [across(bar[0]), 0.8 * tall * bar[part]];
        return `M${x} ${TOP + tall}v${-rise}h${Math.max(across(bar[1]) - x - 1, 1)}v${rise}z`;
      })
      .join("");

  /** @type {number[][]} */
  const grips = [];
  /** A corner's grip slides along its line until no other handle lies on it.
   * @param {number} x @param {number} y */
  const clearOfOthers = (x, y) => {
    const tries = [0, 1, -1, 2, -2, 3, -3].map((steps) => y + steps * APART);
    /** @param {number} to */
    const isClear = (to) =>
      grips.every((each) => Math.hypot(each[0] - x, each[1] - to) >= APART - 1);
    return tries.find((to) => to >= 1 && to <= TOP + tall && isClear(to)) ?? y;
  };

  /** @param {Handle} resting */
  const handleView = (resting) => {
    const { index, axis, origin, per, step } = resting;
    const number = numbers.find(
      (each) => each.index === index && (!resting.key || same(each.key, resting.key)),
    );
    const own = number?.key ?? key;
    const value = tried(own, index, revision) ?? number?.value ?? 0;
    const traced = trace.handles.find((each) => each.index === index && !each.key) ?? resting;
    const spot = number === moving ? { ...traced, [axis]: origin + per * value } : traced;
    const change = { edit: "number", key: own, index };
    /** @param {Typed<PointerEvent>} down */
    const onpointerdown = (down) => {
      const scale = (down.target.closest("svg")?.getBoundingClientRect().width ?? width) / width;
      /** @param {PointerEvent} event */
      const move = (event) => {
        const dx = ((event.clientX - down.clientX) * (chart.high - chart.low)) / wide / scale;
        const dy = ((down.clientY - event.clientY) * (chart.top - chart.bottom)) / tall / scale;
        const to = axis === "x" ? clamp(spot.x + dx, chart.low, chart.high) : spot.y + dy;
        const next = snapped((to - origin) / per, step);
        tryOut({
          ...change,
          value: clamp(next, number?.low ?? -Infinity, number?.high ?? Infinity),
        });
      };
      follow(down, move, keepTrial);
    };
    const x = clamp(across(spot.x), LEFT, LEFT + wide);
    const y = axis === "x" ? clearOfOthers(x, up(spot.y)) : up(spot.y);
    grips.push([x, y]);
    const props = {
      class: `along-${axis}`,
      transform: `translate(${x} 0)`,
      tabindex: 0,
      role: "slider",
      "aria-label": `${number?.role} on ${chart.subject}`,
      "aria-valuenow": value,
      onpointerdown,
      ...nudging(change, value, step, ARROWS),
    };
    return h(
      "g.handle",
      props,
      axis === "x" && h("line", { y1: TOP, y2: TOP + tall }),
      h("circle.reach", { cy: y, r: 13 }),
      axis === "x"
        ? h("circle.grip", { cy: y, r: 5.5 })
        : h("rect.grip", { x: -8, y: y - 4, width: 16, height: 8, rx: 3 }),
    );
  };

  const now = state.now?.spots.find(([own, of]) => same(own, key) && of === chart.subject)?.[2];
  /** Where the live NPC is now. @param {number} at */
  const spotView = (at) => {
    const x = clamp(at, chart.low, chart.high);
    const y = (trace.line.find((each) => each[0] >= x) ?? trace.line.at(-1))?.[1] ?? 0;
    return h("circle.now", { cx: across(x), cy: up(y), r: 4.5 });
  };

  const cuts = [chart.low, ...chart.handles.map((each) => each.x), chart.high];
  const regions = chart.regions?.map((name, at) =>
    h("text.region", { x: across((cuts[at] + cuts[at + 1]) / 2), y: TOP + 8 }, name),
  );
  const label = `${chart.subject} ${chart.caption}`;
  return h(
    "figure.curve",
    h(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": `Curve over ${label}` },
      h("path.every", { d: bars(2) }),
      h("path.marked", { d: bars(3) }),
      chart.levels.map(([y, text]) => [
        h("line.level", { class: !y && "zero", x1: LEFT, x2: LEFT + wide, y1: up(y), y2: up(y) }),
        h("text.end", { x: LEFT - 5, y: up(y) + 3.5 }, text),
      ]),
      chart.ticks.map(([x, text]) =>
        h("text", { x: across(x), y: height - 6 }, brief(text, chart)),
      ),
      h("g", regions),
      h("path.before", { d: trace === chart ? "" : path(chart) }),
      h("path.line", { d: path(trace) }),
      now != null && spotView(now),
      h("g", chart.handles.toSorted((a, b) => b.axis.localeCompare(a.axis)).map(handleView)),
    ),
    h("figcaption", { title: label }, h("b", chart.subject), ` ${chart.caption}`),
  );
}

/** @param {string} text @param {Chart} chart */
function brief(text, chart) {
  const room = Math.floor(54 / chart.ticks.length);
  return text.length > room ? `${text.slice(0, room - 1)}…` : text;
}
