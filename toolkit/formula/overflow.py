"""Where arithmetic could pass LARGEST, so that only those places need a guard in an export."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate
from operator import mul

from .bounds import bounds
from .checking import is_condition
from .functions import FUNCTIONS, LARGEST, TINY
from .parser import MAX_NUMBER
from .tree import Call, Formula, Name, Number, Param

# How far from 0 each feature and memory can get. Any other name is an input, within MAX_NUMBER.
Extents = Mapping[str, float]

# So large that adding an input to it changes nothing, so a running total never passes it.
_ROOMY = 1e100
_MOST_CANDIDATES = 1e8


def extents_of(features: Mapping[str, Formula], memory: Mapping[str, Formula]) -> Extents:
    def given(remembered: Extents) -> tuple[Extents, Extents]:
        known = dict(remembered)
        for name, formula in features.items():
            known[name] = _extent(formula, known)
        return known, {name: _extent(formula, known) for name, formula in memory.items()}

    known, after = given(dict.fromkeys(memory, _ROOMY))
    if any(each > _ROOMY for each in after.values()):
        after = given(dict.fromkeys(memory, LARGEST))[1]
    return given(after)[0] if memory else known


def may_overflow(formula: Call, extents: Extents) -> bool:
    return _unguarded(formula, extents) > LARGEST


def _extent(formula: Formula, extents: Extents) -> float:
    match formula:
        case Number(value):
            return abs(value)
        case Param(minimum=low, maximum=high):
            return max(-low, high)
        case Name(name):
            return extents.get(name, MAX_NUMBER)
        case Call("change", (watched,)):
            return 2 * _extent(watched, extents) / TINY
        case Call("least" | "greatest", (value, *_)):
            return max(_extent(value, extents), MAX_NUMBER)
        case Call("sum", (value,)):
            return _MOST_CANDIDATES * _extent(value, extents)
        case Call("last"):
            return LARGEST
        case Call():
            return min(_unguarded(formula, extents), LARGEST)
    return 0.0


def _unguarded(formula: Call, extents: Extents) -> float:
    if is_condition(formula):
        return 1.0
    sizes = [_extent(arg, extents) for arg in formula.args]
    match formula:
        case Call("+"):
            return [*accumulate(sizes)][-1]
        case Call("*"):
            steps: list[float] = [*accumulate(sizes, mul)]
            return steps[-1] if max(steps) <= LARGEST else max(steps)
        case Call("/", (_, bottom)):
            return sizes[0] / max(sizes[1] if isinstance(bottom, Number) else 0.0, TINY)
        case Call("neg" | "if"):
            return max(sizes)
        case Call(function, args) if function in FUNCTIONS:
            pairs = zip(args, sizes, strict=True)
            return _of_function(
                function, tuple(a if isinstance(a, Number) else s for a, s in pairs)
            )
    # A time, a count or a tier.
    return 2 * MAX_NUMBER


@lru_cache(maxsize=4096)
def _of_function(function: str, args: tuple[Number | float, ...]) -> float:
    ranges = {str(at): (-x, x) for at, x in enumerate(args) if not isinstance(x, Number)}
    named = tuple(x if isinstance(x, Number) else Name(str(at)) for at, x in enumerate(args))
    return max(map(abs, bounds(Call(function, named), ranges)))
