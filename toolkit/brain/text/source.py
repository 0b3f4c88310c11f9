"""A brain file's text, with the place of every key, so that a mistake can be pointed at."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import NpcsmithError
from ...formula.tree import Span

Key = tuple[str | int, ...]

_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\''''
    r"""|\#[^\n]*|[\[\]{}=,]|[^\s\[\]{}=,"'\#]+""",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:(?P<joined>[ \t]*\r?\n\s*)|u.{4}|U.{8}|.)|\r\n|.", re.DOTALL)
_HEADING_OR_COMMENT = re.compile(
    r"^[ \t]*(?:\[(?P<section>[^\]\n]*)\]|(?P<hash>\#[ \t]*+)(?P<entry>[^=\n]*=[^\r\n]*))",
    re.MULTILINE,
)
_PLAIN = re.compile(r"\r\n|.", re.DOTALL)
# What a word processor or a chat window leaves in pasted text.
_STRAYS = {
    "\N{NO-BREAK SPACE}": "This is a no-break space. Type a plain space in its place.",
    "`": "Remove the ``` lines that came with the pasted text.",
}


class Place(NamedTuple):
    """Where a key and its value stand in the text."""

    key: Span
    value: Span


@dataclass(frozen=True)
class Problem:
    """A mistake or a warning. `span` narrows it to a part of the key's string value."""

    key: Key
    message: str
    span: Span | None = None


class TomlError(NpcsmithError):
    """`cause` is the message without its place, and `written` the line that is at fault."""

    def __init__(self, message: str, cause: str = "", line: int = 1, written: str = "") -> None:
        super().__init__(message)
        self.cause, self.line, self.written = cause, line, written


class BrainError(NpcsmithError):
    """Every mistake in a brain file."""

    def __init__(self, source: "Source", problems: Sequence[Problem]) -> None:
        self.source = source
        self.problems = sorted(problems, key=source.locate)
        shown = [source.describe(problem) for problem in self.problems[:50]]
        if len(problems) > len(shown):
            shown.append(f"... and {len(problems) - len(shown):,} more.")
        super().__init__("\n".join(shown))


