"""A program's expressions: the formula tree, with typed leaves in place of a designer's names.

Beside the formula language's operators and primitives, a `Call` may be one of `OPERATIONS`.
Its `/` is the language's own, so whoever builds one makes sure of the divisor.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..formula.tree import COMPARISONS, LOGIC, Call, Formula, Name, Number, call, operands
from .types import COUNT, FLAG, NPC, NUMBER, PICK, Array, Field, Keyed, Options, Type

# What each language spells in its own way, and the type of its result.
OPERATIONS: dict[str, Type] = {
    "if": NUMBER,  # (condition, then, otherwise)
    "remainder": NUMBER,  # (x, divisor), for x of 0 or more
    "whole": COUNT,  # (x), rounded down, for x of 0 or more
    "place_of": NUMBER,  # (pick), from 0, if it is someone
    "finite": NUMBER,  # (the game's value, low, high[, missing])
    "flag": FLAG,  # (the game's value)
    "allows": FLAG,  # (mask, action)
    "someone": FLAG,  # (pick)
    "length": COUNT,  # (items)
    "size": COUNT,  # (an array from the game)
    "worth": NUMBER,  # (a constant that is keyed, option), or 0 for any other value
    "not_an_npc": FLAG,  # (value)
    "not_an_action": FLAG,  # (value)
    "number_of": COUNT,  # (option)
    "bit": COUNT,  # (condition)
    "lead": COUNT,  # (lessons, key): the first of its counts, or -1 if it was never taught
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Leaf(Name):
    type: Type

    @property
    def parts(self) -> Sequence[Formula]:
        return ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Literal(Leaf):
    value: bool | int | str


@dataclass(frozen=True, slots=True, kw_only=True)
class Constant(Leaf):
    """The value of one that is keyed is a call, with a number for each option."""

    value: Formula
    note: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Variable(Leaf):
    """A local or a parameter. `default` and `note` are for a parameter that the game passes."""

    default: Formula | None = None
    note: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Member(Leaf):
    """`maybe` marks one that the game may have left out."""

    owner: Formula
    field: Field
    maybe: bool = False

    @property
    def parts(self) -> Sequence[Formula]:
        return (self.owner,)


@dataclass(frozen=True, slots=True, kw_only=True)
class Item(Leaf):
    owner: Formula
    index: Formula

    @property
    def parts(self) -> Sequence[Formula]:
        return self.owner, self.index


@dataclass(frozen=True, slots=True, kw_only=True)
class Cast(Leaf):
    """An operation whose type is not fixed. Its name says which:

    `first` (keyed), `option_at` and `pick_at` (number), `numbers` (how many, to be filled in),
    `lesson` (lessons, key), `items` (the game's list), and for the game's value of a text input,
    `text`, which drops spaces around it as a log does, or `word`, which keeps them.
    """

    args: tuple[Formula, ...]

    @property
    def parts(self) -> Sequence[Formula]:
        return self.args


@dataclass(frozen=True, slots=True, kw_only=True)
class Whole(Leaf):
    """Every part of a record or an array at once, by field or by literal. It is only ever assigned.

    Without `entries` it is blank: zeros, and the first option.
    """

    entries: Mapping[Any, Formula] | None = None

    @property
    def parts(self) -> Sequence[Formula]:
        return tuple((self.entries or {}).values())


SELF = Variable("self", type=NPC)
TRUE, FALSE = (Literal("", type=FLAG, value=value) for value in (True, False))
NO_ONE = Literal("", type=PICK, value="no one")


def type_of(expression: Formula) -> Type:
    match expression:
        case Leaf():
            return expression.type
        case Call(name) if name in OPERATIONS:
            return OPERATIONS[name]
        case Call(name) if name in COMPARISONS or name in LOGIC:
            return FLAG
        case Call(_, (Leaf() as first, *_)) if first.type is not FLAG:
            return first.type
    return NUMBER


def count(value: int) -> Literal:
    return Literal("", type=COUNT, value=value)


def setting(name: str, value: Formula | float, note: str) -> Constant:
    value = value if isinstance(value, Formula) else Number(float(value))
    return Constant(name, type=type_of(value), value=value, note=note)


def tier_list(constant: Constant) -> dict[str, float]:
    assert isinstance(constant.type, Keyed)
    numbers = [x.value for x in operands(constant.value, "tiers") if isinstance(x, Number)]
    return dict(zip(constant.type.options.words, numbers, strict=True))


def array_of(kind: Type, values: Sequence[Formula]) -> Whole:
    entries = {count(at): each for at, each in enumerate(values)}
    return Whole("", type=Array(kind, count(len(values))), entries=entries)


def option(options: Options, value: str) -> Literal:
    return Literal("", type=options, value=value)


def member(owner: Formula, field: Field, maybe: bool = False) -> Member:
    return Member(field.name, type=field.type, owner=owner, field=field, maybe=maybe)


def own(field: Field) -> Member:
    return member(SELF, field)


def item(owner: Formula, *indices: Formula) -> Formula:
    for index in indices:
        kind = type_of(owner)
        assert isinstance(kind, Array | Keyed)
        owner = Item("", type=kind.item, owner=owner, index=index)
    return owner


def all_of(*conditions: Formula) -> Formula:
    return _joined("and", conditions, TRUE, FALSE)


def any_of(*conditions: Formula) -> Formula:
    return _joined("or", conditions, FALSE, TRUE)


def _joined(word: str, conditions: Sequence[Formula], idle: Formula, final: Formula) -> Formula:
    """Without constant parts, which compilers and linters warn about."""
    live = tuple(part for each in conditions for part in operands(each, word) if part != idle)
    if final in live:
        return final
    return Call(word, live) if len(live) > 1 else live[0] if live else idle


def negation(condition: Formula) -> Formula:
    match condition:
        case Literal():
            return FALSE if condition.value else TRUE
        case Call("==" | "!=" as sign, args):
            return Call("!=" if sign == "==" else "==", args)
        case Call("not", (inner,)):
            return inner
    return call("not", condition)
