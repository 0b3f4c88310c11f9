"""One syntax table for each target language."""

import builtins
import keyword
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from ..formula.functions import FUNCTIONS
from .names import Names, pascal_case, snake_case


@dataclass(frozen=True)
class Target:
    name: str
    style: Callable[[Iterable[str]], str]
    keywords: frozenset[str]
    # Names that the templates and helpers use beside the designer's functions.
    builtins: frozenset[str]
    spellings: Mapping[str, str]
    escape: Callable[[str], str]
    most_arguments: int
    width: int
    comment: str
    # Between two parts of a file.
    blank_lines: int = 1
    # What tells the usual linter that a table's rows may run past its 120 columns.
    long_lines: str = ""
    # Quicker bodies for curves of x between two ends, which hold if those are numbers in order.
    shortcuts: Mapping[str, str] = field(default_factory=dict)
    ascii_identifiers: bool = False
    conditions_are_numbers: bool = False
    text_is_enum: bool = False
    # Whether a field may have any name at all, written as ["name"].
    fields_are_keys: bool = False

    def names(self, reserved: Iterable[str] = ()) -> Names:
        return Names(self.style, self.ascii_identifiers, {*self.keywords, *reserved})

    def string(self, text: str) -> str:
        """A literal on one line, which makes it safe in a line comment too."""
        return '"' + "".join(map(self._letter, text)) + '"'

    def _letter(self, letter: str) -> str:
        if letter in '"\\':
            return "\\" + letter
        return letter if letter.isprintable() else self.escape(letter)

    def key(self, name: str) -> str:
        """A Lua table key, as it stands in a constructor."""
        plain = re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) and name not in self.keywords
        return name if plain else f"[{self.string(name)}]"

    def member(self, owner: str, field: str) -> str:
        key = self.key(field) if self.fields_are_keys else field
        return owner + key if key.startswith("[") else f"{owner}.{key}"


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _spellings(library: Callable[[str], str], **others: str) -> dict[str, str]:
    direct = {name: library(name) for name in ("min", "max", "abs")}
    raw = ("exp", "log", "sqrt", "sin", "cos", "atan2", "floor")
    return direct | {f"raw_{name}": library(name) for name in raw} | others


_HELPERS = (*FUNCTIONS, "divide", "finite", "flag", "text", "is", "best", "read")

PYTHON = Target(
    name="python",
    style=snake_case,
    # Linters reject `l` as a name.
    keywords=frozenset([*keyword.kwlist, "l"]),
    builtins=_set("annotations math dataclass s self state action actions")
    | {*dir(builtins), *_HELPERS},
    spellings=_spellings(
        lambda name: name if name in ("min", "max", "abs") else f"math.{name}",
        true="True",
        false="False",
    ),
    escape=lambda letter: letter.encode("unicode_escape").decode(),
    most_arguments=250,
    width=80,
    comment="#",
    blank_lines=2,
    conditions_are_numbers=True,
)

CSHARP = Target(
    name="csharp",
    style=pascal_case,
    # PascalCase steers clear of real keywords; these are what every type inherits.
    keywords=_set("Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString"),
    builtins=_set("Array Decide Main Math MethodImpl MethodImplOptions Reset ScoreOf System")
    | {pascal_case(name.split("_")) for name in _HELPERS},
    spellings=_spellings(
        lambda name: f"Math.{name.capitalize()}", **{"and": "&&", "or": "||", "not": "!"}
    ),
    escape=lambda letter: (
        f"\\u{ord(letter):04x}" if letter <= "\uffff" else f"\\U{ord(letter):08x}"
    ),
    most_arguments=2,
    width=84,
    comment="//",
    # Mono keeps no double in a register across a branch, so each helper in between costs dearly.
    shortcuts={
        "rise": "x <= start ? 0.0 : x >= finish ? 1.0 : (x - start) / (finish - start)",
        "fall": "x <= start ? 1.0 : x >= finish ? 0.0 : (finish - x) / (finish - start)",
        "clamp": "x < low ? low : x > high ? high : x",
    },
    text_is_enum=True,
)

LUA = Target(
    name="lua",
    style=snake_case,
    keywords=_set(
        "and break continue do else elseif end false for function goto if in local nil not or "
        "repeat return then true until while"
    ),
    builtins=_set("actions decide memory new read reset scores situation"),
    # Lua 5.1 has only a one-argument atan, and 5.4 has no atan2. rawget keeps linters quiet.
    spellings=_spellings(
        lambda name: f"math.{name}",
        raw_atan2='(rawget(math, "atan2") or math.atan)',
        **{"!=": "~="},
    ),
    escape=lambda letter: "".join(f"\\{byte:03}" for byte in letter.encode()),
    most_arguments=6,
    width=88,
    comment="--",
    long_lines="-- luacheck: no max line length",
    ascii_identifiers=True,
    fields_are_keys=True,
)

TARGETS = {target.name: target for target in (PYTHON, CSHARP, LUA)}
