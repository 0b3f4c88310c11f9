"""Formula text to a tree. The grammar is the allow-list: nothing here reaches Python's parser."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ..errors import NpcsmithError
from .tree import COMPARISONS, Call, Formula, Name, Number, Span, Text, is_listable

MAX_LENGTH = 100_000
MAX_DEPTH = 30
MAX_OPERANDS = 1000
MAX_NUMBER = 1e30

KEYWORDS = ("and", "or", "not", "true", "false")
BARE_NAME = r"[^\W\d]\w*(?:\.\w+)*"

_TOKEN = re.compile(
    rf"""(?P<space>\s+|\#[^\n]*)
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<word>{BARE_NAME})
    |(?P<name>`(?:[^`]|``)*+`)
    |(?P<text>'(?:[^']|'')*+'|"(?:[^"]|"")*+")
    |(?P<sign>\*\*|&&|\|\||[<>=!~]=|.)""",
    re.VERBOSE | re.DOTALL,
)

_NO_IF = "There is no if. A test counts as 1 or 0, so multiply by it, as in 3*(hp < 50)."
_HOW_TO_LIST = "`in` takes a name and a list of texts or numbers, as in weapon in ('axe', 'bow')."
_ADVICE = {
    **dict.fromkeys(("**", "^"), "There is no power operator. Write x*x, or use sqrt or exp."),
    **dict.fromkeys(("&&", "&"), "Write `and`."),
    **dict.fromkeys(("||", "|"), "Write `or`."),
    **dict.fromkeys(("'", '"', "`"), "This quote is never closed."),
    **dict.fromkeys("\u2018\u2019\u201c\u201d", "Write a straight quote: '."),
    **dict.fromkeys("\u2212\u2013\u2014", "Write a plain minus: -."),
    "%": "There is no % sign. Write 30% as 0.3, or as 30 if the input runs to 100.",
    **dict.fromkeys(("if", "?"), _NO_IF),
    "[": "Write round brackets.",
    "!": "Write `not`.",
    "~=": "Write `!=`.",
    "=": "Write `==` to compare.",
    ",": "Write decimals with a point, as in 1.5.",
    ")": "Remove it, or add what is missing before it.",
}


class FormulaError(NpcsmithError):
    """A mistake in a formula, and the part of its text that holds it."""

    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message)
        self.span = span


class _Token(NamedTuple):
    kind: str
    text: str
    span: Span


def parse(text: str) -> Formula:
    if len(text) > MAX_LENGTH:
        raise FormulaError(
            f"This formula is longer than {MAX_LENGTH:,} characters. Move parts into features.",
            (0, 1),
        )
    parser = _Parser(text)
    formula = parser.either()
    if parser.next.kind != "end":
        raise parser.unexpected("Put an operator such as + or * before it.")
    return formula


