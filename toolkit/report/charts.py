"""Charts as SVG."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from ..analysis.accuracy import mean_of
from ..arrays import Floats, Ints
from ..brain.amounts.circle import Circle, near
from .axes import Axis, round_ticks, tick_text
from .rendering import tag

_LETTER = 6.2
# A bin with fewer rows than this is drawn fainter, since its shares are mostly chance.
_ENOUGH_ROWS = 30


class Frame(NamedTuple):
    """A chart's plotting area. Positions in it run from 0 to 1, upwards and to the right."""

    width: int
    height: int
    left: int = 34
    top: int = 6
    bottom: int = 20

    def x(self, share: float) -> float:
        return round(self.left + share * (self.width - self.left - 8), 1)

    def y(self, share: float) -> float:
        return round(self.height - self.bottom - share * (self.height - self.bottom - self.top), 1)

    def box(self, x0: float, x1: float, y0: float, y1: float) -> str:
        return f"M{self.x(x0)} {self.y(y0)}H{self.x(x1)}V{self.y(y1)}H{self.x(x0)}Z"

    def svg(self, title: str, parts: Iterable[Markup]) -> Markup:
        box = f"0 0 {self.width} {self.height}"
        return tag("svg", *parts, class_="chart", viewBox=box, role="img", aria_label=title)


_SMALL = Frame(220, 132)
# Its values, its style and its tooltip.
_Line = tuple[Floats, str, str]


def _text(x: float, y: float, text: str, style: str, room: float = 400) -> Markup:
    letters = max(2, int(room / _LETTER))
    cut = text if len(text) <= letters else text[: letters - 1] + "\N{HORIZONTAL ELLIPSIS}"
    return tag("text", cut, tip=text if cut != text else "", x=x, y=y, class_=style)


def _path(outline: str, style: str, tip: str = "") -> Markup:
    return tag("path", tip=tip, d=outline, class_=style)


def _rules(frame: Frame, axis: Axis, levels: Iterable[tuple[float, str]]) -> list[Markup]:
    room = 80 if axis.categories is None else (frame.width - frame.left) / max(1, len(axis.ticks))
    parts = [_text(frame.x(at), frame.y(0) + 14, label, "mid", room) for at, label in axis.ticks]
    for at, label in levels:
        parts.append(_path(f"M{frame.x(0)} {frame.y(at)}H{frame.x(1)}", "rule"))
        parts.append(_text(frame.left - 5, frame.y(at) + 3.5, label, "end", frame.left + 4))
    return parts


def _line(frame: Frame, axis: Axis, heights: Floats) -> str:
    """Through the centres of even steps, with a break at each NaN; or a level for each step."""
    count, pieces = len(heights), []
    for at, height in enumerate(heights.tolist()):
        if np.isnan(height):
            continue
        if axis.categories is not None:
            start, end = frame.x((at + 0.12) / count), frame.x((at + 0.88) / count)
            pieces.append(f"M{start} {frame.y(height)}H{end}")
        else:
            point = f"{frame.x((at + 0.5) / count)} {frame.y(height)}"
            pieces.append(f"L{point}" if at and not np.isnan(heights[at - 1]) else f"M{point}h0")
    return "".join(pieces)


def _bar(axis: Axis, at: int, height: float, style: str, tip: str) -> Markup:
    gap = 0.06 if axis.categories is None else 0.18
    box = _SMALL.box((at + gap) / axis.count, (at + 1 - gap) / axis.count, 0, height)
    return _path(box, f"bar {style}", tip)


def share_chart(axis: Axis, index: int, action: str, logged: Ints, chosen: Ints) -> Markup:
    """How often one action is taken in each bin: bars for the player, a line for the NPC."""
    totals = logged.sum(axis=0)
    player, npc = (counts[index] / np.where(totals, totals, np.nan) for counts in (logged, chosen))
    parts = _rules(_SMALL, axis, [(0, "0"), (0.5, "50%"), (1, "100%")])
    for at in np.flatnonzero(totals).tolist():
        style = f"a{index} faint" if totals[at] < _ENOUGH_ROWS else f"a{index}"
        tip = f"player {player[at]:.0%}, NPC {npc[at]:.0%} of {totals[at]:,} rows"
        parts.append(_bar(axis, at, player[at], style, tip))
    parts.append(_path(_line(_SMALL, axis, npc), "npc"))
    return _SMALL.svg(f"How often {action} is taken, by {axis.name}", parts)


def spread_chart(axis: Axis, taught: int) -> Markup:
    """Where the steps lie: bars for the player's, the first `taught`, and a line for the NPC's."""
    player, npc = (
        np.bincount(bins + 1, minlength=axis.count + 1)[1:] / len(bins)
        for bins in (axis.bins[:taught], axis.bins[taught:])
    )
    top = max(player.max(), npc.max(), 0.04)
    parts = _rules(_SMALL, axis, [(at / top, f"{100 * at:.3g}%") for at in round_ticks(0, top, 3)])
    for at in np.flatnonzero(player).tolist():
        tip = f"player {player[at]:.1%}, NPC {npc[at]:.1%}"
        parts.append(_bar(axis, at, player[at] / top, "a0", tip))
    parts.append(_path(_line(_SMALL, axis, npc / top), "npc"))
    return _SMALL.svg(f"The share of steps, by {axis.name}", parts)


