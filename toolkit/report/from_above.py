"""One moment of a move from above: the things around the NPC, and each direction's score."""

import math
from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np
from markupsafe import Markup

from ..analysis.playthrough import Playthrough
from ..analysis.words import short
from ..brain.moves.model import Move
from ..formula.evaluation import evaluate, take
from ..formula.timers import NEVER
from ..formula.tree import reads
from ..logs.labels import match_actions
from .rendering import tag

# In the picture's units, from its middle: the longest spoke, the farthest thing, and the edge.
_SPOKE, _FARTHEST, _EDGE = 52, 135, 150
_COLOURS = ("#d1495b", "#2a9d8f", "#b5830f", "#8e6bbf", "#6b7785")
_NPC, _OTHER = "#2f6fde", "#8792a1"
_ABOUT = (
    "A longer spoke has a higher score. The NPC takes the blue one, and the player took the one "
    "with a ring."
)


def move_sections(play: Playthrough) -> Iterator[tuple[str, Markup]]:
    """For the report: three moments of each move, spread over the log."""
    moments = dict.fromkeys(len(play.log) * quarter // 4 for quarter in (1, 2, 3))
    for name, move in play.brain.outputs_of(Move).items():
        figures = (
            tag("figure", tag("figcaption", f"Row {play.rows[at]:,}"), from_above(play, move, at))
            for at in moments
        )
        about = tag("p", _ABOUT, class_="note")
        yield f"{name}, from above", about + tag("div", *figures, class_="maps")


def from_above(play: Playthrough, move: Move, at: int) -> Markup:
    ways, movement = move.expansion.ways, move.movement
    down = -1 if any(y * movement.on_screen(name)[1] < 0 for name, (_, y) in ways.items()) else 1
    scores = move.rate(take(play.values, np.array([at])), 1)[: len(ways), 0]
    shares = (scores - scores.min()) / (np.ptp(scores) or 1)
    taken = play.answers[move.name][at]
    column = play.log.columns.get(move.name)
    logged = None if column is None else match_actions(column, move.actions)[at]
    square: dict[str, Any] = {"x": -_EDGE, "y": -_EDGE, "width": 2 * _EDGE, "height": 2 * _EDGE}
    parts = [tag("rect", rx=8, fill="none", stroke="#d5dae2", **square)]
    things = list(_things(play, move, at))
    reach = max((math.hypot(x, y) for _, x, y in things), default=0) or 1
    colours = dict(zip(dict.fromkeys(name for name, _, _ in things), cycle(_COLOURS)))
    for name, x, y in things:
        # Near things keep their bearing, but stand clear of the spokes.
        length = math.hypot(x, y)
        scale = (_SPOKE + 30 + (_FARTHEST - _SPOKE - 30) * length / reach) / (length or 1)
        x, y, tip = x * scale, down * y * scale, f"{name}, {short(length, 3)} away"
        parts.append(tag("circle", tip=tip, cx=x, cy=y, r=5, fill=colours[name]))
    for line, (name, colour) in enumerate([*colours.items()][: len(_COLOURS)]):
        parts.append(_label(6 - _EDGE, 12 * line - _EDGE + 15, f"● {name}", colour, "start"))
    for index, (name, (x, y)) in enumerate(ways.items()):
        length, colour = 16 + (_SPOKE - 16) * shares[index], _NPC if index == taken else _OTHER
        x, y, score = x * length, down * y * length, short(float(scores[index]), 2)
        parts.append(tag("line", x2=x, y2=y, stroke=colour, stroke_width=2))
        parts.append(tag("circle", tip=f"{name}: {score}", cx=x, cy=y, r=3.5, fill=colour))
        if index == logged:
            parts.append(tag("circle", cx=x, cy=y, r=7, fill="none", stroke="#1c2430"))
        if not (x or y):
            parts.append(_label(_EDGE - 6, _EDGE - 7, f"{name} {score}", colour, "end"))
        elif len(ways) < 12 or index in (taken, logged) or not index % 2:
            out = (_SPOKE + 17) / length
            parts.append(_label(x * out, y * out + 4, score, colour, "middle"))
    box, title = " ".join(map(str, square.values())), f"{move.name} from above"
    return tag("svg", *parts, viewBox=box, font_size=11, role="img", aria_label=title)


def _things(play: Playthrough, move: Move, at: int) -> Iterator[tuple[str, float, float]]:
    """Whatever the score points at, with its offset."""
    around, state = move.expansion.surroundings, take(play.values, np.array([at]))
    for name in dict.fromkeys(x.removesuffix(".distance") for x in reads(move.movement.score)):
        members = [each[name] for each in around.groups.get(name, ())] or [name]
        for place in (move.expansion.offset(x) for x in members if x in around.offsets):
            values, count = state, 1
            if not play.brain.used >= {x for each in place for x in reads(each)}:
                continue
            if name in around.crowd.lists:
                own = np.flatnonzero(play.scene.lists[name].rows == at)
                values, count = take(play.scene.for_each(name, place), own), len(own)
            found = zip(*(evaluate(each, values, count).tolist() for each in place), strict=True)
            yield from ((name, x, y) for x, y, distance in found if distance < NEVER)


def _label(x: float, y: float, text: str, colour: str, anchor: str) -> Markup:
    return tag("text", text, x=x, y=y, fill=colour, text_anchor=anchor)
