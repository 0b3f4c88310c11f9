"""The consequences of an edit: the figures of `check` before and after, and what changed."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..analysis.accuracy import Score, figure_text
from ..analysis.steadiness import switching
from ..analysis.tracks import OutputTrack, changed
from ..analysis.words import short
from ..arrays import Bools
from ..logs.wording import percent
from .playback import Playback

Json = dict[str, Any]

_EXAMPLES = 4
_ACTIONS = 12


def figures(before: Playback, after: Playback, total: int) -> Json:
    """`total` is the length of the log that the two may be a sample of."""
    has_accuracy = bool(after.score.decisions or after.score.picks)
    headline = _pair(
        "Accuracy" if has_accuracy else "Fit (R²)",
        before.score.accuracy,
        after.score.accuracy,
        percent if has_accuracy else _three,
    )
    old = {each.key: each for each in before.score.figures}
    others = [
        {"label": x.label, "before": figure_text(old.get(x.key, x)), "after": figure_text(x)}
        for x in after.score.figures
        if x.value != after.score.accuracy
    ]
    return {
        "rows": len(after.log),
        "total": total,
        "headline": headline if after.brain.imitates else None,
        "others": [*others, _pair("Size", before.score.size, after.score.size, str, better=0)],
        "outputs": [_output(name, before, after) for name in after.tracks],
        "changed": _changed(before, after),
    }


def moved(before: Playback, after: Playback) -> dict[str, Bools]:
    """Nothing can be compared if the two brains pair the rows differently."""
    is_same = before.reel is after.reel or np.array_equal(before.reel.rows, after.reel.rows)
    return changed(before.tracks, after.tracks) if is_same and before is not after else {}


def _three(value: float) -> str:
    return f"{value:.3f}"


def _pair(label: str, old: float, new: float, spelt: Callable[[Any], str], better: int = 1) -> Json:
    """`trend` is 1 for better, and -1 for worse."""
    trend = better * int(np.sign(new - old))
    return {"label": label, "before": spelt(old), "after": spelt(new), "trend": trend}


def _output(name: str, before: Playback, after: Playback) -> Json:
    new = after.tracks[name]
    if name not in before.tracks or type(_result(before.score, name)) is not type(
        _result(after.score, name)
    ):
        before = after
    old, (was, now) = before.tracks[name], (_result(x.score, name) for x in (before, after))
    if not new.labels:
        facts = [_pair("Fit (R²)", was.r2, now.r2, _three)]
        facts += [_pair("Mean error", was.mae, now.mae, lambda error: short(error, 3), -1)]
        return {"name": name, "facts": facts, "mix": []}
    rates = [switching(x.tracks[name].npc, x.log.starts) for x in (before, after)]
    player = percent(switching(new.player, after.log.starts))
    facts = [_pair("Accuracy", was.accuracy, now.accuracy, percent)]
    facts = facts * (after.brain.imitates and len(after.tracks) > 1)
    facts += [_pair(f"Switching (player {player})", rates[0], rates[1], percent, 0)]
    return {"name": name, "facts": facts, "mix": list(_mix(old, new))}


def _result(score: Score, name: str) -> Any:
    return {**score.decisions, **score.amounts, **score.picks}[name]


def _mix(old: OutputTrack, new: OutputTrack) -> Iterator[Json]:
    def shares(track: OutputTrack, codes: Any) -> dict[str, float]:
        counts = np.bincount(codes, minlength=len(track.labels)) / len(codes)
        return dict(zip(track.labels, counts.tolist(), strict=True))

    player, was, now = shares(new, new.player), shares(old, old.npc), shares(new, new.npc)
    common = sorted(player, key=lambda label: -max(player[label], now[label]))[:_ACTIONS]
    for code, label in enumerate(new.labels):
        if label in common:
            found = {"player": player[label], "before": was.get(label, 0.0), "after": now[label]}
            texts = {side: percent(share) for side, share in found.items()}
            yield {"label": label, "code": code, "shares": found, **texts}


def _changed(before: Playback, after: Playback) -> Json:
    moves, examples = moved(before, after), []
    anything = np.zeros(len(after.log), dtype=bool)
    mended = broken = 0
    for name, marks in moves.items():
        old, new = before.tracks[name], after.tracks[name]
        anything |= marks
        was_wrong, is_wrong = old.disagreements(), new.disagreements()
        mended += int((marks & was_wrong & ~is_wrong).sum())
        broken += int((marks & is_wrong & ~was_wrong).sum())
        firsts = np.flatnonzero(marks & ~np.append(False, marks[:-1]))
        spread = np.unique(np.linspace(0, len(firsts) - 1, min(len(firsts), _EXAMPLES)).astype(int))
        places = after.reel.places
        examples += [
            {
                "at": at if places is None else int(places[at]),
                "row": int(after.reel.rows[at]),
                "was": old.spelt(old.npc[at]),
                "now": new.spelt(new.npc[at]),
                "player": new.spelt(new.player[at]),
            }
            for at in firsts[spread].tolist()
        ]
    examples.sort(key=lambda each: each["at"])
    return {
        "count": int(anything.sum()),
        "share": percent(float(anything.mean())),
        "mended": mended,
        "broken": broken,
        "examples": examples[:: max(len(examples) // _EXAMPLES, 1)][:_EXAMPLES],
    }
