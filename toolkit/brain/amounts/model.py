"""An output that is a number, such as a stick or a pedal."""

from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from ...arrays import Bools, Floats
from ...formula.evaluation import Values, evaluate
from ...formula.functions import TINY
from ...formula.parser import MAX_NUMBER
from ...formula.timers import Moments, direct_reads
from ...formula.tree import Call, Formula, Number, params_in, reads
from ...program.types import NUMBER, Type
from ..lowering.draft import Draft
from ..modes.output import Modal
from ..outputs import FormulaKey
from ..params.model import Setting
from ..text.source import Problem
from .circle import Circle, circle_of, near
from .lowering import by_mode, eased, wrapped


@dataclass(frozen=True)
class Easing:
    """An amount's controls, in steps or the clock's units. Each is off at 0.

    It covers 63% of the way to its goal in `smoothing`, and moves by at most `rate` in one unit.
    It stays where it is unless `when` holds. On a `circle` it takes the short way round.
    """

    smoothing: Setting = 0.0
    rate: Setting = 0.0
    when: Formula | None = None
    circle: Circle | None = None

    def __bool__(self) -> bool:
        """Whether the number turns on its own earlier values."""
        return bool(self.smoothing or self.rate or self.when is not None)

    def undone(self, given: Floats, time: Moments) -> Floats:
        """The goals that easing turns into these numbers; NaN where the rate hides them."""
        before, spans = near(np.roll(given, 1), given, self.circle), np.diff(time.now, prepend=0.0)
        shares = -np.expm1(-spans.clip(0) / max(float(self.smoothing), TINY))
        is_hidden = shares < 1e-6
        if self.rate:
            is_hidden |= np.abs(given - before) > 0.98 * float(self.rate) * spans
        goals = before + (given - before) / np.where(is_hidden, np.nan, shares)
        return np.where(time.starts, given, goals)


def unwrapped(formula: Formula) -> tuple[Formula, dict[str, list[float]]]:
    """What a formula aims at, and the numbers of the `clamp` and the dead zone around that."""
    around: dict[str, list[float]] = {}
    for names in (("clamp",), ("dead_zone", "cut_off")):
        if isinstance(formula, Call) and formula.function in names:
            numbers = [each.value for each in formula.args[1:] if isinstance(each, Number)]
            if len(numbers) == len(formula.args) - 1:
                around[formula.function], formula = numbers, formula.args[0]
    return formula, around


@dataclass(frozen=True, eq=False)
class Amount(Modal[Formula]):
    """`usual` serves the modes that have no formula of their own."""

    section = "amounts"

    usual: Formula | None
    easing: Easing = field(default_factory=Easing)

    @property
    def type(self) -> Type:
        return NUMBER

    @property
    def circle(self) -> Circle | None:
        """Its unit and range, if it is an angle."""
        return self.easing.circle

    @property
    def guards(self) -> list[Formula]:
        return [] if self.easing.when is None else [self.easing.when]

    @property
    def by_mode(self) -> dict[str | None, Formula]:
        """As the file groups them: by mode, or under None for the one outside any."""
        found: dict[str | None, Formula] = {} if self.usual is None else {None: self.usual}
        found.update(self.own.items())
        return found

    @property
    def formulas(self) -> dict[FormulaKey, Formula]:
        return {self.key(mode): each for mode, each in self.by_mode.items()}

    @property
    def deciders(self) -> set[str]:
        names = {name for each in self.by_mode.values() for name in direct_reads(each)}
        return names | {self.mode} if self.own else names

    @property
    def remembers(self) -> bool:
        return bool(self.easing)

    @property
    def limits(self) -> tuple[float, float] | None:
        """The lowest and the highest value, if every formula is a `clamp` or a plain number."""
        formulas = self.by_mode.values()
        clamps = [unwrapped(x)[1].get("clamp", []) for x in formulas if reads(x) or params_in([x])]
        fixed = (x for x in formulas if not (reads(x) or params_in([x])))
        ends = [*chain(*clamps), *(float(evaluate(x, {}, 1)[0]) for x in fixed)]
        return (min(ends), max(ends)) if clamps and all(clamps) else None

    def cautions(self) -> list[Problem]:
        limits = {key: unwrapped(each)[1].get("clamp") for key, each in self.formulas.items()}
        return [
            Problem(key, "This `clamp` leaves one value only. Put the lower end first.")
            for key, ends in limits.items()
            if ends and ends[0] >= ends[1]
        ]

    def goals(self, values: Values, rows: int) -> Floats:
        """Its value before any easing."""
        found = np.zeros(rows)
        for mode, formula in self.by_mode.items():
            counts = self.in_force(mode, values, rows)
            found = np.where(counts, evaluate(formula, values, rows), found)
        found = np.clip(np.nan_to_num(found), -MAX_NUMBER, MAX_NUMBER)
        return self.circle.wrapped(found) if self.circle else found

    def is_held(self, values: Values, rows: int) -> Bools:
        """The rows on which `when` fails, so that it stays where it is."""
        test = self.guards[0] if self.guards else Number(1.0)
        return np.asarray(evaluate(test, values, rows) == 0)

    def lower(self, draft: Draft) -> None:
        goal = by_mode(draft, self.name, self.own, self.usual)
        # A plain bearing is within its range already.
        if any(circle_of(each, {}) != self.circle for each in self.by_mode.values()):
            goal = wrapped(goal, self.circle)
        if self.easing:
            goal = eased(draft, self.name, goal, **vars(self.easing))
        draft.choose(self.name, goal)
