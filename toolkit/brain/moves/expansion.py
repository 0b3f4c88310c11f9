"""A move's one score as an ordinary formula for each direction.

What is toward or away from anything is added up as one vector, which all directions share.
"""

from collections.abc import Iterable

from ...formula.checking import is_condition
from ...formula.evaluation import evaluate
from ...formula.functions import TINY
from ...formula.lists import OVER_LISTS, bare_reads
from ...formula.timers import NEVER
from ...formula.tree import (
    PRIVATE,
    Call,
    Formula,
    Name,
    Number,
    Text,
    call,
    is_call,
    negated,
    operands,
    reads,
    rewrite,
    substituted,
    total,
    walk,
    weighted,
)
from .movement import Place, Vector, unit
from .surroundings import Surroundings

# (x, y): the dot product of this vector and the direction that is being scored.
_ALONG = f"{PRIVATE}along"
ARITHMETIC = ("+", "*", "neg", "pin", "sum")
_ZERO, _ONE = Number(0.0), Number(1.0)
# A compiler may round the same distance differently in two places.
AS_NEAR = Number(1.000001)
_AIMS = {"toward": "toward", "away": "away from", "around": "around"}


class Expansion:
    """`titles` gathers a name for each part that an export should work out only once."""

    def __init__(self, move: str, surroundings: Surroundings) -> None:
        self.surroundings, self.titles = surroundings, dict[Formula, str]()
        self._aims: dict[Formula, tuple[str, str]] = {}
        self.ways = {name: unit(x) for name, x in surroundings.movement.directions.items()}
        was = {name: call("==", call("last", Name(move)), Text(name)) for name in self.ways}
        x, y = (total(weighted(way[at], was[n]) for n, way in self.ways.items()) for at in (0, 1))
        self.last_way: Place = x, y

    def scores(self, score: Formula) -> dict[str, Formula]:
        """For each direction."""
        plain = self._plain(score)
        return {name: self._along(self._owned(plain, name), x) for name, x in self.ways.items()}

    def scores_standing(self, score: Formula) -> Formula:
        """For an action that is no direction."""
        return self._along(self._owned(self._plain(score), None), (0.0, 0.0))

    def _plain(self, score: Formula) -> Formula:
        plain = rewrite(rewrite(self.summed(score), self._unrolled), self._placed)
        for product in (x for x in walk(plain) if is_call(x, "*") and _turns(x)):
            for factor in operands(product, "*"):
                if not (_turns(factor) or is_condition(factor)):
                    self.titles.setdefault(factor, f"{self._aim(product)} weight")
        return plain

    def _aim(self, node: Formula) -> str:
        """What a part of the score steers by, in words."""
        parts = [*walk(node)]
        word, thing = next((self._aims[x] for x in parts if x in self._aims), ("ahead", ""))
        return f"{word} {'nearest ' * (AS_NEAR in parts)}{thing}"

    def meanings(self, name: str) -> list[Formula]:
        """All that one of the move's own names may stand for."""
        if (group := self.surroundings.owners.get(name)) in self.surroundings.groups:
            return [
                x for each in self.surroundings.groups[group] for x in self.meanings(each[name])
            ]
        if name in self.surroundings.own:
            return list(map(Name, self.surroundings.own[name].values()))
        return [call("sign", Name(name))] if name == "ahead" else [self._placed(Name(name))]

    def lists_in(self, formulas: Iterable[Formula]) -> list[str]:
        owners = self.surroundings.owners
        return list(dict.fromkeys(owners[x.name] for x in bare_reads(formulas) if x.name in owners))

    def summed(self, node: Formula) -> Formula:
        """With `sum` around each product that reads a list's members."""
        if not self.lists_in([node]):
            return node
        if isinstance(node, Call) and node.function in ARITHMETIC:
            own = [each for each in node.args if self.lists_in([each])]
            if node.function != "*" or len(own) == 1:
                return Call(node.function, tuple(map(self.summed, node.args)), node.span)
            others = (each for each in node.args if each not in own)
            return weighted(1, *others, Call("sum", (call("*", *own),), node.span))
        return Call("sum", (node,), node.span)

    def _unrolled(self, node: Formula) -> Formula:
        """Without `nearest`, and with each function over a group written out for its members."""
        if not isinstance(node, Call) or not (among := self.lists_in(node.args)):
            return node
        if node.function == "nearest":
            distance = Name(f"{among[0]}.distance")
            tests = [each for each in node.args if each != Name(among[0])]
            least = self._unrolled(call("least", distance, *tests))
            reach = call("*", least, AS_NEAR)
            self.titles[rewrite(reach, self._placed)] = f"nearest {among[0]} distance"
            is_near = call("<=", distance, reach)
            return call("and", is_near, *tests) if tests else is_near
        if node.function not in OVER_LISTS or among[0] not in self.surroundings.groups:
            return node
        value, *tests = node.args
        value = call("not", call("not", value)) if node.function == "count" else value
        sign = 1 if node.function == "least" else -1
        value = total([value, *(weighted(sign * NEVER, call("not", each)) for each in tests)])
        members = self.surroundings.groups[among[0]]
        parts = [substituted(value, {n: Name(x) for n, x in each.items()}) for each in members]
        return call({"least": "min", "greatest": "max"}.get(node.function, "+"), *parts)

    def _placed(self, node: Formula) -> Formula:
        """With coordinates in place of things."""
        offsets, is_ours = self.surroundings.offsets, self.surroundings.scope.__contains__
        match node:
            case Name("ahead") if is_ours("ahead"):
                return call(_ALONG, *self.last_way)
            case Name(name) if is_ours(name) and name.removesuffix(".distance") != name:
                thing = name.removesuffix(".distance")
                return self.offset(thing)[2] if thing in offsets else node
            case Call(word, (Name(thing),)) if word in _AIMS and thing in offsets:
                x, y, distance = self.offset(thing)
            case Call(word, (x, y)) if word in _AIMS:
                thing, distance = "offset", call("hypot", x, y)
            case _:
                return node
        x, y = (call("/", each, call("max", distance, TINY)) for each in (x, y))
        self.titles |= {x: f"{thing} way x", y: f"{thing} way y"}
        found: Formula = call(_ALONG, x, y)
        if word != "toward":
            found = negated(found) if word == "away" else call("abs", call(_ALONG, y, negated(x)))
        self._aims[found] = _AIMS[word], thing
        return found

    def offset(self, thing: str) -> tuple[Formula, Formula, Formula]:
        """With its length. What is absent lies in no direction, and endlessly far away."""
        x, y = self.surroundings.offsets[thing]
        distance: Formula = call("hypot", x, y)
        if (is_there := self._presence(thing)) != _ONE:
            x, y = (call("if", is_there, each, 0) for each in (x, y))
            distance = call("if", is_there, call("hypot", x, y), NEVER)
        self.titles |= {x: f"{thing} dx", y: f"{thing} dy", distance: f"{thing} distance"}
        return x, y, distance

    def _presence(self, thing: str) -> Formula:
        """A pick may be nobody, and an empty cell may read as a number that no place has."""
        if thing in self.surroundings.crowd.picks:
            return Name(thing)
        around = self.surroundings
        given = around.inputs.get(next(iter(reads(around.offsets[thing][0])), ""))
        if given is None or given.missing is None:
            return _ONE
        is_real = given.min <= given.missing <= given.max and given.missing.is_integer()
        return _ONE if is_real else call("!=", Name(given.name), given.missing)

    def _owned(self, node: Formula, direction: str | None) -> Formula:
        """With this direction's own columns. Without one, a factor is its neighbours' mean."""
        around = self.surroundings
        if isinstance(node, Name) and node.name in around.scope and node.name not in around.own:
            if node.name == "still":
                return Number(float(direction is not None and not any(self.ways[direction])))
            return self._presence(node.name) if node.name in around.offsets else node
        name = next((n for n in reads(node) if n in around.own and n in around.scope), None)
        if name is not None and not is_call(node, *ARITHMETIC):
            columns = [] if direction is None else self._own_columns(name, direction)
            parts = (self._owned(substituted(node, {name: Name(x)}), direction) for x in columns)
            return weighted(1 / len(columns), total(parts)) if columns else _ZERO
        if not isinstance(node, Call):
            return node
        return self._rebuilt(node, [self._owned(each, direction) for each in node.args])

    def _own_columns(self, name: str, direction: str) -> list[str]:
        """The direction's own, or else the nearest on each side of it."""
        columns, (x, y) = self.surroundings.own[name], self.ways[direction]
        if direction in columns:
            return [columns[direction]]
        fits = {n: x * self.ways[n][0] + y * self.ways[n][1] for n in columns}
        return [columns[n] for n in sorted(fits, key=lambda n: -fits[n])[:2] if fits[n] > 0.1]

    def _rebuilt(self, node: Call, args: list[Formula]) -> Formula:
        """A function over a list must go on naming it, though its argument has become a number."""
        if node.function in OVER_LISTS and not self.lists_in(args):
            if node.function in ("sum", "count") and args == [_ZERO]:
                return _ZERO
            args[0] = call("*", Name(self.lists_in(node.args)[0]), args[0])
        return folded(node, args)

    def _along(self, node: Formula, way: Vector) -> Formula:
        if not isinstance(node, Call) or not _turns(node):
            return node
        if node.function == _ALONG:
            return _dot(way, (self._along(each, way) for each in node.args))
        if node.function == "abs" and _is_linear(node.args[0]):
            way = max(way, (-way[0], -way[1]))  # opposite directions then share their part
        if _is_linear(node) and way not in ((1, 0), (0, 1)):
            x, y = self._along(node, (1, 0)), self._along(node, (0, 1))
            self.titles.setdefault(x, "pull x")
            self.titles.setdefault(y, "pull y")
            return _dot(way, (x, y))
        args = list(node.args)
        if node.function == "+" and not _is_linear(node):
            args = [total(filter(_is_linear, args)), *(x for x in args if not _is_linear(x))]
        found = self._rebuilt(node, [self._along(each, way) for each in args])
        if node.function == "sum":
            sides = {(1.0, 0.0): "x", (0.0, 1.0): "y"} if _is_linear(node) else {}
            side = sides.get(way) or next((n for n, x in self.ways.items() if x == way), "")
            self.titles.setdefault(found, f"{self._aim(node)} {side}")
        return found


