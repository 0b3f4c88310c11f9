"""The [amounts] of a brain file, and their controls."""

from collections.abc import Iterable, Mapping

from ...formula.checking import Scope
from ...formula.tree import Formula
from ..params.model import extremes
from ..text.reader import Reader
from ..text.source import Key
from ..text.toml import formula_entry, key_text, setting_text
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


def read_easing(reader: Reader, names: Iterable[str]) -> dict[str, Easing]:
    """The controls of each amount that has any."""
    found = {}
    for name in names:
        key = ("controls", name)
        stated = {word: reader.setting((*key, word)) or 0.0 for word in _CONTROLS}
        for word in reader.table(key, _CONTROLS).keys() & stated.keys():
            least = extremes(stated[word])[0]
            if least < _LEAST and (word == "rate" or least):
                reader.misfit((*key, word), stated[word], "must be above 0", "For none, remove it.")
        found[name] = Easing(**stated)
    return {name: each for name, each in found.items() if each}


def amount_lines(amounts: Mapping[str, Formula]) -> list[str]:
    entries = [formula_entry(name, formula) for name, formula in amounts.items()]
    return ["# How much: each is a number for the game.", "[amounts]", *entries, ""]


def easing_lines(easing: Easing) -> list[str]:
    return [f"{word} = {setting_text(value)}" for word, value in vars(easing).items() if value]


def easing_legend(name: str) -> list[str]:
    return [
        f"# Under [controls.{key_text(name)}] you may set smoothing = 3 (steps to go 63% of the",
        "#   way to a new value), and rate = 0.1 (the most that it may change in a step).",
    ]
