"""Changing a machine one part at a time, for as long as it runs better on its own choices."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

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
    levels_within,
    parting,
    rounder,
    with_level,
)
from .episodes import Ranked
from .machine import Exit, FreeRun, Machine

# How far a cut is first moved, as a share of the signal's values.
_REACH = 0.025

Change = Callable[[Machine], Iterator[Machine]]


def cost(run: FreeRun, machine: Machine, price: float) -> float:
    """A machine's mistakes plus `price` for each exit and each check, or less for a repeat."""
    kinds = {(c.signal, c.cut): c.size + is_timed(c.signal) * 0.5 for c in machine.checks}
    # A late player overshoots, so a level that only a timer tests may be one that no NPC reaches.
    for level in _levels_in(machine):
        kinds.setdefault((level.sight, level.cut), 3)
    uses = sum(1 + 0.2 * is_timed(check.signal) for check in machine.checks)
    parts = sum(map(len, machine.exits)) + uses + sum(kinds.values())
    return run.mistakes(machine) + price * parts / 3


def tuned(
    run: FreeRun, machine: Machine, own: Mapping[Signal, Ranked], price: float, rounds: int
) -> Machine:
    least = cost(run, machine, price)

    def improve(change: Change) -> None:
        nonlocal machine, least
        while (found := _cheapest(run, change(machine), price)) and found[0] < least:
            least, machine = found

    for _ in range(max(rounds, 1)):
        before = least
        for mode in range(len(machine.exits)):
            improve(partial(_shorter, mode))
        if rounds:
            for signal, cut in dict.fromkeys((c.signal, c.cut) for c in machine.checks):
                ranked = own[signal] if isinstance(signal, OwnPast) else run.episodes.ranked(signal)
                improve(partial(_other_cuts, run, price, ranked, signal, cut))
            for level in dict.fromkeys(_levels_in(machine)):
                improve(partial(_other_levels, run, price, level))
        if least == before:
            break
    return machine


def tidied(run: FreeRun, machine: Machine, price: float) -> Machine:
    """Use rounder numbers wherever that costs next to nothing."""
    episodes = run.episodes

    def first_harmless(tries: Iterable[Machine]) -> Machine:
        allowed = cost(run, machine, price) + price / 3
        return next((each for each in tries if cost(run, each, price) <= allowed), machine)

    for signal, cut in dict.fromkeys((c.signal, c.cut) for c in machine.checks):
        if not isinstance(signal, OwnPast) and not is_timed(signal):
            cuts = rounder(episodes.ranked(signal).values, cut)
            machine = first_harmless(_with_cut(machine, signal, cut, each) for each in cuts)
    for level in dict.fromkeys(_levels_in(machine)):
        cuts = rounder(episodes.ranked(level.sight).values, level.cut)
        machine = first_harmless(_with_level(machine, level, each) for each in cuts)
    return machine


def _cheapest(
    run: FreeRun, machines: Iterator[Machine], price: float
) -> tuple[float, Machine] | None:
    costs = ((cost(run, each, price), each) for each in machines)
    return min(costs, key=lambda each: each[0], default=None)


def _shorter(mode: int, machine: Machine) -> Iterator[Machine]:
    """Yield the machine less an exit or a check, with an exit first, or with a plainer check."""
    exits = machine.exits[mode]
    for at, (to, checks) in enumerate(exits):
        before, after = exits[:at], exits[at + 1 :]
        yield machine.with_exits(mode, (*before, *after))
        if at:
            yield machine.with_exits(mode, (exits[at], *before, *after))
        for check in checks:
            fewer = Exit(to, tuple(each for each in checks if each != check))
            yield machine.with_exits(mode, (*before, fewer, *after))
            for plainer in _plainer(check):
                rest = (each for each in fewer.checks if each.signal != plainer.signal)
                yield machine.with_exits(mode, (*before, Exit(to, (*rest, plainer)), *after))


def _plainer(check: Check) -> Iterator[Check]:
    """The mode's own age in place of a timer, or else the event that the timer watches."""
    signal = check.signal
    counts = (
        signal.kind == "since" if isinstance(signal, OwnPast) else is_call(signal, "since", "held")
    )
    if counts and check.above and check.cut < NEVER / 2:
        yield Check(AGE, True, check.cut)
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
    run: FreeRun, price: float, ranked: Ranked, signal: Signal, cut: float, machine: Machine
) -> Iterator[Machine]:
    """The machine with one cut moved downhill, wherever that cut is used."""
    moved = partial(_with_cut, machine, signal, cut)
    cuts = {check.cut for check in machine.checks if check.signal == signal}
    if cut in cuts:
        yield moved(descend(lambda new: cost(run, moved(new), price), ranked, cut, cuts - {cut}))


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


def _levels_in(machine: Machine) -> Iterator[Level]:
    for check in machine.checks:
        yield from () if isinstance(check.signal, OwnPast) else levels_within(check.signal)


def _other_levels(run: FreeRun, price: float, level: Level, machine: Machine) -> Iterator[Machine]:
    if level not in _levels_in(machine):
        return

    moved = partial(_with_level, machine, level)
    others = {check.cut for check in machine.checks if check.signal == level.sight} - {level.cut}
    ranked = run.episodes.ranked(level.sight)
    yield moved(descend(lambda new: cost(run, moved(new), price), ranked, level.cut, others))
