"""What is legal in modes but probably not meant: those that cannot be reached, or left."""

from collections.abc import Iterator

from ..brain.diagram import steps_from
from ..brain.model import Brain
from ..brain.modes.model import go_key
from ..brain.params.model import extremes
from ..brain.text.source import Problem
from ..formula.bounds import bounds
from ..logs.wording import shown
from .made_up_states import known_ranges


def mode_cautions(brain: Brain) -> Iterator[Problem]:
    live, ranges = [], known_ranges(brain)
    for name, go in brain.ways.items():
        # The least wait among the lines so far that ask nothing else.
        sure = float("inf")
        for index, each in enumerate(go):
            low, high = (1.0, 1.0) if each.when is None else bounds(each.when, ranges)
            soonest, latest = extremes(each.after)[0], extremes(each.latest or each.after)[1]
            if soonest >= sure:
                advice = "A line above this one is always taken first. Move it up, or delete it."
                yield Problem((*go_key(name), index), advice)
            elif low or high:
                live += [(left, each.to) for left in (brain.modes if name is None else [name])]
                sure = min(sure, latest) if low > 0 or high < 0 else sure
    reached = steps_from(next(iter(brain.modes), ""), live)
    for name in brain.modes:
        if name not in reached:
            advice = "cannot be reached: no transition leads there from the first mode. Add one."
        elif len(brain.modes) > 1 and all(to == name for left, to in live if left == name):
            advice = "cannot be left until the NPC is reset. Unless that is meant, give it a `go`."
        else:
            continue
        yield Problem(("modes", name), f"The mode {shown(name)} {advice}")
