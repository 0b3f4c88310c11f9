"""Games keep the numbers of an export's enums, so a brain that is learned again keeps its order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..brain.model import Brain
from ..brain.scores.model import ScoreBrain
from ..brain.table.model import TableBrain
from ..formula.tree import Number
from ..logs.wording import listed, shown

_NEVER = Number(-1e9)


def numbered_as(brain: Brain, earlier: Brain) -> Brain:
    """Actions and text values stand where they stood, and new ones come last."""
    inputs = {
        name: replace(each, values=_merged(earlier.inputs[name].values, each.values))
        if name in earlier.inputs
        else each
        for name, each in brain.inputs.items()
    }
    order = {n: _merged(earlier.decisions.get(n, ()), each) for n, each in brain.decisions.items()}
    if inputs == brain.inputs and order == brain.decisions:
        return brain
    if isinstance(brain, TableBrain):
        tables = {name: replace(each, actions=order[name]) for name, each in brain.tables.items()}
        return replace(brain, inputs=inputs, tables=tables)
    assert isinstance(brain, ScoreBrain)
    # The scores outside any mode come first in the file, and so give the order.
    scores = {**brain.scores} | {
        name: {action: brain.scores.get(name, {}).get(action, _NEVER) for action in actions}
        for name, actions in order.items()
        if actions != brain.decisions[name] and name not in brain.movements
    }
    movements = {
        name: replace(
            each, directions={n: each.directions[n] for n in order[name] if n in each.directions}
        )
        for name, each in brain.movements.items()
    }
    return replace(brain, inputs=inputs, scores=scores, movements=movements)


def remarks(brain: Brain, numbered: Brain, earlier: Brain) -> Iterator[str]:
    """What it took to keep the numbers, and where that was not done."""
    for name, actions in numbered.decisions.items():
        if gone := [each for each in actions if each not in brain.decisions[name]]:
            yield (
                f"These logs have no {listed(gone)} in {shown(name)}. The brain lists it all the "
                "same, so that the other actions keep their numbers in C# and C++."
            )
    before, after = _enums(earlier), _enums(numbered)
    for name in (each for each in after if each in before):
        shared = [each for each in after[name] if each in before[name]]
        if moved := [x for x in shared if before[name].index(x) != after[name].index(x)]:
            yield (
                f"Most of what {shown(name)} held is gone, so its numbers in C# and C++ start "
                f"afresh. If a scene or a save stores {listed(moved)}, set it again."
            )


def _enums(brain: Brain) -> dict[str, tuple[str, ...]]:
    return {name: each.values for name, each in brain.used_inputs.items()} | brain.decisions


def _merged(old: Sequence[str], new: Sequence[str]) -> tuple[str, ...]:
    """One that is gone holds its place for those after it, unless most of them are gone."""
    stay = [each for each in old if each in new]
    merged = list(dict.fromkeys([*(old if 2 * len(stay) >= len(old) else stay), *new]))
    while merged and merged[-1] not in new:
        merged.pop()
    return tuple(merged)