class _Parser:
    def __init__(self, text: str) -> None:
        found = (_Token(m.lastgroup or "", m.group(), m.span()) for m in _TOKEN.finditer(text))
        self.tokens = (token for token in found if token.kind != "space")
        self.end = _Token("end", "", (len(text.rstrip()), len(text.rstrip()) + 1))
        self.next = self.last = next(self.tokens, self.end)
        self.depth = 0

    def advance(self) -> _Token:
        self.last, self.next = self.next, next(self.tokens, self.end)
        return self.last

    def accept(self, *texts: str) -> bool:
        return self.next.text in texts and bool(self.advance())

    def unexpected(self, advice: str) -> FormulaError:
        if self.next.kind == "end":
            return FormulaError(f"The formula stops too early. {advice}", self.next.span)
        advice = _ADVICE.get(self.next.text, _NO_IF if self.last.text == "if" else advice)
        return FormulaError(f"`{self.next.text[:40]}` cannot stand here. {advice}", self.next.span)

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise FormulaError(
                f"This formula nests more than {MAX_DEPTH} levels deep. Move parts into features.",
                self.last.span,
            )

    def nested(self, rule: Callable[[], Formula]) -> Formula:
        self.deeper()
        formula = rule()
        self.depth -= 1
        return formula

    def node(self, function: str, args: list[Formula], start: int) -> Call:
        if len(args) > MAX_OPERANDS:
            raise FormulaError(
                f"This has more than {MAX_OPERANDS:,} parts. Move some into features.",
                self.last.span,
            )
        return Call(function, tuple(args), (start, self.last.span[1]))

    def joined(self, function: str, args: list[Formula], start: int) -> Formula:
        return self.node(function, args, start) if len(args) > 1 else args[0]

    def chain(self, word: str, rule: Callable[[], Formula]) -> Formula:
        start, args = self.next.span[0], [rule()]
        while self.accept(word):
            args.append(rule())
        return self.joined(word, args, start)

    def either(self) -> Formula:
        return self.chain("or", lambda: self.chain("and", self.negation))

    def negation(self) -> Formula:
        start = self.next.span[0]
        if self.accept("not"):
            return self.node("not", [self.nested(self.negation)], start)
        left = self.sum()
        # No name can stand here, so `in` need not be a keyword, and an input may be called so.
        if self.accept("in", "not"):
            return self.membership(left, start)
        if not self.accept(*COMPARISONS):
            return left
        comparison = self.node(self.last.text, [left, self.sum()], start)
        if self.next.text in COMPARISONS:
            raise self.unexpected("Join two comparisons with `and`, or use band(x, low, high).")
        return comparison

    def membership(self, subject: Formula, start: int) -> Formula:
        """`x in (a, b)` is `x == a or x == b`, and `x not in (a, b)` is `x != a and x != b`."""
        word, sign = ("or", "==") if self.last.text == "in" else ("and", "!=")
        if not ((word == "or" or self.accept("in")) and self.accept("(")):
            raise self.unexpected(_HOW_TO_LIST)
        values = [self.nested(self.signed)]
        while self.accept(","):
            values.append(self.nested(self.signed))
        self.close()
        if not all(is_listable(subject, value) for value in values):
            raise FormulaError(_HOW_TO_LIST, (start, self.last.span[1]))
        return self.joined(word, [self.node(sign, [subject, x], start) for x in values], start)

    def sum(self) -> Formula:
        start, terms = self.next.span[0], [self.product()]
        while self.accept("+", "-"):
            sign, term = self.last, self.product()
            terms.append(self.node("neg", [term], sign.span[0]) if sign.text == "-" else term)
        return self.joined("+", terms, start)

    def product(self) -> Formula:
        start, depth, factors = self.next.span[0], self.depth, [self.signed()]
        while self.accept("*", "/"):
            if self.last.text == "*":
                factors.append(self.signed())
            else:
                self.deeper()
                factors = [self.node("/", [self.joined("*", factors, start), self.signed()], start)]
        self.depth = depth
        return self.joined("*", factors, start)

    def signed(self) -> Formula:
        start = self.next.span[0]
        if self.accept("+"):
            return self.nested(self.signed)
        if not self.accept("-"):
            return self.value()
        literal = self.next.kind == "number"
        inner = self.nested(self.signed)
        if literal and isinstance(inner, Number):
            return Number(-inner.value + 0.0, (start, inner.span[1]))
        return self.node("neg", [inner], start)

    def value(self) -> Formula:
        kind, text, span = self.next
        if self.accept("("):
            inner = self.nested(self.either)
            self.close()
            return inner
        if kind in ("sign", "end") or text in ("and", "or", "not"):
            raise self.unexpected("Write a number, a name or a function here.")
        self.advance()
        if kind == "number":
            if float(text) > MAX_NUMBER:
                raise FormulaError(f"This number is too big. Stay within {MAX_NUMBER:g}.", span)
            return Number(float(text), span)
        if kind != "word":
            unquoted = text[1:-1].replace(text[0] * 2, text[0])
            return Text(unquoted, span) if kind == "text" else Name(unquoted, span)
        if text in ("true", "false"):
            return Number(float(text == "true"), span)
        if not self.accept("("):
            return Name(text, span)
        args = [] if self.next.text == ")" else [self.nested(self.either)]
        while self.accept(","):
            args.append(self.nested(self.either))
        self.close()
        return self.node(text, args, span[0])

    def close(self) -> None:
        if not self.accept(")"):
            raise self.unexpected("Add the missing `)`, or an operator such as + or *.")
