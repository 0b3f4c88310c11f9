"""What an edit did to a brain's formulas, in a designer's words."""

from collections.abc import Iterator

from ..brain.amounts.model import unwrapped
from ..brain.model import Brain
from ..formula.printing import formula_text
from ..formula.tree import Call, Formula, Number, rewrite, walk, weighted
from .differences import edits
from .terms import terms

# A weight that changes by less than this factor goes unsaid.
_NOTABLE = 1.25


def changes_in_words(old: Brain, new: Brain) -> Iterator[str]:
    """A sentence for each formula or number that both brains have, and that differs."""
    for key, was, now in edits(old, new):
        name = " ".join(str(x + 1 if isinstance(x, int) else x) for x in key[1:] if x != "scores")
        if key not in old.formulas:
            yield f"{name} goes from {was} to {now}."
            continue
        before, after = _terms(old.formulas[key]), _terms(new.formulas[key])
        said: dict[str, dict[str, None]] = {}
        for shape in {**before, **after}:
            (a, first), (b, second) = (each.get(shape, (0.0, shape)) for each in (before, after))
            if shape == Number(0.0):
                said |= {f"starts {'higher' if b > a else 'lower'}": {}} if a != b else {}
            elif verb := _verb(a, b):
                said.setdefault(verb, {})[formula_text(second if b else first)] = None
            for move in _moves(first, second) if a and b else ():
                said.setdefault("moves", {})[move] = None
        parts = [f"{verb} {', '.join(each)}".strip() for verb, each in said.items()]
        yield f"{name} {'; '.join(parts) or 'changes a little'}."


def _moves(old: Formula, new: Formula) -> Iterator[str]:
    """The smallest parts whose numbers differ, in two formulas that are otherwise alike."""
    for a, b in zip(walk(old), walk(new), strict=True):
        pairs = (
            zip(a.args, b.args, strict=True) if isinstance(a, Call) and isinstance(b, Call) else ()
        )
        if any(isinstance(x, Number) and x != y for x, y in pairs):
            yield f"{formula_text(a)} to {formula_text(b)}"


def _verb(before: float, after: float) -> str:
    if not after:
        return "drops" if before else ""
    if before * after <= 0:
        return f"now {'rises' if after > 0 else 'falls'} with"
    ratio = after / before
    return "leans more on" if ratio > _NOTABLE else "leans less on" if ratio < 1 / _NOTABLE else ""


def _terms(formula: Formula) -> dict[Formula, tuple[float, Formula]]:
    """Each term's weight and the rest of it, by what it is with all its numbers at 0."""
    found = {}
    for term in terms(unwrapped(formula)[0]):
        body = weighted(1, *term.factors)
        shape = rewrite(body, lambda node: Number(0.0) if isinstance(node, Number) else node)
        found[shape] = term.weight, body
    return found
