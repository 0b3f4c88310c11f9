"""Finding the numbers in formulas that a fit may change, and the role of each."""

from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..arrays import Floats
from ..brain.definitions import behind, reached
from ..brain.text.source import Key, Source
from ..formula.checking import is_condition, tested
from ..formula.functions import WITH_WIDTHS
from ..formula.tree import (
    PRIVATE,
    Call,
    Formula,
    Name,
    Number,
    Span,
    call,
    negated,
    operands,
    reads,
    rewrite,
    total,
)

# A weight multiplies a term. A cut is a threshold on its subject, a place a point on the subject's
# axis, and a width a length along it.
Role = Literal["weight", "cut", "place", "width", "other"]

_RANGED = ("rise", "fall", "band", "clamp")


@dataclass
class Parameter:
    """A number in a formula that a fit may move.

    `jumps` is set if a test depends on it. A cut is `inclusive` if it acts like `x <= cut`.
    """

    key: Key
    span: Span
    written: float
    jumps: bool = False
    role: Role = "other"
    subject: Formula | None = None
    inclusive: bool = False


@dataclass(frozen=True)
class Entry(Number):
    """A number that stands in the file under a key of its own, such as one in a tier list."""

    key: Key = ()


class Part(NamedTuple):
    """A term of an action's score: a formula, times a parameter if it has a weight."""

    action: int
    weight: int | None
    formula: Formula


def parameter_name(index: int) -> str:
    return f"{PRIVATE}{index}"


