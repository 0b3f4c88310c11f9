"""What a brain hands to the game. Each kind of output is a subclass, with its own behaviour."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from ..formula.tree import Formula
from ..logs.labels import identifier_words
from ..program.types import Options, Type
from .text.source import Key, Problem

# A formula's place in the brain file, such as ("scores", "action", "punch").
FormulaKey = Key


@dataclass(frozen=True, eq=False)
class Output(ABC):
    """`name` is its column in a log."""

    name: str

    @property
    @abstractmethod
    def type(self) -> Type:
        """What the game is given."""

    @property
    @abstractmethod
    def deciders(self) -> set[str]:
        """The names that settle it in any one state, without the inputs behind features."""

    @property
    def formulas(self) -> dict[FormulaKey, Formula]:
        """The formulas that work it out."""
        return {}

    @property
    def expanded(self) -> dict[FormulaKey, Formula]:
        """The same as they are worked out, with no shorthand left in them."""
        return self.formulas

    @property
    def given(self) -> dict[str, Type]:
        """What the game is given for it, and a log holds."""
        return {self.name: self.type}

    @property
    def flags(self) -> Sequence[str]:
        """The names that only its own formulas know, and that are true or false."""
        return ()

    @property
    def guards(self) -> Sequence[Formula]:
        """The conditions in its controls."""
        return ()

    @property
    def needs_random(self) -> bool:
        return False

    @property
    def remembers(self) -> bool:
        """Whether it turns on what it was at earlier steps."""
        return False

    def cautions(self) -> list[Problem]:
        """What is legal in this kind of output but probably not meant."""
        return []


@dataclass(frozen=True, eq=False)
class Choice(Output):
    """One of a few named actions."""

    actions: tuple[str, ...]

    @property
    def type(self) -> Type:
        return self.options

    @property
    def options(self) -> Options:
        return Options(self.name, identifier_words(self.actions), "action")
