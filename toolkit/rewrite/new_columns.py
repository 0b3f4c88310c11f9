"""What `refit --grow` may take from logs: inputs that a brain does not read, and new outputs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Ints
from ..brain.definitions import reached
from ..brain.inputs import UNLISTED, Input
from ..brain.log_reading import known_names, read_play
from ..brain.scores.model import ScoreBrain
from ..brain.survey import gap_tests, survey
from ..errors import OptionError
from ..formula.tree import Formula, Number, size
from ..learners.training import TrainingSet
from ..logs.finding import summarise
from ..logs.log import Column, Log
from ..logs.request import matching
from ..logs.sources import Paths
from ..logs.study import Study, study
from ..logs.wording import listed, shown
from ..progress import Meter
from .refit_scope import Scope
from .text_edits import source_of, switched_on


@dataclass(frozen=True)
class Offer:
    """`inputs` are those that a new term may read, and `gap_tests` the features for new ones.

    `outputs` are the action columns that the brain lacks. `log` has all of these.
    """

    study: Study
    log: Log
    inputs: Mapping[str, Input]
    gap_tests: Mapping[str, Formula]
    outputs: tuple[str, ...]

    def widened(self, brain: ScoreBrain) -> ScoreBrain:
        """The brain with all that is on offer, and all that stands in it as comments."""
        brain = switched_on(source_of(brain))[0]
        features = {**self.gap_tests, **brain.features}
        return replace(brain, inputs={**brain.inputs, **self.inputs}, features=features)

    def training(self, brain: ScoreBrain, column: Column, rows: Ints, meter: Meter) -> TrainingSet:
        """For learning `column` on some rows. The brain's features stand in it as inputs."""
        wide, used = self.widened(brain), brain.used
        # What reads the NPC's own past would let it copy its last action.
        barred = {*wide.inputs, *wide.memory, *wide.outputs} - {*self.inputs, *wide.crowd.picks}
        needs = {name: reached([name], wide.features) for name in wide.features}
        names = [name for name in needs if barred.isdisjoint(needs[name])]
        names += [name for name in wide.crowd.of_picked if name in used]
        wide = replace(wide, watched=frozenset(names))
        values, columns = wide.settled_values(self.log), dict(self.log.columns)
        sizes = {}
        for name in names:
            if isinstance(cells := values.get(name), np.ndarray):
                columns[name] = Column(name, "bool" if name in wide.conditions else "number", cells)
                added = (needs.get(name, set()) & wide.features.keys()) - brain.features.keys()
                sizes[name] = sum(size(wide.features[each]) for each in added)
        clock = {wide.clock: wide.inputs[wide.clock]} if wide.clock else {}
        taken = (*self.log.unread, *wide.inputs, *wide.features, *wide.memory, *wide.params)
        log = replace(self.log, columns=columns | {column.name: column}, unread=taken)
        return TrainingSet(
            name=brain.name,
            log=log.take(rows),
            actions=(column.name,) if column.kind == "text" else (),
            amounts=() if column.kind == "text" else (column.name,),
            inputs={**self.inputs, **clock, **{name: survey(columns[name]) for name in sizes}},
            offered=(*sizes, *self.inputs),
            measures=sizes,
            recording=brain.recording,
            progress=lambda task, done: meter.report(done),
        )

    def remarks(self, old: ScoreBrain, new: ScoreBrain) -> Iterator[str]:
        """What the game must now pass, and what was left out."""
        known = switched_on(source_of(old))[0].inputs
        yield from summarise(
            [x for x in self.study.findings if x.kind == "leak" and x.column not in known]
        )
        if read := [name for name in new.used_inputs if name not in old.used]:
            yield f"The brain now reads {listed(read)}, which the game must pass to it."
        if inputs := [name for name in self.inputs if name not in known]:
            yield (
                f"New in these logs, and taken for inputs: {listed(inputs)}. If one is something "
                "that the player does, name it with --action."
            )
        if left := [name for name in self.outputs if name not in new.outputs]:
            yield (
                f"No rule was added for {listed(left)}. Log what the player reacts to, record more "
                "play, or raise --grow."
            )


def read_offer(brain: ScoreBrain, logs: Paths, scope: Scope) -> Offer:
    """Audit the logs as `learn` does, so that no leak, counter or ignored column is on offer."""
    whole, how = switched_on(source_of(brain))[0], brain.recording
    log = read_play(whole, logs)
    names, shape = [*log.columns, *log.unread], brain.crowd.shape(how.per)
    owned = {*brain.outputs, *brain.output_columns}
    logged = [n for n in brain.output_columns if n in names and n not in shape.picks]
    how = replace(
        how,
        episode=how.episode if how.episode in names else None,
        reward=how.reward if how.reward in names else None,
        was=known_names(whole),
    )
    ignored = [each for each in how.ignore if matching(each, names) or f"{each}_x" in names]
    found = study(
        logs,
        action=[*logged, *scope.action, *(x for x in scope.only if x not in owned)],
        analog=[*(name for name in logged if name in brain.analog), *scope.analog],
        ignore=[*ignored, *scope.ignore],
        keep=scope.keep,
        shape=shape._replace(picks={n: x for n, x in shape.picks.items() if n in names}),
        **how.options,
    )
    taken = {*whole.features, *brain.memory, *brain.params, *brain.outputs, brain.clock}
    outputs = tuple(name for name in found.outputs if name not in brain.output_columns)
    for name in (each for each in outputs if each in taken or each in brain.inputs):
        raise OptionError(
            f"{shown(name)} cannot be an action too: the brain uses that name. Take it out there."
        )
    leaks = {each.column for each in found.findings if each.kind == "leak"}
    declared = [name for name in brain.inputs if name in names and name not in leaks]
    inputs = {
        name: _with_logged_values(whole.inputs.get(name), survey(found.log.column(name)))
        for name in (*declared, *found.inputs)
        if name not in taken and name in found.log.columns
    }
    new = [each for name, each in inputs.items() if name not in whole.inputs]
    offer = Offer(found, log, inputs, gap_tests(new, {*names, *filter(None, taken)}), outputs)
    blank = offer.widened(brain)
    choices = {n: found.log.column(n).labels for n in outputs if n in found.actions}
    blank = replace(
        blank,
        scores={**blank.scores, **{n: dict.fromkeys(x, Number(0.0)) for n, x in choices.items()}},
        amounts={**blank.amounts, **{n: Number(0.0) for n in outputs if n not in choices}},
    )
    return replace(offer, log=read_play(blank, logs, blank.inputs))


def _with_logged_values(known: Input | None, logged: Input) -> Input:
    """Games keep the numbers of an export's enums, so new text values come last."""
    if known is None or known.kind != "text":
        return known or logged
    values = (each for each in (*known.values, *logged.values) if each != UNLISTED)
    return replace(known, values=tuple(dict.fromkeys(values)) or known.values)
