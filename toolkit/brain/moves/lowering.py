"""A move as a programmer would write it: one pass over each list, and each shared part once."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain

from ...formula.checking import is_condition
from ...formula.timers import LOOKED_UP
from ...formula.tree import Call, Formula, Number, call, is_call, operands, reads, walk, weighted
from ...program.expressions import Constant, Variable, Whole, option, type_of
from ...program.statements import Block, Let, Set, Statement, add_to, when
from ...program.types import NUMBER, Keyed
from ..controls.lowering import chosen
from ..controls.model import Controls
from ..lowering.draft import Draft
from ..lowering.formulas import Meaning, expression
from .expansion import Expansion

# Lua has room for 200 locals in a function.
_MOST_LOCALS = 60


def lower_move(
    draft: Draft, name: str, scores: Mapping[str, Formula], controls: Controls, parts: Expansion
) -> None:
    options, situation, movement = draft.options[name], draft.situation, parts.surroundings.movement
    direction = draft.part(draft.result, name)

    def table(title: str, numbers: Mapping[str, float], note: str) -> Formula:
        value = call("tiers", *(numbers.get(action, 0.0) for action in options.words))
        kind = Keyed(options, NUMBER)
        return call("worth", Constant(title, type=kind, value=value, note=note), direction)

    known: dict[Formula, Formula] = {}
    read = _counted(scores.values(), parts.last_way)
    for at, each in enumerate(parts.last_way):
        if isinstance(each, Call) and each in read:
            title = f"{name} heading {'xy'[at]}"
            known[each] = kept = situation.timers.field(title, NUMBER)
            ways = {action: way[at] for action, way in parts.ways.items()}
            situation.timers.updates[kept.field] = table(title, ways, "Where each way points.")
    situation.lists.titles |= parts.titles
    body, values = _Scoring(draft, name, parts.titles).steps(list(scores.values()), known)
    draft.at_first += body
    entries = {option(options, action): x for action, x in zip(scores, values, strict=True)}
    kept_scores = draft.score(name, Whole("", type=Keyed(options, NUMBER), entries=entries))
    draft.choose(name, chosen(draft, name, controls, kept_scores))
    for column, (axis, sign) in movement.axes.items():
        numbers = {action: way[axis] for action, way in movement.directions.items()}
        if len(movement.axes) == 4:
            along = table(f"{name} {'xy'[axis]}", numbers, "Where each way points.")
            value: Formula = call(">" if sign > 0 else "<", along, 0)
        else:
            numbers = {action: sign * each + 0.0 for action, each in numbers.items()}
            value = table(f"{column} by way", numbers, "What the game is given.")
        draft.at_last.append(Set(draft.part(draft.result, column), value))


def _counted(formulas: Iterable[Formula], whole: Iterable[Formula] = ()) -> Counter[Formula]:
    """How often each part is needed, if none is worked out twice."""
    counts, closed = Counter[Formula](), set(whole)

    def visit(node: Formula) -> None:
        is_new = node not in counts and node not in closed
        if is_new and isinstance(node, Call) and node.function not in LOOKED_UP:
            for each in node.args:
                visit(each)
        counts[node] += 1

    for formula in formulas:
        visit(formula)
    return counts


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
        situation, counts = self.situation, _counted(formulas, known)

        def meaning(node: Formula) -> Formula | None:
            return known[node] if node in known else (outer or situation.meaning)(node)

        steps: list[Statement] = []
        sums: dict[str, dict[Formula, Variable]] = {}
        for node in counts if outer is None else ():
            if isinstance(node, Call) and node.function == "sum" and self.locals < _MOST_LOCALS:
                (among,) = situation.sources.crowd.lists_in(node.args)
                title = self.titles.get(node) or self._title(node.args[0])
                known[node] = found = self._local(title, Number(0.0))
                sums.setdefault(among, {})[node.args[0]] = found
        for among, own in sums.items():
            steps += [Let(each, Number(0.0)) for each in own.values()]
            steps.append(situation.lists.loop(among, own, partial(self._adding, own)))
        for node in sorted((x for x in counts if counts[x] > 1 and x not in known), key=_height):
            if self.locals < _MOST_LOCALS and not _is_cheap(node, known, self.titles):
                value = expression(node, meaning, situation.extents)
                known[node] = self._local(self.titles.get(node) or self._title(node), value)
                steps.append(Let(known[node], value))
        return steps, [expression(each, meaning, situation.extents) for each in formulas]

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

    def _local(self, title: str, value: Formula) -> Variable:
        self.locals += 1
        return Variable(title, type=type_of(value), note=f"{self.move} {self.locals}")

    def _title(self, node: Formula) -> str:
        """After the first thing, or else the first name, that it reads."""
        things = (self.titles[x].rpartition(" ")[0] for x in walk(node) if x in self.titles)
        name = next(
            chain((x for x in things if not x.startswith("nearest")), reads(node)), "shared"
        )
        word = "around" if any(is_call(x, "abs") for x in operands(node, "*")) else "part"
        return f"{name} {'test' if is_condition(node) else word}"


def _height(node: Formula) -> int:
    return 1 + max(map(_height, node.args)) if isinstance(node, Call) else 0


def _is_cheap(node: Formula, known: Container[Formula], titled: Container[Formula]) -> bool:
    """Whether a local for it would be more to read than it saves."""
    match node:
        case Call("neg" | "not", (inner,)) | Call("*", (Number(), inner)) if node not in titled:
            return inner in known or _is_cheap(inner, known, titled)
    return not isinstance(node, Call) or node.function in LOOKED_UP
