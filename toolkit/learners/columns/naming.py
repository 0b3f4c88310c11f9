"""Names for new features."""

import re
from collections.abc import Collection

from ...formula.tree import Formula
from ...logs.names import Phrase

# A short name, a full one for when that is taken, and the formula.
Proposal = tuple[str, str, Formula]


def title(*parts: Phrase | str) -> str:
    flat = [word for part in parts for word in ([part] if isinstance(part, str) else part)]
    title = re.sub(r"(?<=[a-z])_(?=\d)", "", "_".join(flat))
    return title if title[:1].isalpha() else f"of_{title}"


def free_name(name: str, taken: Collection[str]) -> str:
    """Number a name that is taken."""
    names = (f"{name}_{count}" if count > 1 else name for count in range(1, len(taken) + 2))
    return next(each for each in names if each not in taken)
