"""A state diagram as SVG, with the states on a ring. Points are complex numbers."""

import cmath
import math
from typing import NamedTuple

from markupsafe import Markup
from rich.cells import cell_len, set_cell_size

from ..brain.diagram import Arrow, Diagram
from .rendering import tag

_INK, _ARROW, _CONTESTED = "#1c2430", "#596474", "#b35900"
_MOST_ARROWS, _MOST_LABELS = 1500, 60


class _Box(NamedTuple):
    centre: complex
    half_width: float

    def rim(self, towards: complex) -> complex:
        way = towards - self.centre
        return self.centre + way / max(abs(way.real) / (self.half_width + 3), abs(way.imag) / 17)


def state_diagram(diagram: Diagram, number: int) -> Markup:
    """`number` keeps the ids of a page's diagrams apart."""
    title, steps, arrows = diagram
    names = {state: _short(state) for state in steps}
    halves = {state: 11 + 3.8 * cell_len(name) for state, name in names.items()}
    radius = max(
        120.0, 24.0 * min(len(steps), 12), len(steps) * (max(halves.values()) + 5) / math.pi
    )
    boxes: dict[str | None, _Box] = {
        state: _Box(_on_ring(radius, at / len(steps)), halves[state])
        for at, state in enumerate(steps)
    }
    boxes[None] = _Box(0j, 42)
    shown = sorted(arrows, key=lambda arrow: -arrow.taught)[:_MOST_ARROWS]
    drawn = [_arrow(arrow, boxes, number, len(shown) <= _MOST_LABELS) for arrow in shown]
    parts = [*(line for line, _ in drawn), *(label for _, label in drawn)]
    for state, far in steps.items():
        colours = (_INK, "#fff") if far == 0 else ("#fff" if far is None else "#dcebf8", _INK)
        parts.append(_state(boxes[state], names[state], state, *colours))
    if any(arrow.source is None for arrow in shown):
        parts.append(_state(boxes[None], "any state", "Rows for any state", "#f4f6f9", _ARROW))
    width = round(max(abs(box.centre.real) + box.half_width for box in boxes.values())) + 90
    height = round(max(abs(box.centre.imag) for box in boxes.values())) + 80
    notes = {
        "The bold state is the start.": True,
        "Numbers are rows: point at an arrow to read them.": bool(shown),
        "A dashed arrow is contested.": any(each.is_contested for each in shown),
        "A hollow state cannot be reached.": None in steps.values(),
        f"Only the {_MOST_ARROWS:,} most taught arrows are drawn.": len(arrows) > len(shown),
    }
    note = " ".join(words for words, applies in notes.items() if applies)
    head = Markup(
        '<marker id="head{}" viewBox="0 0 10 10" refX="9" refY="5" markerWidth="9" '
        'markerHeight="9" markerUnits="userSpaceOnUse" orient="auto">{}</marker>'
    ).format(number, tag("path", d="M0 0L10 5L0 10z", fill=_ARROW))
    return tag("p", note, class_="note") + Markup(
        '<svg role="img" aria-label="State diagram of {0}" style="display:block;margin:auto" '
        'font-size="13" text-anchor="middle" width="{3}" viewBox="{1} {2} {3} {4}">{5}</svg>'
    ).format(title, -width, -height, 2 * width, 2 * height, head + Markup().join(parts))


def _on_ring(radius: float, turn: float) -> complex:
    point = cmath.rect(radius, math.pi + math.tau * turn)
    return complex(1.35 * point.real, point.imag)


def _short(name: str) -> str:
    return name if cell_len(name) <= 18 else set_cell_size(name, 17) + "…"


def _xy(*points: complex) -> str:
    return " ".join(f"{point.real:.1f} {point.imag:.1f}" for point in points)


def _state(box: _Box, name: str, title: str, fill: str, ink: str) -> Markup:
    x, y, half = box.centre.real, box.centre.imag, box.half_width
    frame = tag("rect", x=x - half, y=y - 14, width=2 * half, height=28, rx=9, stroke=_ARROW)
    return tag("g", frame, tag("text", name, x=x, y=y + 4.5, fill=ink), tip=title, fill=fill)


def _arrow(
    arrow: Arrow, boxes: dict[str | None, _Box], number: int, is_labelled: bool
) -> tuple[Markup, Markup]:
    """The line and its label, which is drawn over all lines."""
    source, target = boxes[arrow.source], boxes[arrow.target]
    if arrow.source == arrow.target:
        out = source.centre / abs(source.centre)
        ends = [source.rim(source.centre + out * cmath.rect(1, turn)) for turn in (-0.45, 0.45)]
        bends = [ends[0] + 44 * out * cmath.rect(1, -0.5), ends[1] + 44 * out * cmath.rect(1, 0.5)]
        path = f"M{_xy(ends[0])}C{_xy(*bends, ends[1])}"
        spot = (ends[0] + ends[1] + 3 * sum(bends)) / 8 + 14 * out
    else:
        way, middle = target.centre - source.centre, (source.centre + target.centre) / 2
        # Each bends to its own right, which parts opposite arrows and clears the ring's centre.
        bend = middle + 1j * way * (0.0 if arrow.source is None else 0.1)
        if arrow.source is not None and abs(middle + bend) / 2 < 50:
            bend = middle + 1j * way * 100 / abs(way)
        start, end = source.rim(bend), target.rim(bend)
        path = f"M{_xy(start)}Q{_xy(bend, end)}"
        spot = 0.36 * start + 0.48 * bend + 0.16 * end
    colour, dashes = (_CONTESTED, "5 4") if arrow.is_contested else (_ARROW, "none")
    title = "\n".join([f"{arrow.source or 'any state'} → {arrow.target}", *arrow.labels[:30]])
    line = Markup(
        '<path d="{}" fill="none" stroke="{}" stroke-width="1.4" stroke-dasharray="{}" '
        'opacity="{}" marker-end="url(#head{})"><title>{}</title></path>'
    ).format(path, colour, dashes, 1 if is_labelled else 0.55, number, title)
    rows = [label.partition(".")[0] if "." in label else "else" for label in arrow.labels]
    label = Markup(
        '<text x="{:.1f}" y="{:.1f}" fill="{}" font-size="12" font-weight="600" stroke="#fff" '
        'stroke-width="5" paint-order="stroke"><title>{}</title>{}</text>'
    ).format(spot.real, spot.imag + 4, colour, title, ", ".join(rows[:3]) + "…" * (len(rows) > 3))
    return line, label if is_labelled else Markup()
