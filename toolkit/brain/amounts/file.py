"""The [amounts] of a brain file, and their controls."""

from collections.abc import Mapping, Sequence

from ...errors import suggest
from ...formula.checking import Scope
from ...formula.printing import formula_text, number_text
from ...formula.tree import Formula
from ..params.model import extremes
from ..text.reader import Reader
from ..text.source import Key
from ..text.toml import key_text, setting_text, string_text
from .circle import UNITS, Circle, circle_of
from .model import Easing

_CONTROLS = ("smoothing", "rate")
_LEAST = 1e-9


def amount_names(reader: Reader) -> list[str]:
    """Each column that is a number, in or outside a mode, before anything is checked."""
    modes = (name for name, each in reader.table(("modes",)).items() if isinstance(each, dict))
    keys = [("amounts",), *(("modes", name, "amounts") for name in modes)]
    return list(dict.fromkeys(name for key in keys for name in reader.table(key)))


def read_amounts(reader: Reader, key: Key, scope: Scope) -> dict[str, Formula]:
    return {name: reader.formula((*key, name), scope) for name in reader.table(key)}


def read_easing(
    reader: Reader,
    amounts: Mapping[str, Sequence[Formula]],
    features: Mapping[str, Formula],
    scope: Scope,
) -> dict[str, Easing]:
    """The controls of each amount that has any. `amounts` has its formulas in all modes."""
    found = {}
    for name, formulas in amounts.items():
        key = ("controls", name)
        stated = {word: reader.setting((*key, word)) or 0.0 for word in _CONTROLS}
        for word in (
            table := reader.table(key, (*_CONTROLS, "when", "angle", "from"))
        ).keys() & stated:
            least = extremes(stated[word])[0]
            if least < _LEAST and (word == "rate" or least):
                reader.misfit((*key, word), stated[word], "must be above 0", "For none, remove it.")
        when = reader.condition((*key, "when"), scope) if "when" in table else None
        # Features with mistakes may read each other in a circle.
        plain = {circle_of(each, {} if reader.problems else features) for each in formulas}
        circle = _circle(reader, key, plain.pop() if len(plain) == 1 else None)
        found[name] = Easing(**stated, when=when, circle=circle)
    return {name: each for name, each in found.items() if each != Easing()}


def _circle(reader: Reader, key: Key, plain: Circle | None) -> Circle | None:
    """The stated unit and range of an angle, or else those that its formulas show."""
    unit, low = reader.raw((*key, "angle")), reader.number((*key, "from"))
    if unit is False:
        plain = None
    elif isinstance(unit, str) and unit in UNITS:
        plain = Circle.signed(unit)
    elif unit is not None:
        advice = suggest(str(unit), UNITS)
        reader.complain((*key, "angle"), f"`angle` is a unit, or false. {advice}")
        return None
    if low is not None and plain is None:
        reader.complain(
            (*key, "from"), '`from` is where an angle\'s range starts. Add angle = "degrees".'
        )
    return plain if low is None or plain is None else plain._replace(low=low)


def easing_lines(easing: Easing) -> list[str]:
    lines = []
    if circle := easing.circle:
        lines.append(f"angle = {string_text(circle.unit)}")
        if circle != Circle.signed(circle.unit):
            lines.append(f"from = {number_text(circle.low)}")
    if easing.when is not None:
        lines.append(f"when = {string_text(formula_text(easing.when))}")
    stated = {word: getattr(easing, word) for word in _CONTROLS}
    return lines + [f"{word} = {setting_text(value)}" for word, value in stated.items() if value]


def easing_legend(name: str) -> list[str]:
    return [
        f"# Under [controls.{key_text(name)}] you may set smoothing = 3 (steps to go 63% of the",
        "#   way to a new value), and rate = 0.1 (the most that it may change in a step).",
    ]
