"""Candidate columns from a list with positions: who is nearest, where, and how fast they close."""

from collections.abc import Iterator, Mapping

import numpy as np

from ...brain.inputs import Input
from ...brain.picks.model import Crowd, Pick
from ...brain.picks.scene import Scene
from ...formula.tree import Formula, Name, Number, Text, call, negated, reads, total
from ...logs.names import axis_of, words_of
from ...logs.wording import listed, shown
from ..training import TrainingSet
from .lines import Line, arrows, lines

# A text with no more values than this has a test for each.
_KINDS = 4


def main_lines(training: TrainingSet, crowd: Crowd, scene: Scene) -> dict[str, Line]:
    """For each list with positions, the line from the character to its members.

    Of two planes, the ground is the one in which they are most spread out.
    """

    def spread(line: Line) -> float:
        offsets = arrows(scene, line.among, line.sight.offset)
        return float(np.minimum(offsets.real.std(), offsets.imag.std())) if len(offsets) else 0.0

    firsts: dict[tuple[str, str], Line] = {}
    for line in (each for each in lines(training, crowd) if each.among):
        firsts.setdefault((line.among, line.sight.plane), line)
    found: dict[str, Line] = {}
    for line in sorted(firsts.values(), key=spread):
        other = found.get(line.among)
        found[line.among] = line._replace(height=other and other.sight.offset[1])
    return found


def list_note(line: Line, is_echo: bool) -> str:
    own = reads(total(line.sight.start))
    place = f"positions, as seen from {listed(own)}" if own else "offsets from the player"
    note = f"{shown(line.among)} is a list with {place}."
    return note + " It seems to hold the player's own shots, which are left out." * is_echo


def nearest_distances(
    line: Line, fields: Mapping[str, Input], is_echo: bool
) -> Iterator[tuple[str, Formula]]:
    """The distance to the nearest of all, and to the nearest that passes each test.

    Of a list that `is_echo`, only those count that cannot be the character's own shots.
    """
    tests: dict[str, Formula] = {}
    for short, each in fields.items():
        if each.kind == "bool":
            tests |= {short: Name(each.name), f"not_{short}": call("not", Name(each.name))}
        elif len(each.values) <= _KINDS:
            tests |= {value: call("==", Name(each.name), Text(value)) for value in each.values}
    if is_echo:
        tests = {}
    else:
        yield f"nearest_{line.among}_distance", call("least", line.distance)
    if line.approach:
        tests["closing"] = call(">", line.approach, Number(0.0))
    for word, test in tests.items():
        yield f"nearest_{word}_{line.among}_distance", call("least", line.distance, test)


def nearest_pick(line: Line) -> Pick:
    return Pick(f"nearest_{line.among}", line.among, negated(line.distance), is_output=False)


def seen_from_here(line: Line, pick: str) -> Iterator[tuple[str, Formula]]:
    """Where the picked member is, and how fast it closes. Its distance and turn follow."""
    for axis, part in zip(line.sight.plane, line.sight.offset, strict=True):
        yield f"{pick}_d{axis}", call("*", Name(pick), line.of_pick(pick, part))
    if line.closing_speed:
        yield f"{pick}_closing_speed", line.of_pick(pick, line.closing_speed)


def along_axes(fields: Mapping[str, Input]) -> set[str]:
    """The full names of the fields that are one axis of a vector. Alone they mean little."""
    return {n for n, words in words_of([x.name for x in fields.values()]).items() if axis_of(words)}