def _dot(way: Vector, vector: Iterable[Formula]) -> Formula:
    """The vector's parts stay whole, so that an export can tell that directions share them."""
    parts = (pair for pair in zip(way, vector, strict=True) if pair[0])
    pairs = ((-n, negated(x)) if is_call(x, "neg") else (n, x) for n, x in parts)
    return total(x if n == 1 else negated(x) if n == -1 else call("*", n, x) for n, x in pairs)


def _turns(formula: Formula) -> bool:
    return any(is_call(node, _ALONG) for node in walk(formula))


def _is_linear(node: Formula) -> bool:
    """Whether it is the dot product of the direction and some vector."""
    match node:
        case Call("+" | "neg" | "pin" | "sum", args):
            return all(map(_is_linear, args))
        case Call("*", args):
            return sum(map(_turns, args)) == 1 and any(map(_is_linear, args))
        case Call("/", (top, bottom)):
            return _is_linear(top) and not _turns(bottom)
    return isinstance(node, Call) and node.function == _ALONG and not any(map(_turns, node.args))


def folded(node: Call, args: list[Formula]) -> Formula:
    """The call with these arguments, less what a 0 or a 1 has made idle."""
    if node.function == "+":
        return total(args)
    if node.function == "*" and _ZERO in args:
        return _ZERO
    if node.function == "*" and len(args := [x for x in args if x != _ONE] or [_ONE]) == 1:
        return args[0]
    if node.function == "abs" and is_call(args[0], "neg"):
        args = [negated(args[0])]
    found = Call(node.function, tuple(args), node.span)
    is_fixed = node.function != _ALONG and all(isinstance(each, Number) for each in args)
    return Number(float(evaluate(found, {}, 1)[0]) + 0.0) if is_fixed else found
