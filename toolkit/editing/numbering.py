"""Games keep the numbers of an export's enums, so a brain that is learned again keeps its order."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..brain.model import Brain
from ..brain.scores import ScoreBrain
from ..brain.table.model import TableBrain
from ..formula.tree import Number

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
    scores = {n: {a: each.get(a, _NEVER) for a in order[n]} for n, each in brain.scores.items()}
    return replace(brain, inputs=inputs, scores=scores)


def placeholders(brain: Brain, numbered: Brain) -> Mapping[str, list[str]]:
    """The actions that stay only to hold their number."""
    found = {
        name: [each for each in actions if each not in brain.decisions[name]]
        for name, actions in numbered.decisions.items()
    }
    return {name: actions for name, actions in found.items() if actions}


def _merged(old: Sequence[str], new: Sequence[str]) -> tuple[str, ...]:
    """One that is gone stays if another comes after it. With none in common, nothing is kept."""
    merged = list(dict.fromkeys([*old, *new] if set(old) & set(new) else new))
    while merged and merged[-1] not in new:
        merged.pop()
    return tuple(merged)
