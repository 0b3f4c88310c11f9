"""To whom: the lists that the game passes in, and the picks that the brain makes from them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ...formula.lists import bare_reads
from ...formula.timers import direct_reads
from ...formula.tree import Formula
from ...logs.lists import ListOptions
from ...program.types import PICK, Type
from ..inputs import Input
from ..outputs import FormulaKey, Output
from ..params.model import Setting


@dataclass(frozen=True, eq=True)
class Pick(Output):
    """The candidate with the highest `score`, of those who pass `when` and score `above` that.

    `margin` and `hold` favour the last one picked, who is known by the field `id` or else by place.
    Unless it `is_output`, it only serves other formulas, and the game is not told.
    """

    among: str
    score: Formula
    when: Formula | None = None
    above: Setting | None = None
    margin: Setting = 0.0
    hold: Setting = 0.0
    id: str | None = None
    is_output: bool = True

    @property
    def type(self) -> Type:
        return PICK

    @property
    def formulas(self) -> dict[FormulaKey, Formula]:
        found = {"score": self.score, "when": self.when}
        return {("picks", self.name, key): f for key, f in found.items() if f is not None}

    @property
    def deciders(self) -> set[str]:
        return {name for each in self.formulas.values() for name in direct_reads(each)}

    @property
    def settings(self) -> dict[str, Setting]:
        """Those that the file has to state, by their keys."""
        steadying = {"margin": self.margin, "hold": self.hold}
        floor = {} if self.above is None else {"above": self.above}
        return floor | {word: each for word, each in steadying.items() if each}

    @property
    def remembers(self) -> bool:
        return bool(self.margin or self.hold)


@dataclass(frozen=True)
class Crowd:
    """`lists` holds each list's fields by their short names, and each field has its full one."""

    lists: Mapping[str, Mapping[str, Input]] = field(default_factory=dict)
    tiers: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    picks: Mapping[str, Pick] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.lists or self.tiers)

    @cached_property
    def outputs(self) -> dict[str, Pick]:
        """The picks that the game is given."""
        return {name: each for name, each in self.picks.items() if each.is_output}

    @cached_property
    def fields(self) -> dict[str, Input]:
        return {each.name: each for fields in self.lists.values() for each in fields.values()}

    @cached_property
    def owners(self) -> dict[str, str]:
        """The list behind each name that differs from candidate to candidate."""
        found = {x.name: name for name, fields in self.lists.items() for x in fields.values()}
        return {name: name for name in self.lists} | found

    @cached_property
    def of_picked(self) -> dict[str, tuple[Pick, Input | None]]:
        """`target.hp` is a field of the picked candidate, and `target` whether there is one."""
        found: dict[str, tuple[Pick, Input | None]] = {}
        for name, pick in self.picks.items():
            fields = self.lists.get(pick.among, {})
            found |= {name: (pick, None)} | {f"{name}.{n}": (pick, x) for n, x in fields.items()}
        return found

    @cached_property
    def inputs(self) -> dict[str, Input]:
        """What kind of value each of its names has."""
        found = {name: each for name, (_, each) in self.of_picked.items() if each is not None}
        return {n: Input(n, "bool") for n in (*self.lists, *self.picks)} | self.fields | found

    def shape(self, per: str | None) -> ListOptions:
        return ListOptions(
            tuple(self.lists), {name: x.among for name, x in self.outputs.items()}, per
        )

    def lists_in(self, formulas: Iterable[Formula]) -> list[str]:
        """Those whose candidates the formulas are worked out for."""
        names = (each.name for each in bare_reads(formulas))
        return list(dict.fromkeys(self.owners[name] for name in names if name in self.owners))
