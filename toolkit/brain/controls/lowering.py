"""A designer's controls: which actions are open, and how steadily the NPC keeps to one."""

import math
from collections.abc import Collection, Mapping

from ...formula.timers import NEVER
from ...formula.tree import Formula, Number, call, minus, negated, operands
from ...program.expressions import (
    FALSE,
    TRUE,
    Variable,
    Whole,
    all_of,
    any_of,
    item,
    negation,
    option,
    own,
)
from ...program.statements import (
    Block,
    Each,
    Function,
    If,
    Let,
    Return,
    Set,
    Together,
    add_to,
    first_of,
    returning,
    when,
)
from ...program.types import FLAG, NUMBER, Field, Keyed, Mask, Type
from ..lowering.draft import Draft, control_field
from ..lowering.formulas import divided
from ..params.model import Setting
from ..scores.lowering import BEST, BEST_OPEN
from .model import Controls

_RANDOM = Variable("random", type=NUMBER)
_TEMPTED, _REACTING = (Variable(name, type=FLAG) for name in ("is tempted", "is reacting"))


def chosen(
    draft: Draft, output: str, controls: Controls, scores: Formula, limited: Collection[str] = ()
) -> Formula:
    """The action that these scores give, with code for only the controls that have any effect.

    `limited` are the actions that some mode lacks.
    """
    controls = controls.without_idle()
    if controls == Controls():
        return BEST(scores)
    draft.reserved += ["chooser", "choosers", "allowed", "random"]
    choose = _Choosing(draft, output, controls, scores, limited).function()
    random = draft.random(for_control=True) if controls.needs_random else _RANDOM
    return choose(draft.s, random, draft.mask(output) if controls.mask else FALSE)


def permission(
    draft: Draft, output: str, controls: Controls, action: Variable, allowed: Variable
) -> Function | None:
    """Whether `when` and the mask allow an action now, if the output has either."""
    options, tests = draft.options[output], draft.when_tests.get(output, {})
    test = all_of(
        call("allows", allowed, action) if controls.mask else TRUE,
        *(any_of(call("!=", action, option(options, a)), each) for a, each in tests.items()),
    )
    name = draft.title(output, "action", "allows")
    return (
        None if test == TRUE else Function(name, [draft.s, action, allowed], [Return(test)], FLAG)
    )


