"""The consequences of an edit: the figures of `check` before and after, and what changed."""

from collections.abc import Callable, Iterator
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ..analysis.accuracy import figure_text, mean_of
from ..analysis.steadiness import switching
from ..analysis.tracks import changed
from ..analysis.words import short
from ..arrays import Bools, Floats
from ..brain.amounts.circle import Circle
from ..logs.wording import percent
from .playback import Playback

Json = dict[str, Any]
_Measures = dict[tuple[str, ...], float]

_EXAMPLES = 4
_ACTIONS = 12
# A measure that is not listed is a share.
_RANGES = {"overall": (-inf, 1), "fit": (-inf, 1), "error": (0, inf), "level": (-inf, inf)}


def figures(before: Playback, after: Playback, total: int, whole: Playback | None) -> Json:
    """`total` is the length of the log that the two may be a sample of, and `whole` is `before` on
    all of it, if that is known."""
    sides = _Sides(_measures(before), _measures(after), _measures(whole or before))
    has_accuracy = bool(after.score.decisions or after.score.picks)
    label, spelt = ("Accuracy", percent) if has_accuracy else ("Fit (R²)", _three)
    old = {each.key: each for each in before.score.figures}
    others = [
        {"label": x.label, "before": figure_text(old.get(x.key, x)), "after": figure_text(x)}
        for x in after.score.figures
        if x.value != after.score.accuracy
    ]
    return {
        "rows": len(after.log),
        "total": total,
        "headline": pair(label, *sides.of("overall"), spelt) if after.brain.imitates else None,
        "others": [*others, pair("Size", before.score.size, after.score.size, str, better=0)],
        "outputs": [_output(name, after, sides) for name in after.tracks],
        "changed": _changed(before, after),
    }


class _Sides(NamedTuple):
    before: _Measures
    after: _Measures
    whole: _Measures

    def of(self, *key: str) -> tuple[float, float]:
        """A sample tells how far an edit moves a figure better than it tells the figure."""
        new = self.after[key]
        old = self.before.get(key, 0.0 if key[0] == "npc" else new)
        known = self.whole.get(key, old)
        if known == old:
            return old, new
        low, high = _RANGES.get(key[0], (0, 1))
        return known, min(max(known + new - old, low), high)


def _measures(played: Playback) -> _Measures:
    def measure() -> _Measures:
        score, starts = played.score, played.log.starts
        found: _Measures = {("overall",): score.accuracy}
        found |= {("accuracy", name): x.accuracy for name, x in score.decisions.items()}
        found |= {("accuracy", name): x.accuracy for name, x in score.picks.items()}
        for name, amount in score.amounts.items():
            found |= {("fit", name): amount.r2, ("error", name): amount.mae}
            track = played.tracks[name]
            for side, given in ("player", track.player), ("npc", track.npc):
                levels = _levels(given, track.circle)
                found |= {("level", side, name, word): each for word, each in levels.items()}
        for name, track in ((n, x) for n, x in played.tracks.items() if x.labels):
            for side, codes in (("player", track.player), ("npc", track.npc)):
                shares = np.bincount(codes, minlength=len(track.labels)) / len(codes)
                found |= {(side, name, x): float(shares[at]) for at, x in enumerate(track.labels)}
                found["switching", name, side] = switching(codes, starts)
        return found

    return played.once("measures", measure)


def _levels(values: Floats, circle: Circle | None) -> dict[str, float]:
    """An angle has no lowest and highest."""
    ends = {} if circle else {"Lowest": float(values.min()), "Highest": float(values.max())}
    return {"Average": mean_of(values, circle), **ends}


def are_paired_alike(before: Playback, after: Playback) -> bool:
    """Nothing can be compared if the two brains pair the rows differently."""
    return before.sample is after.sample or np.array_equal(before.rows, after.rows)


def moved(before: Playback, after: Playback) -> dict[str, Floats]:
    can_differ = before is not after and are_paired_alike(before, after)
    return changed(before.tracks, after.tracks) if can_differ else {}


def greatest(moves: Floats) -> Bools:
    """Every change of a choice. An edit may move an amount at all moments, so only its greatest."""
    return np.asarray(moves > moves.max() / 2)