class Parameters:
    """Scores and features, with a name in place of each number that is free to change.

    `source` is the text that a designer wrote them in. A learner's formulas have none.
    """

    def __init__(
        self,
        scores: Mapping[Key, Formula],
        features: Mapping[str, Formula],
        pinned: Collection[Key],
        source: Source | None = None,
    ) -> None:
        self.source = source
        self.tunable: list[Parameter] = []
        self.index: dict[Formula, int] = {}
        # The two ends of each ramp or band.
        self.pairs: list[tuple[int, int]] = []
        self.actions = len(scores)
        needed = behind(scores.values(), features)
        in_tests = reached(tested([*scores.values(), *features.values()]), features)

        pinned = {*pinned, *_reference(scores)}
        self.parts: list[Part] = []
        self.scores: list[Formula] = []
        unpinned: set[str] = set()
        for action, (key, formula) in enumerate(scores.items()):
            if key not in pinned:
                unpinned.update(_unpinned_reads(formula))
                formula = self._marked(formula, key, False)
            self.scores.append(formula)
            self.parts += [Part(action, *each) for each in self._parts(formula)]
        self.features: dict[str, Formula] = {}
        for name, formula in reversed(list(features.items())):
            # A feature that only pinned formulas read is theirs, and stays as it is.
            if name in unpinned and ("features", name) not in pinned:
                unpinned.update(_unpinned_reads(formula))
                formula = self._marked(formula, ("features", name), name in in_tests)
            if name in needed:
                self.features = {name: formula, **self.features}
        for part in self.parts:
            if part.weight is not None:
                self.tunable[part.weight].role = "weight"
        # By parameter, so that moving one costs nothing for what it leaves still.
        self.moved_features: list[list[str]] = [[] for _ in self.tunable]
        self.moved_parts: list[list[int]] = [[] for _ in self.tunable]
        for name in self.features:
            for parameter in self._behind(Name(name)):
                self.moved_features[parameter].append(name)
        self.parts = self._with_still_parts_summed()
        for at, part in enumerate(self.parts):
            for parameter in self._behind(part.formula):
                self.moved_parts[parameter].append(at)

    def _behind(self, formula: Formula) -> list[int]:
        names = map(Name, behind([formula], self.features))
        return [self.index[name] for name in names if name in self.index]

    def _with_still_parts_summed(self) -> list[Part]:
        groups: dict[Hashable, list[Part]] = {}
        for at, part in enumerate(self.parts):
            is_still = part.weight is None and not self._behind(part.formula)
            groups.setdefault((part.action,) if is_still else at, []).append(part)
        return [
            parts[0]._replace(formula=total(each.formula for each in parts))
            for parts in groups.values()
        ]

    def filled(self, formula: Formula, numbers: Floats) -> Formula:
        """One of `scores` or `features`, with these numbers in it."""
        return rewrite(
            formula, lambda n: Number(float(numbers[self.index[n]])) if n in self.index else n
        )

    def _marked(self, node: Formula, key: Key, jumps: bool) -> Formula:
        if isinstance(node, Number):
            if isinstance(node, Entry):
                key = node.key
            elif self.source and self.source.typed(key)[slice(*node.span)] in ("true", "false"):
                return node
            name = Name(parameter_name(len(self.tunable)))
            self.index[name] = len(self.tunable)
            self.tunable.append(Parameter(key, node.span, node.value, jumps))
            return name
        if not isinstance(node, Call) or node.function in ("pin", "==", "!="):
            return node
        # The 0 in max(x, 0) is part of the formula's shape.
        fixed = Number(0.0) if node.function in ("min", "max") else None
        jumps = jumps or is_condition(node)
        args = tuple(a if a == fixed else self._marked(a, key, jumps) for a in node.args)
        self._assign_roles(node.function, args)
        return Call(node.function, args)

    def _assign_roles(self, function: str, args: tuple[Formula, ...]) -> None:
        def assign(arg: Formula, role: Role, subject: Formula, inclusive: bool = False) -> None:
            if arg in self.index and subject not in self.index:
                parameter = self.tunable[self.index[arg]]
                parameter.role, parameter.subject, parameter.inclusive = role, subject, inclusive

        if function in ("<", "<=", ">", ">="):
            assign(args[1], "cut", args[0], function in ("<=", ">"))
            assign(args[0], "cut", args[1], function in (">=", "<"))
        elif function in _RANGED:
            role: Role = "cut" if function == "band" else "place"
            assign(args[1], role, args[0])
            assign(args[2], role, args[0], inclusive=True)
            if args[1] in self.index and args[2] in self.index:
                self.pairs.append((self.index[args[1]], self.index[args[2]]))
        elif function in WITH_WIDTHS:
            assign(args[1], "place", args[0])
            assign(args[2], "width", args[0])
        elif function in ("min", "max", "+", "/") and len(args) == 2:
            for arg, other in (args, args[::-1]):
                if function == "/":
                    assign(args[1], "width", args[0])
                elif function != "+":
                    assign(arg, "place", other)
                elif isinstance(arg, Call) and arg.function == "neg":
                    assign(arg.args[0], "place", other)
                else:
                    assign(arg, "place", negated(other))

    def _parts(self, node: Formula) -> list[tuple[int | None, Formula]]:
        """Split a score into terms, so that each weight multiplies what no weight changes."""
        match node:
            case Name() if node in self.index:
                return [(self.index[node], Number(1.0))]
            case Call("+", terms):
                return [part for term in terms for part in self._parts(term)]
            case Call("neg", (inner,)):
                return [(weight, negated(rest)) for weight, rest in self._parts(inner)]
            case Call("/", (top, bottom)):
                return [(weight, call("/", rest, bottom)) for weight, rest in self._parts(top)]
            case Call("*", factors):
                options = [self._parts(factor) for factor in factors]

                def merit(at: int) -> tuple[bool, bool, int]:
                    """Rank a factor for opening.

                    A long bracket wins, so that a change redoes one term.
                    """
                    weights = sum(weight is not None for weight, _ in options[at])
                    return len(options[at]) > 2, weights == len(options[at]), weights

                at = max(range(len(factors)), key=merit)
                if any(merit(at)):
                    others = factors[:at] + factors[at + 1 :]
                    return [(weight, call("*", rest, *others)) for weight, rest in options[at]]
        return [(None, node)]


def _reference(scores: Mapping[Key, Formula]) -> list[Key]:
    """Find a score of plain 0 to hold still, as the mark for the others' constants."""
    constants = (any(not reads(term) for term in operands(f, "+")) for f in scores.values())
    zeros: list[Key] = [key for key, formula in scores.items() if formula == Number(0.0)]
    return zeros[:1] if all(constants) else []


def _unpinned_reads(formula: Formula) -> Iterator[str]:
    if isinstance(formula, Name):
        yield formula.name
    elif isinstance(formula, Call) and formula.function != "pin":
        for arg in formula.args:
            yield from _unpinned_reads(arg)
