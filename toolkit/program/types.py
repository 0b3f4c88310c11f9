"""What a program's values can be."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeGuard

from ..formula.tree import Formula


class Scalar(Enum):
    NUMBER = auto()
    FLAG = auto()
    COUNT = auto()
    # A loop's position in an array. It starts wherever the language's arrays do.
    PLACE = auto()
    NPC = auto()
    # What a player has taught a table: a row of counts for each key, a key being an array.
    LESSONS = auto()
    # A place in a list from the game, or else the language's own value for nothing.
    PICK = auto()


NUMBER, FLAG, COUNT, PLACE, NPC, LESSONS, PICK = Scalar


@dataclass(frozen=True, eq=False)
class Options:
    """A choice's actions, a text input's values or a number's bands, each with its words in code.

    With `has_other`, the game may pass anything else too. `start` is one more value, which the
    game never sees: the state before any action.
    """

    name: str
    words: Mapping[str, str]
    role: str
    has_other: bool = False
    start: str | None = None

    @property
    def numbered(self) -> tuple[str | None, ...]:
        """The values by their numbers, which saves and games keep. None stands for any other."""
        start = () if self.start is None else (self.start,)
        return (*[None] * self.has_other, *self.words, *start)


# For a function that serves every choice.
ANY_ACTION = Options("action", {}, "action")


@dataclass(frozen=True, eq=False)
class Field:
    """Part of a record, or of the NPC. A `role` marks a name as the designer's, and mends it.

    It starts as `start`, or else blank, and does so again on every reset if it is `per_episode`.
    """

    name: str
    type: "Type"
    note: str = ""
    role: str = ""
    start: Formula | None = None
    per_episode: bool = False
    public: bool = False
    # A snapshot holds what is `per_episode` but no lesson, and what `is_lasting`.
    is_lasting: bool = False
    is_lesson: bool = False
    # For an input: the vector that the game may pass in its place.
    vector: str = ""


@dataclass(frozen=True, eq=False)
class Record:
    """It is copied, never shared. The game sees one that `is_mapping` by its fields' own names."""

    name: str
    fields: Sequence[Field]
    note: str
    is_mapping: bool = False


@dataclass(frozen=True, eq=False)
class ByOutput:
    """An array or a mask for each of several outputs."""

    fields: Sequence[Field]


@dataclass(frozen=True)
class Array:
    item: "Type"
    length: Formula


@dataclass(frozen=True)
class Items:
    """A list of any length that the game passes in. It is read where it is, and never copied."""

    item: Record


@dataclass(frozen=True)
class Keyed:
    """An item for each option. Blank, it has no scalars yet: they are written before any read."""

    options: Options
    item: "Type"


@dataclass(frozen=True)
class Mask:
    """The actions that the game allows. The game may leave it out."""

    options: Options


Type = Scalar | Options | Record | ByOutput | Array | Items | Keyed | Mask


def axis_of(name: str) -> int:
    """Which part of its vector an input is."""
    return "xyzw".index(name[-1])


def is_object(kind: Type) -> TypeGuard[Record]:
    """Whether it is a record whose fields are identifiers in the code."""
    return isinstance(kind, Record) and not kind.is_mapping


def is_mask(kind: Type) -> bool:
    return isinstance(kind.fields[0].type if isinstance(kind, ByOutput) else kind, Mask)
