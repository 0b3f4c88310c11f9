"""Timers, as fields of the NPC's memory and a function of the situation that reads them."""

import re
from collections.abc import Callable, Mapping, Sequence

from ...formula.printing import formula_key
from ...formula.timers import NEVER
from ...formula.tree import Call, Formula, Name, Number, call, minus
from ...program.expressions import TRUE, Member, all_of, any_of, member, negation, option, type_of
from ...program.types import FLAG, NUMBER, Field, Options, Type
from .formulas import divided

_NAME_LENGTH = 40


def free_name(title: str, fields: Sequence[Field]) -> str:
    name = "_".join(re.findall(r"[^\W_]+", title))[-_NAME_LENGTH:].lstrip("_0123456789")
    while not name or name in (each.name for each in fields):
        name += "_value"
    return name


class Timers:
    """`updates` holds what each field that they keep becomes after a decision.

    `memory` is the situation's record of `fields`, and `chosen` each action that was just chosen.
    `clock` gives the time by the brain's clock.
    """

    def __init__(
        self,
        fields: list[Field],
        memory: Formula,
        chosen: Mapping[str, Formula],
        clock: Callable[[], Formula] | None,
    ) -> None:
        self._fields, self._memory, self._chosen, self._clock = fields, memory, chosen, clock
        self._kept: dict[object, Member] = {}
        self.updates: dict[Field, Formula] = {}

    @property
    def now(self) -> Formula:
        if self._clock:
            return self._clock()
        return self._keep("step", "step", NUMBER, lambda step: call("+", step, 1))

    def was(self, column: str, action: str) -> Formula:
        """Whether this was the action chosen last."""
        options = type_of(chosen := self._chosen[column])
        assert isinstance(options, Options)
        is_it = call("==", chosen, option(options, action))
        return self._keep((column, action), f"was {action}", FLAG, lambda _: is_it)

    def value(self, timer: Call, watched: Callable[[Formula, bool], Formula]) -> Formula:
        """`watched` lowers a formula, as a condition if asked."""
        (argument,) = timer.args
        name = formula_key(argument)

        def keep(
            title: str, kind: Type, update: Callable[[Formula], Formula], start: float = 0.0
        ) -> Formula:
            return self._keep((timer, title), title.format(name), kind, update, start)

        if timer.function == "last":
            assert isinstance(argument, Name)
            amount = self._chosen[argument.name]
            return keep("last {}", NUMBER, lambda _: amount)
        if timer.function == "lasted":
            assert isinstance(argument, Name)
            chosen = self._chosen[argument.name]
            last = keep("last {}", type_of(chosen), lambda _: chosen)
            goes_on = all_of(self.has_stepped, call("==", chosen, last))
            began = keep("{} began", NUMBER, lambda old: call("if", goes_on, old, self.now))
            return call("if", self.has_stepped, self._ago(began), 0)
        if timer.function == "change":
            x = watched(argument, False)
            before = keep("last {}", NUMBER, lambda _: x)
            moved: Formula = minus(x, before)
            if self._clock:
                moved = divided(
                    moved, self._ago(self._keep("then", "then", NUMBER, lambda _: self.now))
                )
            return call("if", self.has_stepped, moved, 0)
        test = watched(argument, True)
        if timer.function == "ever":
            return any_of(test, keep("ever {}", FLAG, lambda old: any_of(test, old)))
        if timer.function == "since":
            at = keep("{} at", NUMBER, lambda old: call("if", test, self.now, old), -NEVER)
            return call("if", test, 0, self._ago(at))
        was_true = keep("last {}", FLAG, lambda _: test)
        began = keep("{} began", NUMBER, lambda old: call("if", was_true, old, self.now))
        return call("if", any_of(negation(test), negation(was_true)), 0, self._ago(began))

    @property
    def has_stepped(self) -> Member:
        return self._keep("started", "started", FLAG, lambda _: TRUE)

    def field(self, title: str, kind: Type, start: Formula | None = None) -> Member:
        """A new one in the memory. Whoever asks for it adds it to `updates`."""
        self._fields.append(Field(free_name(title, self._fields), kind, role="timer", start=start))
        return member(self._memory, self._fields[-1])

    def _ago(self, time: Formula) -> Formula:
        return minus(self.now, time)

    def _keep(
        self,
        key: object,
        title: str,
        kind: Type,
        update: Callable[[Formula], Formula],
        start: float = 0.0,
    ) -> Member:
        if key not in self._kept:
            self._kept[key] = kept = self.field(title, kind, Number(start) if start else None)
            self.updates[kept.field] = update(kept)
        return self._kept[key]
