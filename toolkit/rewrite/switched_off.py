"""Bringing back the inputs and features that stand in a brain file as comments."""

from collections.abc import Collection

from ..brain.scores.model import ScoreBrain
from ..brain.text.source import Source
from ..brain.text.splice import Splice
from ..errors import NpcsmithError
from .text_edits import spliced


def switched_on(source: Source, names: Collection[str] | None = None) -> tuple[ScoreBrain, Source]:
    """The brain without the # before these names, or before all of them."""
    comments = [
        (name, span) for name, span in source.switched_off.items() if names is None or name in names
    ]
    try:
        return spliced(source, [Splice(span, "") for _, span in comments])
    except NpcsmithError:
        if names is not None:
            raise
    # Some comment only looks like a definition, or reads an input that is gone: try each alone.
    usable: list[Splice] = []
    for _, span in comments:
        try:
            spliced(source, [*usable, Splice(span, "")])
        except NpcsmithError:
            continue
        usable.append(Splice(span, ""))
    return spliced(source, usable)
