"""Something about a log that its designer should know."""

from dataclasses import dataclass
from typing import Literal

FindingKind = Literal[
    "reading",
    "empty-action",
    "unused-action",
    "constant",
    "counter",
    "id",
    "leak",
    "gaps",
    "rare-action",
    "conflict",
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
