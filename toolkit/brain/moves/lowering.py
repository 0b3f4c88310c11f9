"""A move as a programmer would write it: one pass over each list, and each shared part once."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from operator import attrgetter

from ...formula.checking import is_condition
from ...formula.timers import LOOKED_UP
from ...formula.tree import Call, Formula, Number, call, operands, walk, weighted
from ...program.expressions import Constant, Variable, Whole, option, setting, type_of
from ...program.statements import Block, Let, Set, Statement, add_to, when
from ...program.types import NUMBER, Keyed
from ..controls.lowering import chosen
from ..controls.model import Controls
from ..lowering.draft import Draft
from ..lowering.formulas import Meaning, expression
from .expansion import AS_NEAR, Expansion

_AS_NEAR = setting("as near", AS_NEAR, "a compiler may round one distance in two ways")
# Lua has room for 200 locals in a function.
_MOST_LOCALS = 60


def lower_move(
    draft: Draft, name: str, scores: Mapping[str, Formula], controls: Controls, parts: Expansion
) -> None:
    options, situation, movement = draft.options[name], draft.situation, parts.surroundings.movement
    direction = draft.decided(name)

    def table(title: str, numbers: Mapping[str, float], note: str) -> Formula:
        value = call("tiers", *(numbers.get(action, 0.0) for action in options.words))
        kind = Keyed(options, NUMBER)
        return call("worth", Constant(title, type=kind, value=value, note=note), direction)

    known: dict[Formula, Formula] = {}
    for at, each in enumerate(parts.last_way):
        if isinstance(each, Call) and any(each in walk(x) for x in scores.values()):
            title = f"{name} heading {'xy'[at]}"
            known[each] = kept = situation.timers.field(title, NUMBER)
            ways = {action: way[at] for action, way in parts.ways.items()}
            note = f"The {'xy'[at]} of each direction, at a length of 1."
            situation.timers.updates[kept.field] = table(title, ways, note)
    body, values = _Scoring(draft, name, parts.titles).steps(list(scores.values()), known)
    draft.at_first += body
    entries = {option(options, action): x for action, x in zip(scores, values, strict=True)}
    kept_scores = draft.score(name, Whole("", type=Keyed(options, NUMBER), entries=entries))
    draft.choose(name, chosen(draft, name, controls, kept_scores))
    for column, (axis, sign) in movement.axes.items():
        numbers = {action: way[axis] for action, way in movement.directions.items()}
        if len(movement.axes) == 4:
            along = table(f"{name} {'xy'[axis]}", numbers, f"The {'xy'[axis]} of each direction.")
            value: Formula = call(">" if sign > 0 else "<", along, 0)
        else:
            numbers = {action: sign * each + 0.0 for action, each in numbers.items()}
            value = table(f"{column} by direction", numbers, "What the game is given for each.")
        draft.at_last.append(Set(draft.decided(column), value))


class _Scoring:
    def __init__(self, draft: Draft, move: str, titles: Mapping[Formula, str]) -> None:
        self.situation, self.titles, self.locals = draft.situation, titles, 0
        self.move = move

    def steps(
        self,
        formulas: Sequence[Formula],
        known: dict[Formula, Formula],
        outer: Meaning | None = None,
    ) -> tuple[list[Statement], list[Formula]]:
        """What must be worked out first, and then each formula's value."""
        situation, uses = self.situation, self._uses(formulas)
        known[AS_NEAR] = _AS_NEAR

        def meaning(node: Formula) -> Formula | None:
            return known[node] if node in known else (outer or situation.meaning)(node)

        steps: list[Statement] = []
        sums: dict[str, dict[Formula, Variable]] = {}
        for node in uses if outer is None else ():
            if node.function == "sum" and self.locals < _MOST_LOCALS:
                (among,) = situation.sources.crowd.lists_in(node.args)
                known[node] = found = self._local(node, Number(0.0))
                sums.setdefault(among, {})[node.args[0]] = found
        for among, own in sums.items():
            steps += [
                Let(each, Number(0.0)) for each in sorted(own.values(), key=attrgetter("name"))
            ]
            steps.append(situation.lists.loop(among, own, partial(self._adding, own)))
        in_order = self._uses(x for x in self.titles if x in uses)
        for node in (x for x in in_order if uses[x] > 1 and x not in known):
            if self.locals < _MOST_LOCALS and node.function not in LOOKED_UP:
                value = expression(node, meaning, situation.extents)
                known[node] = self._local(node, value)
                steps.append(Let(known[node], value))
        return steps, [expression(each, meaning, situation.extents) for each in formulas]

    def _uses(self, formulas: Iterable[Formula]) -> Counter[Call]:
        """How often each titled part is read if none is worked out twice, inner ones first."""
        uses = Counter[Call]()

        def visit(node: Formula) -> None:
            if isinstance(node, Call):
                for each in () if node in uses or node.function in LOOKED_UP else node.args:
                    visit(each)
                if node in self.titles:
                    uses[node] += 1

        for formula in formulas:
            visit(formula)
        return uses

    def _adding(self, sums: Mapping[Formula, Variable], meaning: Meaning) -> Block:
        """One candidate's share of each sum. The tests among its factors become an `if`."""
        factors = [operands(each, "*") for each in sums]
        shares = [weighted(1, *(x for x in each if not is_condition(x))) for each in factors]
        guards = [Call("and", tuple(filter(is_condition, each))) for each in factors]
        steps, values = self.steps([*shares, *(unlike := dict.fromkeys(guards))], {}, meaning)
        for guard, passes in zip(unlike, values[len(sums) :], strict=True):
            own = zip(sums.values(), values, guards, strict=False)
            steps += when(passes, [add_to(found, x) for found, x, its in own if its == guard])
        return steps

    def _local(self, part: Formula, value: Formula) -> Variable:
        self.locals += 1
        return Variable(self.titles[part], type=type_of(value), note=f"{self.move} {self.locals}")
