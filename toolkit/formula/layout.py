"""Breaking printed formulas into lines, the same way in brain files and in exports."""

from dataclasses import dataclass
from itertools import groupby


@dataclass(frozen=True)
class Chain:
    """Terms or arguments, which stand on one line if they fit and else on a line each."""

    items: list["Line"]


Line = list[str | Chain]

# As exports write a product. A brain file's factors are shorter, and have no spaces between them.
TIMES = " * "


def flat(line: Line) -> str:
    return "".join(
        part if isinstance(part, str) else " ".join(map(flat, part.items)) for part in line
    )


def lines(line: Line, width: int) -> list[str]:
    """The line, broken at its longest chain until each piece fits, if it can."""
    whole = flat(line)
    chains = [index for index, part in enumerate(line) if isinstance(part, Chain)]
    if len(whole) <= width or not chains:
        return [whole]
    at = max(chains, key=lambda index: len(flat([line[index]])))
    if len(flat([line[at]])) < width / 2 and TIMES in line:
        return _between_factors(line, width)
    chain = line[at]
    assert isinstance(chain, Chain)
    if len(line) == 1:
        return [piece for item in chain.items for piece in lines(item, width)]
    if not flat(line[:at]).endswith("("):
        first, *rest = lines([chain], width - 4)
        pieces = [flat(line[:at]) + first, *(f"    {piece}" for piece in rest)]
        return [*pieces[:-1], pieces[-1] + flat(line[at + 1 :])]
    inner = [f"    {piece}" for piece in lines([chain], width - 4)]
    pieces = [*lines(line[:at], width), *inner, *lines(line[at + 1 :], width)]
    return [piece for piece in pieces if piece]


def _between_factors(line: Line, width: int) -> list[str]:
    """A product of short factors, with as many on a line as fit."""
    first, *rest = [flat(list(run)) for cut, run in groupby(line, lambda p: p == TIMES) if not cut]
    pieces = [first]
    for factor in rest:
        if len(pieces[-1] + TIMES + factor) <= width:
            pieces[-1] += TIMES + factor
        else:
            pieces.append(f" {TIMES}{factor}")
    return pieces