def _line_chart(frame: Frame, axis: Axis, title: str, lines: Sequence[_Line]) -> Markup:
    every = [values for values, _, _ in lines]
    low, high = float(np.nanmin(every)), float(np.nanmax(every))
    room = max(high - low, 1e-6 * abs(high)) / 20 or 1.0
    low, span = low - room, high - low + 2 * room
    levels = [((at - low) / span, tick_text(at)) for at in round_ticks(low, low + span, 5)]
    paths = (_path(_line(frame, axis, (x - low) / span), style, tip) for x, style, tip in lines)
    return frame.svg(title, [*_rules(frame, axis, levels), *paths])


def score_chart(axis: Axis, curves: Floats, shown: Sequence[int], actions: Sequence[str]) -> Markup:
    lines = [(curves[at], f"curve a{at}", actions[at]) for at in shown]
    return _line_chart(_SMALL, axis, f"Each action's score, by {axis.name}", lines)


def trace_chart(name: str, rows: slice, logged: Floats, given: Floats) -> Markup:
    """A number on each of these rows: a broad line for the player, a thin one for the NPC."""
    first, count = rows.start + 1, rows.stop - rows.start
    marks = (at for at in round_ticks(first, first + count, 8) if at % 1 == 0)
    ticks = [((at - first) / count, f"row {at:,.0f}") for at in marks]
    axis = Axis("row", np.arange(count), count, ticks)
    lines = (logged[rows], "hand", ""), (given[rows], "npc", "")
    return _line_chart(Frame(1100, 170), axis, f"{name} over time", lines)


def mean_chart(
    axis: Axis, name: str, logged: Floats, given: Floats, circle: Circle | None
) -> Markup:
    """The same lines for the number's mean in each bin."""
    player, npc = np.full((2, axis.count), np.nan)
    for at in np.unique(axis.bins[axis.bins >= 0]):
        player[at], npc[at] = (mean_of(each[axis.bins == at], circle) for each in (logged, given))
    lines = (player, "hand", ""), (near(npc, player, circle), "npc", "")
    return _line_chart(_SMALL, axis, f"{name} by {axis.name}", lines)


def map_chart(x: Axis, y: Axis, cells: Ints, actions: Sequence[str], title: str) -> Markup:
    """A colour and a texture for each action, and its name wherever that fits."""
    longest = max((len(label) for _, label in y.ticks), default=0)
    frame = Frame(380, 290, left=30 + int(min(longest, 12) * _LETTER), bottom=38)
    lines, columns = cells.shape
    outlines: dict[int, list[str]] = {}
    for line in range(lines):
        start = 0
        for action, run in groupby(cells[line].tolist()):
            end = start + len(list(run))
            box = frame.box(start / columns, end / columns, line / lines, (line + 1) / lines)
            outlines.setdefault(action, []).append(box)
            start = end
    outlines.pop(-1, None)
    parts = [_path(frame.box(0, 1, 0, 1), "blank"), *_rules(frame, x, [])]
    parts += [_text(frame.left - 6, frame.y(at) + 4, label, "end", 75) for at, label in y.ticks]
    parts += [_path("".join(boxes), f"area a{at}", actions[at]) for at, boxes in outlines.items()]
    for action in outlines:
        line, start, end = _roomiest(cells == action)
        room = frame.x(end / columns) - frame.x(start / columns)
        tall = (cells[:, (start + end) // 2] == action).mean() > 0.06
        if tall and room >= min(len(actions[action]), 14) * _LETTER * 1.25 + 8:
            at = frame.x((start + end) / 2 / columns), frame.y((line + 0.5) / lines) + 4
            parts.append(_text(*at, actions[action], "mid region", room / 1.25))
    parts.append(_text(frame.x(0.5), frame.height - 4, x.name, "mid name"))
    turn = f"translate(12 {frame.y(0.5)}) rotate(-90)"
    parts.append(tag("g", _text(0, 0, y.name, "mid name", 240), transform=turn))
    return frame.svg(f"{title}, by {x.name} and {y.name}", parts)


def _roomiest(region: Ints) -> tuple[int, int, int]:
    """The line and the run of columns around a region's innermost cell."""
    inner = region.astype(bool)
    while True:
        edged = np.pad(inner, 1)
        shrunk = inner & edged[:-2, 1:-1] & edged[2:, 1:-1] & edged[1:-1, :-2] & edged[1:-1, 2:]
        if not shrunk.any():
            break
        inner = shrunk
    cells = np.argwhere(inner)
    line, column = cells[len(cells) // 2].tolist()
    others = np.flatnonzero(region[line] == 0)
    start = others[others < column].max(initial=-1) + 1
    return line, int(start), int(others[others > column].min(initial=region.shape[1]))
