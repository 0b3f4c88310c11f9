"""Stamps, by which `import` knows what has changed in a brain since its sheet was exported.

Each line of a sheet has a fingerprint of all the tables or modes, and one of its own.
"""

import re
import warnings
from collections.abc import Iterable, Mapping, Sequence

from ...errors import NpcsmithError
from ...logs.wording import listed
from ...program.program import fingerprint
from ..modes.model import Transition
from ..table.parts import Table

STAMP = "stamp"
_STAMP = re.compile(r"v([0-9a-f]{8})-([0-9a-f]{8})")

# By name, each table or else each mode's transitions.
Parts = Mapping[str, Table | Sequence[Transition]]


def stamps(parts: Parts) -> dict[str, str]:
    own = _fingerprints(parts)
    whole = fingerprint(own)[:8]
    return {name: f"v{whole}-{each}" for name, each in own.items()}


def newer_in_brain(brain: Parts, sheet: Parts, cells: Iterable[str], source: str) -> list[str]:
    """The parts that only the brain has changed since the export. One changed by both is refused.

    `cells` are the sheet's stamps. A sheet without any replaces whatever the brain has.
    """
    found = [each for cell in cells if (each := _STAMP.fullmatch(cell.lower()))]
    ours, theirs = _fingerprints(brain), _fingerprints(sheet)
    if not found or fingerprint(ours)[:8] in {each[1] for each in found}:
        return []
    exported = {each[2] for each in found}
    newer = [name for name in sheet if ours[name] not in {theirs[name], *exported}]
    if both := [name for name in newer if theirs[name] not in exported]:
        raise NpcsmithError(
            f"{source}: the brain has changed since this sheet was exported, and importing "
            f"{listed(both)} could undo that. Export a new sheet, and copy your edits into it. "
            f"Or, if the sheet is right, as when only its own imports changed the brain, delete "
            f"its `{STAMP}` column."
        )
    if newer:
        warnings.warn(
            f"The brain's {listed(newer)} changed after {source} was exported, and will stay as "
            "in the brain. Export a new sheet before you edit there.",
            stacklevel=2,
        )
    return newer


def _fingerprints(parts: Parts) -> dict[str, str]:
    """Of all that a sheet can change."""

    def content(part: Table | Sequence[Transition]) -> object:
        if not isinstance(part, Table):
            return [(each.to, each.words) for each in part]
        rows = [(sorted(row.when.items()), row.next, row.pinned) for row in part.rows]
        return part.start, part.fallback, rows

    return {name: fingerprint([name, content(parts[name])])[:8] for name in sorted(parts)}
