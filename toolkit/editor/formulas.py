"""A formula as a card: its terms as text with numbers to change, in words, and as curves."""

import re
from collections.abc import Iterator, Mapping

from ..analysis.made_up_states import known_ranges
from ..analysis.terms import terms
from ..analysis.words import in_words
from ..brain.model import Brain
from ..brain.params import with_knobs
from ..brain.source import Key
from ..editing.entries import entry
from ..editing.text_edits import blanked
from ..editing.written_numbers import WrittenNumber, written_numbers
from ..editing.written_terms import WrittenTerm, muted_terms, muted_text, written_terms
from ..formula.checking import is_condition
from ..formula.parser import parse
from ..formula.printing import number_text
from ..formula.tree import Span
from .backdrop import Backdrop
from .curves import Plot, curves, step_within
from .figures import Json
from .playback import Playback

_MOST_DRAWN, _MOST_WORDED = 60, 3


class Easel:
    """One brain's formulas, over the player's data if there is any."""

    def __init__(self, brain: Brain, played: Playback | None) -> None:
        assert brain.source is not None
        self.brain, self.source, self.played = brain, brain.source, played
        self._ranges = known_ranges(brain)
        self._drawn: dict[Key, tuple[str, list[list[Plot]]]] = {}

    def text(self, key: Key) -> str:
        return "" if entry(self.source, key) is None else self.source.typed(key)

    def length(self, key: Key) -> int:
        return len(written_terms(self.text(key))) if self.text(key) else 0

    def curves(self, key: Key) -> list[list[Plot]]:
        """For each term."""
        return self._drawing(key)[1]

    def card(self, key: Key) -> Json:
        text = self.text(key)
        if not text:
            return {"terms": [], "muted": [], "around": [], "legend": "", "isTest": True}
        numbers, found = self.numbers(key), written_terms(text)
        code, is_test = blanked(text), self._is_test(key)
        legend, drawn = self._drawing(key)
        shown = [
            {
                "pieces": list(_term_pieces(code, term, _within(numbers, term.span))),
                "words": "" if is_test else self._words(term),
                "isPinned": term.is_pinned,
                "charts": [each.chart() for each in drawn[at]] if at < len(drawn) else [],
            }
            for at, term in enumerate(found)
        ]
        ends = (0, found[0].span[0]), (found[-1].span[1], len(code))
        before, after = (list(_pieces(code, each, _within(numbers, each))) for each in ends)
        has_limits = any(code[slice(*each)].strip() for each in ends)
        return {
            "terms": shown,
            "muted": [muted_text(text, each) for each in muted_terms(text)],
            "around": [*before, "the sum", *after] * has_limits,
            "legend": legend * any(drawn),
            "isTest": is_test,
        }

    def numbers(self, key: Key) -> dict[int, WrittenNumber]:
        """By their index. A test has no use for a weight."""
        found, is_test = enumerate(written_numbers(self.text(key))), self._is_test(key)
        return {at: x for at, x in found if not (is_test and x.span[0] == x.span[1])}

    def _is_test(self, key: Key) -> bool:
        may_be = key[0] in ("features", "memory") or key[-1] == "when"
        return may_be and is_condition(parse(self.text(key)), self.brain.conditions)

    def _drawing(self, key: Key) -> tuple[str, list[list[Plot]]]:
        if key not in self._drawn:
            text, knobs = self.text(key), self.brain.params
            data = Backdrop(self.brain, key, with_knobs(parse(text), knobs), self.played)
            numbers = self.numbers(key)
            self._drawn[key] = (
                data.legend,
                [
                    curves(with_knobs(term.formula, knobs), _within(numbers, term.span), data)
                    for term in written_terms(text)[:_MOST_DRAWN]
                ],
            )
        return self._drawn[key]

    def _words(self, term: WrittenTerm) -> str:
        parts = terms(with_knobs(term.formula, self.brain.params))
        words = (in_words(each, self.brain.conditions, self._ranges) for each in parts)
        return "; ".join(words) if len(parts) <= _MOST_WORDED else ""


def _within(numbers: Mapping[int, WrittenNumber], span: Span) -> dict[int, WrittenNumber]:
    return {at: each for at, each in numbers.items() if span[0] <= each.span[0] < span[1]}


def _term_pieces(
    code: str, term: WrittenTerm, numbers: Mapping[int, WrittenNumber]
) -> Iterator[Json | str]:
    """A weight shows its own sign."""
    if term.is_minus and not any(each.role in ("weight", "base") for each in numbers.values()):
        yield "-"
    start = min([term.body, *(each.span[0] for each in numbers.values())])
    yield from _pieces(code, (start, term.span[1]), numbers)


def _pieces(code: str, span: Span, numbers: Mapping[int, WrittenNumber]) -> Iterator[Json | str]:
    done = span[0]
    for index, number in numbers.items():
        before = re.sub(r"\s+", " ", code[done : number.span[0]])
        yield before.replace("-", "") if number.role in ("weight", "base") else before
        yield {
            "index": index,
            "value": number.value,
            "text": number_text(number.value),
            "role": number.role,
            "step": step_within(2 * abs(number.value) or 5),
        }
        if number.span[0] == number.span[1]:
            yield "*"
        done = number.span[1]
    yield re.sub(r"\s+", " ", code[done : span[1]])
