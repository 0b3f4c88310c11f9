"""Small pieces of messages about a user's columns and cells."""

import re
from collections.abc import Iterable, Sequence


def plain(text: str) -> str:
    """A user's text on one line, with nothing in it that a terminal would act on."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def shown(text: str) -> str:
    """A name or a cell in backticks, on one line and of a readable length."""
    short = text if len(text) <= 60 else text[:57] + "..."
    return f"`{plain(short)}`"


def listed(names: Iterable[str], most: int = 8) -> str:
    every = list(names)
    more = f" and {len(every) - most} more" if len(every) > most else ""
    return ", ".join(map(shown, every[:most])) + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def and_others(paths: Sequence[str]) -> str:
    return paths[0] + (f" and {counted(len(paths) - 1, 'other')}" if paths[1:] else "")


def flag(option: str, name: str) -> str:
    """An option as it would be typed. Double quotes work in every shell that designers use."""
    if re.fullmatch(r"\w[\w.-]*", name):
        return f"{option} {name}"
    escaped = "".join(c if c.isprintable() else "?" for c in name).replace('"', '\\"')
    return f'{option} "{escaped}"'


def percent(share: float) -> str:
    """100% means every row."""
    return f"{min(share, 0.999) if share < 1 - 1e-12 else share:.1%}"
