"""What lists and picks tell the other outputs, whose learners take it for more inputs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...brain.picks.model import Crowd, Pick
from ...brain.survey import survey
from ...formula.checking import is_condition
from ...formula.evaluation import evaluate
from ...formula.tree import Name, is_call, negated, reads, size, total, walk
from ...logs.timing import stretches
from ...logs.wording import listed, shown
from ..geometry.lines import Line
from ..geometry.scenes import is_fired, main_lines, scene_of
from ..training import Learned, TrainingSet
from .columns import column_of
from .list_columns import along_axes, capped, nearest_closing, of_list, of_picks, seen_from_here

_ROWS = 8_000


class Summaries:
    """`formulas` sum up lists and picks, by the names that they are offered under.

    `crowd` has the learned picks, and the nearest of each other list with positions. `others` is
    that without the lists that hold nothing but the player's own shots.
    """

    def __init__(
        self, training: TrainingSet, crowd: Crowd, notes: Sequence[str], warnings: Sequence[str]
    ) -> None:
        scene = scene_of(training, crowd, training.log.take(stretches(len(training.log), _ROWS)))
        lines = main_lines(training, scene)
        echoes = {among for among, line in lines.items() if is_fired(scene, line)}
        self.notes = [*(_note(line, among in echoes) for among, line in lines.items()), *notes]
        self.warnings = warnings

        taken, picks = training.taken_names - crowd.picks.keys(), dict(crowd.picks)
        covered = echoes | {each.among for each in picks.values()}
        for among, line in lines.items():
            if among not in covered and (name := f"nearest_{among}") not in taken:
                picks[name] = Pick(name, among, negated(line.distance), is_output=False)
        self.crowd = replace(crowd, picks=picks)
        # A flag or a text may tell others' shots from the player's.
        lists = {
            among: fields
            for among, fields in crowd.lists.items()
            if among not in echoes or any(each.kind != "number" for each in fields.values())
        }
        self.others = Crowd(
            lists, crowd.tiers, {n: x for n, x in picks.items() if x.among in lists}
        )

        found = dict(of_picks(self.crowd))
        for among in crowd.lists:
            if among in echoes:
                found |= nearest_closing(lines[among])
            else:
                found |= of_list(crowd, among, lines.get(among))
        ends = {name: each for name, each in found.items() if is_call(each, "least", "greatest")}
        values = scene_of(training, crowd, formulas=ends).values
        found |= {n: capped(x, evaluate(x, values, len(training.log)))[0] for n, x in ends.items()}
        # The plain distance reads as one idea, however many coordinates it takes.
        self.measures = {
            name: size(each) - size(line.distance)
            for line in lines.values()
            for name, each in ends.items()
            if line.distance in walk(each)
        }
        # A pick that the player never made is offered as seen from where they stand.
        self._unoffered = set[str]()
        for pick in (each for each in picks.values() if not each.is_output and each.among in lines):
            found |= (seen := dict(seen_from_here(lines[pick.among], pick.name)))
            self.measures |= {name: size(x) * (x != Name(name)) for name, x in seen.items()}
            axes = along_axes(crowd.lists[pick.among])
            self._unoffered |= {pick.name + name.removeprefix(pick.among) for name in axes}
            self._unoffered -= {*seen}
        self.formulas = {name: each for name, each in found.items() if name not in taken}

    def shown_in(self, training: TrainingSet) -> TrainingSet:
        """Add the summaries as inputs. They are worked out on the whole log, for the timers."""
        whole, rows = training.log.origin or (training.log, np.arange(len(training.log)))
        values = scene_of(training, self.crowd, whole, self.formulas).values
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
            offered=(*training.offered, *(name for name in inputs if name not in self._unoffered)),
            measures=self.measures,
            whole_sizes={name: size(x) for name, x in self.formulas.items() if x != Name(name)},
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
            warnings=tuple(dict.fromkeys([*self.warnings, *learned.warnings])),
        )


def _note(line: Line, is_echo: bool) -> str:
    own = reads(total(line.start))
    place = f"positions, as seen from {listed(own)}" if own else "offsets from the player"
    note = f"{shown(line.among)} is a list with {place}."
    return (
        f"{note} It seems to hold the player's own shots, which are left out." if is_echo else note
    )
