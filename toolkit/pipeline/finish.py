"""From what a learner hands back to the brain as its file holds it."""

from dataclasses import replace

from ..brain.file import reread
from ..brain.model import Brain
from ..brain.text.source import BrainError
from ..errors import NpcsmithError
from ..logs.labels import is_true_or_false
from ..logs.wording import flag, shown

_LONG_TEXT = 100


def as_written(brain: Brain, source: str) -> Brain:
    """Write the brain as text and read it back. An error names no line: there is no file yet."""
    try:
        return reread(brain)
    except BrainError as error:
        texts = [(len(v), n) for n, each in brain.used_inputs.items() for v in each.values]
        length, name = max(texts, default=(0, ""))
        advice = f"{error.problems[0].message} Leave out some columns with --ignore."
        if length > _LONG_TEXT:
            advice = (
                f"{shown(name)} has a value of {length:,} characters. "
                f"Shorten it in the log, or use {flag('--ignore', name)}."
            )
        raise NpcsmithError(
            f"{source}: what was learned does not fit in a brain file. {advice}"
        ) from None


def with_booleans(brain: Brain, earlier: Brain | None) -> Brain:
    """Hand back as a boolean what was logged as one, unless the game was written for names."""
    named = {*earlier.decisions} - {*earlier.recording.booleans} if earlier else set()
    booleans = tuple(
        name
        for name, actions in brain.decisions.items()
        if is_true_or_false(actions) and name not in named
    )
    if brain.kind == "table" or not booleans:
        return brain
    return replace(brain, recording=replace(brain.recording, booleans=booleans))
