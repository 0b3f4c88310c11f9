"""Two versions of a brain file's text: how they differ, and both at once."""

from difflib import SequenceMatcher, unified_diff


def changed_lines(old: str, new: str) -> list[str]:
    """Each begins with +, - or a space. A line of @ parts the places."""
    lines = list(unified_diff(old.splitlines(), new.splitlines(), n=2, lineterm=""))[3:]
    return ["@" if line.startswith("@@") else line for line in lines]


def merged(base: str, first: str, second: str) -> str | None:
    """`base` with the changes of both, or None if they change the same line differently."""
    lines = base.splitlines(keepends=True)
    pieces, done, began = [], 0, -1
    for start, end, text in sorted(_hunks(lines, first) | _hunks(lines, second)):
        if start < done or start == end == began:
            return None
        pieces += [*lines[done:start], text]
        done, began = end, start
    return "".join([*pieces, *lines[done:]])


def _hunks(lines: list[str], text: str) -> set[tuple[int, int, str]]:
    new = text.splitlines(keepends=True)
    steps = SequenceMatcher(None, lines, new).get_opcodes()
    return {(a, b, "".join(new[c:d])) for kind, a, b, c, d in steps if kind != "equal"}
