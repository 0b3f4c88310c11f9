"""A player's recording and an NPC's as one page of pictures."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from markupsafe import Markup

from ..analysis.comparing import FROZEN_STEPS, Contrast
from ..analysis.conduct import mix_distance
from ..export.sealing import sealed_markup
from ..formula.evaluation import Words
from ..logs.log import HUGE
from .axes import Axis, axis_of
from .charts import map_chart, spread_chart
from .rendering import load_template

_MOST_INPUTS = 15
_MOST_MAPS = 2
_VISITORS = ("only the player", "only the NPC", "both")


def comparison_page(found: Contrast) -> str:
    # Where the NPC strayed comes first.
    names = [*(name for each in found.strays for name in each.columns), *found.inputs]
    axes = {name: _axis(found, name) for name in list(dict.fromkeys(names))[:_MOST_INPUTS]}
    taught = len(found.player.log)
    ranged = [name for name, axis in axes.items() if axis.categories is None]
    pairs: list[tuple[str, ...]]
    pairs = [s.columns for s in found.strays if len(s.columns) == 2 and {*s.columns} <= {*axes}]
    pairs = pairs or ([tuple(ranged[:2])] if ranged[1:] else [])
    page = load_template("comparison").render(
        found=found,
        # A page gets passed around, so it does not name folders.
        files=[Path(side.log.source).name for side in found.sides.values()],
        distance=mix_distance(found.player.conduct, found.npc.conduct),
        frozen_steps=FROZEN_STEPS,
        spreads={name: spread_chart(axis, taught) for name, axis in axes.items()},
        amounts={
            name: spread_chart(_axis(found, name), taught) for name in found.player.conduct.amounts
        },
        maps=[_map(axes[across], axes[up], taught) for across, up in pairs[:_MOST_MAPS]],
        visitors=_VISITORS,
        most_actions=max(map(len, [_VISITORS, *found.player.conduct.mix.values()])),
    )
    return sealed_markup(page)


def _axis(found: Contrast, name: str) -> Axis:
    """Over the player's rows and then the NPC's."""
    columns = [side.log.column(name) for side in found.sides.values()]
    if columns[0].kind == "text":
        labels = tuple(dict.fromkeys(label for each in columns for label in each.labels))
        codes = [np.array([*map(labels.index, each.labels)])[each.values] for each in columns]
        return axis_of(name, Words(np.concatenate(codes), labels), False)
    values = np.concatenate([each.values for each in columns])
    known = np.abs(values) <= HUGE
    axis = axis_of(name, np.where(known, values, values[known.argmax()]), columns[0].kind == "bool")
    return replace(axis, bins=np.where(known, axis.bins, -1))


def _map(across: Axis, up: Axis, taught: int) -> Markup:
    cells = np.zeros((up.count + 1, across.count + 1), dtype=np.intp)
    for mark, rows in enumerate((slice(taught), slice(taught, None)), start=1):
        cells[up.bins[rows], across.bins[rows]] |= mark
    return map_chart(across, up, cells[:-1, :-1] - 1, _VISITORS, "Who went where")
