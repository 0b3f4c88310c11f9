"""Following names through the features and timers that define them."""

from collections.abc import Iterable, Mapping

from ..arrays import Floats
from ..formula.checking import is_condition
from ..formula.evaluation import Values, Words, evaluate
from ..formula.timers import (
    direct_reads,
    is_timer,
    timer_name,
)
from ..formula.tree import Formula, reads, substituted
from .inputs import Input


def reached(names: Iterable[str], definitions: Mapping[str, Formula]) -> set[str]:
    """The names, and all that they read through their definitions."""
    found = set(names)
    pending = list(found)
    for name in pending:
        if name in definitions:
            pending += (new := set(reads(definitions[name])) - found)
            found |= new
    return found


def behind(formulas: Iterable[Formula], definitions: Mapping[str, Formula]) -> set[str]:
    """All that the formulas read, directly or through definitions."""
    return reached((name for each in formulas for name in reads(each)), definitions)


def written_out(definitions: Mapping[str, Formula]) -> dict[str, Formula]:
    """Each definition, with those above it in place of their names."""
    whole: dict[str, Formula] = {}
    for name, formula in definitions.items():
        whole[name] = substituted(formula, whole)
    return whole


def looked_up(names: Iterable[str], definitions: Mapping[str, Formula]) -> set[str]:
    """As `reached`, within one state: what a timer watches counts only if that is defined too."""
    found = set(names)
    for name, formula in reversed(list(definitions.items())):
        if name in found:
            is_own = is_timer(formula) and timer_name(formula) == name
            found.update(direct_reads(formula.args[0] if is_timer(formula) and is_own else formula))
    return found


def conditions_among(
    inputs: Mapping[str, Input], features: Mapping[str, Formula], others: Iterable[str] = ()
) -> set[str]:
    found = {*others, *(name for name, each in inputs.items() if each.kind == "bool")}
    for name, formula in features.items():
        if is_condition(formula, found):
            found.add(name)
    return found


def with_features(
    values: Values, features: Mapping[str, Formula], rows: int
) -> dict[str, Floats | Words]:
    known = dict(values)
    for name, formula in features.items():
        known[name] = evaluate(formula, known, rows)
    return known
