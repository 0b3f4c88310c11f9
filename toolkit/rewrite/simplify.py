"""Shorter formulas with the same values, written back into the designer's text."""

import re

from ..brain.definitions import reached
from ..brain.model import Brain
from ..brain.text.source import Key, Source
from ..brain.text.toml import WIDTH
from ..formula import simplify as algebra
from ..formula.checking import tested
from ..formula.printing import formula_lines, formula_text, name_text
from ..formula.tree import Call, Formula, Name, Span, is_call, reads, walk
from ..progress import Meter, Progress, quietly
from .text_edits import comments, loaded, new_formula, room, spliced, written


def simplify(brain: Brain, *, progress: Progress = quietly) -> Brain:
    """The brain with each formula in the shortest form found that has the same value everywhere.

    Comments, order and whatever stands in `pin(...)` are kept as written. `progress` is called
    for each part of each formula.
    """
    brain, source = written(brain, "simplify")
    splices = []
    delicate = _delicate(brain)
    # Players' saves are tied to the formulas behind a network's senses.
    tied = {("features", name) for name in reached(brain.senses, brain.features)}
    meter = Meter(progress, "Simplifying")
    for key, formula in meter.through(brain.formulas.items()):
        # In a move, the terms as written tell what is added up over a list.
        if key in tied or key[0] == "moves":
            continue
        exact = key[0] in ("features", "memory") and key[-1] in delicate
        shorter = algebra.simplify(formula, conditions=brain.conditions, exact=exact, meter=meter)
        if shorter != formula:
            splices.append(new_formula(source, key, _retyped(source, key, formula, shorter)))
    return loaded(spliced(source, splices))


def _delicate(brain: Brain) -> set[str]:
    """The names in which a change to the last digit could flip a test somewhere else."""
    formulas = brain.formulas.values()
    nodes = [node for formula in formulas for node in walk(formula) if isinstance(node, Call)]
    moves = brain.way_guards.values()
    whole = [*brain.guards, *moves, *(node.args[1] for node in nodes if node.function == "/")]
    names = tested(formulas).union(*map(reads, whole))
    return reached(names, {**brain.features, **brain.memory})


def _retyped(source: Source, key: Key, old: Formula, new: Formula) -> str:
    typed = source.typed(key)
    spellings: dict[Formula, list[Span]] = {}
    for node in walk(old):
        if is_call(node, "pin"):
            spellings.setdefault(node, []).append(node.span)
    # Each pin is printed as a name of its own width that the text does not hold, then put back.
    mark = "_" * (1 + max(map(len, re.findall("_+", typed)), default=0))
    pins: dict[str, Span] = {}

    def hidden(node: Formula) -> Formula:
        if node in spellings:
            spans = spellings[node]
            span = spans.pop(0) if len(spans) > 1 else spans[0]
            name = f"{mark}{len(pins)}{mark}".ljust(span[1] - span[0], "x")[: WIDTH // 2]
            pins[name_text(name)] = span
            return Name(name)
        return (
            Call(node.function, tuple(map(hidden, node.args))) if isinstance(node, Call) else node
        )

    new = hidden(new)
    notes = [
        typed[start:end].rstrip()
        for start, end in comments(typed)
        if not any(low <= start < high for low, high in pins.values())
    ]
    text = formula_text(new)
    if notes or len(text) > room(source, key):
        text = "\n".join(f"    {line}" for line in (*notes, *formula_lines(new, WIDTH - 4)))
    for name, (start, end) in pins.items():
        text = text.replace(name, typed[start:end])
    return text
