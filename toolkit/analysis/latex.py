"""A brain's formulas as LaTeX. sympy lays out anonymous symbols, and never sees a user's text."""

from typing import Any

import sympy

from ..brain.model import Brain
from ..formula.printing import number_text
from ..formula.tree import (
    COMPARISONS,
    LOGIC,
    Call,
    Formula,
    Name,
    Number,
    Param,
    Text,
    is_call,
    split_sign,
)

_SIGNS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "and": r"\land", "or": r"\lor"}
_ESCAPES = {ord(c): "\\" + c for c in "#$%&_{}"} | {
    ord("\\"): r"\textbackslash{}",
    ord("^"): r"\textasciicircum{}",
    ord("~"): r"\textasciitilde{}",
}


def brain_latex(brain: Brain) -> str:
    lines = []
    for key, formula in brain.formulas.items():
        name = latex_text(str(key[-1]))
        if key[0] == "scores":
            name = rf"{latex_text(str(key[1]) if len(brain.outputs) > 1 else 'score')}_{{{name}}}"
        elif key[0] == "modes":
            mode = str(key[1])
            goal = brain.modes[mode].go[key[3]].to if isinstance(key[3], int) else ""
            name = latex_text(mode) + (rf" \to {latex_text(goal)}" if goal else f"_{{{name}}}")
        elif key[0] == "transitions":
            name = rf"\to {latex_text(brain.transitions[int(key[2])].to)}"
        sign = r"\leftarrow" if key[0] == "memory" else "="
        lines.append(f"{name} &{sign} {latex(formula)}")
    return "\\begin{align*}\n" + " \\\\\n".join(lines) + "\n\\end{align*}"


def latex_text(text: str) -> str:
    printable = "".join(c if c.isprintable() else " " for c in text)
    return rf"\text{{{printable.translate(_ESCAPES)}}}"


def latex(formula: Formula) -> str:
    """The formula in the order in which it is written. A test in [brackets] is 1 or 0."""
    names: dict[Any, str] = {}

    def symbol(text: str) -> Any:
        names[new := sympy.Dummy()] = text
        return new

    def convert(node: Formula) -> Any:
        match node:
            case Number(value):
                digits, _, power = number_text(abs(value)).partition("e")
                sign = "-" * (value < 0)
                return symbol(sign + digits + rf" \times 10^{{{power}}}" * bool(power))
            case Name(text) | Param(text):
                return symbol(latex_text(text))
            case Text(text):
                return symbol(latex_text(f"'{text}'"))
            case Call("pin", (inner,)):
                return convert(inner)
            case Call(function) if function in COMPARISONS or function in LOGIC:
                return symbol(rf"\left[{_test(node)}\right]")
            case Call("+", (first, *rest)):
                signed = [
                    (" - " if minus else " + ") + factor(term)
                    for minus, term in map(split_sign, rest)
                ]
                return symbol(latex(first) + "".join(signed))
            case Call("neg", (inner,)):
                return symbol("-" + factor(inner))
            case Call("*", (first, *rest)):
                parts = [factor(first), *(factor(each, signed=False) for each in rest)]
                return sympy.Mul(*map(symbol, parts), evaluate=False)
            case Call("/", (top, bottom)):
                under = sympy.Pow(symbol(latex(bottom)), -1, evaluate=False)
                return sympy.Mul(symbol(latex(top)), under, evaluate=False)
        args = [symbol(latex(arg)) for arg in node.args]
        known = {"abs": sympy.Abs, "sqrt": sympy.sqrt, "exp": sympy.exp, "log": sympy.log}
        known |= {"sin": sympy.sin, "cos": sympy.cos, "atan2": sympy.atan2}
        if node.function in known:
            return known[node.function](*args, evaluate=False)
        return sympy.Function(node.function.replace("_", "-"))(*args)

    def factor(node: Formula, signed: bool = True) -> str:
        while isinstance(node, Call) and node.function == "pin":
            node = node.args[0]
        loose = is_call(node, "+") or (not signed and split_sign(node)[0])
        return rf"\left({latex(node)}\right)" if loose else latex(node)

    text: str = sympy.latex(convert(formula), symbol_names=names, order="none", mul_symbol="dot")
    return text


def _test(test: Call) -> str:
    parts = [latex(arg) for arg in test.args]
    if test.function == "not":
        return rf"\lnot {parts[0]}"
    return f" {_SIGNS.get(test.function, test.function)} ".join(parts)
