"""The simple tests that guards and timers are made of, and the timers that are worth trying."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Literal, NamedTuple

import numpy as np

from ...arrays import Bools, Floats
from ...formula.rounding import cut_between, roundest, significant
from ...formula.timers import NEVER, timers_in
from ...formula.tree import Call, Formula, Name, Number, call, is_call, rewrite, size, walk
from ..conditions import denied
from .episodes import Episodes

_GRID = (0.08, 0.25, 0.5, 0.75, 0.92)
_GRIDDED = 8


@dataclass(frozen=True)
class OwnPast:
    """Something that the NPC knows of its own modes.

    age: how long it has been in the present one. since: how long ago it left `mode`. came: whether
    it came here from `mode`. count: its steps in `mode` since it was last in `reset`.
    """

    kind: Literal["age", "since", "came", "count"]
    mode: int = -1
    reset: int = -1


AGE = OwnPast("age")
Signal = Formula | OwnPast


class Check(NamedTuple):
    """Whether a signal has reached `cut`, or else whether it is below."""

    signal: Signal
    above: bool
    cut: float

    @property
    def opposite(self) -> "Check":
        return self._replace(above=not self.above)

    @property
    def size(self) -> int:
        if isinstance(self.signal, OwnPast):
            # Modes say these two by themselves, and read nothing.
            return int(self.signal.kind not in ("age", "came"))
        return size(self.signal)

    def on(self, values: Floats) -> Bools:
        return np.asarray((values >= self.cut) == self.above)


def holds(episodes: Episodes, check: Check) -> Bools:
    assert not isinstance(check.signal, OwnPast)
    values, ranks = episodes.ranked(check.signal)
    return np.asarray(check.on(values)[ranks])


def is_timed(signal: Signal) -> bool:
    return isinstance(signal, OwnPast) or any(timers_in([signal]))


def parting(values: Floats, below: float, above: float) -> float:
    """A round cut between two of a signal's sorted `values`: a whole one, if they all are."""
    if above >= NEVER / 2:
        return NEVER / 2
    if below % 1 or above % 1 or (values % 1).any():
        # Two values that differ only by the rounding of a sum are one.
        if np.isclose(below, above, rtol=1e-9, atol=0):
            below = values[max(int(np.searchsorted(values, below - 1e-9 * abs(below))) - 1, 0)]
        return cut_between(below, above)
    return float(np.ceil(roundest(below + 1, above)))


def rounder(values: Floats, cut: float) -> Iterator[float]:
    """Cuts with fewer digits, the roundest first. None lies on a value, unless all are whole."""
    for digits in range(1, 5):
        if (new := significant(cut, digits)) == cut:
            return
        is_clear = not np.isclose(values, new, rtol=1e-6, atol=0).any() or not (values % 1).any()
        if is_clear and values[0] < new <= values[-1]:
            yield new


def formula_of(episodes: Episodes, check: Check) -> Formula:
    signal = check.signal
    assert not isinstance(signal, OwnPast)
    if isinstance(signal, Call) and signal.function == "since" and check.cut >= NEVER / 2:
        ever = Call("ever", signal.args)
        return denied(ever) if check.above else ever
    if isinstance(signal, Call) and signal.function == "since":
        values = episodes.ranked(signal).values
        if not ((values > 0) & (values < check.cut)).any():
            return denied(signal.args[0]) if check.above else signal.args[0]
    if episodes.is_condition(signal) and not is_call(signal, "since", "held"):
        return signal if check.above else denied(signal)
    return call(">=" if check.above else "<", signal, check.cut)


def plain_events(episodes: Episodes) -> Iterator[Formula]:
    """What may set a timer going, among the conditions that the log states."""
    for sight in filter(episodes.is_condition, episodes.sights):
        yield sight
        if not is_timed(sight):
            yield denied(sight)


def levels(episodes: Episodes) -> dict[Formula, list[float]]:
    """For the few numbers that tell most, some cuts from all over each one's range."""
    found = {}
    numbers = [sight for sight in episodes.sights if not episodes.is_condition(sight)]
    best = sorted(numbers, key=lambda each: (not episodes.is_plain(each), -episodes.tells(each)))
    for sight in (each for each in numbers if each in best[:_GRIDDED]):
        values, ranks = episodes.ranked(sight)
        marks = np.unique(np.quantile(ranks, _GRID).astype(np.intp).clip(1))
        found[sight] = [parting(values, values[at - 1], values[at]) for at in marks.tolist()]
    return found


def level_events(episodes: Episodes) -> Iterator[Formula]:
    for sight, cuts in levels(episodes).items():
        yield from (call(sign, sight, cut) for cut in cuts for sign in ("<", ">="))


def timers_on(events: Iterable[Formula]) -> list[Formula]:
    found: list[Formula] = []
    for event in dict.fromkeys(events):
        found += [call("since", event), *[call("held", event)] * (not is_timed(event))]
    return found


class Level(NamedTuple):
    """A threshold inside a timer, such as the `hp < 30` of `since(hp < 30)`."""

    sign: str
    sight: Formula
    cut: float


def levels_within(signal: Formula) -> Iterator[Level]:
    for node in walk(signal):
        match node:
            case Call("<" | ">=" as sign, ((Name() | Call("abs")) as sight, Number(cut))):
                yield Level(sign, sight, cut)


def levels_in(checks: Iterable[Check]) -> Iterator[Level]:
    for check in checks:
        yield from () if isinstance(check.signal, OwnPast) else levels_within(check.signal)


def size_of(checks: Sequence[Check]) -> float:
    """About what these checks add to a brain's size. Half of each is its use, and half its
    definition, which a repeat is spared."""
    kinds = {(each.signal, each.cut): each.size + 0.5 * is_timed(each.signal) for each in checks}
    # A late player overshoots, so a level that only a timer tests may be one that no NPC reaches.
    for level in levels_in(checks):
        kinds.setdefault((level.sight, level.cut), 2)
    return (len(checks) + sum(kinds.values())) / 2


def with_level(signal: Formula, level: Level, cut: float) -> Formula:
    old, new = (call(level.sign, level.sight, each) for each in (level.cut, cut))
    return rewrite(signal, lambda node: new if node == old else node)


def latches(pairs: Iterable[tuple[Formula, Formula]]) -> Iterator[Formula]:
    """Conditions that one event of a pair sets and the other resets."""
    for pair in pairs:
        for sets, resets in permutations(pair):
            yield call("<", call("since", sets), call("since", resets))
