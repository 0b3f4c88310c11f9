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
    """Add underscores to a name until it is not taken."""
    while name in taken:
        name += "_"
    return name
