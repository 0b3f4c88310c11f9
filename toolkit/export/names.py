"""A designer's names as identifiers that are safe, distinct and still recognisable."""

import re
import unicodedata
from collections.abc import Callable, Iterable

_MAX_LENGTH = 60


def words(name: str, ascii_only: bool) -> list[str]:
    name = re.sub(r"(?<![^\W_])-(?=\d)", " minus ", name)
    if ascii_only:
        letters = unicodedata.normalize("NFKD", name)
        name = "".join(each for each in letters if not unicodedata.combining(each))
    kept = "".join(
        each if _is_safe(each, ascii_only) else " " for each in unicodedata.normalize("NFKC", name)
    )
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", kept)[
        :_MAX_LENGTH
    ].split()


def _is_safe(letter: str, ascii_only: bool) -> bool:
    if letter.isascii():
        return letter.isalnum()
    # Unicode 3.2 and the basic plane are what every compiler that we target knows.
    forms = letter + letter.lower() + letter.capitalize()
    return not ascii_only and all(
        each <= "\uffff"
        and each.isidentifier()
        and unicodedata.ucd_3_2_0.category(each) in ("Lu", "Ll", "Lo", "Lm")
        for each in forms
    )


def snake_case(parts: Iterable[str]) -> str:
    return unicodedata.normalize("NFKC", "_".join(part.lower() for part in parts))


def pascal_case(parts: Iterable[str]) -> str:
    joined = ""
    for part in parts:
        joined += "_" * (joined[-1:].isdigit() and part[0].isdigit()) + part.capitalize()
    return joined


def camel_case(parts: Iterable[str]) -> str:
    name = pascal_case(parts)
    return name[0].lower() + name[1:]


class Names:
    """One scope of identifiers."""

    def __init__(
        self, style: Callable[[Iterable[str]], str], ascii_only: bool, reserved: Iterable[str]
    ) -> None:
        self._style = style
        self._ascii_only = ascii_only
        self._reserved = frozenset(reserved)
        self._taken: set[str] = set()

    def claim(self, name: str, role: str) -> str:
        """A new identifier for `name`. The `role`, such as "action", mends an illegal one."""
        parts = words(name, self._ascii_only)
        if not parts or parts[0][0].isdigit():
            parts = [role, *parts]
        if self._style(parts) in self._reserved:
            parts = [*parts, role]
        identifier, number = self._style(parts), 1
        while identifier in self._taken or identifier in self._reserved:
            number += 1
            identifier = self._style([*parts, str(number)])
        self._taken.add(identifier)
        return identifier
