"""What a command asks of its logs, and which columns a name or a glob stands for."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from itertools import chain

from .labels import folded
from .list_cells import LIST_COLUMN

# The names by which columns are asked for, each with those that it had in older logs.
Known = Mapping[str, tuple[str, ...]]
# What a column's name gains when its cells are split.
_PART = re.compile(r"(\..*|_[xyzw])$", re.DOTALL)


def matching(pattern: str, names: Collection[str]) -> list[str]:
    """The column of exactly this name, or else those that it matches as a glob, or in any case.

    Failing those, its parts: `obs` stands for `obs.0`, `obs.1` and so on.
    """
    exact = [pattern] if pattern in names else [n for n in names if fnmatchcase(n, pattern)]
    lower = folded(pattern)
    found = exact or [n for n in names if lower == folded(n) or fnmatchcase(folded(n), lower)]
    return found or [n for n in names if folded(n).startswith(lower + ".")]


@dataclass(frozen=True)
class Request:
    """`outputs` are the names or globs of the player's decisions, and `others` all else named.

    Where a file holds several tables, or lists within lists, these show which rows are the play.
    """

    outputs: Sequence[str] = ()
    others: Sequence[str] = ()
    columns: Sequence[str] | None = None  # the names for a table that has none
    encoding: str | None = None
    known: Known = field(default_factory=dict)
    as_text: Sequence[str] = ()  # names or globs of the columns that must keep their spelling
    mixed: frozenset[str] = frozenset()  # so must these, folded, which hold words among numbers

    def with_former_names(self) -> "Request":
        def widened(patterns: Sequence[str]) -> list[str]:
            now = (name for pattern in patterns for name in matching(pattern, self.known))
            return [*patterns, *(former for name in now for former in self.known[name])]

        outputs, as_text = widened(self.outputs), widened(self.as_text)
        others = [*self.others, *self.known, *chain(*self.known.values())]
        return replace(self, outputs=outputs, others=others, as_text=as_text)

    def keeps_text(self, name: str) -> bool:
        is_asked = any(matching(pattern, [name]) for pattern in self.as_text)
        return is_asked or folded(name) in self.mixed or bool(LIST_COLUMN.fullmatch(name))

    def is_output(self, name: str) -> bool:
        return any(matching(pattern, [name]) for pattern in self.outputs)

    def mentions(self, name: str) -> bool:
        return any(matching(pattern, [name]) for pattern in self.others)

    def parts(self, name: str) -> list[str]:
        """Those of a column that are asked for by name: `a` for `keys.a`."""
        asked = (each for each in (*self.outputs, *self.others) if each.startswith(f"{name}."))
        return [each[len(name) + 1 :] for each in asked if not {"*", "?"} & {*each}]

    def relevance(self, names: Collection[str]) -> int:
        """Highest if these columns hold the first output, and 0 if they hold nothing asked for."""
        asked = [*self.outputs, *self.others]
        for place, pattern in enumerate(asked):
            # A cell may yet be split into the column that is asked for.
            stems = (pattern.rpartition(mark)[0] for mark in "._")
            if matching(pattern, names) or any(stem and stem in names for stem in stems):
                return len(asked) - place
        return 0

    def alike(self, names: Collection[str], main: Collection[str]) -> bool:
        """Whether a table holds more of the play that is in the table with the columns `main`."""
        ours, theirs = ({_PART.sub("", folded(n)) for n in each} for each in (names, main))
        shared = len(ours & theirs)
        if 2 * shared > max(len(ours), len(theirs)):
            return True
        return shared > 1 and self.relevance(names) == self.relevance(main) > 0
