"""Knobs: the numbers that a game may set for each NPC, and the variants that set several."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass, replace
from numbers import Real
from typing import Any

from ...errors import OptionError, suggest
from ...formula.printing import number_text
from ...formula.tree import Formula, Name, Param, rewrite
from ..text.source import Source

Params = Mapping[str, Param]
Variants = Mapping[str, Mapping[str, float]]
# A control's number, or the knob that stands for it. A knob counts as set even while it is at 0.
Setting = float | Param


def extremes(setting: Setting) -> tuple[float, float]:
    return (setting.minimum, setting.maximum) if isinstance(setting, Param) else (setting, setting)


def range_text(knob: Param) -> str:
    return f"{number_text(knob.minimum)} to {number_text(knob.maximum)}"


def setting_words(setting: Setting) -> str:
    return setting.name if isinstance(setting, Param) else number_text(setting)


def no_such(kind: str, name: str, known: Mapping[str, object]) -> str:
    section = "params" if kind == "knob" else "variants.NAME"
    advice = suggest(name, known) if known else f"Add it under [{section}]."
    return f"The brain has no {kind} `{name}`. {advice}"


def in_full(params: Params, variants: Variants) -> Variants:
    """Each with every knob that any of them sets, so that none leaves anything to the next."""
    varied = {name for each in variants.values() for name in each}
    usual = {name: each.value for name, each in params.items() if name in varied}
    return {name: {**usual, **values} for name, values in variants.items()}


def knob_table(params: Params, variants: Variants) -> list[list[str]]:
    """A heading, and then a line for each knob."""
    lines = [["knob", "value", "range", *variants]]
    for name, knob in params.items():
        theirs = (number_text(each[name]) if name in each else "" for each in variants.values())
        lines.append([name, number_text(knob.value), range_text(knob), *theirs])
    return lines


def chosen_values(
    params: Params, variants: Variants, variant: str | None, values: Mapping[str, float]
) -> dict[str, float]:
    """The variant's values, and then the others, as far as they are new."""
    if variant is not None and variant not in variants:
        raise OptionError(no_such("variant", variant, variants))
    for name, value in values.items():
        if name not in params:
            raise OptionError(no_such("knob", name, params))
        if not (isinstance(value, Real) and params[name].minimum <= value <= params[name].maximum):
            raise OptionError(
                f"`{name}` cannot be {value!r}. Give a number from {range_text(params[name])}, "
                "or widen its range under [params]."
            )
    given = {**({} if variant is None else variants[variant]), **values}
    return {name: float(value) for name, value in given.items() if value != params[name].value}


def with_knobs(formula: Formula, params: Params) -> Formula:
    """A formula as parsed, with each knob in place of its name."""

    def known(node: Formula) -> Formula:
        if isinstance(node, Name) and node.name in params:
            return replace(params[node.name], span=node.span)
        return node

    return rewrite(formula, known) if params else formula


def turned(part: Any, values: Mapping[str, float]) -> Any:
    """Any part of a brain, with these values wherever their knobs stand in it."""
    return _changed(part, lambda knob: replace(knob, value=values.get(knob.name, knob.value)))


def knobs_in(part: Any) -> set[str]:
    found: list[Param] = []
    _changed(part, found.append)
    return {each.name for each in found}


def _changed(part: Any, change: Callable[[Param], object]) -> Any:
    if isinstance(part, Param):
        return change(part)
    if isinstance(part, dict):
        return {key: _changed(each, change) for key, each in part.items()}
    if type(part) is tuple:
        return tuple(_changed(each, change) for each in part)
    if is_dataclass(part) and not isinstance(part, type):
        names = (each.name for each in fields(part) if each.init)
        return replace(part, **{name: _changed(getattr(part, name), change) for name in names})
    return part


def retyped(source: Source, values: Mapping[str, float]) -> Source:
    """The file with these values under [params]."""
    text = source.text
    spans = {source.places["params", name, "value"].value: each for name, each in values.items()}
    for start, end in sorted(spans, reverse=True):
        text = text[:start] + number_text(spans[start, end]) + text[end:]
    return Source(source.path, text)
