"""Games side by side, as one SVG that loops without a script."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import groupby

from ..export.sealing import sealed_markup
from ..games.game import Choice, Rules, Sprite

STEPS_A_SECOND = 10
_PANEL, _GAP, _TITLE = 420, 12, 30
# The last picture stays for this many steps before the loop starts again.
_REST = 15

Frames = Sequence[Sequence[Sprite]]


def replay_svg(rules: Rules, seed: int, games: Mapping[str, Iterable[Choice]]) -> str:
    """A titled panel for each list of choices, all made in the game with this seed."""
    films = {title: _film(rules, seed, choices) for title, choices in games.items()}
    steps = max(map(len, films.values())) + _REST
    scale = _PANEL / rules.picture_size[0]
    width = len(films) * (_PANEL + _GAP) + _GAP
    height = round(rules.picture_size[1] * scale) + _TITLE + _GAP
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="14">',
        f'<rect width="{width}" height="{height}" rx="6" fill="#0d1117"/>',
    ]
    for index, (title, frames) in enumerate(films.items()):
        left = _GAP + index * (_PANEL + _GAP)
        lines += [
            f'<text x="{left}" y="20" fill="#e6edf3">{escape(title)}</text>',
            f'<g transform="translate({left} {_TITLE}) scale({scale:.4f})">',
            '<rect width="{}" height="{}" fill="#1c2128"/>'.format(*rules.picture_size),
            *(_shape(history, steps) for history in zip(*frames, strict=True)),
            "</g>",
        ]
    return sealed_markup("\n".join([*lines, "</svg>\n"]))


def _film(rules: Rules, seed: int, choices: Iterable[Choice]) -> Frames:
    game = rules.start(seed)
    frames = [game.picture()]
    for choice in choices:
        game.act(choice)
        frames.append(game.picture())
    return frames


def _shape(history: Sequence[Sprite], steps: int) -> str:
    tracks = {
        name: [f"{getattr(shape, name):.0f}" for shape in history]
        for name in ("x", "y", "width", "height")
    }
    tracks["fill"] = [shape.colour for shape in history]
    start = " ".join(f'{name}="{values[0]}"' for name, values in tracks.items())
    changes = [_track(name, each, steps) for name, each in tracks.items() if len(set(each)) > 1]
    rounding = ' rx="999"' * (history[0].kind == "disc")
    return f"<rect {start}{rounding}>{''.join(changes)}</rect>"


def _track(name: str, values: Sequence[str], steps: int) -> str:
    """A value for every step, or only for each change if that is shorter."""
    every = ";".join([*values, *[values[-1]] * (steps - len(values))])
    changes = [next(same) for _, same in groupby(enumerate(values), key=lambda pair: pair[1])]
    times = ";".join(f"{step / steps:.4f}" for step, _ in changes)
    sparse = ";".join(value for _, value in changes)
    timeline = min(f'values="{every}"', f'values="{sparse}" keyTimes="{times}"', key=len)
    return (
        f'<animate attributeName="{name}" dur="{steps / STEPS_A_SECOND:g}s" calcMode="discrete" '
        f'repeatCount="indefinite" {timeline}/>'
    )
