"""A formula as a card: its terms as text with numbers to change, in words, and as curves."""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from ..analysis.made_up_states import known_ranges
from ..analysis.terms import terms
from ..analysis.words import in_words
from ..brain.model import Brain
from ..brain.params.model import with_knobs
from ..brain.text.source import Key
from ..formula.checking import is_condition
from ..formula.evaluation import evaluate, take
from ..formula.parser import parse
from ..formula.printing import number_text
from ..formula.tree import Name, Span, reads, walk
from ..rewrite.entries import entry
from ..rewrite.text_edits import blanked
from ..rewrite.written_numbers import WrittenNumber, written_numbers
from ..rewrite.written_terms import WrittenTerm, muted_terms, on_one_line, written_terms
from .blocks import Entry
from .curves import Plot, curves, step_within
from .figures import Json
from .histograms import FormulaRows
from .playback import Playback

_MOST_DRAWN, _MOST_WORDED, _MOST_LETTERS = 60, 3, 200


class BrainView:
    """One brain as the page draws it, over the player's data if there is any."""

    def __init__(self, brain: Brain, played: Playback | None, last: "BrainView | None") -> None:
        assert brain.source is not None
        self.brain, self.source, self.played = brain, brain.source, played
        self.at = Entry(brain.source).at
        # The columns that each table has shown. None is taken away while it may have the focus.
        self.columns: dict[str, set[str]] = last.columns if last else {}
        self._ranges = known_ranges(brain)
        self._drawn: dict[Key, tuple[str, list[list[Plot]]]] = {}

    def text(self, key: Key) -> str:
        return "" if entry(self.source, key) is None else self.source.typed(key)

    def length(self, key: Key) -> int:
        return len(written_terms(self.text(key))) if self.text(key) else 0

    def curves(self, key: Key) -> list[list[Plot]]:
        """For each term."""
        return self._drawing(key)[1]

    def spots(self, played: Playback) -> Iterator[tuple[Key, str, float | None]]:
        """Where the last moment stands on each curve that has been drawn."""
        for key, (_, drawn) in list(self._drawn.items()):
            values, at = played.values, len(played.log) - 1
            if key[0] == "picks":
                pick = self.brain.crowd.picks[str(key[1])]
                if (at := played.scene.picked(pick)[-1]) < 0:
                    continue
                formula = with_knobs(parse(self.text(key)), self.brain.params)
                values = played.scene.for_each(pick.among, [formula])
            values = take(values, np.array([at]))
            for plot in (x for term in drawn for x in term if {*reads(x.subject)} <= {*values}):
                x = plot.subject
                value = values[x.name] if isinstance(x, Name) else evaluate(x, values, 1)
                yield key, plot.scale.subject, plot.scale.place(value)

    def card(self, key: Key) -> Json:
        text = self.text(key)
        if not text:
            return {"terms": [], "muted": [], "around": [], "legend": "", "isTest": True}
        numbers, found = self._with_knobs(key), written_terms(text)
        code, is_test = blanked(text), self._is_test(key)
        legend, drawn = self._drawing(key)
        shown = [
            {
                "pieces": [
                    each | self._knob(code, numbers[each["index"]])
                    if isinstance(each, dict)
                    else each
                    for each in _term_pieces(code, term, _within(numbers, term.span))
                ],
                "words": "" if is_test else self._words(term),
                "isPinned": term.is_pinned,
                "charts": [each.chart() for each in drawn[at]] if at < len(drawn) else [],
            }
            for at, term in enumerate(found)
        ]
        ends = (0, found[0].span[0]), (found[-1].span[1], len(code))
        plain = self.numbers(key)
        before, after = (list(_pieces(code, each, _within(plain, each))) for each in ends)
        has_limits = any(code[slice(*each)].strip() for each in ends)
        return {
            "terms": shown,
            "muted": [on_one_line(each.text) for each in muted_terms(text)],
            "around": [*before, "the sum", *after] * has_limits,
            "legend": legend * any(drawn),
            "isTest": is_test,
        }

    def numbers(self, key: Key) -> dict[int, WrittenNumber]:
        """By their index. A test has no use for a weight."""
        found, is_test = enumerate(written_numbers(self.text(key))), self._is_test(key)
        return {at: x for at, x in found if not (is_test and x.span[0] == x.span[1])}

    def _with_knobs(self, key: Key) -> dict[int, WrittenNumber]:
        """Its numbers and then its knobs, in reading order."""
        numbers, knobs = self.numbers(key), self.brain.params
        named = (x for x in walk(parse(self.text(key))) if isinstance(x, Name) and x.name in knobs)
        for at, each in enumerate(named, max(numbers, default=0) + 1):
            numbers[at] = WrittenNumber(each.span, knobs[each.name].value, 1, each.name, False)
        return dict(sorted(numbers.items(), key=lambda each: each[1].span))

    def _knob(self, code: str, number: WrittenNumber) -> Json:
        written = code[slice(*number.span)]
        knob = self.brain.params.get(number.role) if written.strip("`") == number.role else None
        if knob is None:
            return {}
        ends = {"low": knob.minimum, "high": knob.maximum}
        step = step_within(knob.maximum - knob.minimum)
        return {"key": ("params", number.role, "value"), "knob": written, "step": step, **ends}

    def _is_test(self, key: Key) -> bool:
        may_be = key[0] in ("features", "memory") or key[-1] == "when"
        return may_be and is_condition(parse(self.text(key)), self.brain.conditions)

    def _drawing(self, key: Key) -> tuple[str, list[list[Plot]]]:
        if key not in self._drawn:
            text, knobs = self.text(key), self.brain.params
            data = FormulaRows(self.brain, key, with_knobs(parse(text), knobs), self.played)
            numbers = self._with_knobs(key)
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
        said = "; ".join(words) if len(parts) <= _MOST_WORDED else ""
        return said if len(said) <= _MOST_LETTERS else ""


def _within(numbers: Mapping[int, WrittenNumber], span: Span) -> dict[int, WrittenNumber]:
    return {at: each for at, each in numbers.items() if span[0] <= each.span[0] < span[1]}


def _term_pieces(
    code: str, term: WrittenTerm, numbers: Mapping[int, WrittenNumber]
) -> Iterator[Json | str]:
    """A weight shows its own sign. A term of several lines keeps them."""
    if term.is_minus and not any(each.role in ("weight", "base") for each in numbers.values()):
        yield "-"
    start = min([term.body, *(each.span[0] for each in numbers.values())])
    opening = code[code.rfind("\n", 0, start) + 1 :]
    margin = len(opening) - len(opening.lstrip(" "))
    yield from _pieces(code, (start, term.span[1]), numbers, margin)


def _pieces(
    code: str, span: Span, numbers: Mapping[int, WrittenNumber], margin: int | None = None
) -> Iterator[Json | str]:
    """Without a `margin`, they go on one line."""

    def spaced(text: str) -> str:
        if margin is None:
            return re.sub(r"\s+", " ", text)
        return re.sub(rf"\s*\n {{0,{margin}}}", "\n", text)

    done = span[0]
    for index, number in numbers.items():
        before = spaced(code[done : number.span[0]])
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
    yield spaced(code[done : span[1]])
