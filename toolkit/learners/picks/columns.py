"""The candidate columns of a pick, on a table with a row for each candidate."""

from collections.abc import Iterator, Mapping
from itertools import permutations, product

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...brain.inputs import Input
from ...brain.picks.scene import Scene
from ...brain.survey import survey
from ...formula.evaluation import Words, take
from ...formula.tree import Formula, Name, call, same_text
from ...logs.lists import ROW
from ...logs.log import Column, Log
from ..columns.readings import Readings
from ..geometry.scenes import main_lines
from ..training import TrainingSet

# A text with no more values than this has a test for each.
NAMED_VALUES = 8
_PAIRED_FIELDS = 6


def candidate_readings(
    training: TrainingSet, scene: Scene, among: str, kept: Ints, picked: Bools
) -> Readings:
    """What a pick may read of the `kept` candidates: their fields, the shared state, and what is
    extracted from both. A field has no features, so whatever is extracted is written in place."""
    fields = {each.name: each for each in scene.crowd.lists[among].values()}
    values = take(scene.for_each(among, [*map(Name, (*fields, *training.offered))]), kept)
    flags = {*training.conditions, *(name for name, x in fields.items() if x.kind == "bool")}
    columns = {n: column_of(n, values[n], n in flags) for n in (*fields, *training.offered)}
    inputs = {name: survey(column) for name, column in columns.items()}
    taken = Column(ROW, "text", picked.astype(np.intp), ("passed", "picked"))
    log = Log({**columns, ROW: taken}, np.arange(len(picked)))
    table = TrainingSet(name="", log=log, actions=(ROW,), inputs=inputs, offered=tuple(inputs))
    # This size leaves out lists of values: a pick has tiers for that.
    readings = Readings(table, max_size=1)
    readings.in_place |= readings.extracted
    own = {name: inputs[name] for name in fields}
    pairs = {*readings.extracted.values()}
    more = [*_ratios(own), *_matches(own, [x for n, x in inputs.items() if n not in own])]
    if line := main_lines(training, scene).get(among):
        more += filter(None, [line.distance, line.closing_speed])
    return readings.with_in_place({each: None for each in more if each not in pairs})


def column_of(name: str, values: Floats | Words, is_flag: bool) -> Column:
    if isinstance(values, Words):
        return Column(name, "text", values.codes, values.labels)
    return Column(name, "bool" if is_flag else "number", values)


def _ratios(fields: Mapping[str, Input]) -> Iterator[Formula]:
    """One field over another, as in value for money."""
    numbers = [x for x in fields.values() if x.kind == "number" and x.min < x.max]
    for top, bottom in permutations(numbers[:_PAIRED_FIELDS], 2):
        if bottom.min > 0:
            yield call("/", Name(top.name), Name(bottom.name))


def _matches(fields: Mapping[str, Input], shared: list[Input]) -> Iterator[Formula]:
    """Whether a candidate's text is the same as one of the state's, as with a team."""
    for field, other in product(fields.values(), shared):
        common = [value for value in field.values if value and value in other.values]
        if 1 < len(common) <= NAMED_VALUES:
            yield same_text(field.name, other.name, common)
