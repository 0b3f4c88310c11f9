"""What lists and picks tell the other outputs, whose learners take it for more inputs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...brain.picks.model import Crowd
from ...brain.picks.scene import Scene
from ...brain.scores.model import ScoreBrain
from ...brain.survey import survey
from ...formula.checking import is_condition
from ...formula.evaluation import evaluate
from ...formula.rounding import roundest
from ...formula.tree import PRIVATE, Formula, Name, Text, call, is_call, reads
from ...logs.lists import gather
from ...logs.log import Log
from ..columns.extraction import propose_features
from ..training import Learned, TrainingSet
from .columns import NAMED_VALUES, column_of


def scene_of(
    training: TrainingSet, crowd: Crowd, formulas: Mapping[str, Formula], log: Log
) -> Scene:
    """Evaluate on a log all that these formulas read, lists and picks included."""
    return ScoreBrain(**training.shared(), scores={PRIVATE: formulas}, crowd=crowd).scene(log)


class Summaries:
    """Formulas that sum up lists and picks, by the names that they are offered under."""

    def __init__(
        self, training: TrainingSet, crowd: Crowd, notes: Sequence[str], warnings: Sequence[str]
    ) -> None:
        self.crowd, self.notes, self.warnings = crowd, notes, warnings
        taken = training.taken_names - crowd.picks.keys()
        found = [*_of_picks(crowd), *_of_lists(training, crowd)]
        self.formulas = {name: each for name, each in found if name not in taken}

    def shown_in(self, training: TrainingSet) -> TrainingSet:
        """Add the summaries as inputs. They are worked out on the whole log, for the timers."""
        whole, rows = training.log.origin or (training.log, np.arange(len(training.log)))
        values = scene_of(training, self.crowd, self.formulas, whole).values
        flags = [name for name, each in self.crowd.inputs.items() if each.kind == "bool"]
        columns = {
            name: column_of(name, evaluate(each, values, len(whole)), is_condition(each, flags))
            for name, each in self.formulas.items()
        }
        log = replace(whole, columns={**whole.columns, **columns}).take(rows)
        inputs = {name: survey(log.columns[name]) for name in columns}
        return replace(
            training,
            log=log,
            inputs={**training.inputs, **inputs},
            offered=(*training.offered, *inputs),
        )

    def added_to(self, learned: Learned) -> Learned:
        """Give a brain the picks, and turn the summaries that it reads into its own features."""
        brain, own = learned.brain, self.formulas
        inputs = {name: each for name, each in brain.inputs.items() if name not in own}
        features = {n: each for n, each in own.items() if n in brain.used and each != Name(n)}
        return replace(
            learned,
            brain=replace(
                brain, inputs=inputs, features={**features, **brain.features}, crowd=self.crowd
            ),
            notes=(*self.notes, *learned.notes),
            warnings=(*self.warnings, *learned.warnings),
        )


def _of_picks(crowd: Crowd) -> Iterator[tuple[str, Formula]]:
    for name, (pick, field) in crowd.of_picked.items():
        if field is None or (field.kind != "text" and field.name != pick.id):
            yield name, Name(name)
        for value in field.values if field and len(field.values) <= NAMED_VALUES else ():
            yield f"{pick.name}_is_{value}", call("==", Name(name), Text(value))


def _of_lists(training: TrainingSet, crowd: Crowd) -> Iterator[tuple[str, Formula]]:
    for among, fields in crowd.lists.items():
        yield f"{among}_count", call("count", Name(among))
        for short, each in fields.items():
            if each.kind == "bool":
                yield f"{among}_{short}_count", call("count", Name(each.name))
        ends = dict(_ends(training, crowd, among))
        if np.diff(gather(training.log, among).firsts).all():
            yield from ends.items()
            continue
        # An empty list would give 1e30, which no curve can be fitted to.
        values = scene_of(training, crowd, ends, training.log).values
        filled = np.diff(gather(training.log, among).firsts) > 0
        for name, over in ends.items():
            seen = evaluate(over, values, len(filled))[filled]
            low, high = (float(seen.min()), float(seen.max())) if len(seen) else (0.0, 0.0)
            room = (high - low) / 10
            if is_call(over, "least"):
                yield name, call("min", over, roundest(high, high + room))
            else:
                yield name, call("max", over, roundest(low - room, low))


def _ends(training: TrainingSet, crowd: Crowd, among: str) -> Iterator[tuple[str, Formula]]:
    """The least and greatest of each number, but of a position the distance to the nearest."""
    ids = {pick.id for pick in crowd.picks.values()}
    fields = crowd.lists[among].values()
    numbers = {x.name: x for x in fields if x.kind == "number" and x.name not in ids}
    distances = [
        each
        for name, each in propose_features({**numbers, **training.offered_inputs}, ()).items()
        if name.endswith("distance")
        and is_call(each, "hypot", "hypot3")
        and not numbers.keys().isdisjoint(reads(each))
    ][:1]
    for each in distances:
        yield f"nearest_{among}_distance", call("least", each)
    for name in numbers:
        for word in () if any(name in reads(x) for x in distances) else ("least", "greatest"):
            yield f"{word}_{among}_{name.removeprefix(f'{among}.')}", call(word, Name(name))