@dataclass(frozen=True)
class Source:
    path: str
    text: str

    @cached_property
    def data(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text)
        except (ValueError, RecursionError) as error:
            cause, _, where = str(error).partition(" (at ")
            line, column = map(int, re.findall(r"\d+", where) or (self.text.count("\n") + 1, 1))
            start = sum(len(each) + 1 for each in self.text.split("\n")[: line - 1]) + column - 1
            repeated = "overwrite" in cause or "twice" in cause or "Duplicate" in cause
            fix = (
                "Each name may stand only once: remove or rename one."
                if repeated
                else 'Write name = "formula" with straight quotes, or """ around several lines.'
            )
            written = self.text[self.text.rfind("\n", 0, start) + 1 :].partition("\n")[0]
            if spaced := re.match(r"\s*(\w+(?: +\w+)+) *=", written):
                fix = f'A name with a space needs quotes: "{spaced[1]}" = ...'
            elif re.search(r'= *"[^"]*[=!]= *"', written):
                fix = "Inside a formula, put text in 'single quotes'."
            elif Path(self.path).suffix.lower() in (".csv", ".tsv"):
                fix = "This looks like a log. Name the brain file first, and the logs after it."
            fix = _STRAYS.get(self.text[start : start + 1], fix)
            if re.search(r"\r(?!\n)", self.text):
                fix = "Some lines end in a bare CR. Save the file with LF or CRLF line ends."
            message = f"This is not valid TOML ({cause[:100]}). {fix}"
            whole = self._pointed((start, start + 1), message)
            raise TomlError(whole, message, line, written) from None

    @property
    def places(self) -> dict[Key, Place]:
        """tomllib keeps no positions, so the text that it has accepted is scanned for them."""
        return self._scanned[0]

    @property
    def headings(self) -> dict[Key, int]:
        """Where each [heading] begins."""
        return self._scanned[1]

    @cached_property
    def _scanned(self) -> tuple[dict[Key, Place], dict[Key, int]]:
        return _Scanner(self.text).scan()

    @cached_property
    def switched_off(self) -> dict[str, Span]:
        """Each input or feature that stands as a comment, and where the # before it is."""
        found, section = {}, ""
        for line in _HEADING_OR_COMMENT.finditer(self.text):
            if line["section"] is not None:
                section = line["section"].strip()
            elif section in ("inputs", "features"):
                with suppress(ValueError, RecursionError):
                    for name, value in tomllib.loads(line["entry"]).items():
                        if isinstance(value, dict if section == "inputs" else str):
                            found[name] = line.span("hash")
        return {name: span for name, span in found.items() if not self._defines(name)}

    def typed(self, key: Key) -> str:
        """A formula as the designer typed it."""
        value: Any = self.data
        for part in key:
            value = value[part]
        return str(value)

    def _defines(self, name: str) -> bool:
        return ("inputs", name) in self.places or ("features", name) in self.places

    def locate(self, problem: Problem) -> Span:
        key = problem.key
        while key and key not in self.places:
            key = key[:-1]
        if not key:
            return 0, 1
        if problem.span is None or key != problem.key:
            return self.places[key].key
        offsets = self.offsets(key)
        start, end = (offsets[min(at, len(offsets) - 1)] for at in problem.span)
        return start, end

    def offsets(self, key: Key) -> list[int]:
        """Where each character of a string value stands in the text, and then where it ends."""
        start, end = self.places[key].value
        opening = re.match(r"""("{3}|'{3})(?:\r?\n)?|(["']?)""", self.text[start:end])
        assert opening
        quote = opening[1] or opening[2]
        pattern = _ESCAPE if '"' in quote else _PLAIN
        found = pattern.finditer(self.text, start + opening.end(), end - len(quote))
        return [*(each.start() for each in found if not each.lastgroup), end - len(quote)]

    def line_of(self, problem: Problem) -> int:
        return self.text.count("\n", 0, self.locate(problem)[0]) + 1

    def describe(self, problem: Problem) -> str:
        return self._pointed(self.locate(problem), problem.message)

    def _pointed(self, span: Span, message: str) -> str:
        from rich.cells import cell_len

        start, end = span
        before = self.text[self.text.rfind("\n", 0, start) + 1 : start][-70:].replace("\t", " ")
        after = self.text[start : start + 70].split("\n")[0].rstrip()
        caret = " " * cell_len(before) + "^" * max(1, cell_len(after[: end - start]))
        line = self.text.count("\n", 0, start) + 1
        lines = [f"{self.path}:{line}: {message}", f"    {before}{after}", f"    {caret}"]
        # A quoted key can hold characters that a terminal would act on.
        return "\n".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", each) for each in lines)


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        found = _TOKEN.finditer(text)
        self.tokens: Iterator[re.Match[str]] = (t for t in found if not t[0].startswith("#"))
        self.places: dict[Key, Place] = {}
        self.headings: dict[Key, int] = {}

    def scan(self) -> tuple[dict[Key, Place], dict[Key, int]]:
        table: Key = ()
        repeats: Counter[Key] = Counter()
        for token in self.tokens:
            if token[0] != "[":
                self.pair(table, token)
                continue
            first = next(self.tokens)
            repeated = first[0] == "["
            table, span = self.key(next(self.tokens) if repeated else first, "]")
            if repeated:
                next(self.tokens)
                repeats[table] += 1
                table = (*table, repeats[table] - 1)
            self.note(table, Place(span, span))
            self.headings[table] = token.start()
        return self.places, self.headings

    def note(self, key: Key, place: Place) -> None:
        for length in range(1, len(key)):
            self.places.setdefault(key[:length], place)
        self.places[key] = place

    def key(self, first: re.Match[str], closer: str) -> tuple[Key, Span]:
        last = first
        while (token := next(self.tokens))[0] != closer:
            last = token
        nested: Any = tomllib.loads(f"{self.text[first.start() : last.end()]} = 0")
        parts = []
        while isinstance(nested, dict):
            part, nested = nested.popitem()
            parts.append(part)
        return tuple(parts), (first.start(), last.end())

    def pair(self, table: Key, first: re.Match[str]) -> None:
        key, span = self.key(first, "=")
        self.note((*table, *key), Place(span, self.value((*table, *key), next(self.tokens))))

    def value(self, key: Key, first: re.Match[str]) -> Span:
        closer = {"{": "}", "[": "]"}.get(first[0])
        if closer is None:
            # A date and a time may have a space between them.
            if re.fullmatch(r"\d{4}-\d\d-\d\d \d", self.text[first.start() : first.end() + 2]):
                return first.start(), next(self.tokens).end()
            return first.span()
        index = 0
        while (token := next(self.tokens))[0] != closer:
            if token[0] == ",":
                index += 1
            elif closer == "}":
                self.pair(key, token)
            else:
                span = self.value((*key, index), token)
                self.note((*key, index), Place(span, span))
        return first.start(), token.end()
