"""A stretch of the log as lanes, each cut into as many bins as the page has room for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ..analysis.tracks import slot_name
from ..analysis.words import short
from ..arrays import Bools, Floats, Ints
from ..brain.scores.choice import ScoredChoice
from ..formula.evaluation import Values, Words, take
from ..formula.timers import NEVER
from ..logs.lists import slot_columns
from .figures import Json, moved
from .playback import Playback

_MOST_DRAWN = 40_000
_MOST_BINS, _MOST_INPUTS, _MOST_SCORES = 2000, 24, 8


def any_of(marks: Iterable[Bools], played: Playback) -> Bools:
    return np.asarray(np.any([np.zeros(len(played.log), dtype=bool), *marks], axis=0))


def disagreements(played: Playback) -> Bools:
    tracks = played.tracks.values()
    return played.once("disagreements", lambda: any_of((x.disagreements() for x in tracks), played))


def next_mark(marks: Bools, at: int, way: int) -> int | None:
    """Where the next run of marks begins, going round at the log's ends."""
    firsts = np.flatnonzero(marks & ~np.append(False, marks[:-1]))
    if not len(firsts):
        return None
    index = np.searchsorted(firsts, at, "right") if way > 0 else np.searchsorted(firsts, at) - 1
    return int(firsts[index % len(firsts)])


def lanes(played: Playback, saved: Playback | None, start: int, end: int, bins: int) -> Json:
    total = len(played.log)
    start = max(0, min(start, total - 1))
    end, bins = max(start + 1, min(end, total)), max(1, min(bins, _MOST_BINS))
    window = _Window(start, end, bins)
    values = take(played.values, window.rows)
    starts = np.flatnonzero(played.log.starts[start:end]) + start
    ticks = np.unique(np.linspace(start, end - 1, 6).astype(int))
    return {
        "start": start,
        "end": end,
        "total": total,
        "bins": window.bins,
        "stride": window.stride,
        "lanes": [*_deeds(played, saved, window), *_reasons(played, values, window)],
        "episodes": starts if len(starts) <= 80 else [],
        "ticks": [(at, f"{played.rows[at]:,}") for at in ticks],
        "overview": _Window(0, total, bins).shares(disagreements(played)),
    }


def _deeds(played: Playback, saved: Playback | None, window: "_Window") -> Iterator[Json]:
    """What the player and the NPC did, and what the edits have changed."""
    moves, rows = moved(saved, played) if saved else {}, window.rows
    logged, own = played.sample.sides
    for noted in played.sample.noted:
        if noted.labels:
            yield window.codes(logged, noted.name, noted.labels, noted.values[rows])
        else:
            yield window.marks(logged, noted.name, noted.values != 0)
    for name, track in played.tracks.items():
        if track.labels:
            yield window.codes(name, logged, track.labels, track.player[rows])
            yield window.codes(name, own, track.labels, track.npc[rows])
        else:
            lines = {logged: (0, track.player[rows]), own: (1, track.npc[rows])}
            if saved and name in moves and moves[name].any():
                lines = {"Saved": (7, saved.answers[name][rows])} | lines
            yield window.lines(name, name, lines)
        yield window.marks(name, "Disagree", track.disagreements())
    if (changed := any_of((each > 0 for each in moves.values()), played)).any():
        yield window.marks("Your edits", "Changed", changed)


def _reasons(played: Playback, values: Values, window: "_Window") -> Iterator[Json]:
    """The NPC's mode, its scores, and what it read."""
    brain = played.brain
    if brain.modes and isinstance(modes := values.get(brain.mode_name), Words):
        yield window.codes("Mode", played.sample.sides[1], modes.labels, modes.codes)
    for name, choice in brain.outputs_of(ScoredChoice).items():
        if not all(len(each) == 1 for each in choice.score_sets.values()):
            scores = choice.ratings(values, len(window.rows))
            uses = np.bincount(played.answers[name][window.rows], minlength=len(scores))
            shown = sorted(np.argsort(-uses, kind="stable")[:_MOST_SCORES].tolist())
            yield window.lines("Scores", name, {choice.actions[x]: (x, scores[x]) for x in shown})
    for name in brain.crowd.picks:
        if rivals := _rivals(played, name, window.rows):
            yield window.lines("Scores", name, rivals)
    read = chain(
        brain.used_inputs, brain.used_features, brain.memory, brain.timers, brain.from_lists
    )
    names = [name for name in dict.fromkeys(read) if name in values and name not in brain.hidden]
    for name in names[:_MOST_INPUTS]:
        if isinstance(column := values[name], Words):
            yield window.codes("Inputs", name, column.labels, column.codes)
        elif name in brain.conditions:
            yield window.lane("Inputs", name, "truth", shares=window.mean(column != 0))
        else:
            yield window.lines("Inputs", name, {name: (None, column)})


