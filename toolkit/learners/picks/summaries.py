"""What lists and picks tell the other outputs, whose learners take it for more inputs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from ...brain.picks.model import Crowd
from ...brain.picks.scene import Scene
from ...brain.scores.model import ScoreBrain
from ...brain.survey import survey
from ...formula.checking import is_condition
from ...formula.evaluation import evaluate
from ...formula.rounding import roundest
from ...formula.timers import NEVER
from ...formula.tree import PRIVATE, Formula, Name, Text, call, is_call, size, walk
from ...logs.log import Log
from ...logs.timing import stretches
from ..space.lines import Line, is_fired
from ..space.surroundings import (
    along_axes,
    list_note,
    main_lines,
    nearest_distances,
    nearest_pick,
    seen_from_here,
)
from ..training import Learned, TrainingSet
from .columns import NAMED_VALUES, column_of

_ROWS = 8_000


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
        sample = training.log.take(stretches(len(training.log), _ROWS))
        scene = scene_of(training, crowd, {n: Name(n) for n in training.offered}, sample)
        lines = main_lines(training, crowd, scene)
        echoes = {among for among, line in lines.items() if is_fired(scene, line)}
        taken = training.taken_names - crowd.picks.keys()
        unpicked = lines.keys() - echoes - {each.among for each in crowd.picks.values()}
        nearest = (nearest_pick(line) for among, line in lines.items() if among in unpicked)
        picks = {**crowd.picks, **{x.name: x for x in nearest if x.name not in taken}}
        self.crowd, self.warnings = replace(crowd, picks=picks), warnings
        # Without the lists of own shots, unless a flag or a text may tell those of others.
        lists = {
            among: fields
            for among, fields in crowd.lists.items()
            if among not in echoes or any(each.kind != "number" for each in fields.values())
        }
        made = {name: each for name, each in crowd.picks.items() if each.among in lists}
        self.others = Crowd(lists, crowd.tiers, made)
        self.notes = [*(list_note(line, among in echoes) for among, line in lines.items()), *notes]
        found = [*_of_picks(self.crowd), *_of_lists(training, crowd, lines, echoes)]
        self.measures = {
            name: size(formula) - size(line.distance)
            for line, (name, formula) in product(lines.values(), found)
            if line.distance in walk(formula)
        }
        # A pick that the player never made is offered as seen from where they stand.
        self.unoffered = set[str]()
        for pick in (each for each in picks.values() if not each.is_output and each.among in lines):
            seen = dict(seen_from_here(lines[pick.among], pick.name))
            found += seen.items()
            self.measures |= {name: size(formula) for name, formula in seen.items()}
            axes = along_axes(crowd.lists[pick.among])
            self.unoffered |= {pick.name + name.removeprefix(pick.among) for name in axes}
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
            offered=(*training.offered, *(name for name in inputs if name not in self.unoffered)),
            measures=self.measures,
        )

    def added_to(self, learned: Learned) -> Learned:
        """Give a brain the picks, and turn the summaries that it reads into its own features."""
        brain, own = learned.brain, self.formulas
        inputs = {name: each for name, each in brain.inputs.items() if name not in own}
        offered = {name: each for name, each in own.items() if each != Name(name)}
        # A move's score has no meaning until its brain has the lists.
        used = replace(
            brain, inputs=inputs, features=offered | {**brain.features}, crowd=self.crowd
        ).used
        features = {**{n: each for n, each in offered.items() if n in used}, **brain.features}
        read = {pick.name for name, (pick, _) in self.crowd.of_picked.items() if name in used}
        picks = {n: each for n, each in self.crowd.picks.items() if each.is_output or n in read}
        crowd = replace(self.crowd, picks=picks)
        return replace(
            learned,
            brain=replace(brain, inputs=inputs, features=features, crowd=crowd),
            notes=(*self.notes, *learned.notes),
            warnings=(*self.warnings, *learned.warnings),
        )


def _of_picks(crowd: Crowd) -> Iterator[tuple[str, Formula]]:
    for name, (pick, field) in crowd.of_picked.items():
        if field is None or (field.kind != "text" and field.name != pick.id):
            yield name, Name(name)
        for value in field.values if field and len(field.values) <= NAMED_VALUES else ():
            yield f"{pick.name}_is_{value}", call("==", Name(name), Text(value))


def _of_lists(
    training: TrainingSet, crowd: Crowd, lines: Mapping[str, Line], echoes: Collection[str]
) -> Iterator[tuple[str, Formula]]:
    """`echoes` are the lists that hold the character's own shots."""
    for among, fields in crowd.lists.items():
        if among not in echoes:
            yield f"{among}_count", call("count", Name(among))
            for short in (short for short, each in fields.items() if each.kind == "bool"):
                yield f"{among}_{short}_count", call("count", Name(fields[short].name))
        ends = dict(_ends(training, crowd, among, lines.get(among), among in echoes))
        values = scene_of(training, crowd, ends, training.log).values
        for name, over in ends.items():
            column = evaluate(over, values, len(training.log))
            if len(seen := column[np.abs(column) < NEVER]) == len(column):
                yield name, over
                continue
            # Nobody gives 1e30, which no curve can be fitted to.
            low, high = (float(seen.min()), float(seen.max())) if len(seen) else (0.0, 0.0)
            room = (high - low) / 10
            if is_call(over, "least"):
                yield name, call("min", over, roundest(high, high + room))
            else:
                yield name, call("max", over, roundest(low - room, low))


def _ends(
    training: TrainingSet, crowd: Crowd, among: str, line: Line | None, is_echo: bool
) -> Iterator[tuple[str, Formula]]:
    """The least and greatest of each number, but of a position the distance to the nearest."""
    ids = {pick.id for pick in crowd.picks.values()}
    fields = crowd.lists[among].values()
    numbers = {x.name: x for x in fields if x.kind == "number" and x.name not in ids}
    if line:
        yield from nearest_distances(line, crowd.lists[among], is_echo)
    axes = along_axes(crowd.lists[among]) if line else set()
    for name in (each for each in numbers if each not in axes and not is_echo):
        for word in ("least", "greatest"):
            yield f"{word}_{among}_{name.removeprefix(f'{among}.')}", call(word, Name(name))
