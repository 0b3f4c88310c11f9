"""The one tree that stands between learners, brain files and target languages."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

# Where a node stands in the text that it was parsed from. It plays no part in equality.
Span = tuple[int, int]
# Begins a name for internal use. A lone surrogate cannot come from a file, so no designer has it.
PRIVATE = "\ud800"


@dataclass(frozen=True, slots=True)
class Number:
    value: float
    span: Span = field(default=(0, 0), compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Text:
    value: str
    span: Span = field(default=(0, 0), compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Name:
    name: str
    span: Span = field(default=(0, 0), compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Param:
    """A knob: a number with a name, which the game may set within its range.

    It carries its value, so a formula needs nothing more to be worked out, and it is no read.
    """

    name: str
    value: float
    minimum: float
    maximum: float
    span: Span = field(default=(0, 0), compare=False, repr=False)

    def __float__(self) -> float:
        return float(self.value)


@dataclass(frozen=True, slots=True)
class Call:
    """A function or an operator. `+`, `*`, `and` and `or` take any number of arguments, left to
    right, so a long sum is no deeper than a short one. `a - b` is `a + neg(b)`."""

    function: str
    args: tuple["Formula", ...]
    span: Span = field(default=(0, 0), compare=False, repr=False)


Formula = Number | Text | Name | Param | Call

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
LOGIC = ("and", "or", "not")


def call(function: str, *args: Formula | float) -> Call:
    return Call(function, tuple(a if isinstance(a, Formula) else Number(float(a)) for a in args))


def is_call(formula: Formula, *functions: str) -> bool:
    return isinstance(formula, Call) and formula.function in functions


def operands(formula: Formula, function: str) -> tuple[Formula, ...]:
    """The terms of a sum or the factors of a product; anything else is its own only operand."""
    if isinstance(formula, Call) and formula.function == function:
        return formula.args
    return (formula,)


def is_listable(subject: Formula, value: Formula) -> bool:
    """Whether `subject in (value, ...)` may be written."""
    match subject, value:
        case Name() | Call("last", (Name(),)), Text() | Number():
            return True
    return False


def membership(formula: Formula) -> tuple[Formula, list[Formula]] | None:
    """The subject and values of `x == a or x == b ...`, or of `x != a and x != b ...`."""
    if not isinstance(formula, Call) or formula.function not in ("or", "and"):
        return None
    sign = "==" if formula.function == "or" else "!="
    sides = [operands(test, sign) for test in formula.args]
    if len(sides) > 1 and all(
        len(x) == 2 and x[0] == sides[0][0] and is_listable(*x) for x in sides
    ):
        return sides[0][0], [value for _, value in sides]
    return None


def negated(formula: Formula) -> Formula:
    match formula:
        case Number(value):
            return Number(-value + 0.0)
        case Call("neg", (inner,)):
            return inner
    return Call("neg", (formula,))


def minus(first: Formula | float, second: Formula) -> Call:
    return call("+", first, negated(second))


def split_sign(term: Formula) -> tuple[bool, Formula]:
    """Whether a term is written with a leading minus, and the term without it."""
    match term:
        case Number(value) if value < 0:
            return True, Number(-value)
        case Call("neg", (inner,)):
            return True, inner
        case Call("*" | "/" as function, (first, *rest)):
            is_negative, first = split_sign(first)
            if is_negative:
                return True, Call(function, (first, *rest))
    return False, term


def total(terms: Iterable[Formula]) -> Formula:
    """The sum of these terms, without any that are zero."""
    kept = tuple(term for term in terms if term != Number(0.0))
    return Call("+", kept) if len(kept) > 1 else kept[0] if kept else Number(0.0)


def weighted(weight: float, *factors: Formula) -> Formula:
    """`weight * factors...` as a person would write it: no `1*`, and 0 for a weight of 0."""
    flat = tuple(part for factor in factors for part in operands(factor, "*"))
    if weight == 0 or not flat:
        return Number(float(weight) + 0.0)
    if abs(weight) != 1:
        return Call("*", (Number(float(weight)), *flat))
    product = Call("*", flat) if len(flat) > 1 else flat[0]
    return product if weight > 0 else negated(product)


def same_text(first: str, second: str, values: Iterable[str]) -> Formula:
    """Each shared value is tested by name, since C# gives each text an enum of its own."""
    pairs = ([call("==", Name(name), Text(v)) for name in (first, second)] for v in values)
    tests = [call("and", *each) for each in pairs]
    return call("or", *tests) if tests[1:] else tests[0]


def walk(formula: Formula) -> Iterator[Formula]:
    """Every node, in reading order."""
    pending = [formula]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, Call):
            pending.extend(reversed(node.args))


def rewrite(formula: Formula, change: Callable[[Formula], Formula]) -> Formula:
    """Apply `change` to every node, leaves first."""
    if isinstance(formula, Call):
        args = tuple(rewrite(arg, change) for arg in formula.args)
        formula = Call(formula.function, args, formula.span)
    return change(formula)


def substituted(formula: Formula, names: Mapping[str, Formula]) -> Formula:
    return rewrite(formula, lambda x: names.get(x.name, x) if isinstance(x, Name) else x)


def reads(formula: Formula) -> list[str]:
    """Each name that the formula reads, as often as it reads it."""
    return [node.name for node in walk(formula) if isinstance(node, Name)]


def params_in(formulas: Iterable[Formula]) -> dict[str, Param]:
    return {x.name: x for formula in formulas for x in walk(formula) if isinstance(x, Param)}


def size(formula: Formula) -> int:
    return len(reads(formula))