def _rivals(played: Playback, name: str, rows: Ints) -> dict[str, tuple[int | None, Floats]]:
    """The scores of a pick's first slots, with a gap wherever one is empty."""
    pick = played.brain.crowd.picks[name]
    people = played.scene.lists[pick.among]
    scores = played.once(f"scores of {name}", lambda: played.scene.rated(pick)[0])
    found: dict[str, tuple[int | None, Floats]] = {}
    for at, slot in enumerate(list(slot_columns(played.log.columns, pick.among))[:_MOST_SCORES], 1):
        line, own = np.full(len(played.log), np.nan), people.slots == slot
        line[people.rows[own]] = scores[own]
        found[slot_name(pick.among, slot)] = at, line[rows]
    return found


class _Window:
    def __init__(self, start: int, end: int, bins: int) -> None:
        self.start, self.end = start, end
        self.stride = -(-(end - start) // _MOST_DRAWN)
        self.rows = np.arange(start, end, self.stride)
        self.bins = min(bins, len(self.rows))
        self.firsts = np.arange(self.bins) * len(self.rows) // self.bins
        self.sizes = np.diff(self.firsts, append=len(self.rows))

    def lane(self, group: str, title: str, kind: str, **more: Any) -> Json:
        return {"group": group, "title": title, "kind": kind, "labels": [], **more}

    def mean(self, marks: Bools) -> Floats:
        return np.asarray(np.add.reduceat(marks, self.firsts, dtype=int) / self.sizes).round(3)

    def shares(self, marks: Bools) -> Floats:
        """From every moment, so that a lone one still shows."""
        firsts = self.firsts * self.stride
        counts = np.add.reduceat(marks[self.start : self.end], firsts, dtype=int)
        return np.asarray(counts / np.diff(firsts, append=self.end - self.start))

    def marks(self, group: str, title: str, marks: Bools) -> Json:
        return self.lane(group, title, "marks", shares=self.shares(marks))

    def codes(self, group: str, title: str, labels: Sequence[str], codes: Ints) -> Json:
        """Each cell is a bin, a code and its share of the bin."""
        bins = np.repeat(np.arange(self.bins), self.sizes)
        cells, counts = np.unique(bins * len(labels) + codes, return_counts=True)
        bins, codes = np.divmod(cells, len(labels))
        shares = (counts / self.sizes[bins]).round(3)
        present = [(code, labels[code] or "(empty)") for code in np.unique(codes).tolist()]
        return self.lane(group, title, "codes", labels=present, cells=(bins, codes, shares))

    def lines(
        self, group: str, title: str, series: Mapping[str, tuple[int | None, Floats]]
    ) -> Json:
        """Each has its least and greatest value in each bin, as shares of the lane's height."""
        known = np.array([each for _, each in series.values()])
        known[~(np.abs(known) < NEVER)] = np.nan
        lows, highs = (each.reduceat(known, self.firsts, axis=1) for each in (np.fmin, np.fmax))
        bottom, top = np.nan_to_num([np.fmin.reduce(lows, None), np.fmax.reduce(highs, None)])
        lows, highs = (((each - bottom) / (top - bottom or 1)).round(3) for each in (lows, highs))
        codes = [code for code, _ in series.values()]
        lines = [{"code": x, "lows": lows[at], "highs": highs[at]} for at, x in enumerate(codes)]
        labels = list(zip(codes, series, strict=True))
        ends = {"bottom": short(float(bottom), 3), "top": short(float(top), 3)}
        return self.lane(group, title, "lines", lines=lines, labels=labels, **ends)
