"""Vectors, such as Unity's (1.0, 2.0, 3.0), as one column for each axis."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .log import Column
from .spelling import GAPS

INNER = "\x1f"

_POINTED = r"[-+\u2212]?(?:\d[\d.]*(?:e[-+]?\d+)?|nan|inf(?:inity)?|∞)"
# With decimal commas, only the space tells the axes apart: (1,5, 2,0).
_SPACED = _POINTED.replace(r"[\d.]*", r"[\d.]*(?:,\d+)?")
# A cell's shape is the cell with a # for each number.
_LIST = r" *#f?(?:, *#f?){1,3} *"
_TYPE = r"[\w.]*(?:vec|float|double|int|half|quat|rgb|colou?r)\w*"
_ROUND = re.compile(rf"<?(?:{_TYPE})?\({_LIST}\)>?", re.IGNORECASE)
_OTHER = re.compile(rf"\[{_LIST}\]|<{_LIST}>|#(?:, #){{1,2}}|[({{]?(?:\w+[:=] ?#,? ?){{2,4}}[)}}]?")
_ROTATION = {("p", "y", "r"): ("pitch", "yaw", "roll")}

_INSIDE = r"(?:[A-Za-z]+[:=] ?)?(?:[-+\d]|NaN|Inf)[-+\w.,:= ]{0,200}"
_BARE = re.compile(rf"\({_INSIDE}(?:\)|$)|\[{_INSIDE}\]|<{_INSIDE}>|\{{{_INSIDE}\}}", re.MULTILINE)


def protect_vectors(text: str, separator: str) -> str:
    """Engines write vectors without quotes, so INNER stands in for each separator inside one."""
    if separator not in ", " or not any(bracket in text for bracket in "([<{"):
        return text
    return _BARE.sub(lambda vector: vector[0].replace(separator, INNER), text)


@dataclass(frozen=True)
class Notation:
    axes: Sequence[str]
    pattern: re.Pattern[str]

    def split(self, block: Column) -> list[Column]:
        """A cell that is no such vector goes whole into each axis, to be a gap or a stray word."""
        found = zip(block.labels, map(self.pattern.fullmatch, block.labels), strict=True)
        rows = [vector.groups() if vector else [cell] * len(self.axes) for cell, vector in found]
        return [replace(block, labels=labels) for labels in zip(*rows, strict=True)]


def find_notation(cells: Sequence[str]) -> Notation | None:
    first = [cell for cell in cells[:200] if cell.lower() not in GAPS]
    for cell in (cell for cell in first[:20] if len(cell) < 300):
        number = _SPACED if " " in cell else _POINTED
        shape = re.sub(rf"(?i)(?<![\w.]){number}(?![a-eg-z])", "#", cell)
        if _ROUND.fullmatch(shape) or _OTHER.fullmatch(shape):
            named = tuple(re.findall(r"(\w+)[:=]", shape.lower()))
            axes = _ROTATION.get(named, named) or "xyzw"[: shape.count("#")]
            parts = (re.sub(r"(\\ )+", " +", re.escape(part)) for part in shape.split("#"))
            pattern = re.compile(f"({number})".join(parts), re.IGNORECASE)
            # A list of pressed buttons looks much the same, but its length varies.
            sure = shape.startswith("(") or all(map(pattern.fullmatch, first))
            return Notation(axes, pattern) if sure and len({*axes}) == pattern.groups else None
    return None