def _told_apart(old: float, new: float) -> Callable[[float], str]:
    """Spells both with enough digits to differ."""
    digits = next((n for n in range(3, 10) if short(old, n) != short(new, n)), 3)
    return lambda value: short(value, digits)


def _three(value: float) -> str:
    return f"{value:.3f}"


def pair(label: str, old: float, new: float, spelt: Callable[[Any], str], better: int = 1) -> Json:
    """`trend` is 1 for better, and -1 for worse."""
    trend = better * int(np.sign(new - old))
    return {"label": label, "before": spelt(old), "after": spelt(new), "trend": trend}


def _output(name: str, after: Playback, sides: _Sides) -> Json:
    labels, circle, brain = after.tracks[name].labels, after.tracks[name].circle, after.brain
    if not labels:
        facts = [pair("Fit (R²)", *sides.of("fit", name), _three)]
        facts += [pair("Mean error", *sides.of("error", name), lambda x: short(x, 3), -1)]
        for level in _levels(after.tracks[name].npc, circle):
            both = np.array([sides.of("level", side, name, level) for side in ("player", "npc")])
            (_, own), (old, new) = (circle.wrapped(both) if circle else both).tolist()
            facts += [pair(f"{level} (player {short(own, 3)})", old, new, _told_apart(old, new), 0)]
        return {"name": name, "facts": facts, "mix": []}
    facts = [pair("Accuracy", *sides.of("accuracy", name), percent)]
    # Candidates that come a row each are new at every decision, so their places mean nothing.
    if brain.recording.per and name in brain.crowd.picks:
        return {"name": name, "facts": facts, "mix": []}
    facts *= brain.imitates and len(after.tracks) > 1
    player = percent(sides.of("switching", name, "player")[1])
    facts += [pair(f"Switching (player {player})", *sides.of("switching", name, "npc"), percent, 0)]
    return {"name": name, "facts": facts, "mix": list(_mix(name, labels, sides))}


def _mix(name: str, labels: tuple[str, ...], sides: _Sides) -> Iterator[Json]:
    common = sorted(labels, key=lambda x: -max(sides.after[y, name, x] for y in ("player", "npc")))
    for label in sorted(common[:_ACTIONS], key=labels.index):
        was, now = sides.of("npc", name, label)
        found = {"player": sides.of("player", name, label)[1], "before": was, "after": now}
        texts = {side: percent(share) for side, share in found.items()}
        yield {"label": label, "code": labels.index(label), "shares": found, **texts}


def _changed(before: Playback, after: Playback) -> Json:
    moves, examples = moved(before, after), []
    anything = np.zeros(len(after.log), dtype=bool)
    mended = broken = 0
    for name, sizes in moves.items():
        old, new, marks = before.tracks[name], after.tracks[name], sizes > 0
        anything |= marks
        was_wrong, is_wrong = old.disagreements(), new.disagreements()
        mended += int((marks & was_wrong & ~is_wrong).sum())
        broken += int((marks & is_wrong & ~was_wrong).sum())
        marks = greatest(sizes)
        firsts = np.flatnonzero(marks & ~np.append(False, marks[:-1]))
        spread = np.unique(np.linspace(0, len(firsts) - 1, min(len(firsts), _EXAMPLES)).astype(int))
        places = after.sample.places
        for at in firsts[spread].tolist():
            spelt = _told_apart(old.npc[at], new.npc[at])
            was, now = (x.spelt(x.npc[at]) if x.labels else spelt(x.npc[at]) for x in (old, new))
            place = {"at": at if places is None else int(places[at]), "row": int(after.rows[at])}
            sides = {"was": was, "now": now, "player": new.spelt(new.player[at])}
            examples.append({"output": name, **place, **sides})
    share = float(anything.mean())
    examples.sort(key=lambda each: each["at"])
    return {
        "count": int(anything.sum()),
        "share": "<0.1%" if 0 < share < 0.001 else percent(share),
        "mended": mended,
        "broken": broken,
        "examples": examples[:: max(len(examples) // _EXAMPLES, 1)][:_EXAMPLES],
    }
