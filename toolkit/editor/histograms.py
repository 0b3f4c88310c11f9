"""The player's data behind a formula's curves. Where no log tells, states are made up."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..analysis.made_up_states import MadeUpStates
from ..arrays import Bools, Floats
from ..brain.model import Brain
from ..brain.text.source import Key
from ..formula.checking import is_condition
from ..formula.evaluation import Words, evaluate, take
from ..formula.lists import OF_DIRECTIONS
from ..formula.printing import formula_text
from ..formula.timers import NEVER, direct_reads
from ..formula.tree import Formula, Name, is_call, reads
from ..report.axes import axis_of, round_ticks, tick_text
from .playback import Playback

_MADE_UP_ROWS = 500


def label(formula: Formula) -> str:
    return formula_text(formula).replace("`", "")


class Ruler(NamedTuple):
    """A curve's axis. Each bar has its two ends, its height from 0 to 1, and the marked part.

    With `categories`, the axis has a unit for each.
    """

    subject: str
    low: float
    high: float
    ticks: list[tuple[float, str]]
    bars: list[tuple[float, float, float, float]]
    categories: Floats | Words | None = None

    @property
    def width(self) -> float:
        return self.high - self.low

    def place(self, value: Floats | Words) -> float | None:
        """Where a column's first value stands on the axis."""
        if isinstance(value, Words):
            names = {name: at for at, name in self.ticks}
            return names.get(value.labels[value.codes[0]] or "(empty)")
        return float(value[0] if self.categories is None else 0.5 + bool(value[0]))

    def chart(self) -> dict[str, Any]:
        return {name: each for name, each in self._asdict().items() if name != "categories"}


class FormulaRows:
    """The rows on which one formula counts. `marked` are those where the player did as it says."""

    def __init__(self, brain: Brain, key: Key, formula: Formula, played: Playback | None) -> None:
        self.conditions = brain.conditions
        self.values: dict[str, Floats | Words] = {}
        self.rows, self.marked, self.legend = _MADE_UP_ROWS, np.zeros(_MADE_UP_ROWS, bool), ""
        if played is not None:
            self._take_from(played, key, formula)
        self.made_up = {*direct_reads(formula)} - self.values.keys()
        if self.made_up:
            states = MadeUpStates(brain)
            self.values |= {name: states.draw(name, self.rows) for name in sorted(self.made_up)}

    def _take_from(self, played: Playback, key: Key, formula: Formula) -> None:
        brain, log = played.brain, played.log
        marked: Bools = np.zeros(len(log), dtype=bool)
        if key[0] == "picks":
            pick, scene = brain.crowd.picks[str(key[1])], played.scene
            people = scene.lists[pick.among]
            if len(people):
                self.values = scene.for_each(pick.among, [formula])
                self.rows, self.legend = len(people), "whom the NPC picks"
                self.marked = np.arange(len(people)) == scene.picked(pick)[people.rows]
                if brain.is_logged(pick.name, log):
                    self.marked = people.slots == log.column(pick.name).values[people.rows]
                    self.legend = "whom the player picked"
            return
        if "scores" in (key[0], *key[2:3]) and brain.imitates and key[-2] in played.tracks:
            track = played.tracks[str(key[-2])]
            marked = track.player == track.labels.index(str(key[-1]))
            self.legend = f"where the player chose {key[-1]}"
        values, rows = played.values, np.arange(len(log))
        if key[0] == "modes" and isinstance(modes := values.get(brain.mode_name), Words):
            inside = modes.codes == modes.labels.index(str(key[1]))
            # A way out is taken on the step after the mode's last.
            inside = np.roll(inside, 1) if key[2] == "go" else inside
            rows = np.flatnonzero(inside) if inside.any() else rows
        self.values = take({n: values[n] for n in direct_reads(formula) if n in values}, rows)
        self.rows, self.marked = len(rows), marked[rows]

    def column(self, formula: Formula) -> Floats | Words:
        if isinstance(formula, Name):
            return self.values[formula.name]
        return evaluate(formula, self.values, self.rows)

    def is_few(self, formula: Formula) -> bool:
        return isinstance(self.column(formula), Words) or is_condition(formula, self.conditions)

    def typical(self, name: str) -> float | str:
        column = self.values[name]
        if isinstance(column, Words):
            return column.labels[np.bincount(column.codes).argmax()]
        return float(np.sort(column)[len(column) // 2])

    def strength(self, factor: Formula) -> float:
        """1 for a test or a ramp, and else what it usually is while it is not 0."""
        column = evaluate(factor, self.values, self.rows)
        if ((column >= 0) & (column <= 1)).all() or is_call(factor, *OF_DIRECTIONS):
            return 1.0
        return float(np.sort(kept := column[column != 0])[len(kept) // 2])

    def scale(self, subject: Formula, corners: Sequence[float]) -> Ruler:
        column, is_test = self.column(subject), is_condition(subject, self.conditions)
        is_logged = self.made_up.isdisjoint(reads(subject))
        if is_test and not corners:
            # Both ends are drawn, although the log may hold only one.
            column = Words(np.asarray(column != 0, dtype=np.intp), ("false", "true"))
        if isinstance(column, Words):
            counts = np.bincount(column.codes, minlength=len(column.labels))
            kept = np.sort(np.argsort(-counts, kind="stable")[:8])
            places = np.full(len(counts), -1)
            places[kept] = range(len(kept))
            edges = [(at + 0.1, at + 0.9) for at in range(len(kept))]
            ticks = [(at + 0.5, column.labels[x] or "(empty)") for at, x in enumerate(kept)]
            categories = kept.astype(float) if is_test else Words(kept, column.labels)
            bars = self._bars(places[column.codes], edges) if is_logged else []
            return Ruler(label(subject), 0, len(kept), ticks, bars, categories)
        axis = axis_of("", column, False)
        if axis.categories is None:
            cuts = np.linspace(axis.low, axis.high, axis.count + 1).tolist()
            edges = list(pairwise(cuts))
        else:
            seen = np.asarray(axis.categories)
            near = seen[np.abs(seen) < NEVER]
            half = float(
                np.diff(near).min() / 3 if near[1:].size else np.abs(near).sum() / 10 or 0.5
            )
            edges = [(x - half, x + half) if abs(x) < NEVER else (0.0, 0.0) for x in seen.tolist()]
        low, high = min(x for x, _ in edges), max(x for _, x in edges)
        width = (high - low) or 1.0
        for corner in (x for x in corners if low - 20 * width < x < high + 20 * width):
            low, high = min(low, corner - width / 15), max(high, corner + width / 15)
        high = max(high, low + width)
        ticks = [(each, tick_text(each)) for each in round_ticks(low, high, 5)]
        return Ruler(
            label(subject), low, high, ticks, self._bars(axis.bins, edges) if is_logged else []
        )

    def _bars(self, bins: Any, edges: Sequence[tuple[float, float]]) -> list[Any]:
        """Heights go by the square root, so that rare values stay in sight."""
        every, marked = (
            np.bincount(each + 1, minlength=len(edges) + 1)[1:]
            for each in (bins, bins[self.marked])
        )
        heights = np.sqrt(every / max(every.max(), 1))
        parts = heights * marked / np.maximum(every, 1)
        return [(*ends, *rest) for ends, *rest in zip(edges, heights, parts, strict=True)]
