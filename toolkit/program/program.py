"""A whole program: one kind of NPC, and all that its methods need."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..formula.tree import Formula, Number
from .expressions import FALSE, NO_ONE, SELF, Constant, Member, Variable, Whole, option, own
from .statements import Function, Reach, Set
from .types import FLAG, NUMBER, PICK, Field, Items, Keyed, Options, Record, Type


class Saving(NamedTuple):
    """Saving is text, so each language has a `snippet` for it. The rest fills that in."""

    snippet: str
    title: str
    version: int
    fingerprint: str
    refusals: Mapping[str, str]
    # For each table, how many values each of its columns has, and then its actions.
    shapes: Sequence[Sequence[int]] = ()


def fingerprint(meaning: object) -> str:
    """Ties a save to all that gives its numbers their meaning."""
    return hashlib.sha256(json.dumps(meaning).encode()).hexdigest()[:12]


@dataclass(frozen=True, kw_only=True)
class Program:
    """`read` turns the game's `state` into the situation `s`, which every formula takes.

    `formulas` and `options` stand in the order in which they claim their names, since games
    depend on those. `reserved` names are kept from the designer's for the same reason.
    """

    name: str
    note: str
    outputs: Mapping[str, Options]
    options: Sequence[Options]
    state: Record
    memory: Record | None
    params: Record | None
    actions: Record | None
    s: Variable
    read: Function
    formulas: Sequence[Function]
    decide: Function
    more_methods: Sequence[Function] = ()
    # The method that takes one, which is among those.
    snapshot: Function | None = None
    saving: Saving | None = None
    reserved: Sequence[str] = ()
    # How the first button among the actions spells "pressed".
    pressed: str | None = None

    @property
    def situation(self) -> Record:
        assert isinstance(self.s.type, Record)
        return self.s.type

    @cached_property
    def functions(self) -> list[Function]:
        """All but `reset`, each after those that it calls."""
        found: dict[Function, None] = {}

        def visit(function: Function) -> None:
            if function not in found:
                for called in function.calls:
                    visit(called)
                found[function] = None

        for root in (*self.formulas, self.decide, *self.more_methods):
            visit(root)
        return list(found)

    @cached_property
    def fields(self) -> list[Field]:
        members = (x for each in self.functions for x in each.leaves if isinstance(x, Member))
        found = dict.fromkeys(each.field for each in members if each.owner == SELF)
        return sorted(found, key=lambda each: not each.public)

    @cached_property
    def constants(self) -> list[Constant]:
        return [each for each in self.all_constants if not isinstance(each.type, Keyed)]

    @property
    def candidates(self) -> list[Record]:
        return [each.type.item for each in self.state.fields if isinstance(each.type, Items)]

    @cached_property
    def all_constants(self) -> list[Constant]:
        leaves = (leaf for each in self.functions for leaf in each.leaves)
        return list(dict.fromkeys(leaf for leaf in leaves if isinstance(leaf, Constant)))

    @cached_property
    def reset(self) -> Function:
        body = [Set(own(each), start_of(each)) for each in self.fields if each.per_episode]
        note = "Start a new episode." + " Lessons are kept." * bool(self.saving)
        return Function("reset", [], body, reach=Reach.GAME, note=note)

    @property
    def methods(self) -> list[Function]:
        """The game's, and then the NPC's own as they come to be called."""
        found = [self.reset, self.decide, *self.more_methods]
        for method in found:
            found += [each for each in method.calls if each.is_method and each not in found]
        return found

    @property
    def starts_blank(self) -> bool:
        """Whether an NPC whose fields are all zero needs no reset."""
        parts = self.memory.fields if self.memory else ()
        return not any(each.start for each in (*self.fields, *parts))

    def statics(self, reach: Reach) -> list[Function]:
        found = (each for each in self.functions if each.reach == reach and not each.is_method)
        return [each for each in found if each is not self.read]


def start_of(each: Field) -> Formula:
    if isinstance(each.type, Record) and any(part.start for part in each.type.fields):
        return Whole("", type=each.type, entries={f: start_of(f) for f in each.type.fields})
    if each.start is None and isinstance(each.type, Options):
        return option(each.type, next(iter(each.type.words)))
    zeros: dict[Type, Formula] = {NUMBER: Number(0.0), FLAG: FALSE, PICK: NO_ONE}
    return each.start or zeros.get(each.type) or Whole("", type=each.type)
