"""A program's statements and functions. No function calls itself, however indirectly."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from enum import Enum, auto
from functools import cached_property
from itertools import groupby

from ..formula.tree import Call, Formula, call
from .expressions import FALSE, SELF, TRUE, Leaf, Variable, all_of, any_of, type_of
from .types import ANY_ACTION, NUMBER, Keyed, Type


@dataclass(frozen=True)
class Statement:
    """A `remark` is ours, and never holds a designer's text."""

    _: KW_ONLY
    remark: str = ""


Block = Sequence[Statement]


@dataclass(frozen=True)
class Set(Statement):
    target: Formula
    value: Formula


class Let(Set):
    """The first assignment to a local."""


@dataclass(frozen=True)
class Together(Statement):
    """Short assignments of one kind that do not read each other, for a language to put in line."""

    steps: Sequence[Set]


@dataclass(frozen=True)
class If(Statement):
    condition: Formula
    then: Block
    otherwise: Block = ()

    @property
    def branches(self) -> tuple[list[tuple[Formula, Block]], Block]:
        """Each test of a chain of else-ifs with its block, and then what is left."""
        found, rest = [(self.condition, self.then)], self.otherwise
        while len(rest) == 1 and isinstance(inner := rest[0], If):
            found.append((inner.condition, inner.then))
            rest = inner.otherwise
        return found, rest


@dataclass(frozen=True)
class For(Statement):
    """Each place from `skip` to below `length`."""

    place: Variable
    length: Formula
    body: Block
    skip: int = 0
    backwards: bool = False

    @property
    def reads_place(self) -> bool:
        return self.place in leaves_in(self.body)


@dataclass(frozen=True)
class Each(Statement):
    """Each option of `keyed` in order, with its item."""

    option: Variable
    item: Variable
    keyed: Formula
    body: Block


@dataclass(frozen=True)
class Do(Statement):
    value: Formula


@dataclass(frozen=True)
class Return(Statement):
    value: Formula


@dataclass(frozen=True)
class Refuse(Statement):
    """Stop a wrong call. The message is followed by the `culprit`, or else its type is wrong."""

    message: str
    culprit: Formula | None = None


class Reach(Enum):
    """Who calls a function."""

    GAME = auto()
    # A designer's formula, which the game may call as well.
    FORMULA = auto()
    BRAIN = auto()
    # The same in every brain.
    HELPER = auto()


@dataclass(frozen=True, eq=False)
class Function:
    """A `role`, such as "action", mends a name that is illegal or taken.

    A method for the game with the role "npc" gives way to a designer's formula of the same name.
    """

    name: str
    offered: Sequence[Variable]
    body: Block
    returns: Type | None = None
    reach: Reach = Reach.BRAIN
    note: str = ""
    role: str = "step"
    # Small, and called often: a compiler should copy it into its callers.
    inline: bool = False
    # Its result again, for a runtime in which branches are dear.
    branchless: Formula | None = None
    # It refuses bad data and not a wrong call, so without exceptions it returns whether it did.
    reports: bool = False

    @cached_property
    def leaves(self) -> list[Leaf]:
        return list(leaves_in(self.body))

    @cached_property
    def variables(self) -> frozenset[Variable]:
        return frozenset(leaf for leaf in self.leaves if isinstance(leaf, Variable))

    @cached_property
    def calls(self) -> list["Function"]:
        return list(dict.fromkeys(x.function for x in self.leaves if isinstance(x, Invoke)))

    @cached_property
    def parameters(self) -> Sequence[Variable]:
        """Those offered, less any that nothing reads and no game passes."""
        return [p for p in self.offered if self.reach != Reach.BRAIN or p in self.variables]

    @cached_property
    def is_method(self) -> bool:
        uses_self = SELF in self.variables or any(each.is_method for each in self.calls)
        return uses_self or self.reach == Reach.GAME

    def __call__(self, *args: Formula) -> "Invoke":
        """Without arguments, the caller passes on its own variables of the same names."""
        given = dict(zip(self.offered, args or self.offered, strict=True))
        returns = self.returns or NUMBER
        if returns is ANY_ACTION and isinstance(keyed := type_of(args[0]), Keyed):
            returns = keyed.options
        passed = tuple(given[each] for each in self.parameters)
        return Invoke(self.name, type=returns, function=self, args=passed)


@dataclass(frozen=True, slots=True, kw_only=True)
class Invoke(Leaf):
    function: Function
    args: tuple[Formula, ...]

    @property
    def parts(self) -> Sequence[Formula]:
        return self.args


def leaves_in(block: Iterable[Statement | Formula]) -> Iterator[Leaf]:
    """Every leaf that the statements or expressions hold, in reading order."""
    pending: list[object] = [*reversed([*block])]
    while pending:
        node = pending.pop()
        if isinstance(node, Leaf):
            yield node
            pending += node.parts[::-1]
        elif isinstance(node, Call):
            pending += node.args[::-1]
        elif isinstance(node, Statement):
            pending += [*vars(node).values()][::-1]
        elif isinstance(node, list | tuple):
            pending += node[::-1]


def when(condition: Formula, then: Block, otherwise: Block = (), remark: str = "") -> Block:
    """An `if` as a person would write it: none for a foregone test, and one for two nested."""
    if condition in (TRUE, FALSE) or not (then or otherwise):
        return then if condition == TRUE else otherwise
    match then:
        case [If() as inner] if not (otherwise or inner.otherwise):
            return [
                replace(
                    inner,
                    condition=all_of(condition, inner.condition),
                    remark=remark or inner.remark,
                )
            ]
    return [If(condition, then, otherwise, remark=remark)]


def first_of(branches: Iterable[tuple[Formula, Block]], otherwise: Block = ()) -> Block:
    """The first branch whose condition holds. Neighbours that do the same become one."""
    alike = groupby((each for each in branches if each[1]), key=lambda each: each[1])
    for condition, then in reversed([(any_of(*(c for c, _ in run)), then) for then, run in alike]):
        otherwise = when(condition, then, otherwise)
    return otherwise


def returning(block: Block, value: Formula) -> Block:
    """The block and then its result, without an assignment that is only made to be returned."""
    match block:
        case [*rest, Set(Variable() as last, found)] if last == value:
            return [*rest, Return(found)]
    return [*block, Return(value)]


def add_to(target: Formula, amount: Formula) -> Set:
    return Set(target, call("+", target, amount))
