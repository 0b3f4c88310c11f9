"""A number on the page: the NPC's value over the player's."""

import numpy as np
from markupsafe import Markup

from ..arrays import run_lengths
from ..brain.amounts.circle import near
from ..brain.model import Brain
from ..formula.evaluation import Values
from ..logs.actions import amounts_in
from ..logs.log import Log
from .axes import axis_of
from .charts import mean_chart, trace_chart

_TRACED_ROWS = 600
_TRACES = 2
_MOST_INPUTS = 10


def amount_charts(
    brain: Brain, log: Log, values: Values
) -> dict[str, tuple[list[Markup], dict[str, Markup]]]:
    """For each amount, some stretches of play, and its mean by each input."""
    firsts = np.flatnonzero(log.starts)
    lengths = run_lengths(log.starts).clip(max=_TRACED_ROWS)
    # The longest episodes, and of those the first and the last: none is picked for its looks.
    longest = np.flatnonzero(lengths >= 0.8 * lengths.max())
    episodes = longest[np.unique(np.linspace(0, len(longest) - 1, _TRACES).astype(int))]
    spans = [slice(firsts[at], firsts[at] + lengths[at]) for at in episodes]
    found = {}
    for name, given in brain.gauge(log).items():
        amount, logged = brain.analog[name], amounts_in(log, name)
        read = [each for each in values if each in amount.deciders][:_MOST_INPUTS]
        axes = [axis_of(each, values[each], each in brain.conditions) for each in read]
        # Drawn beside the player's, an angle across the seam does not look like a miss.
        given = near(given, logged, amount.circle)
        traces = [trace_chart(name, each, logged, given) for each in spans]
        means = {x.name: mean_chart(x, name, logged, given, amount.circle) for x in axes}
        found[name] = traces, means
    return found
