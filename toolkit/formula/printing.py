"""A tree as text. Exports subclass the printer, so brackets are decided in one place."""

import re
from collections.abc import Sequence
from enum import IntEnum

from .layout import Chain, Line, flat, lines
from .parser import BARE_NAME, KEYWORDS
from .tree import COMPARISONS, Call, Formula, Name, Number, Param, Text, membership, split_sign


class Binding(IntEnum):
    """How tightly printed text holds together, loosest first."""

    CONDITIONAL = -1
    OR = 0
    AND = 1
    NOT = 2
    COMPARISON = 3
    SUM = 4
    PRODUCT = 5
    SIGN = 6
    ATOM = 7


Printed = tuple[Line, Binding]


def number_text(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return re.sub(r"e(-?)\+?0*", r"e\1", repr(float(value) + 0.0)).removesuffix(".0")


def name_text(name: str) -> str:
    if re.fullmatch(BARE_NAME, name) and name not in KEYWORDS:
        return name
    return "`" + name.replace("`", "``") + "`"


def bracketed(printed: Printed, needed: int) -> Line:
    line, binding = printed
    return line if binding >= needed else ["(", *line, ")"]


def applied(function: str, args: Sequence[Line]) -> Printed:
    items = [[*arg, ","] for arg in args[:-1]] + [args[-1]]
    return [f"{function}(", Chain(items), ")"], Binding.ATOM


class Printer:
    """Prints the formula language. Every method is a place where a target may differ."""

    times = "*"
    over = "/"

    def print(self, formula: Formula) -> Printed:
        match formula:
            case Number(value):
                return [self.number(value)], Binding.SIGN if value < 0 else Binding.ATOM
            case Text(value):
                return ["'" + value.replace("'", "''") + "'"], Binding.ATOM
            case Name(name) | Param(name):
                return [self.name(name)], Binding.ATOM
            case Call("+", terms):
                return self.sum(terms)
            case Call("*", (first, *rest)):
                line = self.amount(first, Binding.PRODUCT)
                for factor in rest:
                    line = [*line, self.times, *self.amount(factor, Binding.ATOM)]
                return line, Binding.PRODUCT
            case Call("/", (top, bottom)):
                return self.quotient(top, bottom)
            case Call("neg", (Call("*" | "/" as function, (first, *rest)),)):
                if not split_sign(first)[0]:
                    return self.print(Call(function, (Call("neg", (first,)), *rest)))
            case Call("and" | "or" as word, conditions):
                return self.junction(word, conditions)
            case Call("not", (condition,)):
                return self.denial(condition)
            case Call(sign, (left, right)) if sign in COMPARISONS:
                return self.comparison(sign, left, right)
        if formula.function == "neg":
            return ["-", *self.amount(formula.args[0], Binding.ATOM)], Binding.SIGN
        return self.function(formula.function, formula.args)

    def amount(self, formula: Formula, needed: int = Binding.OR) -> Line:
        """A formula where a number is wanted."""
        return bracketed(self.print(formula), needed)

    def condition(self, formula: Formula, needed: int = Binding.OR) -> Line:
        """A formula where true or false is wanted."""
        return bracketed(self.print(formula), needed)

    def number(self, value: float) -> str:
        return number_text(value)

    def name(self, name: str) -> str:
        return name_text(name)

    def operator(self, sign: str) -> str:
        return sign

    def sum(self, terms: Sequence[Formula]) -> Printed:
        items = [self.amount(terms[0], Binding.PRODUCT)]
        for term in terms[1:]:
            minus, rest = split_sign(term)
            items.append(["- " if minus else "+ ", *self.amount(rest, Binding.PRODUCT)])
        return [Chain(items)], Binding.SUM

    def quotient(self, top: Formula, bottom: Formula) -> Printed:
        line = [*self.amount(top, Binding.PRODUCT), self.over, *self.amount(bottom, Binding.ATOM)]
        return line, Binding.PRODUCT

    def junction(self, word: str, conditions: Sequence[Formula]) -> Printed:
        first, *rest = (self.condition(each, Binding.NOT) for each in conditions)
        items: list[Line] = [first, *([f"{self.operator(word)} ", *each] for each in rest)]
        return [Chain(items)], Binding.AND if word == "and" else Binding.OR

    def denial(self, condition: Formula) -> Printed:
        return ["not ", *self.condition(condition, Binding.ATOM)], Binding.NOT

    def comparison(self, sign: str, left: Formula, right: Formula) -> Printed:
        a, b = self.amount(left, Binding.SUM), self.amount(right, Binding.SUM)
        return [*a, f" {self.operator(sign)} ", *b], Binding.COMPARISON

    def function(self, name: str, args: Sequence[Formula]) -> Printed:
        return applied(name, [self.amount(arg) for arg in args])


class _ListingPrinter(Printer):
    def junction(self, word: str, conditions: Sequence[Formula]) -> Printed:
        if (found := membership(Call(word, tuple(conditions)))) is None:
            return super().junction(word, conditions)
        subject, values = found
        sign = " in " if word == "or" else " not in "
        listed = applied(sign, [self.amount(value) for value in values])[0]
        return [*self.amount(subject), *listed], Binding.COMPARISON


def formula_text(formula: Formula) -> str:
    return flat(_ListingPrinter().amount(formula))


def formula_lines(formula: Formula, width: int) -> list[str]:
    return lines(_ListingPrinter().amount(formula), width)


def formula_key(formula: Formula) -> str:
    """Text without shorthand, which must never change: saves and exports are named by it."""
    return flat(Printer().amount(formula))
