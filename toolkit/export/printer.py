"""A formula as an expression in a target language."""

from collections.abc import Callable, Collection, Sequence

from ..formula.checking import is_condition
from ..formula.evaluation import evaluate
from ..formula.functions import TINY
from ..formula.layout import TIMES, Line, lines
from ..formula.printing import Binding, Printed, Printer, applied, number_text
from ..formula.tree import (
    COMPARISONS,
    Call,
    Formula,
    Name,
    Number,
    Text,
    call,
    is_call,
    reads,
    rewrite,
)
from .targets import Target


def literal(value: float) -> str:
    """Always a floating-point literal, so that no target divides or wraps it as an integer."""
    text = number_text(value)
    return text if "." in text or "e" in text else f"{text}.0"


class CodePrinter(Printer):
    """`helpers` gathers the helpers that the printed code calls."""

    times = TIMES
    over = " / "

    def __init__(
        self,
        target: Target,
        helpers: set[str],
        reference: Callable[[str], str],
        text_value: Callable[[str, str], str],
        conditions: Collection[str] = (),
    ) -> None:
        self.target = target
        self.helpers = helpers
        self.reference = reference
        self.text_value = text_value
        self.conditions = conditions

    def code(self, formula: Formula, as_condition: bool = False) -> list[str]:
        """The expression's lines."""
        formula = self.plain(formula)
        line = self.condition(formula) if as_condition else self.amount(formula)
        return lines(line, self.target.width - 12)

    def plain(self, formula: Formula) -> Formula:
        """Without pins, and without what compilers and linters warn about."""
        return rewrite(formula, lambda node: _plain(node, self.conditions))

    def amount(self, formula: Formula, needed: int = Binding.OR) -> Line:
        if is_condition(formula, self.conditions) and not self.target.conditions_are_numbers:
            return self.helper("is", [self.print(formula)[0]])[0]
        return super().amount(formula, needed)

    def condition(self, formula: Formula, needed: int = Binding.OR) -> Line:
        if isinstance(formula, Number):
            return [self.operator("true" if formula.value else "false")]
        return super().condition(_as_condition(formula, self.conditions), needed)

    def number(self, value: float) -> str:
        return literal(value)

    def name(self, name: str) -> str:
        return self.reference(name)

    def operator(self, sign: str) -> str:
        return self.target.spellings.get(sign, sign)

    def denial(self, condition: Formula) -> Printed:
        if is_call(condition, *COMPARISONS):
            self.helpers.add("denied_comparison")
        word = self.target.spellings.get("not", "not ")
        return [word, *self.condition(condition, Binding.ATOM)], Binding.NOT

    def comparison(self, sign: str, left: Formula, right: Formula) -> Printed:
        match left, right:
            case (Name(name), Text(value)) | (Text(value), Name(name)):
                test = f"{self.name(name)} {self.operator(sign)} {self.text_value(name, value)}"
                return [test], Binding.COMPARISON
        return super().comparison(sign, left, right)

    def quotient(self, top: Formula, bottom: Formula) -> Printed:
        if isinstance(bottom, Number) and abs(bottom.value) >= TINY:
            return super().quotient(top, bottom)
        return self.helper("divide", [self.amount(top), self.amount(bottom)])

    def function(self, name: str, args: Sequence[Formula]) -> Printed:
        if name in self.target.shortcuts and not _in_order(*args[1:]):
            self.helpers.add(f"general {name}")
        if name not in self.target.spellings:
            return self.helper(name, [self.amount(arg) for arg in args])
        most = self.target.most_arguments
        if len(args) > most:
            step = -(-len(args) // most)
            groups = [tuple(args[at : at + step]) for at in range(0, len(args), step)]
            args = [Call(name, group) if len(group) > 1 else group[0] for group in groups]
        return applied(self.target.spellings[name], [self.amount(arg) for arg in args])

    def helper(self, name: str, args: Sequence[Line]) -> Printed:
        self.helpers.add(name)
        return applied(self.target.style(name.split("_")), args)


def _in_order(low: Formula, high: Formula) -> bool:
    return isinstance(low, Number) and isinstance(high, Number) and high.value - low.value >= TINY


def _as_condition(formula: Formula, conditions: Collection[str]) -> Formula:
    return formula if is_condition(formula, conditions) else call("!=", formula, 0)


def _plain(formula: Formula, conditions: Collection[str]) -> Formula:
    match formula:
        case Call("pin", (inner,)) | Call("neg", (Call("neg", (inner,)),)):
            return inner
        case Call("neg", (Number(value),)):
            return Number(-value)
        case Call("not", (inner,)):
            return _denied(_as_condition(inner, conditions))
        case Call("and" | "or" as word, args) if not all(map(reads, args)):
            settles = word == "or"
            if any(bool(evaluate(arg, {}, 1)[0]) == settles for arg in args if not reads(arg)):
                return Number(float(settles))
            live = tuple(filter(reads, args))
            if len(live) == 1:
                return _as_condition(live[0], conditions)
            return Call(word, live) if live else Number(float(not settles))
    return formula


def _denied(condition: Formula) -> Formula:
    match condition:
        case Call("==" | "!=" as sign, args):
            return Call("!=" if sign == "==" else "==", args)
        case Call("not", (inner,)):
            return inner
    return Call("not", (condition,))
