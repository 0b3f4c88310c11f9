"""The brains that lie near one brain: its own numbers changed, and terms added or dropped."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import reduce
from itertools import groupby
from operator import getitem
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..brain.definitions import behind
from ..brain.file import parse_brain
from ..brain.scores.model import ScoreBrain
from ..brain.text.source import Key, Source
from ..brain.text.splice import Splice, line_end, spliced_text
from ..brain.text.toml import formula_value, key_text
from ..errors import NpcsmithError
from ..formula.parser import MAX_NUMBER, parse
from ..formula.rounding import roundest, significant
from ..formula.tree import Formula, Number, Span, is_call, reads, rewrite
from ..games.game import State
from ..rewrite.entries import entry, put, value_text
from ..rewrite.text_edits import (
    comments,
    new_numbers,
    room,
    spliced,
    switched_on,
    uncommented,
    written,
)
from .steps import Sample, Slope, covariance
from .sums import closed, is_free, kind_of, opened, savings

MAX_NUMBERS = 400
# A step in a wait or a floor, as a share of it.
_PLAIN_STEP = 0.3
# In the steps that candidates took: the least a term is worth, and the most that rounding moves.
_LEAST, _ROUNDING = 0.3, 0.15
# A number whose steps would be past this, or under its inverse, is left alone.
_VAST = 1e15
# How far scores may spread before they are scaled back.
_DRIFT = 1.2
# A number that stands under a key of its own has no place in a formula.
_WHOLE = (0, 0)


class Parameter(NamedTuple):
    """A number to tune. `output` is empty if it belongs to none.

    `saves` is the size of the term that goes if it is 0, and `is_new` whether tuning added that.
    A result is multiplied by `scale`.
    """

    key: Key
    span: Span
    value: float
    output: str
    saves: int = 0
    is_new: bool = False
    scale: float = 1.0


class Space:
    """`template` is the brain's text with a knob for each parameter. A new term's weight is 0.

    `spread` is the parameters' covariance for one step.
    """

    def __init__(
        self,
        start: ScoreBrain,
        brain: ScoreBrain,
        keys: Sequence[Key],
        states: Sequence[State],
        offered: Collection[str],
        rng: np.random.Generator,
    ) -> None:
        """`brain` is `start` as tuned so far.

        The numbers under `keys` may change, and new terms may read what is `offered`.
        """
        whole, source = switched_on(written(brain, "tune")[1])
        sums = {key: source.typed(key) for key in keys if kind_of(brain, key) not in ("", "angle")}
        self._source = _working_copy(source, opened(whole, sums, offered, rng))
        self._open = written(parse_brain(self._source.text, source.path), "tune")[0]
        self._start, self._sums, self._size = start, sums, brain.size
        self.parameters: list[Parameter] = []
        sample = Sample(self._open, states, rng)
        with np.errstate(all="ignore"):
            self._scales = {name: self._scale(name, sample) for name in brain.outputs}
            blocks = [block for key in keys for block in self._add_parameters(key, sample)]
        if not self.parameters:
            raise NpcsmithError(
                f"{source.path}: there is no number to tune. Take out a pin, or write a number "
                "into a formula."
            )
        if len(self.parameters) > MAX_NUMBERS:
            raise NpcsmithError(
                f"{source.path}: this brain has {len(self.parameters):,} numbers, and `tune` "
                f"takes at most {MAX_NUMBERS}. Hold some actions still with `tune --pin`."
            )
        self.values = np.array([each.value for each in self.parameters])
        self.spread = np.zeros((len(self.parameters),) * 2)
        for block, end in zip(blocks, np.cumsum([len(each) for each in blocks]), strict=True):
            self.spread[end - len(block) : end, end - len(block) : end] = block
        self._knobs = [f"tuned number {at}" for at in range(len(self.parameters))]
        self.template = self._template()

    def knobs(self, numbers: Floats) -> dict[str, float]:
        return dict(zip(self._knobs, numbers.tolist(), strict=True))

    def without_constants(self) -> Floats:
        """The numbers, with each score's own constant at 0."""
        texts = {k: self._source.typed(k) for k in self._sums if kind_of(self._open, k) == "scores"}
        terms = {key: savings(self._start, key, text) for key, text in texts.items()}
        sizes = [terms.get(each.key, {}).get(each.span, (1, False))[0] for each in self.parameters]
        return np.where(sizes, self.values, 0.0)

    def rounded(self, numbers: Floats, step: float, bar: float, max_size: int) -> Floats:
        """The numbers as a person would write them, each making up for those before it.

        A term goes if the size is too large, or if it is worth little beside the `step` size.
        A new term has to be worth `bar` times as much.
        """
        scales: Floats = np.array([each.scale for each in self.parameters])
        numbers, steps = numbers * scales, step * scales
        spread = self.spread * np.outer(steps, steps)
        left = set(range(len(numbers)))
        now = self._size + sum(each.saves for each in self.parameters if not each.value)

        def settle(at: int, value: float) -> None:
            left.remove(at)
            follow = spread[:, at] / spread[at, at]
            numbers[[*left]] += follow[[*left]] * (value - numbers[at])
            numbers[at] = value
            spread[:] -= np.outer(follow, spread[at])

        def worth(at: int) -> float:
            price = np.sqrt(self.parameters[at].saves) * (bar if self.parameters[at].is_new else 1)
            return float(abs(numbers[at]) / np.sqrt(spread[at, at]) / price)

        while terms_left := [at for at in sorted(left) if self.parameters[at].saves]:
            at = min(terms_left, key=worth)
            if worth(at) > _LEAST and now <= max_size:
                break
            settle(at, 0.0)
            now -= self.parameters[at].saves
        for at in sorted(left):
            parameter, x = self.parameters[at], numbers[at]
            reach = _ROUNDING * np.sqrt(spread[at, at])
            is_unmoved = abs(x - parameter.value) <= reach
            value = parameter.value if is_unmoved else roundest(x - reach, x + reach)
            if parameter.key[-1] == "after" and value != parameter.value:
                value = max(value, parameter.value / 10) if self._open.clock else max(np.ceil(x), 1)
            value = significant(x, 1) if parameter.saves and not value else value
            settle(at, np.clip(value, -MAX_NUMBER, MAX_NUMBER))
        return numbers

    def entries(self, numbers: Floats) -> dict[Key, str | float]:
        """The formulas and plain numbers that differ from the brain's."""
        found: dict[Key, str | float] = {}
        every = zip(self.parameters, numbers.tolist(), strict=True)
        for key, pairs in groupby(every, lambda pair: pair[0].key):
            if not (moved := {parameter.span: x for parameter, x in pairs if x != parameter.value}):
                continue
            if _WHOLE in moved:
                found[key] = moved[_WHOLE]
                continue
            text = spliced_text(self._source, new_numbers(self._source, key, moved))
            text = Source("", text).typed(key)
            found[key] = closed(self._open, key, text) if key in self._sums else text
        return found

    def _add_parameters(self, key: Key, sample: Sample) -> Iterator[Floats]:
        """Gives the covariance of each group that it adds."""
        brain, text = self._open, self._source.typed(key)
        if key not in brain.formulas:
            self.parameters.append(Parameter(key, _WHOLE, float(text), ""))
            yield np.array([[(_PLAIN_STEP * float(text)) ** 2]])
            return
        zeros = (
            k for k, each in brain.formulas.items() if k[:-1] == key[:-1] and each == Number(0)
        )
        if kind_of(brain, key) == "scores" and key == next(zeros, None):
            # It is the mark that the other scores are measured from.
            return
        sums: dict[Span, list[Slope]] = {}
        for each in sample.slopes(brain.formulas[key], 1 / sample.step(brain, key), _WHOLE):
            is_typed = text[slice(*each.number.span)] not in ("true", "false")
            if is_typed and 1 / _VAST < np.abs(each.column).max() < _VAST:
                sums.setdefault(each.sum, []).append(each)
        output = next((name for name, x in brain.outputs.items() if key in x.formulas), "")
        saves = savings(self._start, key, text) if key in self._sums else {}
        weights = {at: (*each, self._scales.get(output, 1.0)) for at, each in saves.items()}
        for slopes in sums.values():
            numbers = (each.number for each in slopes)
            self.parameters += [
                Parameter(key, x.span, x.value, output, *weights.get(x.span, ())) for x in numbers
            ]
            yield covariance([each.column for each in slopes])

    def _scale(self, output: str, sample: Sample) -> float:
        """What brings an output's scores back to their first spread, if that changes no choice.

        They drift apart, since larger weights make the same steps matter less.
        """
        keys = [key for key in self._open.outputs[output].formulas if kind_of(self._open, key)]
        pick = self._open.crowd.picks.get(output)
        if not keys or output in self._open.analog or (pick and pick.above):
            return 1.0
        if not all(k in self._sums and is_free(self._start, k, self._sums[k]) for k in keys):
            return 1.0
        first, now = (sum(sample.step(x, key) for key in keys) for x in (self._start, self._open))
        return first / now if _DRIFT < now / first < _VAST else 1.0

    def _template(self) -> str:
        changes: dict[Key, Any] = {}
        for parameter, name in sorted(zip(self.parameters, self._knobs, strict=True), reverse=True):
            text = changes.get(parameter.key) or self._source.typed(parameter.key)
            start, end = (0, len(text)) if parameter.span == _WHOLE else parameter.span
            changes[parameter.key] = f"{text[:start]} `{name}` {text[end:]}"
        lows = [0 if each.key[-1] == "after" else -MAX_NUMBER for each in self.parameters]
        changes["params",] = self._source.data.get("params", {}) | {
            name: {"value": parameter.value, "min": low, "max": MAX_NUMBER}
            for name, parameter, low in zip(self._knobs, self.parameters, lows, strict=True)
        }
        return _working_copy(self._source, changes).text


