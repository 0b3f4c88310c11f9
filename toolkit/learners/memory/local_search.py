"""Changing a machine one part at a time, for as long as it runs better on its own choices."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import product

import numpy as np

from ...fit.thresholds import pattern_search
from ...formula.timers import NEVER
from ...formula.tree import Call, Number, is_call
from .checks import (
    AGE,
    Check,
    Level,
    OwnPast,
    Signal,
    is_timed,
    levels_in,
    parting,
    rounder,
    with_level,
)
from .episodes import Episodes, Ranked
from .machine import Exit, Machine

# How far a cut is first moved, as a share of the signal's values.
_REACH = 0.025

Cost = Callable[[Machine], float]
Change = Callable[[Machine], Iterator[Machine]]


def tuned(
    cost: Cost, episodes: Episodes, machine: Machine, own: Mapping[Signal, Ranked], rounds: int
) -> Machine:
    def improve(change: Change) -> None:
        nonlocal machine
        while (better := min([machine, *change(machine)], key=cost)) is not machine:
            machine = better

    modes = range(len(machine.exits))
    for _ in range(max(rounds, 1)):
        before = machine
        # A check that strands the machine in a mode would make every way into it seem harmful.
        for change, mode in product((_with_other_checks, _with_other_exits), modes):
            improve(partial(change, mode))
        if rounds:
            # Waits are proposed more surely than thresholds, and must not make up for those.
            checks = sorted(machine.checks, key=lambda each: isinstance(each.signal, OwnPast))
            for signal, cut in dict.fromkeys((c.signal, c.cut) for c in checks):
                ranked = own[signal] if isinstance(signal, OwnPast) else episodes.ranked(signal)
                improve(partial(_other_cuts, cost, ranked, signal, cut))
            for level in dict.fromkeys(levels_in(machine.checks)):
                improve(partial(_other_levels, cost, episodes.ranked(level.sight), level))
        if machine is before:
            break
    return machine


def tidied(cost: Cost, episodes: Episodes, machine: Machine, slack: float) -> Machine:
    """Use rounder numbers wherever that costs less than the `slack`."""

    def first_harmless(tries: Iterable[Machine]) -> Machine:
        return next((each for each in tries if cost(each) <= cost(machine) + slack), machine)

    for signal, cut in dict.fromkeys((c.signal, c.cut) for c in machine.checks):
        if not isinstance(signal, OwnPast) and not is_timed(signal):
            cuts = rounder(episodes.ranked(signal).values, cut)
            machine = first_harmless(_with_cut(machine, signal, cut, each) for each in cuts)
    for level in dict.fromkeys(levels_in(machine.checks)):
        cuts = rounder(episodes.ranked(level.sight).values, level.cut)
        machine = first_harmless(_with_level(machine, level, each) for each in cuts)
    return machine


def _with_other_exits(mode: int, machine: Machine) -> Iterator[Machine]:
    """Yield the machine less an exit, or with an exit first."""
    exits = machine.exits[mode]
    for at, way in enumerate(exits):
        yield machine.with_exits(mode, others := (*exits[:at], *exits[at + 1 :]))
        yield machine.with_exits(mode, (way, *others))


def _with_other_checks(mode: int, machine: Machine) -> Iterator[Machine]:
    """Yield the machine less a check, or with another in its place."""
    exits = machine.exits[mode]
    for at, (to, checks) in enumerate(exits):
        before, after = exits[:at], exits[at + 1 :]
        for check in checks:
            fewer = Exit(to, tuple(each for each in checks if each != check))
            yield machine.with_exits(mode, (*before, fewer, *after))
            for other in _alternatives(check, to, machine):
                rest = (each for each in fewer.checks if each.signal != other.signal)
                yield machine.with_exits(mode, (*before, Exit(to, (*rest, other)), *after))


def _alternatives(check: Check, to: int, machine: Machine) -> Iterator[Check]:
    """For a wait, a cooldown of the mode that it leads `to`. For a timer, the mode's own age less
    any wait that may have come before it, or else the event that the timer watches."""
    signal, waits = check.signal, sorted({0.0, *(x.cut for x in machine.checks if x.signal == AGE)})
    if signal == AGE:
        yield check._replace(signal=OwnPast("since", to))
    counts = (
        signal.kind == "since" if isinstance(signal, OwnPast) else is_call(signal, "since", "held")
    )
    if counts and check.above and check.cut < NEVER / 2:
        yield from (Check(AGE, True, round(check.cut - x, 7)) for x in waits if x < check.cut)
    match check.signal:
        case Call("since" | "held" as timer, (event,)):
            above = check.above == (timer == "held")
            match event:
                case Call("<" | ">=" as sign, (sight, Number(cut))) if not is_timed(sight):
                    yield Check(sight, above == (sign == ">="), cut)
                case Call("not", (inner,)):
                    yield Check(inner, not above, 1.0)
                case _ if not is_call(event, "and"):
                    yield Check(event, above, 1.0)


def _with_checks(machine: Machine, change: Callable[[Check], Check]) -> Machine:
    exits = (tuple(Exit(to, tuple(map(change, cs))) for to, cs in each) for each in machine.exits)
    return machine._replace(exits=tuple(exits))


def _with_cut(machine: Machine, signal: Signal, cut: float, new: float) -> Machine:
    return _with_checks(
        machine, lambda c: c._replace(cut=new) if (c.signal, c.cut) == (signal, cut) else c
    )


def _with_level(machine: Machine, level: Level, cut: float) -> Machine:
    def change(check: Check) -> Check:
        if isinstance(check.signal, OwnPast):
            return check
        return check._replace(signal=with_level(check.signal, level, cut))

    return _with_checks(machine, change)


def _other_cuts(
    cost: Cost, ranked: Ranked, signal: Signal, cut: float, machine: Machine
) -> Iterator[Machine]:
    """The machine with one cut moved downhill, wherever that cut is used."""
    moved = partial(_with_cut, machine, signal, cut)
    cuts = {check.cut for check in machine.checks if check.signal == signal}
    if cut in cuts:
        yield moved(descend(lambda new: cost(moved(new)), ranked, cut, cuts - {cut}))


def descend(
    cost_at: Callable[[float], float], ranked: Ranked, cut: float, others: set[float]
) -> float:
    """A nearby cut, or one of `others`, that costs least. `cut` itself wins a tie."""
    values = ranked.values
    if len(values) < 3 or cut >= NEVER / 2:
        return cut

    def between(place: int) -> float:
        return parting(values, values.item(place), values.item(place + 1))

    costs = {each: cost_at(each) for each in (cut, *sorted(others))}
    start = int(np.searchsorted(values, min(costs, key=costs.__getitem__))) - 1
    tried = pattern_search(lambda at: cost_at(between(at)), max(start, 0), len(values) - 1, _REACH)
    costs = {between(place): each for place, each in tried.items()} | costs
    return min((cut, *costs), key=costs.__getitem__)


def _other_levels(cost: Cost, ranked: Ranked, level: Level, machine: Machine) -> Iterator[Machine]:
    if level not in levels_in(machine.checks):
        return

    moved = partial(_with_level, machine, level)
    others = {check.cut for check in machine.checks if check.signal == level.sight} - {level.cut}
    yield moved(descend(lambda new: cost(moved(new)), ranked, level.cut, others))
