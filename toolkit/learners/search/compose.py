"""The combination layer: an action's weighted terms as one formula, the strongest first."""

import numpy as np

from ...formula.rounding import significant
from ...formula.tree import Call, Formula, Name, Number, Text, call, rewrite, total, weighted
from ..columns.readings import Readings
from .curves import SHAPES, STRAIGHT, Curve
from .examples import Examples
from .terms import Owner, Term, Weights


def compose(readings: Readings, examples: Examples, weights: Weights, owner: Owner) -> Formula:
    def influence(branch: Term) -> float:
        held = (term for term in weights if term.descends_from(branch))
        part = sum(weights[term] * examples.column(term.path) for term in held)
        mean = np.average(part, weights=examples.loss.sample_weight)
        return float(np.average((part - mean) ** 2, weights=examples.loss.sample_weight))

    def parts(branch: Term) -> list[tuple[float, list[Formula]]]:
        """What a branch's curve multiplies: each part's weight and factors."""
        found = []
        children = [term for term in weights if term.path and term.parent == branch]
        for child in sorted(children, key=lambda child: -influence(child)):
            curve, inner = child.path[-1], parts(child)
            factor = curve_formula(readings, examples, curve)
            if curve.shape in STRAIGHT:
                inner = [(significant(weight / curve.b, 12), each) for weight, each in inner]
            if len(inner) == 1:
                weight, factors = inner[0]
                found.append((weight, [factor, *factors]))
            elif inner:
                found.append((1.0, [factor, total(weighted(w, *each) for w, each in inner)]))
        if weights.get(branch):
            leads = branch.path and found and found[0][0] < 0 < weights[branch]
            found.insert(0 if leads else len(found), (weights[branch], []))
        return found

    return total(weighted(weight, *factors) for weight, factors in parts(Term(owner, ())))


def curve_formula(readings: Readings, examples: Examples, curve: Curve) -> Formula:
    x: Formula = Name(curve.name)
    if curve.other:
        x = total([x, weighted(curve.mix, Name(curve.other))])
    if curve.shape == "line":
        return call("pin", total([x, Number(-curve.a)])) if curve.a else x
    if curve.shape == "abs":
        return call("abs", x)
    if curve.shape in ("inside", "outside"):
        # A band around one of a few whole numbers is a test for a code, such as a move's id.
        levels = np.unique(examples.values[curve.name])
        held = levels[(curve.a <= levels) & (levels <= curve.b)]
        if len(held) == 1 and (levels == levels.round()).all():
            return call("==" if curve.shape == "inside" else "!=", x, float(held[0]))
    is_text = readings.kinds[curve.name] == "text"
    a = Text(readings.labels(curve.name)[int(curve.a)]) if is_text else Number(curve.a)
    given: dict[Formula, Formula] = {Name("x"): x, Name("a"): a, Name("b"): Number(curve.b)}

    def filled(node: Formula) -> Formula:
        match node:
            case Call("neg", (Number(value),)):
                return Number(-value)
        return given.get(node, node)

    return rewrite(SHAPES[curve.shape].formula, filled)
