"""A term as curves, one for each thing that it responds to, with handles on its numbers."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..analysis.words import short
from ..arrays import Floats
from ..formula.checking import is_condition
from ..formula.evaluation import Words, evaluate, repeated
from ..formula.functions import WITH_WIDTHS
from ..formula.timers import as_names
from ..formula.tree import (
    PRIVATE,
    Call,
    Formula,
    Name,
    Number,
    Param,
    Span,
    is_call,
    operands,
    reads,
    rewrite,
    walk,
)
from ..report.axes import round_ticks, tick_text
from ..rewrite.written_numbers import WrittenNumber
from .histograms import FormulaRows, Ruler, label

_SWEPT = PRIVATE
_STEPS = 120
_MOST_CURVES = 12
_ORDER = ("==", "!=", "<", "<=", ">", ">=", "min", "max")
# Their numbers are places on the axis, apart from a width, which counts from the first.
_LIMITS = ("clamp", "dead_zone", "cut_off")
_WITH_PLACES = ("rise", "fall", "band", *_LIMITS)


class Corner(NamedTuple):
    """A number that stands for the place `origin + way*number` on the axis."""

    number: Number
    origin: Number | None = None
    way: int = 1

    def start(self, moved: Mapping[Span, float]) -> float:
        return 0.0 if self.origin is None else moved.get(self.origin.span, self.origin.value)

    def place(self, moved: Mapping[Span, float]) -> float:
        return self.start(moved) + self.way * moved.get(self.number.span, self.number.value)


@dataclass(frozen=True)
class Plot:
    """`shape` is the term with its subject swept. `numbers` are the term's, by their index."""

    subject: Formula
    shape: Formula
    scale: Ruler
    held: Mapping[str, float | str]
    corners: Sequence[Corner]
    numbers: Mapping[int, WrittenNumber]
    caption: str

    def chart(self) -> dict[str, Any]:
        traced = self.traced()
        heights = [0.0, *(y for _, y in traced["line"])]
        low, high = min(heights), max(heights)
        room = (high - low if high - low > 1e-12 else 1.0) / 4
        low, high = low - room * (1 if low else 0.3), high + room * (1 if high or not low else 0.3)
        levels = [(each, tick_text(each)) for each in round_ticks(low, high, 4)]
        frame = {"bottom": low, "top": high, "levels": levels, "caption": self.caption}
        return self.scale.chart() | traced | frame

    def traced(self, index: int | None = None, value: float = 0.0) -> dict[str, Any]:
        """Its line and its handles, with one number moved."""
        scale, numbers = self.scale, self.numbers
        values = {at: value if at == index else each.value for at, each in numbers.items()}
        moved = {numbers[at].span: numbers[at].sign * each for at, each in values.items()}
        weighing = next((at for at, each in numbers.items() if each.role == "weight"), None)
        weight, sign = 1.0, 1
        if weighing is not None:
            weight, sign = values[weighing], numbers[weighing].sign
            moved[numbers[weighing].span] = 1.0
        shape = rewrite(
            self.shape,
            lambda x: Number(moved[x.span]) if isinstance(x, Number) and x.span in moved else x,
        )

        def heights(column: Floats | Words, count: int) -> Floats:
            given = {name: repeated(each, count) for name, each in self.held.items()}
            found = sign * evaluate(shape, {**given, _SWEPT: column}, count)
            return np.asarray(np.nan_to_num(found).clip(-1e30, 1e30))

        places, hair = np.array([x.place(moved) for x in self.corners]), scale.width * 1e-6
        if scale.categories is None:
            xs = np.linspace(scale.low, scale.high, _STEPS)
            xs = np.unique([*xs, *(places - hair), *places, *(places + hair)])
            xs = xs.clip(scale.low, scale.high)
            ys = heights(xs, len(xs))
        else:
            count = round(scale.width)
            xs = np.repeat(np.arange(count + 1.0), 2)[1:-1]
            ys = np.repeat(heights(scale.categories, count), 2)
        spans = {each.span: at for at, each in numbers.items()}
        sides = (heights(places + way * hair, len(places)) for way in (-1, 1))
        levels = weight * sum(sides) / 2 if len(places) else places
        handles = [
            handle(
                spans[corner.number.span], "x", (x, y), corner.start(moved), corner.way, scale.width
            )
            for corner, x, y in zip(self.corners, places, np.asarray(levels), strict=True)
            if corner.number.span in spans and scale.low <= x <= scale.high
        ]
        if weighing is not None and ys.any():
            x, full = _peak(xs, ys, scale.width)
            reach = 2 * (abs(numbers[weighing].value) or 1 / abs(full))
            handles.append(handle(weighing, "y", (x, weight * full), 0.0, full, reach))
        return {
            "line": list(zip(xs.tolist(), (weight * ys).tolist(), strict=True)),
            "handles": handles,
        }