def tunable(brain: ScoreBrain, pinned: Collection[Key]) -> list[Key]:
    """The formulas, the waits in modes and the floors of picks that are not pinned."""

    def loose(formula: Formula) -> Formula:
        return rewrite(formula, lambda node: Number(0.0) if is_call(node, "pin") else node)

    source = written(brain, "tune")[1]
    free = {key for key in source.places if {key, key[:2]}.isdisjoint(pinned)}
    formulas = {k: f for k, f in brain.formulas.items() if k in free and not is_call(f, "pin")}
    # A feature that only pins and controls read is theirs.
    features = {str(key[1]): loose(f) for key, f in formulas.items() if key[0] == "features"}
    read = behind([loose(f) for key, f in formulas.items() if key[0] != "features"], features)
    plain = (key for key in source.places if key in free and key[-1] in ("after", "above"))
    plain = (key for key in plain if key[0] in ("modes", "transitions", "picks"))
    return [
        *(key for key in formulas if key[0] != "features" or key[1] in read),
        *(key for key in plain if type(value := entry(source, key)) in (int, float) and value),
    ]


def rewritten(brain: ScoreBrain, entries: Mapping[Key, str | float]) -> ScoreBrain:
    """The brain's own file with these entries, and with the inputs that they read switched on."""
    formulas = {key: parse(each) for key, each in entries.items() if isinstance(each, str)}
    source = uncommented(written(brain, "tune")[1], behind(formulas.values(), {}))
    for key, value in entries.items():
        has_other_terms = key in formulas and reads(formulas[key]) != reads(brain.formulas[key])
        if has_other_terms and not comments(str(value)):
            text = formula_value(formulas[key], room(source, key) + 2)
            splice = Splice(source.places[key].value, text.replace("\n", line_end(source)))
            source = spliced(source, [splice])
        else:
            source = put(source, key, value)
    return written(parse_brain(source.text, source.path), "tune")[0]


def _working_copy(source: Source, entries: Mapping[Key, Any]) -> Source:
    """The file with other entries. It has lost its layout, but formulas are as they were typed."""
    data: Any = deepcopy(source.data)
    for key, value in entries.items():
        reduce(getitem, key[:-1], data)[key[-1]] = value
    return Source(
        source.path, "\n".join(f"{key_text(k)} = {value_text(x)}" for k, x in data.items())
    )
