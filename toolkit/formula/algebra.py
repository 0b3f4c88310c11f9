"""Sums and products as sympy sees them.

sympy gets anonymous symbols and exact fractions only. Names, curves and conditions are opaque to
it, so it can neither run a user's text nor turn a curve into a form that overflows.
"""

from collections import Counter
from collections.abc import Callable
from math import prod
from typing import Any

import sympy

from .functions import TINY
from .tree import Call, Formula, Number, total, weighted

# Past this many terms a product is not multiplied out, which is what keeps the work bounded.
MAX_EXPANDED = 200


def is_arithmetic(formula: Formula) -> bool:
    match formula:
        case Number() | Call("+" | "*" | "neg"):
            return True
        case Call("/", (_, Number(divisor))):
            return abs(divisor) >= TINY
    return False


def rearrangements(formula: Formula, is_gate: Callable[[Formula], bool]) -> list[Formula]:
    """The formula with like terms collected, multiplied out, and with common factors drawn out."""
    algebra = _Algebra(is_gate)
    forms = [algebra.to_sympy(formula)]
    if _expanded_terms(formula) <= MAX_EXPANDED:
        forms.append(sympy.expand(forms[0]))
    forms = [algebra.without_repeated_gates(form) for form in forms]
    forms += [algebra.factored(form) for form in forms]
    return [algebra.to_formula(form) for form in dict.fromkeys(forms)]


def _expanded_terms(formula: Formula) -> int:
    if not isinstance(formula, Call) or not is_arithmetic(formula):
        return 1
    counts = [_expanded_terms(arg) for arg in formula.args]
    return sum(counts) if formula.function == "+" else prod(counts)


class _Algebra:
    def __init__(self, is_gate: Callable[[Formula], bool]) -> None:
        self.is_gate = is_gate
        self.symbols: dict[Formula, Any] = {}
        self.parts: dict[Any, Formula] = {}
        self.rank: dict[Any, int] = {}

    def to_sympy(self, formula: Formula) -> Any:
        if isinstance(formula, Number):
            return sympy.Rational(repr(formula.value))
        if isinstance(formula, Call) and is_arithmetic(formula):
            args = [self.to_sympy(arg) for arg in formula.args]
            if formula.function == "/":
                return args[0] / args[1]
            if formula.function == "neg":
                return -args[0]
            return sympy.Add(*args) if formula.function == "+" else sympy.Mul(*args)
        if formula not in self.symbols:
            symbol = self.symbols[formula] = sympy.Symbol(f"x{len(self.symbols)}")
            self.parts[symbol], self.rank[symbol] = formula, len(self.rank)
        return self.symbols[formula]

    def without_repeated_gates(self, form: Any) -> Any:
        powers = form.atoms(sympy.Pow)
        gates = [p for p in powers if p.base in self.parts and self.is_gate(self.parts[p.base])]
        return form.xreplace({power: power.base for power in gates})

    def factored(self, form: Any, depth: int = 4) -> Any:
        terms, drawn = list(sympy.Add.make_args(form)), []
        while depth and 1 < len(terms) <= MAX_EXPANDED:
            factors = [[f for f in sympy.Mul.make_args(t) if f in self.parts] for t in terms]
            counts = Counter(symbol for each in factors for symbol in each)
            common = max(counts, key=lambda s: (counts[s], -self.rank[s]), default=None)
            if common is None or counts[common] < 2:
                break
            pairs = list(zip(terms, factors, strict=True))
            inside = sympy.Add(*(term / common for term, each in pairs if common in each))
            drawn.append(common * self.factored(inside, depth - 1))
            terms = [term for term, each in pairs if common not in each]
        return sympy.Add(*drawn, *terms)

    def order(self, form: Any) -> list[int]:
        """Parts keep the order in which they were written, and a constant goes last."""
        ranks = sorted(self.rank[symbol] for symbol in form.free_symbols)
        return ranks or [len(self.rank)]

    def to_formula(self, form: Any) -> Formula:
        if form.is_Add:
            return total(self.to_formula(term) for term in sorted(form.args, key=self.order))
        weight, rest = form.as_coeff_Mul()
        factors: list[Formula] = []
        for factor in sorted(sympy.Mul.make_args(rest), key=lambda f: (f.is_Add, self.order(f))):
            base, power = factor.as_base_exp()
            if factor != 1:
                factors += [self.to_formula(base) if base.is_Add else self.parts[base]] * int(power)
        return weighted(float(weight), *factors)
