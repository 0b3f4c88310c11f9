"""Something about a log that its designer should know."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from .wording import listed

FindingKind = Literal[
    "reading",
    "empty-action",
    "unused-action",
    "constant",
    "counter",
    "id",
    "leak",
    "outcome",
    "late",
    "pause",
    "gaps",
    "rare-action",
    "conflict",
    "shape",
    "recording",
]


@dataclass(frozen=True)
class Finding:
    """`column` is empty when the finding is about no single column."""

    kind: FindingKind
    column: str
    message: str
    fix: str = ""

    def __str__(self) -> str:
        return f"{self.message} {self.fix}".rstrip()


_FOLDED = {
    "constant": "{} never change, so they are not inputs. To use one anyway, name it with --keep.",
    "outcome": "{} are outcomes of the action, so they are not inputs. --keep restores one.",
    "gaps": "{} have gaps or infinite values. `npcsmith audit` counts them.",
}


def summarise(findings: Sequence[Finding]) -> list[str]:
    """A sentence or two for each finding, with one for a routine kind that many columns share."""
    lines: dict[str, None] = {}
    for finding in findings:
        alike = [each.column for each in findings if each.kind == finding.kind]
        folds = finding.kind in _FOLDED and len(alike) > 3
        lines[_FOLDED[finding.kind].format(listed(alike, 20)) if folds else str(finding)] = None
    return list(lines)
