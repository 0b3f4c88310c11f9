"""Last rows that have the right number of cells and still are not play."""

import re
from collections import Counter

from .spelling import is_number
from .table import JOINT, Blocks, unpacked

_SUMMARY = re.compile(r"(grand )?(totals?|sum|average|mean):?", re.IGNORECASE)


def ends_with_totals(blocks: Blocks) -> bool:
    last = blocks[-1].rpartition(JOINT)[2]
    if not _SUMMARY.fullmatch(last.strip()):
        return False
    seen = Counter(unpacked(blocks))
    return seen[last] == 1 and seen.total() > 1


def ends_mid_cell(blocks: Blocks) -> bool:
    """Whether the last cell is only the start of what its column holds elsewhere."""
    last = blocks[-1].rpartition(JOINT)[2].strip()
    if is_number(last):
        return False
    seen = Counter(map(str.strip, unpacked(blocks)))
    if seen[last] > 1 or seen.total() < 20:
        return False
    unclosed = last.startswith("(") and not last.endswith(")")
    return unclosed or any(cell != last and cell.startswith(last) for cell in seen)
