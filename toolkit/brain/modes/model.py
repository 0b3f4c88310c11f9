"""Modes: an automaton says which mood the NPC is in, and scores say what it does there."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

from ...formula.printing import formula_text
from ...formula.tree import Formula, Number
from ..diagram import Arrow, Diagram, steps_from
from ..params.model import Setting, setting_words
from ..text.source import Key

SHEET_HEADINGS = ("mode", "to", "after", "when")
# What sheets and tables show for the lines under [transitions].
ANY_MODE = "(any mode)"


@dataclass(frozen=True)
class Transition:
    """It is taken once its mode has lasted for `after`, while `when` is true.

    With `latest`, the wait is drawn from `after` to that, each time that the mode begins.
    """

    to: str
    when: Formula | None = None
    after: Setting = 0.0
    latest: Setting | None = None

    @property
    def wait(self) -> list[Setting]:
        """As the file gives it: nothing, its length, or its two ends."""
        if self.latest is not None:
            return [self.after, self.latest]
        return [self.after] if self.after else []

    @property
    def wait_words(self) -> str:
        return " to ".join(map(setting_words, self.wait))

    @property
    def words(self) -> str:
        parts = [f"after {self.wait_words}"] if self.wait else []
        parts += [] if self.when is None else [f"when {formula_text(self.when)}"]
        return ", ".join(parts) or "at once"


@dataclass(frozen=True)
class Mode:
    """Each column has `scores` or `amounts` here. The first of `go` to hold wins."""

    scores: Mapping[str, Mapping[str, Formula]]
    go: tuple[Transition, ...] = ()
    amounts: Mapping[str, Formula] = field(default_factory=dict)


Modes = Mapping[str, Mode]
# The ways out of each mode, in the order in which they are tried. Under None, those out of any.
Ways = Mapping[str | None, tuple[Transition, ...]]


def ways_of(modes: Modes, from_any: tuple[Transition, ...] = ()) -> Ways:
    ways: dict[str | None, tuple[Transition, ...]] = {None: from_any} if from_any else {}
    return ways | {name: mode.go for name, mode in modes.items()}


def has_random_waits(ways: Ways) -> bool:
    return any(each.latest is not None for go in ways.values() for each in go)


def go_key(mode: str | None) -> Key:
    return ("transitions", "go") if mode is None else ("modes", mode, "go")


def mode_words(mode: str | None) -> str:
    return ANY_MODE if mode is None else mode


def only_action(scores: Mapping[str, Formula]) -> str | None:
    """The action of a mode that needs no scores."""
    return next(iter(scores)) if list(scores.values()) == [Number(0.0)] else None


def transition_guards(
    modes: Modes, from_any: tuple[Transition, ...] = ()
) -> Iterator[tuple[Key, Formula]]:
    for name, go in ways_of(modes, from_any).items():
        for index, each in enumerate(go):
            if each.when is not None:
                yield (*go_key(name), index, "when"), each.when


def transition_table(modes: Modes, ways: Ways) -> list[list[str]]:
    """A heading and a numbered line for each transition, as cells for a person to read."""
    lines, numbers = [["mode", "does", "", "goes to", "after", "when"]], count(1)
    for name, go in ways.items():
        first = [mode_words(name), "" if name is None else _does(modes[name])]
        lines += [[*first, "", "", "", ""]] * (not go)
        for each in go:
            when = "" if each.when is None else formula_text(each.when)
            lines.append([*first, str(next(numbers)), each.to, each.wait_words, when])
            first = ["", ""]
    return lines


def _does(mode: Mode) -> str:
    does = ", ".join(only_action(each) or "by scores" for each in mode.scores.values())
    return does or ("by amounts" if mode.amounts else "by scores")


def mode_diagram(ways: Ways) -> Diagram:
    modes = [name for name in ways if name is not None]
    moves = [(name, each) for name, go in ways.items() for each in go]
    arrows: dict[tuple[str | None, str], Arrow] = {}
    for number, (name, each) in enumerate(moves, start=1):
        arrows.setdefault((name, each.to), Arrow(name, each.to)).labels.append(
            f"{number}. {each.words}"
        )
    links = [(modes[0] if left is None else left, to) for left, to in arrows]
    steps: dict[str, int | None] = {**steps_from(modes[0], links)}
    return Diagram("modes", steps | {n: None for n in modes if n not in steps}, [*arrows.values()])
