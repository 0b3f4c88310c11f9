"""A person's failings, as the last steps of `decide`.

Handing back an earlier decision is the same as seeing the world late, and takes only a ring of
fixed length for each output.
"""

from collections.abc import Collection, Mapping

from ...formula.timers import NEVER
from ...formula.tree import Formula, Number, call, minus, negated
from ...program.expressions import (
    FALSE,
    NO_ONE,
    TRUE,
    Cast,
    Variable,
    all_of,
    count,
    item,
    option,
    type_of,
)
from ...program.statements import (
    Block,
    Do,
    For,
    Function,
    If,
    Let,
    Return,
    Set,
    Statement,
    add_to,
    first_of,
    returning,
    when,
)
from ...program.types import COUNT, NUMBER, PICK, PLACE, Array, Mask, Type
from ..amounts.lowering import wrapped
from ..amounts.model import Amount
from ..controls.lowering import permission
from ..lowering.chance import stirred
from ..lowering.draft import Draft, control_field
from ..lowering.formulas import divided
from ..outputs import Output
from ..picks.model import Pick
from ..scores.choice import ScoredChoice
from .model import ROUNDING, Weakness

_RANDOM = Variable("random", type=NUMBER)


def lower_weakness(
    draft: Draft, weakness: Weakness, outputs: Mapping[str, Output], guarded: Collection[str]
) -> None:
    """`guarded` are the picks that a `when` control relies on."""
    weakening = _Weakening(draft, weakness)
    steps = weakening.looking_back() if weakness.reaction else []
    changes: list[Statement] = []
    for name, output in outputs.items():
        if isinstance(output, Pick):
            changes += weakening.pick(output, name in guarded)
        elif isinstance(output, Amount):
            changes += weakening.amount(output)
        elif isinstance(output, ScoredChoice):
            changes += weakening.choice(output)
    counting = [add_to(weakening.decided, Number(1.0))] if weakness.reaction else []
    draft.afterwards += [*steps, *weakening.drawing(), *changes, *counting]