def handle(
    index: int, axis: str, at: tuple[float, float], origin: float, per: float, reach: float
) -> dict[str, Any]:
    """Along its axis, the handle stands at `origin + per*number`."""
    found = {"index": index, "axis": axis, "x": at[0], "y": at[1]}
    # A chart is some four times as wide as it is tall, and a coarser step would make a drag jerk.
    step = step_within(reach / 4 if axis == "x" else reach)
    return found | {"origin": origin, "per": per, "step": step}


def step_within(reach: float) -> float:
    """A power of ten that is about a pixel of a drag."""
    return float(10.0 ** math.floor(math.log10(max(reach, 1e-30) / 50)))


def curves(term: Formula, numbers: Mapping[int, WrittenNumber], data: FormulaRows) -> list[Plot]:
    term = rewrite(as_names(term), lambda x: Number(x.value, x.span) if isinstance(x, Param) else x)
    subjects: dict[Formula, list[Corner]] = {}
    for subject, corners in _subjects(term):
        subjects.setdefault(subject, []).extend(corners)
    ranging = [x for x, corners in subjects.items() if corners or not data.is_few(x)]
    found = []
    for subject in (ranging or list(subjects)[-1:])[:_MOST_CURVES]:
        notes: list[str] = []
        shape = _swept(_alone(term, subject, data, notes), subject)
        held = {name: data.typical(name) for name in reads(shape) if name != _SWEPT}
        notes += [
            f"{name} at {x if isinstance(x, str) else short(x, 3)}" for name, x in held.items()
        ]
        scale = data.scale(subject, [each.place({}) for each in subjects[subject]])
        caption = f"with {', '.join(notes)}" if notes else ""
        found.append(Plot(subject, shape, scale, held, subjects[subject], numbers, caption))
    return found


def _subjects(formula: Formula) -> Iterator[tuple[Formula, list[Corner]]]:
    """What the formula responds to, and the numbers that are places along each."""
    if isinstance(formula, Name):
        yield formula, []
    if not isinstance(formula, Call):
        return
    name, moving = formula.function, [part for part in formula.args if reads(part)]
    numbers = [part for part in formula.args if isinstance(part, Number)]
    if name in ("abs", "max", "min") and len(moving) == 1 and not any(x.value for x in numbers):
        match moving[0]:
            case Call("+", (subject, Call("neg", (Number() as shift,)))):
                yield subject, [Corner(shift)]
                return
            case Call("+", (subject, Number() as shift)):
                yield subject, [Corner(shift, way=-1)]
                return
    is_first = len(moving) == 1 and moving[0] is formula.args[0]
    if (len(moving) == 1 and name in _ORDER) or (is_first and name in _WITH_PLACES):
        # Limits around a sum of curves say less than those curves do.
        inner = list(_subjects(moving[0])) if name in _LIMITS else []
        has_curves = any(corners for _, corners in inner) and len(inner) > 1
        yield from inner if has_curves else [(moving[0], [Corner(each) for each in numbers])]
    elif is_first and name in WITH_WIDTHS:
        corners = [Corner(numbers[0]), Corner(numbers[1], numbers[0])] if numbers[1:] else []
        yield moving[0], corners
    else:
        yield from (each for part in moving for each in _subjects(part))


def _alone(formula: Formula, subject: Formula, data: FormulaRows, notes: list[str]) -> Formula:
    """With each other factor at full strength, so that it hides nothing of the curve."""
    if not isinstance(formula, Call) or formula == subject or subject not in walk(formula):
        return formula
    parts = []
    for part in formula.args:
        if not (is_call(formula, "*", "and", "or") and reads(part)) or subject in walk(part):
            parts.append(_alone(part, subject, data, notes))
            continue
        level = 0.0 if formula.function == "or" else data.strength(part)
        is_test = is_condition(part, data.conditions)
        state = ("true" if level else "false") if is_test else f"at {short(level, 3)}"
        notes.append(f"{label(operands(part, 'pin')[0])} {state}")
        parts.append(Number(level, (-1, -1)))
    return Call(formula.function, tuple(parts))


def _swept(formula: Formula, subject: Formula) -> Formula:
    if formula == subject:
        return Name(_SWEPT)
    if not isinstance(formula, Call):
        return formula
    return Call(formula.function, tuple(_swept(part, subject) for part in formula.args))


def _peak(xs: Floats, ys: Floats, width: float) -> tuple[float, float]:
    """The middle of the first stretch where the curve is furthest from 0, clear of the edges."""
    top = np.abs(ys).argmax()
    is_level = np.append(np.isclose(ys[top:], ys[top]), False)
    x = (xs[top] + xs[top + is_level.argmin() - 1]) / 2
    inside = float(np.clip(x, xs[0] + width / 20, xs[-1] - width / 20))
    height = float(np.interp(inside, xs, ys))
    return (inside, height) if abs(height) > abs(ys[top]) / 2 else (float(x), float(ys[top]))
