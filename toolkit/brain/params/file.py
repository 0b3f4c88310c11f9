"""The [params] and [variants] of a brain file."""

from collections.abc import Iterator

from ...formula.printing import number_text
from ...formula.tree import Param
from ..model import Brain
from ..text.reader import Reader
from ..text.source import Problem
from ..text.toml import key_text, number_entries, param_entry, section
from .model import Params, Variants, no_such, range_text

NOTE = "# Knobs: numbers that the game may set for each NPC."
_KEYS = ("value", "min", "max")


def read_params(reader: Reader) -> dict[str, Param]:
    return {name: _param(reader, name) for name in reader.table(("params",))}


def _param(reader: Reader, name: str) -> Param:
    key, known = ("params", name), len(reader.problems)
    entry = reader.table(key, _KEYS) if isinstance(reader.raw(key), dict) else {}
    value, low, high = (reader.number((*key, word)) or 0.0 for word in _KEYS)
    knob = Param(name, value, low, high)
    if len(reader.problems) > known:
        pass
    elif len(entry) < len(_KEYS):
        example = param_entry(Param(name, 0.5, 0, 1))
        reader.complain(key, f"A knob has a value and a range, as in {example}.")
    elif low >= high:
        reader.complain((*key, "min"), f"The min of `{name}` must be below its max.")
    elif not low <= value <= high:
        reader.complain((*key, "value"), _outside(knob, value))
    # Whatever reads a faulty knob has nothing more to complain of.
    return knob if len(reader.problems) == known else Param(name, 1, 1, 1)


def _outside(knob: Param, value: float) -> str:
    return (
        f"{number_text(value)} is outside the range of `{knob.name}`, {range_text(knob)}. "
        "Change it, or widen the range."
    )


def read_variants(reader: Reader) -> dict[str, dict[str, float]]:
    found: dict[str, dict[str, float]] = {}
    for variant, entry in reader.table(("variants",)).items():
        key, found[variant] = ("variants", variant), {}
        if not isinstance(entry, dict):
            reader.complain(key, "Name the variant in the heading, as in [variants.easy].")
            continue
        if not entry:
            reader.complain(key, "This variant sets nothing. Add a line KNOB = NUMBER.")
        for name in entry:
            knob = reader.params.get(name)
            if knob is None:
                reader.complain((*key, name), no_such("knob", name, reader.params))
            elif (value := reader.number((*key, name))) is not None:
                found[variant][name] = value
                if knob.minimum < knob.maximum and not knob.minimum <= value <= knob.maximum:
                    reader.complain((*key, name), _outside(knob, value))
    return found


def clashes(brain: Brain) -> Iterator[Problem]:
    kinds = {
        "an input": brain.inputs,
        "a feature": brain.features,
        "a memory": brain.memory,
        "a list, a pick or one of their fields": brain.crowd.inputs,
        "an action column": brain.output_names,
    }
    for name in brain.params:
        for kind in [kind for kind, names in kinds.items() if name in names][:1]:
            yield Problem(("params", name), f"`{name}` is {kind} already. Rename the knob.")


def param_lines(params: Params, variants: Variants) -> list[str]:
    lines = section("params", [*map(param_entry, params.values())], NOTE)
    for variant, values in variants.items():
        lines += section(f"variants.{key_text(variant)}", number_entries(values))
    return lines
