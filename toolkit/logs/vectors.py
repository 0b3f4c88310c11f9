"""Vectors, such as Unity's (1.0, 2.0, 3.0), as one column for each axis."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .cells import Blocks, first_words
from .formats.even_rows import even_rows
from .log import Column
from .spelling import NULL

_POINTED = r"[-+\u2212]?(?:\.?\d[\d.]*(?:e[-+]?\d+)?|nan|inf(?:inity)?|∞)"
# With decimal commas, only the space tells the axes apart: (1,5, 2,0).
_SPACED = _POINTED.replace(r"[\d.]*", r"[\d.]*(?:,\d+)?")
# A cell's shape is the cell with a # for each number.
_LIST = r" *#f?(?:, *#f?){1,3} *"
_TYPE = r"[\w.]*(?:vec|float|double|int|half|quat|rgb|colou?r)\w*"
_ROUND = re.compile(rf"<?(?:{_TYPE})?\({_LIST}\)>?", re.IGNORECASE)
_OTHER = re.compile(rf"\[{_LIST}\]|<{_LIST}>|#(?:, #){{1,2}}|[({{]?(?:\w+[:=] ?#,? ?){{2,4}}[)}}]?")
_ROTATION = {("p", "y", "r"): ("pitch", "yaw", "roll")}
_IN_NUMBERS = b"0123456789.,+-eEna"
_GAPS = frozenset(["", NULL, "null"])


@dataclass(frozen=True)
class Notation:
    axes: tuple[str, ...]
    pattern: re.Pattern[str]
    frame: Sequence[str]  # what stands before, between and after the numbers

    def split(self, block: Column) -> Blocks:
        """A cell that is no such vector goes whole into each axis, to be a gap or a stray word."""
        found = zip(block.labels, map(self.pattern.fullmatch, block.labels), strict=True)
        rows = [vector.groups() if vector else [cell] * len(self.axes) for cell, vector in found]
        return [replace(block, labels=labels) for labels in zip(*rows, strict=True)]

    def split_in_bulk(self, block: Column, mark: str) -> Blocks | None:
        """The quick way, for a block that holds only gaps and vectors of plain numbers."""
        if gaps := _GAPS.intersection(cells := block.labels):
            cells = tuple("nan".join(self.frame) if cell in gaps else cell for cell in cells)
        text = self._unframed(cells) if len(cells) > len(gaps) + 1 else None
        axes = even_rows(text, len(cells), ";", mark, [True] * len(self.axes)) if text else None
        if axes is None or any(np.isnan(axis.values).sum() != len(gaps) for axis in axes):
            return None
        return [replace(axis, values=axis.values[block.values]) for axis in axes]

    def _unframed(self, cells: Sequence[str]) -> str | None:
        """A line for each cell, with semicolons between its numbers, if all have this frame."""
        text, (first, *between, last) = "\n".join(cells), self.frame
        found, wanted = (
            each.encode().translate(None, _IN_NUMBERS) for each in (text, "".join(self.frame))
        )
        framed = text.startswith(first) and text.endswith(last) and ";" not in text
        if not framed or found + b"\n" != (wanted + b"\n") * len(cells):
            return None
        text = text.removeprefix(first).removesuffix(last)
        if text.count(joint := f"{last}\n{first}") != len(cells) - 1:
            return None
        text = text.replace(joint, "\n")
        for each in dict.fromkeys(between):
            text = text.replace(each, ";")
        return text


def find_notation(blocks: Blocks) -> Notation | None:
    first = first_words(blocks)
    for cell in (cell for cell in first[:20] if len(cell) < 300):
        number = _SPACED if " " in cell else _POINTED
        shape = re.sub(rf"(?i)(?<![\w.]){number}(?![a-eg-z])", "#", cell)
        if _ROUND.fullmatch(shape) or _OTHER.fullmatch(shape):
            named = tuple(re.findall(r"(\w+)[:=]", shape.lower()))
            axes = _ROTATION.get(named, named) or tuple("xyzw"[: shape.count("#")])
            frame = shape.split("#")
            parts = (re.sub(r"(\\ )+", "[ \xa0]+", re.escape(part)) for part in frame)
            pattern = re.compile(f"({number})".join(parts), re.IGNORECASE)
            # A list of pressed buttons looks much the same, but its length varies.
            strays = sum(not pattern.fullmatch(each) for each in first)
            is_typed = bool(named or _ROUND.fullmatch(shape)) and 10 * strays < len(first)
            sure = shape.startswith("(") or is_typed or not strays
            fits = sure and len({*axes}) == pattern.groups
            return Notation(axes, pattern, frame) if fits else None
    return None
