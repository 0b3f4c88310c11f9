"""Two versions of a brain file's text: how they differ, and both at once."""

from difflib import SequenceMatcher, unified_diff

# The old lines from one number up to another, and the text in their place.
_Hunk = tuple[int, int, str]


def changed_lines(old: str, new: str) -> list[str]:
    """Each begins with +, - or a space. A line of @ parts the places."""
    lines = list(unified_diff(old.splitlines(), new.splitlines(), n=2, lineterm=""))[3:]
    return ["@" if line.startswith("@@") else line for line in lines]


def merged(base: str, first: str, second: str, insist: bool = False) -> str | None:
    """`base` with the changes of both, or None if they change the same line differently.

    With `insist`, such lines are as in `first`.
    """
    lines = base.splitlines(keepends=True)
    ours, theirs = _hunks(lines, first), _hunks(lines, second)
    clashing = {b for b in theirs - ours for a in ours if _overlap(a, b)}
    if clashing and not insist:
        return None
    pieces, done = [], 0
    for start, end, text in sorted(ours | theirs - clashing):
        pieces += [*lines[done:start], text]
        done = end
    return "".join([*pieces, *lines[done:]])


def _overlap(a: _Hunk, b: _Hunk) -> bool:
    return a[:2] == b[:2] or (a[0] < b[1] and b[0] < a[1])


def _hunks(lines: list[str], text: str) -> set[_Hunk]:
    """Lines that are changed one for one are a hunk each."""
    new, found = text.splitlines(keepends=True), set()
    for kind, a, b, c, d in SequenceMatcher(None, lines, new).get_opcodes():
        if b - a != d - c:
            found.add((a, b, "".join(new[c:d])))
        elif kind != "equal":
            found |= {(at, at + 1, x) for at, x in enumerate(new[c:d], a) if x != lines[at]}
    return found
