"""The smallest edits after which the NPC does what the designer wants at one moment.

A number is tried by writing it into the text and playing the episode up to that moment, so this
works alike for scores, guards, timers, picks, amounts, controls and bands.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ..analysis.playthrough import Playthrough
from ..analysis.states import spelt, state_at
from ..analysis.table_explaining import context_at
from ..analysis.tracks import disturbance, lead_up, slot_name, tracks
from ..brain.definitions import reached
from ..brain.file import parse_brain
from ..brain.model import Brain, Value
from ..brain.modes.model import only_action
from ..brain.scores.choice import ScoredChoice
from ..brain.table.model import TableBrain
from ..brain.table.parts import ANY
from ..brain.text.source import Key, Source
from ..errors import NpcsmithError
from ..formula.evaluation import Values
from ..formula.printing import formula_text, number_text
from ..formula.rounding import roundest
from ..formula.timers import NEVER, direct_reads
from ..formula.tree import Formula, Name, Text, call, reads
from ..logs.log import Log
from ..logs.timing import stretches
from ..progress import Meter, Progress, quietly
from .entries import entry, put, with_items
from .rows import without_stale_records
from .written_numbers import with_number, written_numbers
from .written_terms import added

_OFFERED = 4
_SECONDS = 8
# The numbers that are offered are chosen on this many moments.
_SAMPLE = 8000
# Numbers are tried on this many rows before the moment, where that gives the same moment.
_RECENT = 2000
# A special case names this many things about the moment, and takes in this share of their spread.
_MARKS, _NEAR = 3, 0.25


class Mend(NamedTuple):
    """`moments` is the number of the log's moments at which the NPC then does something else."""

    words: str
    text: str
    moments: int


# What an edit does, and the file after it.
_Edit = tuple[str, Source]


def mends(
    brain: Brain,
    episode: Log,
    log: Log,
    output: str,
    wanted: str | float,
    progress: Progress = quietly,
) -> list[Mend]:
    """The moment is the last of `episode`. The edits that change least of `log` come first."""
    assert brain.source is not None
    sample = replace(log.take(stretches(len(log), _SAMPLE)), origin=None)
    wish = _Wish(brain, brain.source, episode, sample, output, wanted)
    if wish.is_met(brain.source):
        raise NpcsmithError("The NPC does that here already. Choose another.")
    recent = replace(wish, episode=lead_up(episode, len(episode) - 1, _RECENT))
    quick = recent if len(episode) > _RECENT and recent.looks == wish.looks else wish

    def found(search: Callable[[_Wish], Iterator[_Edit]]) -> list[_Edit]:
        edits = list(search(quick))
        holds = quick is wish or all(wish.is_met(file) for _, file in edits)
        return edits if holds else list(search(wish))

    def ranked(edits: list[_Edit], on: Log) -> list[tuple[_Edit, int]]:
        before = tracks(brain, on)
        costs = {x: disturbance(before, tracks(parse_brain(x[1].text), on)) for x in edits}
        return [(each, costs[each][0]) for each in sorted(costs, key=costs.__getitem__)]

    numbers, deadline = [], time.monotonic() + _SECONDS
    for key, index in Meter(progress, "Trying each number").through(list(wish.numbers()), 0.9):
        if time.monotonic() < deadline:
            numbers += found(partial(_Wish.renumbered, key=key, index=index))
    cases = [each for each in found(_Wish.special_cases) if wish.is_met(each[1])]
    best = [edit for edit, _ in ranked(numbers, sample)[: _OFFERED - len(cases)]]
    return [Mend(words, file.text, count) for (words, file), count in ranked(best + cases, log)]