class _Choosing:
    def __init__(
        self,
        draft: Draft,
        output: str,
        controls: Controls,
        scores: Formula,
        limited: Collection[str],
    ) -> None:
        self.draft, self.output, self.controls, self.scores = draft, output, controls, scores
        self.limited, self.can_rule_out = limited, controls.can_rule_out or bool(limited)
        self.options = draft.options[output]
        self.action = Variable("action", type=self.options)
        self.allowed = Variable("allowed", type=Mask(self.options))
        self.may = draft.when_tests[output] = self._tests("may {}", controls.when)
        self.urgent = self._tests("{} is urgent", controls.urgent)
        note = "a new action must win by more than this"
        self.margin = draft.setting(self._name("margin"), controls.margin, note)
        self.open = self._for_each_action("is open", FLAG)
        self.busy = self._field("busy", FLAG, "whether an action is under way")
        self.current = self._field("current", self.options)
        self.now = draft.now() if controls.counts_time else Number(0.0)
        self.held_until = self._field("held until", NUMBER)
        note = "when it first wanted another action"
        self.noticed = self._field("noticed at", NUMBER, note, start=NEVER)
        self.slips = draft.setting(self._name("slips"), controls.slips, "the chance of a slip")
        self.used_at = {
            action: self._field(f"{action} used at", NUMBER, start=-NEVER)
            for action in controls.cooldown
        }

    def function(self) -> Function:
        action = self.action
        breaks_in = any_of(*(all_of(self._is(action, a), test) for a, test in self.urgent.items()))
        body = [
            *(self._best_open() if self.can_rule_out else [Let(action, BEST(self.scores))]),
            *self._notice(),
            *when(negation(breaks_in), self._steady()),
            *self._hold(),
            *first_of((self._is(action, a), [Set(at, self.now)]) for a, at in self.used_at.items()),
        ]
        return Function(
            self.draft.title(self.output, "action", "choose"),
            [self.draft.s, _RANDOM, self.allowed],
            returning(body, action),
            self.options,
            note="Turns scores into an action, under the designer's controls.",
        )

    def _best_open(self) -> Block:
        controls, action = self.controls, self.action
        tests = {option(self.options, a): self._is_open(a) for a in self.options.words}
        first = next(iter(self.options.words))
        fallback = option(self.options, first if controls.fallback is None else controls.fallback)
        idle = [Set(self.busy, FALSE)] * controls.is_sticky
        return [
            Set(self.open, Whole("", type=Keyed(self.options, FLAG), entries=tests)),
            Let(action, BEST_OPEN(self.scores, self.open)),
            If(negation(item(self.open, action)), [*idle, Return(fallback, remark="the fallback")]),
        ]

    def _is_open(self, action: str) -> Formula:
        tests = [self.may.get(action, TRUE)]
        if self.controls.mask:
            tests.append(call("allows", self.allowed, option(self.options, action)))
        if action in self.limited:
            tests.append(call(">", item(self.scores, option(self.options, action)), -math.inf))
        if action in self.used_at:
            holding = all_of(self.busy, self._is(self.current, action), self._holds)
            note = "how long before it may come again"
            wait = self.draft.setting(
                self._name(f"{action} cooldown"), self.controls.cooldown[action], note
            )
            ready = call(">", minus(self.now, self.used_at[action]), wait)
            tests.append(any_of(ready, holding if action in self.controls.hold else FALSE))
        return all_of(*tests)

    @property
    def _holds(self) -> Formula:
        return call("<", self.now, self.held_until) if self.controls.hold else FALSE

    @property
    def _may_stay(self) -> Formula:
        return all_of(self.busy, item(self.open, self.current) if self.can_rule_out else TRUE)

    @property
    def _is_close(self) -> Formula:
        """Whether the margin makes up for the current action's lower score."""
        favoured = call("+", item(self.scores, self.current), self.margin)
        close = call(">=", favoured, item(self.scores, self.action))
        return close if self.controls.margin else FALSE

    def _notice(self) -> Block:
        if not self.controls.delay:
            return ()
        differs = call("!=", self.action, self.current)
        wish = negation(self._is_close) if self.controls.margin else differs
        note = "how long it takes to react"
        delay = self.draft.setting(self._name("delay"), self.controls.delay, note)
        is_early = call("<", minus(self.now, self.noticed), delay)
        return [
            Let(_TEMPTED, all_of(self._may_stay, wish)),
            Set(self.noticed, call("if", _TEMPTED, call("min", self.noticed, self.now), NEVER)),
            Let(_REACTING, all_of(_TEMPTED, is_early)),
        ]

    def _steady(self) -> Block:
        """A hold or a delay comes first, then the margin, and then chance."""
        controls, stays = self.controls, self._may_stay
        is_late = _REACTING if controls.delay else FALSE
        keep = [Set(self.action, self.current)]
        if not controls.needs_random:
            return when(any_of(is_late, all_of(stays, any_of(self._holds, self._is_close))), keep)
        free = [*when(all_of(stays, self._is_close), keep), *self._by_chance()]
        waits = any_of(is_late, all_of(stays, self._holds))
        return when(waits, keep, free, remark="a hold" * (not controls.delay))

    def _by_chance(self) -> Block:
        """The lowest random numbers mean a slip, and each side spreads its own over 0 to 1."""
        action, slips, draw = self.action, self.slips, []
        if self.controls.temperature:
            rest = divided(minus(_RANDOM, slips), minus(1, slips))
            random = rest if self.controls.slips else _RANDOM
            draw = [Set(action, self._draw()(self.draft.s, action, random))]
        if not self.controls.slips:
            return draw
        slip = Set(action, self._slip()(action, call("/", _RANDOM, slips)))
        return [If(call("<", _RANDOM, slips), [slip], draw)]

    def _slip(self) -> Function:
        meant, action = Variable("meant", type=self.options), self.action
        others, passed = (Variable(name, type=NUMBER) for name in ("others", "passed"))
        keyed = self.open if self.can_rule_out else self.scores
        entry = Variable("is open", type=FLAG)
        is_other = all_of(entry if self.can_rule_out else TRUE, call("!=", action, meant))
        counting: Block = [Let(others, Number(len(self.options.words) - 1.0))]
        if self.can_rule_out:
            tally = If(is_other, [add_to(others, Number(1.0))])
            counting = [Let(others, Number(0.0)), Each(action, entry, keyed, [tally])]
        reached = If(call(">", passed, call("*", _RANDOM, others)), [Return(action)])
        body = [
            *counting,
            Let(passed, Number(0.0)),
            Each(action, entry, keyed, [If(is_other, [add_to(passed, Number(1.0)), reached])]),
            Return(meant),
        ]
        note = "Any open action but the one that was meant, all with the same odds."
        return Function(self._name("slip"), [meant, _RANDOM], body, self.options, note=note)

    def _hold(self) -> Block:
        action, holds = self.action, self.controls.hold
        begins = any_of(negation(self.busy), call("!=", action, self.current))
        lengths: dict[Setting, list[Formula]] = {}
        for name, steps in holds.items():
            lengths.setdefault(steps, []).append(self._is(action, name))
        if len(holds) == len(self.options.words):
            lengths[next(reversed(lengths))] = [TRUE]
        lasts = [
            (any_of(*tests), [Set(self.held_until, call("+", self.now, self.draft.number(n)))])
            for n, tests in lengths.items()
        ]
        restart = [*(first_of(lasts, [Set(self.held_until, self.now)]) if holds else ())]
        if self.controls.delay:
            restart.append(Set(self.noticed, Number(NEVER)))
        return [
            *when(begins, restart, remark="a new hold" if holds else "a new action"),
            *[Together([Set(self.current, action), Set(self.busy, TRUE)])]
            * self.controls.is_sticky,
        ]

    def _draw(self) -> Function:
        controls = self.controls
        leader, action = (Variable(name, type=self.options) for name in ("leader", "action"))
        top, total, score, gap, so_far = (
            Variable(name, type=NUMBER) for name in ("top", "total", "score", "gap", "so far")
        )
        running = self._for_each_action("running", NUMBER)

        def favoured(which: Formula, plain: Formula) -> Formula:
            is_current = all_of(self.busy, call("==", which, self.current))
            bonus = call("if", is_current, self.margin, 0)
            return call("+", plain, bonus) if controls.margin else plain

        in_play = all_of(item(self.open, action) if self.can_rule_out else TRUE, call("<=", gap, 0))
        temperature = self.draft.setting(
            self._name("temperature"), controls.temperature, "higher is more random"
        )
        odds = call("raw_exp", call("/", gap, temperature))
        tally = [
            Let(gap, call("+", *operands(favoured(action, score), "+"), negated(top))),
            If(in_play, [add_to(total, odds)]),
            Set(item(running, action), total),
        ]
        reached = If(call(">", so_far, call("*", _RANDOM, total)), [Return(action)])
        body = [
            Let(top, favoured(leader, item(self.scores, leader))),
            Let(total, Number(0.0)),
            Each(action, score, self.scores, tally),
            Each(action, so_far, running, [reached]),
            Return(leader),
        ]
        note = "An action's odds grow by a factor e for each temperature of score."
        name = self.draft.title(self.output, "action", "draw")
        return Function(name, [self.draft.s, leader, _RANDOM], body, self.options, note=note)

    def _tests(self, title: str, conditions: Mapping[str, Formula]) -> dict[str, Formula]:
        return {
            action: self.draft.situation.formula(
                title.format(self._name(action)), f, "condition", True
            )
            for action, f in conditions.items()
        }

    def _field(self, name: str, kind: Type, note: str = "", start: float = 0) -> Formula:
        return control_field(self._name(name), kind, note, start)

    def _for_each_action(self, name: str, kind: Type) -> Formula:
        """Room to work in, which each decision fills anew."""
        return own(Field(self._name(name), Keyed(self.options, kind), role="control"))

    def _name(self, name: str) -> str:
        return self.draft.title(self.output, name)

    def _is(self, subject: Formula, action: str) -> Formula:
        return call("==", subject, option(self.options, action))
