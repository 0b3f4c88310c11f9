"""The errors that a user can fix. Each message names the cause and the fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class NpcsmithError(Exception):
    """A file cannot be used as it is. The command line exits with status 1."""


class OptionError(NpcsmithError):
    """A call is wrong whatever the files hold. The command line exits with status 2."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists the first few."""
    names = list(known)
    by_lower_case = {each.lower(): each for each in reversed(names)}
    nearest = get_close_matches(name.lower()[:200], by_lower_case, n=1)
    if nearest:
        return f"Did you mean `{by_lower_case[nearest[0]]}`?"
    if not names:
        return "There is none to choose from."
    more = f" and {len(names) - 12} more" if len(names) > 12 else ""
    return f"Choose from {', '.join(f'`{each}`' for each in names[:12])}{more}."
