"""A brain and a log as one page of pictures."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..export.sealing import replace_generated
from ..files import PathLike

if TYPE_CHECKING:
    from ..brain.model import Brain
    from ..logs.sources import Paths


def report(brain: Brain, logs: Paths, path: PathLike | None = None) -> str:
    """One self-contained HTML page that draws the brain beside the logged player.

    Returns the text, and writes it to `path` if one is given. A file there that is no report,
    or an edited one, is kept as a backup.
    """
    from .page import render

    text = render(brain, logs)
    if path is not None:
        replace_generated(path, text)
    return text