@dataclass
class _Wish:
    brain: Brain
    source: Source
    episode: Log
    sample: Log
    output: str
    wanted: str | float

    def outcome(self, file: Source) -> str | float:
        track = tracks(parse_brain(file.text, file.path), self.episode)[self.output]
        return track.spelt(track.npc[-1]) if track.labels else float(track.npc[-1])

    @cached_property
    def now(self) -> str | float:
        return self.outcome(self.source)

    def is_met(self, file: Source) -> bool:
        """An amount must reach what is wanted, or pass it."""
        with suppress(NpcsmithError):
            found = self.outcome(file)
            if isinstance(self.wanted, str):
                return found == self.wanted
            return (float(found) - self.wanted) * (float(self.now) - self.wanted) <= 0
        return False

    @property
    def looks(self) -> list[str]:
        """All that the NPC knows and does at the moment, but for rounding."""
        return [spelt(each) for each in (self.now, *self.state.values())]

    def numbers(self) -> Iterator[tuple[Key, int]]:
        """Those that bear on the output, the likeliest first."""
        brain, source = self.brain, self.source
        own = brain.outputs[self.output].formulas
        if isinstance(brain.outputs[self.output], ScoredChoice):
            own = {
                key: each
                for key, each in own.items()
                if key[-1] in (self.wanted, self.now) or key[0] == "moves"
            }
        guards = brain.way_guards
        names = [name for each in (own | guards).values() for name in reads(each)]
        names = list(reached([*names, *brain.reads_outside_formulas], brain.features))
        keys = [*own, *guards, *(("params", name, "value") for name in brain.params)]
        keys += [("features", name) for name in brain.features if name in names]
        keys += [
            key
            for key in source.places
            if key[:2] in (("controls", self.output), ("picks", self.output))
            or key[0] in ("bands", "tiers", "transitions")
            or key[2:3] == ("go",)
            if type(entry(source, key)) in (int, float) or (key[2:3] == ("when",) and key[3:])
        ]
        for key in (each for each in dict.fromkeys(keys) if each in source.places):
            for at, each in enumerate(written_numbers(source.typed(key))):
                # With a new weight, a feature such as `distance` would belie its name.
                if not (each.is_pinned or (key[0] == "features" and each.span[0] == each.span[1])):
                    yield key, at

    def renumbered(self, key: Key, index: int) -> Iterator[_Edit]:
        number = written_numbers(self.source.typed(key))[index]
        edited = partial(with_number, self.source, key, index)
        for way in (-1, 1):
            value = self.nearest(number.value, way, edited)
            if value is not None:
                if not self.brain.clock and {*key[2:]} & {"after", "hold", "cooldown", "delay"}:
                    whole = float(math.ceil(value) if way > 0 else math.floor(value))
                    value = whole if self.is_met(edited(whole)) else value
                role = number.role if isinstance(entry(self.source, key), str) else "number"
                change = f"from {number_text(number.value)} to {number_text(value)}"
                yield f"In {place_words(key)}, move the {role} {change}", edited(value)

    def nearest(self, start: float, way: int, edited: Callable[[float], Source]) -> float | None:
        """A round number just far enough from `start` to meet the wish."""
        scale = abs(start) or 1.0
        steps = (start + way * scale * times for times in (0.3, 0.9, 8, 500))
        near, far = start, next((x for x in steps if self.is_met(edited(_round(x, start)))), None)
        if far is None:
            return None
        far, fineness = _round(far, start), 0.03 if isinstance(self.wanted, str) else 0.004
        for _ in range(20):
            if abs(far - near) < fineness * max(abs(far - start), abs(far) / 3, scale / 10):
                break
            middle = roundest(*sorted((0.7 * near + 0.3 * far, 0.3 * near + 0.7 * far)))
            near, far = (near, middle) if self.is_met(edited(middle)) else (middle, far)
        if isinstance(self.wanted, str):
            return far
        miss = abs(float(self.outcome(edited(far))) - self.wanted)
        return far if miss <= 0.1 * abs(float(self.now) - self.wanted) else None

    def special_cases(self) -> Iterator[_Edit]:
        brain, output = self.brain, self.brain.outputs[self.output]
        with suppress(NpcsmithError):
            if isinstance(brain, TableBrain):
                yield from self.rows(brain)
            elif self.marks and self.output in brain.crowd.picks:
                yield from self.terms(("picks", self.output, "score"))
            elif self.marks:
                mode = self.state.get(brain.mode_name)
                ends = self.output if isinstance(self.wanted, float) else self.wanted
                keys = [key for key in output.formulas if key[-1] == ends]
                keys = [key for key in keys if key[0] != "modes" or key[1] == mode]
                yield from self.terms(keys[-1]) if keys else ()
                yield from self.transitions() if brain.modes else ()

    @cached_property
    def state(self) -> dict[str, Value]:
        values = self.brain.values(self.episode)
        return {name: self.brain.value_at(name, values, -1) for name in values}

    def traits(self) -> tuple[dict[str, Value], Values]:
        """Those of this moment, or of the candidate who is wanted, and those of the sample."""
        brain = self.brain
        if pick := brain.crowd.picks.get(self.output):
            people = Playthrough(brain, self.episode).ratings(pick.name, len(self.episode) - 1)
            wanted = (x.fields for x in people if slot_name(pick.among, x.slot) == self.wanted)
            fields: dict[str, Value] = next(wanted, {})
            return fields, brain.scene(self.sample).for_each(pick.among, list(map(Name, fields)))
        names = [name for each in brain.own_formulas for name in direct_reads(each)]
        known = (brain.inputs.keys() | brain.features.keys()) - brain.hidden.keys()
        names = [n for n in (*names, *brain.used_inputs) if n in known and n in self.state]
        return {name: self.state[name] for name in names}, brain.values(self.sample)

    @cached_property
    def marks(self) -> str:
        """A test that few moments, or candidates, pass but this one."""
        brain, (traits, values) = self.brain, self.traits()
        tests: dict[Formula, float] = {}
        for name, now in traits.items():
            column = values.get(name)
            if isinstance(now, str) and column is not None and now in brain.labels(name):
                codes, labels = column
                tests[call("==", Name(name), Text(now))] = np.mean(np.take(labels, codes) == now)
            elif isinstance(now, bool):
                tests[Name(name) if now else call("not", Name(name))] = float(
                    np.mean(column == now)
                )
            elif isinstance(now, float) and isinstance(column, np.ndarray) and name != brain.clock:
                reach = _NEAR * float(column[np.abs(column) < NEVER].std()) or 1.0
                low, high = (roundest(*sorted((now + x / 2, now + x))) for x in (-reach, reach))
                share = float(np.mean((low <= column) & (column <= high)))
                tests |= {call("band", Name(name), low, high): share} if abs(now) < NEVER else {}
        rarest = sorted(tests, key=tests.__getitem__)[:_MARKS]
        return " and ".join(map(formula_text, rarest))

    def terms(self, key: Key) -> Iterator[_Edit]:
        def edited(weight: float) -> Source:
            term = f"{number_text(weight)}*({self.marks})"
            return put(self.source, key, added(self.source.typed(key), term, "amounts" in key))

        way = -1 if isinstance(self.wanted, float) and self.wanted < float(self.now) else 1
        if (weight := self.nearest(0.0, way, edited)) is not None:
            words = f"Add {number_text(weight)} to {place_words(key)} when {self.marks}"
            yield words, edited(weight)

    def transitions(self) -> Iterator[_Edit]:
        brain = self.brain
        modes = brain.values(self.episode)[brain.mode_name]
        start = next(iter(brain.modes))
        before = str(brain.value_at("", {"": modes}, -2)) if len(self.episode) > 1 else start
        for name, mode in brain.modes.items():
            if only_action(mode.scores.get(self.output, {})) == self.wanted:
                rows = [{"to": name, "when": self.marks}, *range(len(brain.modes[before].go))]
                edited = with_items(self.source, ("modes", before, "go"), rows)
                yield f"Go from {before} to {name} when {self.marks}", edited
                return

    def rows(self, brain: TableBrain) -> Iterator[_Edit]:
        key, count = ("table", self.output, "rows"), len(brain.tables[self.output].rows)
        context = context_at(brain, state_at(brain, self.episode, brain.values(self.episode), -1))
        columns = brain.columns[self.output]
        row = brain.answer(self.output, [context[name] for name in columns])[0]
        if row is not None:
            edited = put(self.source, (*key, row, "next"), self.wanted)
            edited = without_stale_records(self.source, put(edited, (*key, row, "pinned"), True))
            yield f"Let row {row + 1} lead to {self.wanted}", edited
        seen = {n: brain.vocabulary[n][context[n]] for n in columns if context[n] >= 0}
        state = seen.pop(self.output, ANY)
        when = {
            name: word == "true" if brain.is_truth(name) else word for name, word in seen.items()
        }
        new = {"state": state, "when": when, "next": self.wanted, "pinned": True}
        edited = with_items(self.source, key, [new, *range(count)])
        yield "Add a first row for just this situation", edited


def place_words(key: Key) -> str:
    """A formula or a number of the file, as a designer would call it."""
    match key:
        case ("modes", mode, "go", int(at), *_):
            return f"way {at + 1} out of {mode}"
        case ("transitions", "go", int(at), *_):
            return f"way {at + 1} out of any mode"
        case ("modes", mode, *_, name):
            return f"{name} ({mode})"
        case ("controls" | "picks", name, *rest):
            return f"{' '.join(map(str, rest))} of {name}"
        case ("tiers", _, value):
            return f"the tier of {value}"
        case ("bands", name, *_):
            return f"the bands of {name}"
        case ("table", name, "rows", int(at), *_):
            return f"row {at + 1} of {name}"
        case ("params" | "inputs" | "variants", name, *_):
            return str(name)
    return str(key[-1])


def _round(value: float, start: float) -> float:
    slack = abs(value - start) / 12
    return roundest(value - slack, value + slack)
