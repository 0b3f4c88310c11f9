"""Opening a brain's weighted sums, so that any term can gain or lose weight, and closing them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np

from ..analysis.terms import Addend, terms
from ..brain.amounts.model import unwrapped
from ..brain.scores.model import ScoreBrain
from ..brain.text.source import Key
from ..formula.parser import parse
from ..formula.printing import name_text
from ..formula.tree import (
    Call,
    Formula,
    Name,
    Number,
    Span,
    call,
    is_call,
    operands,
    reads,
    size,
    walk,
)
from ..rewrite.written_terms import WrittenTerm, added, can_stand_in_sum, removed, written_terms

# New terms on trial in one formula or set of scores. More would drown each other out.
_NEW_TERMS = 32


def kind_of(brain: ScoreBrain, key: Key) -> str:
    """scores, amounts, picks or moves for a weighted sum; angle; or else nothing."""
    section = str(key[2] if key[0] == "modes" else key[0])
    if section == "amounts" and brain.analog[str(key[-1])].circle:
        return "angle"
    return section if section in ("scores", "amounts") or key[2:] == ("score",) else ""


def opened(
    brain: ScoreBrain, texts: Mapping[Key, str], names: Collection[str], rng: np.random.Generator
) -> dict[Key, str]:
    """These sums with every weight written, and terms at 0 for the `names` that they lack."""
    found = dict(texts)
    for _, group in groupby(texts, lambda key: key[:-1] if "scores" in key[:3:2] else key):
        for key, new in _new_terms(brain, list(group), names, rng):
            found[key] = added(found[key], new, kind_of(brain, key) == "amounts")
    for key, text in found.items():
        for term, weight in reversed(_free_terms(brain, key, text)):
            if weight is None and can_stand_in_sum(text[term.body : term.span[1]]):
                found[key] = f"{found[key][: term.body]}1*{found[key][term.body :]}"
    return found


def savings(start: ScoreBrain, key: Key, text: str) -> dict[Span, tuple[int, bool]]:
    """For each term that may go, by its weight's place: its size, and whether `start` lacks it."""
    old = _lines(start.formulas[key])
    free = ((x.formula, weight) for x, weight in _free_terms(start, key, text) if weight)
    return {weight.span: (size(term), not _lines(term) <= old) for term, weight in free}


def is_free(brain: ScoreBrain, key: Key, text: str) -> bool:
    """Whether every term's weight may change, and nothing stands around their sum."""
    return [term.formula for term, _ in _free_terms(brain, key, text)] == [
        *operands(parse(text), "+")
    ]


def closed(brain: ScoreBrain, key: Key, text: str) -> str:
    """Without the terms at 0 and the weights of 1."""
    every = [each.span for each in written_terms(text, kind_of(brain, key) == "amounts")]
    gone = []
    for term, weight in reversed(_free_terms(brain, key, text)):
        if weight and weight.value == 0:
            gone.append(every.index(term.span))
        elif weight and text[weight.span[0] : weight.span[1] + 1].lstrip("-") == "1*":
            text = text[: weight.span[1] - 1] + text[weight.span[1] + 1 :]
    for at in gone:
        text = removed(text, at, kind_of(brain, key) == "amounts")
    return text


def _free_terms(brain: ScoreBrain, key: Key, text: str) -> list[tuple[WrittenTerm, Number | None]]:
    """Each with its weight, if that is written. A term with a pin or a knob in it is not free."""

    def is_held(node: Formula) -> bool:
        return is_call(node, "pin") or (isinstance(node, Name) and node.name in brain.params)

    def weight(node: Formula) -> Number | None:
        while isinstance(node, Call) and node.function in ("*", "/", "neg"):
            node = node.args[0]
        return node if isinstance(node, Number) else None

    every = written_terms(text, kind_of(brain, key) == "amounts")
    return [(x, weight(x.formula)) for x in every if not any(map(is_held, walk(x.formula)))]


def _lines(formula: Formula) -> set[tuple[str, ...]]:
    """Its terms that are a weight times one name, or times none."""
    factors = (each.factors for each in terms(unwrapped(formula)[0]) if each != Addend(0.0, ()))
    return {(*reads(call("*", *x)),) for x in factors if all(isinstance(n, Name) for n in x)}


def _new_terms(
    brain: ScoreBrain, keys: Sequence[Key], names: Collection[str], rng: np.random.Generator
) -> Iterator[tuple[Key, str]]:
    """For one amount, one pick or one set of scores. Constants come last."""
    kind, key = kind_of(brain, keys[0]), keys[0]
    has = {k: _lines(brain.formulas[k]) for k in keys}
    # Only differences between scores count, so one of them can do without each term.
    is_whole = kind == "scores" and len(keys) == sum(k[:-1] == key[:-1] for k in brain.formulas)

    def lacking(*factors: str) -> list[Key]:
        return sorted(
            (k for k in keys if factors not in has[k]), key=lambda k: size(brain.formulas[k])
        )[is_whole:]

    if kind == "picks":
        pick = brain.crowd.picks[str(key[1])]
        fields = brain.crowd.lists[pick.among].values()
        names = [x.name for x in fields if x.kind != "text" and x.name != pick.id and names]
    new = [(k, f"0*{name_text(n)}") for n in names if kind != "moves" for k in lacking(n)]
    yield from (new[at] for at in sorted(rng.permutation(len(new))[:_NEW_TERMS]))
    yield from ((k, "0") for k in lacking() if kind in ("scores", "amounts"))
