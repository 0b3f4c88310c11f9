"""Modes: an automaton says which mood the NPC is in, and scores say what it does there."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...formula.evaluation import Words
from ...formula.printing import formula_text
from ...formula.tree import Formula, Number
from ..diagram import Arrow, Diagram, steps_from
from ..params.model import Setting, setting_words
from ..text.source import Key

SHEET_HEADINGS = ("mode", "to", "after", "when")


@dataclass(frozen=True)
class Transition:
    """It is taken once its mode has lasted for `after`, while `when` is true."""

    to: str
    when: Formula | None = None
    after: Setting = 0.0

    @property
    def words(self) -> str:
        parts = [f"after {setting_words(self.after)}"] * bool(self.after)
        parts += [] if self.when is None else [f"when {formula_text(self.when)}"]
        return ", ".join(parts) or "at once"


@dataclass(frozen=True)
class Mode:
    """Each column has `scores` or `amounts` here. The first of `go` to hold wins."""

    scores: Mapping[str, Mapping[str, Formula]]
    go: tuple[Transition, ...] = ()
    amounts: Mapping[str, Formula] = field(default_factory=dict)


Modes = Mapping[str, Mode]


def mode_codes(modes: tuple[str, ...], column: Floats | Words | None, rows: int) -> Ints:
    """Each row's place among the modes. A state that names none is in the first."""
    if not isinstance(column, Words):
        return np.zeros(rows, dtype=np.intp)
    return np.array([modes.index(name) for name in column.labels])[column.codes]


def rows_in_force(mode: str | None, modes: tuple[str, ...], own: Container[str], at: Ints) -> Bools:
    """Where a mode's `own` formulas count, or for None the usual ones. `at` is `mode_codes`."""
    return np.array([name not in own if mode is None else name == mode for name in modes])[at]


def only_action(scores: Mapping[str, Formula]) -> str | None:
    """The action of a mode that needs no scores."""
    return next(iter(scores)) if list(scores.values()) == [Number(0.0)] else None


def transition_guards(modes: Modes) -> Iterator[tuple[Key, Formula]]:
    for name, mode in modes.items():
        for index, each in enumerate(mode.go):
            if each.when is not None:
                yield ("modes", name, "go", index, "when"), each.when


def transition_table(modes: Modes) -> list[list[str]]:
    """A heading and a numbered line for each transition, as cells for a person to read."""
    lines, numbers = [["mode", "does", "", "goes to", "after", "when"]], count(1)
    for name, mode in modes.items():
        does = ", ".join(only_action(each) or "by scores" for each in mode.scores.values())
        first = [name, does or ("by amounts" if mode.amounts else "by scores")]
        lines += [[*first, "", "", "", ""]] * (not mode.go)
        for each in mode.go:
            after = setting_words(each.after) if each.after else ""
            when = "" if each.when is None else formula_text(each.when)
            lines.append([*first, str(next(numbers)), each.to, after, when])
            first = ["", ""]
    return lines


def mode_diagram(modes: Modes) -> Diagram:
    moves = [(name, each) for name, mode in modes.items() for each in mode.go]
    arrows: dict[tuple[str, str], Arrow] = {}
    for number, (name, each) in enumerate(moves, start=1):
        arrows.setdefault((name, each.to), Arrow(name, each.to)).labels.append(
            f"{number}. {each.words}"
        )
    steps: dict[str, int | None] = {**steps_from(next(iter(modes)), arrows)}
    return Diagram("modes", steps | {n: None for n in modes if n not in steps}, [*arrows.values()])
