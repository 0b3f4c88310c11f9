"""New terms for `refit --grow`, added to the end of the designer's formulas."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from ..brain.definitions import behind
from ..brain.inputs import UNLISTED
from ..brain.scores.model import ScoreBrain
from ..brain.survey import survey
from ..brain.text.source import Key, Source
from ..brain.text.splice import Splice, line_end
from ..brain.text.toml import WIDTH, formula_entry, list_text
from ..formula.printing import Binding, Printer, formula_lines
from ..formula.rounding import significant
from ..formula.tree import (
    Call,
    Formula,
    Name,
    Number,
    call,
    is_call,
    operands,
    reads,
    split_sign,
    total,
)
from ..learners.choices.growth import grow
from ..learners.training import TrainingSet
from ..logs.labels import match_actions
from ..logs.log import Column, Log
from ..progress import Meter
from .switched_off import switched_on
from .text_edits import comments, new_formula, new_numbers, room, spliced, written


def extended(
    brain: ScoreBrain, log: Log, decision: str, pinned: Collection[Key], extra: int, meter: Meter
) -> ScoreBrain:
    brain, source = written(brain, "refit")
    logged = match_actions(log.column(decision), brain.decisions[decision])
    rows = np.flatnonzero(logged >= 0)
    taught, chosen = np.unique(logged[rows], return_inverse=True)
    actions = tuple(brain.decisions[decision][index] for index in taught)
    frozen = [
        action
        for action in actions
        if ("scores", decision, action) in pinned or is_call(brain.scores[decision][action], "pin")
    ]
    if len(actions) < 2 or len(frozen) == len(actions):
        return brain
    offered = switched_on(source)[0]
    inputs = {name: each for name, each in offered.inputs.items() if name in log.columns}
    unlisted = {n for n in inputs if inputs[n].values == (UNLISTED,) and n not in brain.inputs}
    inputs |= {name: survey(log.columns[name]) for name in unlisted}
    features: dict[str, Formula] = {}
    for name, formula in offered.features.items():
        if all(read in inputs or read in features for read in reads(formula)):
            features[name] = formula
    known = log.take(rows)
    lesson = TrainingSet(
        name=brain.name,
        log=replace(
            known, columns={**known.columns, decision: Column(decision, "text", chosen, actions)}
        ),
        actions=(decision,),
        inputs=inputs,
        features=features,
        offered=(*features, *inputs),
        recording=brain.recording,
        progress=lambda task, done: meter.report(done),
    )
    offsets = brain.rate(decision, brain.values(log), len(log))[taught][:, rows]
    growth = grow(lesson, decision, np.nan_to_num(offsets), frozen, extra)
    added = {a: terms for a, terms in growth.terms.items() if terms != Number(0.0)}
    brain, source = switched_on(source, behind(added.values(), {**features, **growth.features}))
    places = {n: source.places["inputs", n, "values"] for n in unlisted if n in brain.inputs}
    listing = [Splice(place.value, list_text(inputs[n].values)) for n, place in places.items()]
    brain, source = spliced(source, listing)
    for action, terms in added.items():
        key = ("scores", decision, action)
        terms, splices = _with_one_constant(source, key, brain.scores[decision][action], terms)
        brain, source = spliced(source, splices)
        splices = _new_features(source, growth.features)
        if terms != Number(0.0):
            splices.append(_appended(source, key, brain.scores[decision][action], terms))
        brain, source = spliced(source, splices)
    return brain


def _with_one_constant(
    source: Source, key: Key, old: Formula, terms: Formula
) -> tuple[Formula, list[Splice]]:
    """The new terms without their constant, if the formula has one of its own to take it."""
    parts = [(split_sign(term), term) for term in operands(terms, "+")]
    shift = sum((-1) ** minus * n.value for (minus, n), _ in parts if isinstance(n, Number))
    rest = total(term for (_, n), term in parts if not isinstance(n, Number))
    for term in operands(old, "+") if old != Number(0.0) else ():
        sign, number = (
            (-1, term.args[0]) if isinstance(term, Call) and term.function == "neg" else (1, term)
        )
        if shift and isinstance(number, Number):
            value = significant(number.value + sign * shift, 12)
            return rest, new_numbers(source, key, {number.span: value})
    return terms, []


def _appended(source: Source, key: Key, old: Formula, terms: Formula) -> Splice:
    typed = source.typed(key).rstrip()
    open_comment = any(end == len(typed) for _, end in comments(typed))
    if Printer().print(old)[1] < Binding.SUM:
        typed, open_comment = f"({typed.lstrip()}{chr(10) * open_comment})", False
    # Printed behind a stand-in, each term comes with its sign.
    tails = [formula_lines(call("+", Name("x"), term), WIDTH - 4) for term in operands(terms, "+")]
    lines = [line for tail in tails for line in [tail[0][2:], *tail[1:]] if line]
    if typed.strip() == "0":
        first = lines.pop(0)
        typed = first[2:] if first.startswith("+") else "-" + first[2:]
    whole = " ".join([typed, *lines])
    if "\n" in whole or open_comment or len(whole) > room(source, key):
        start = typed if "\n" in typed else f"    {typed.lstrip()}"
        whole = "\n    ".join([start, *lines])
    return new_formula(source, key, whole)


def _new_features(source: Source, features: Mapping[str, Formula]) -> list[Splice]:
    lines = [
        formula_entry(n, f) for n, f in features.items() if ("features", n) not in source.places
    ]
    if not lines:
        return []
    ends = [place.value[1] for key, place in source.places.items() if key[0] == "features"]
    at = len(source.text)
    if ends:
        at = max(ends) + len(source.text[max(ends) :].split("\n")[0].rstrip("\r"))
    text = "\n".join(["", *lines] if ends else ["", "[features]", *lines, ""])
    return [Splice((at, at), text.replace("\n", line_end(source)))]