class _Weakening:
    def __init__(self, draft: Draft, weakness: Weakness) -> None:
        self.draft, self.weakness, self.has_clock = draft, weakness, draft.situation.has_clock
        self.reaction = draft.setting("reaction", weakness.reaction, "how late it acts")
        self.slips = draft.setting("slip share", weakness.slips, "of the time, it acts at random")
        self.decided = control_field("decided", note="decisions so far")
        self.late = control_field("late", note="the decision that it acts on now")
        self.drawn = control_field("drawn at", note="when it last drew its luck", start=-NEVER)
        self.now = draft.now() if self.has_clock and weakness.reaction else self.decided
        self.length = weakness.longest_lag(self.has_clock) + 1
        number = Variable("decision", type=NUMBER)
        place = call("whole", call("remainder", call("max", number, 0), self.length))
        note = "Where a decision is kept in a ring. Any before the first count as the first."
        self.slot = Function("slot", [number], [Return(place)], COUNT, note=note)
        # For each output, what keeps a new random number.
        self.draws: list[Block] = []

    def looking_back(self) -> list[Statement]:
        draft, steps = self.draft, list[Statement]()
        late: Formula = minus(self.decided, self.reaction)
        if self.has_clock:
            times, earlier = self._ring("times", NUMBER), Variable("earlier", type=NUMBER)
            is_due = self._has_reacted_since(item(times, self.slot(earlier)))
            search = [If(is_due, [Return(earlier)]), add_to(earlier, Number(-1.0))]
            body = [
                Set(item(times, self.slot(self.decided)), self.now),
                Let(earlier, self.decided),
                For(Variable("i", type=PLACE), count(self.length - 1), search),
                Return(earlier),
            ]
            note = "The last decision that is a reaction time old."
            late = Function("look back", [draft.s], body, NUMBER, note=note)()
        if draft.shown_mode is not None:
            modes = self._ring("modes", type_of(draft.mode))
            steps.append(Set(item(modes, self.slot(self.decided)), draft.mode))
            draft.shown_mode = item(modes, self.slot(self.late))
        return [Set(self.late, late), *steps]

    def drawing(self) -> Block:
        if not self.draws:
            return ()
        first, *others = self.draws
        body = [*first, *(x for each in others for x in (Set(_RANDOM, stirred(_RANDOM)), *each))]
        if self.weakness.reaction:
            body = [If(self._has_reacted_since(self.drawn), [Set(self.drawn, self.now), *body])]
        note = "A slip, or one swing of a wobble, lasts for a reaction time."
        draw = Function("draw luck", [self.draft.s, _RANDOM], body, note=note)
        return [Do(draw(self.draft.s, self.draft.random()))]

    def choice(self, choice: ScoredChoice) -> Block:
        draft, name, options = self.draft, choice.name, self.draft.options[choice.name]
        action, late, slip = (Variable(x, type=options) for x in ("action", "late", "slip"))
        allowed = Variable("allowed", type=Mask(options))
        may = permission(draft, name, choice.controls, action, allowed)

        def taking(other: Variable, value: Formula, *tests: Formula) -> Block:
            test = all_of(*tests, TRUE if may is None else may(draft.s, other, allowed))
            if test == TRUE:
                return [Set(action, value)]
            return [Let(other, value), *when(test, [Set(action, other)])]

        body: list[Statement] = []
        if self.weakness.reaction:
            keep, earlier = self._kept(name, action)
            body += [keep, *taking(late, earlier)]
        if self.weakness.slips:
            slipped, place = self._slip(name, Number(float(len(options.words))))
            drawn = Cast("option_at", type=options, args=(call("whole", place),))
            ready = (call("!=", slip, option(options, a)) for a in choice.controls.cooldown)
            body += when(slipped, taking(slip, drawn, *ready))
        mask = draft.mask(name) if choice.controls.mask else FALSE
        return self._applied(name, body, action, (allowed, mask))

    def pick(self, pick: Pick, is_guarded: bool) -> Block:
        lists, s = self.draft.situation.lists, self.draft.s
        picked, late = Variable("picked", type=PICK), Variable("late", type=NUMBER)
        body: list[Statement] = []
        if self.weakness.reaction:
            keep, earlier = self._kept(pick.name, lists.identity(pick))
            found = lists.finding(pick, pick.id)(s, late, picked)
            cases = [
                (FALSE if is_guarded else call("==", late, NEVER), [Set(picked, NO_ONE)]),
                (call("!=", late, keep.target), [Set(picked, found)]),
            ]
            body += [keep, Let(late, earlier), *first_of(cases)]
        if self.weakness.slips:
            slipped, place = self._slip(pick.name, lists.length(pick))
            other = lists.finding(pick, None)(s, call("raw_floor", place), picked)
            body += when(all_of(slipped, call("someone", picked)), [Set(picked, other)])
        return self._applied(pick.name, body, picked)

    def amount(self, amount: Amount) -> Block:
        name, value = amount.name, Variable("value", type=NUMBER)
        body: list[Statement] = []
        if self.weakness.reaction:
            keep, earlier = self._kept(name, value)
            body += [keep, Set(value, earlier)]
        if name in self.weakness.wobble:
            note = "the most that it is off by"
            most = self.draft.setting(f"{name} wobble", self.weakness.wobble[name], note)
            body.append(add_to(value, call("*", most, self._swing(name))))
            if amount.limits:
                body.append(
                    Set(value, self.draft.situation.value(call("clamp", value, *amount.limits)))
                )
            if amount.circle:
                body.append(Set(value, wrapped(value, amount.circle)))
        return self._applied(name, body, value)

    def _slip(self, name: str, among: Formula) -> tuple[Formula, Formula]:
        """Whether an output slips now, and if so, a number from 0 to below `among`."""
        luck = control_field(f"{name} luck")
        self.draws.append([Set(luck, _RANDOM)])
        return call("<", luck, self.slips), call("*", call("/", luck, self.slips), among)

    def _swing(self, name: str) -> Formula:
        """A number from -1 to 1, which moves in a line from each draw to the next."""
        start, end = (control_field(f"{name} swings {word}") for word in ("from", "to"))
        draw = Set(end, call("+", call("*", 2, _RANDOM), -1))
        if not self.weakness.reaction:
            self.draws.append([draw])
            return end
        self.draws.append([Set(start, end), draw])
        left = divided(call("+", self.drawn, self.reaction, negated(self.now)), self.reaction)
        return call("+", end, call("*", minus(start, end), left))

    def _kept(self, name: str, value: Formula) -> tuple[Set, Formula]:
        """The step that keeps a value, and the one that was kept a reaction time ago."""
        ring = self._ring(f"{name} meant", type_of(value))
        return Set(item(ring, self.slot(self.decided)), value), item(ring, self.slot(self.late))

    def _applied(
        self, name: str, body: Block, meant: Variable, *more: tuple[Variable, Formula]
    ) -> Block:
        if not body:
            return ()
        draft, note = self.draft, "What the game gets in place of what the NPC means to do."
        target = draft.decided(name)
        given = {draft.s: draft.s, meant: target, **dict(more)}
        weaken = Function(f"weaken {name}", [*given], returning(body, meant), meant.type, note=note)
        return [Set(target, weaken(*given.values()))]

    def _has_reacted_since(self, time: Formula) -> Formula:
        wait = call("+", self.reaction, -ROUNDING) if self.has_clock else self.reaction
        return call(">=", minus(self.now, time), wait)

    def _ring(self, name: str, kind: Type) -> Formula:
        return control_field(name, Array(kind, count(self.length)))
