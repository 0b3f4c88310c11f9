"""One moment of a move from above: the things around the NPC, and each direction's score."""

import math
from collections.abc import Iterator

import numpy as np
from markupsafe import Markup

from ..analysis.playthrough import Playthrough
from ..analysis.words import short
from ..brain.moves.model import Move
from ..formula.evaluation import evaluate, take
from ..formula.timers import NEVER
from ..formula.tree import reads
from ..logs.labels import match_actions

# In the picture's units, from its middle: the longest spoke, the farthest thing, and the edge.
_SPOKE, _FARTHEST, _EDGE = 52, 135, 150
_COLOURS = ("#d1495b", "#2a9d8f", "#b5830f", "#8e6bbf", "#6b7785")
_NPC, _OTHER = "#2f6fde", "#8792a1"


def move_sections(play: Playthrough) -> list[tuple[str, Markup]]:
    """For the report: three moments of each move, spread over the log."""
    about = Markup(
        '<p class="note">A longer spoke has a higher score. The NPC takes the blue one, and the '
        'player took the one with a ring.</p><div class="maps">{}</div>'
    )
    figure, found = Markup("<figure><figcaption>Row {:,}</figcaption>{}</figure>"), []
    for name, move in play.brain.outputs_of(Move).items():
        moments = dict.fromkeys(len(play.log) * quarter // 4 for quarter in (1, 2, 3))
        figures = (figure.format(play.rows[at], from_above(play, move, at)) for at in moments)
        found.append((f"{name}, from above", about.format(Markup().join(figures))))
    return found


def from_above(play: Playthrough, move: Move, at: int) -> Markup:
    ways, movement = move.expansion.ways, move.movement
    down = -1 if any(y * movement.on_screen(name)[1] < 0 for name, (_, y) in ways.items()) else 1
    scores = move.rate(take(play.values, np.array([at])), 1)[: len(ways), 0]
    shares = (scores - scores.min()) / (np.ptp(scores) or 1)
    taken = play.answers[move.name][at]
    logged = match_actions(play.log.column(move.name), move.actions)[at]
    edge = Markup(
        '<rect x="{0}" y="{0}" width="{1}" height="{1}" rx="8" fill="none" stroke="#d5dae2"/>'
    )
    parts, things = [edge.format(-_EDGE, 2 * _EDGE)], list(_things(play, move, at))
    reach = max((math.hypot(x, y) for _, x, y in things), default=0) or 1
    kinds = list(dict.fromkeys(name for name, _, _ in things))
    for name, x, y in things:
        # Near things keep their bearing, but stand clear of the spokes.
        length = math.hypot(x, y)
        scale = (_SPOKE + 30 + (_FARTHEST - _SPOKE - 30) * length / reach) / (length or 1)
        colour = _COLOURS[kinds.index(name) % len(_COLOURS)]
        parts.append(
            _dot(x * scale, down * y * scale, 5, colour, f"{name}, {short(length, 3)} away")
        )
    for line, name in enumerate(kinds[: len(_COLOURS)]):
        parts.append(
            _label(6 - _EDGE, 12 * line - _EDGE + 15, f"● {name}", _COLOURS[line], "start")
        )
    for index, (name, (x, y)) in enumerate(ways.items()):
        length, colour = 16 + (_SPOKE - 16) * shares[index], _NPC if index == taken else _OTHER
        x, y, score = x * length, down * y * length, short(float(scores[index]), 2)
        line_to = Markup('<path d="M0 0L{:.1f} {:.1f}" stroke="{}" stroke-width="2"/>')
        parts += [line_to.format(x, y, colour), _dot(x, y, 3.5, colour, f"{name}: {score}")]
        if index == logged:
            ring = Markup('<circle cx="{:.1f}" cy="{:.1f}" r="7" fill="none" stroke="#1c2430"/>')
            parts.append(ring.format(x, y))
        if not (x or y):
            parts.append(_label(_EDGE - 6, _EDGE - 7, f"{name} {score}", colour, "end"))
        elif len(ways) < 12 or index in (taken, logged) or not index % 2:
            out = (_SPOKE + 17) / length
            parts.append(_label(x * out, y * out + 4, score, colour, "middle"))
    frame = Markup(
        '<svg viewBox="{0} {0} {1} {1}" font-size="11" role="img" aria-label="{2}">{3}</svg>'
    )
    return frame.format(-_EDGE, 2 * _EDGE, f"{move.name} from above", Markup().join(parts))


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


def _dot(x: float, y: float, radius: float, colour: str, tip: str) -> Markup:
    dot = Markup('<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}"><title>{}</title></circle>')
    return dot.format(x, y, radius, colour, tip)


def _label(x: float, y: float, text: str, colour: str, anchor: str) -> Markup:
    label = Markup('<text x="{:.1f}" y="{:.1f}" fill="{}" text-anchor="{}">{}</text>')
    return label.format(x, y, colour, anchor, text)
