"""Lists in the formula language: functions over all candidates, and tier lists.

Like a timer, each is looked up by its own text wherever single states are worked on.
"""

from collections.abc import Iterable, Iterator
from typing import TypeGuard

from .functions import Definition
from .tree import Call, Formula, Name, walk

OVER_LISTS = {
    "count": Definition(("test",), "how many candidates pass the test; count(LIST) counts all"),
    "sum": Definition(("x",), "x added up over all candidates"),
    "least": Definition(("x",), "the least x of any candidate; 1e30 if none", takes_more=True),
    "greatest": Definition(("x",), "the greatest x of any; -1e30 if none", takes_more=True),
}
LIST_FUNCTIONS = {**OVER_LISTS, "tier": Definition(("text",), "the text's number under [tiers]")}
# Only for a move's score, where they differ from one direction, or candidate, to the next.
OF_DIRECTIONS = {
    "toward": Definition(("thing",), "1 straight at it, 0 sideways, -1 away", takes_more=True),
    "away": Definition(("thing",), "the opposite of toward", takes_more=True),
    "around": Definition(("thing",), "1 sideways to it, either way; 0 in line", takes_more=True),
    "nearest": Definition(("test",), "true for the nearest candidate who passes the test"),
}


def is_over_list(formula: Formula) -> TypeGuard[Call]:
    return isinstance(formula, Call) and formula.function in OVER_LISTS


def list_calls(formulas: Iterable[Formula]) -> list[Call]:
    """Each once, after those inside it."""
    nodes = [node for formula in formulas for node in reversed([*walk(formula)])]
    return [
        *dict.fromkeys(x for x in nodes if isinstance(x, Call) and x.function in LIST_FUNCTIONS)
    ]


def bare_reads(formulas: Iterable[Formula]) -> Iterator[Name]:
    """The names that are read outside any function over a list."""
    for formula in formulas:
        if isinstance(formula, Name):
            yield formula
        elif isinstance(formula, Call) and formula.function not in OVER_LISTS:
            yield from bare_reads(formula.args)
