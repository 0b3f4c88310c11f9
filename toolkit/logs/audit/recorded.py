"""Mistakes that only a recorder's log shows, since the order of its columns is known."""

from collections.abc import Collection, Iterator

from ..finding import Finding
from ..log import Log
from ..raw_log import RawLog
from ..wording import flag, shown

# Fewer rows may well be a single round.
_ROWS_OF_A_ROUND = 5_000


def recording_mistakes(
    raw: RawLog, log: Log, episode: str | None, actions: Collection[str], inputs: Collection[str]
) -> Iterator[Finding]:
    """A control that --action does not name, and a game that never calls new_episode."""
    if not raw.is_recorded:
        return
    headers = [[*file.columns] for file in raw.files]
    unnamed = {
        name: None
        for header in headers
        for at, name in enumerate(header)
        if name in inputs and any(each in actions for each in header[:at])
    }
    for name in unnamed:
        yield Finding(
            "recording",
            name,
            f"{shown(name)} was recorded as one of the controls, but is read as an input.",
            f"For the NPC to do it too, add {flag('--action', name)}. "
            f"To leave it out: {flag('--ignore', name)}.",
        )
    count = len(headers)
    if episode and log.starts.sum() == count and len(log) > _ROWS_OF_A_ROUND * count:
        yield Finding(
            "recording",
            "",
            f"{shown(episode)} never changes within a file, so each counts as one long round.",
            "If you played several, have the game call the recorder's new_episode after each.",
        )
