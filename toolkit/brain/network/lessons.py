"""A network that goes on learning in the game.

Its formulas stay as written. What the NPC learns is a correction to each feedback formula, in
proportion to each sense, so teaching follows any hand edit.
"""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import accumulate

from ...formula.parser import MAX_NUMBER
from ...formula.tree import Formula, Name, Number, call, minus, negated
from ...program.expressions import (
    FALSE,
    SELF,
    TRUE,
    Variable,
    all_of,
    array_of,
    count,
    item,
    member,
    option,
    own,
    setting,
)
from ...program.statements import (
    Block,
    Do,
    For,
    Function,
    If,
    Let,
    Refuse,
    Return,
    Set,
    Statement,
    add_to,
    first_of,
)
from ...program.types import COUNT, FLAG, NPC, NUMBER, PLACE, Array, Field, Keyed, Type
from ..lowering.draft import Draft
from .saves import REFUSALS
from .settings import FADING, Network

_AGE, _COLUMN, _I = (Variable(name, type=PLACE) for name in ("age", "column", "i"))


class Student:
    """It adds its steps and its methods to the draft. Age 0 is the newest step.

    With several columns, lessons are kept by number: all actions are counted through in order.
    """

    def __init__(self, draft: Draft, network: Network) -> None:
        self.draft, self.network = draft, network
        columns = draft.options.values()
        sizes = [len(each.words) for each in columns]
        self.firsts = dict(zip(draft.options, accumulate(sizes, initial=0), strict=False))
        self.action = Variable("action", type=COUNT if draft.several else next(iter(columns)))
        self.ages = setting(
            "ages", count(network.ages), "steps that share the credit for one feedback"
        )
        self.width = setting("sense count", count(len(network.senses) + 1), "with a constant last")
        row = Array(NUMBER, self.width)
        each_action: Type = Keyed(next(iter(columns)), row)
        each_step = self.action.type
        if draft.several:
            each_action = Array(row, count(sum(sizes)))
            each_step = Array(COUNT, count(len(columns)))
        lessons = Array(each_action, self.ages)
        self.weights = Field("weights", lessons, "what the game has taught beyond the formulas")
        self.familiar = Field("familiar", lessons, "how much of each sense has been studied")
        self.senses = Field("senses", Array(row, self.ages))
        self.taken = Field("taken", Array(each_step, self.ages))
        note = "the feedback that is due now and at each later step, untaught"
        passing = partial(Field, per_episode=True, is_lesson=True)
        self.expected = passing("expected", Array(NUMBER, self.ages), note)
        self.steps = passing("step count", COUNT)
        self.felt = Field("felt", NUMBER, "the feedback on the last decision, once it has come")
        self.has_felt = passing("has felt", FLAG)

        draft.steps.append(Do(self._sense()()))
        chosen = (draft.decided(name) for name in draft.options)
        draft.afterwards.append(Do(self._expect()(draft.s, *chosen)))
        draft.methods += self._methods()

    def add_taught(self, column: str, action: Formula, score: Formula) -> Block:
        """Adds the lessons to an action's score."""
        if not self.draft.several:
            return [add_to(score, self._taught(action))]
        number = Variable("number", type=COUNT)
        return [Let(number, self._key(column, action)), add_to(score, self._taught(number))]

    def _key(self, column: str, action: Formula) -> Formula:
        if not self.draft.several:
            return action
        number, first = call("number_of", action), self.firsts[column]
        return call("+", number, count(first)) if first else number

    def _slots(self, age: Formula) -> list[Formula]:
        """Where each column's action at one step is noted."""
        step = item(own(self.taken), age)
        return (
            [item(step, count(n)) for n in range(len(self.firsts))]
            if self.draft.several
            else [step]
        )

    @cached_property
    def _taught(self) -> Function:
        found = Variable("total", type=NUMBER)
        weight = item(own(self.weights), _AGE, self.action, _I)
        step = add_to(found, call("*", weight, item(own(self.senses), count(0), _I)))
        loops = For(_AGE, self.ages, [For(_I, self.width, [step])])
        body = [Let(found, Number(0.0)), loops, Return(found)]
        return Function("taught", [self.action], body, NUMBER)

    def _sense(self) -> Function:
        senses, before = own(self.senses), minus(_AGE, count(1))
        older = [
            *map(Set, self._slots(_AGE), self._slots(before)),
            For(_I, self.width, [Set(item(senses, _AGE, _I), item(senses, before, _I))]),
        ]
        values = [*(self.draft.situation.value(Name(n)) for n in self.network.senses), Number(1.0)]
        row = array_of(NUMBER, values)
        body = [
            *[For(_AGE, self.ages, older, skip=1, backwards=True)] * (self.network.ages > 1),
            Set(item(senses, count(0)), row),
        ]
        note = "Each step grows older, and the newest holds what the NPC learns from."
        return Function("sense", [self.draft.s], body, note=note)

    def _expect(self) -> Function:
        expected, last = own(self.expected), self.network.ages - 1
        moved = [
            item(expected, count(age + 1)) if age < last else Number(0.0) for age in range(last + 1)
        ]

        actions = {
            name: Variable(self.draft.title(name, "action"), type=options)
            for name, options in self.draft.options.items()
        }

        def branches(column: str) -> Iterator[tuple[Formula, Block]]:
            options, value = self.draft.options[column], self.draft.situation.value
            for name in options.words:
                parts = enumerate(self.network.feedback_of((column, name)))
                steps = [
                    add_to(item(expected, count(n)), value(f)) for n, f in parts if f != Number(0.0)
                ]
                yield call("==", actions[column], option(options, name)), steps

        steps = own(self.steps)
        body = [
            *(Set(item(expected, count(age)), value) for age, value in enumerate(moved)),
            *(step for column in actions for step in first_of(branches(column))),
            *map(Set, self._slots(count(0)), map(self._key, actions, actions.values())),
            Set(steps, call("min", call("+", steps, count(1)), self.ages)),
            Set(own(self.has_felt), FALSE),
        ]
        note = "Notes an action's part in the feedback now and at each later step."
        return Function("expect", [self.draft.s, *actions.values()], body, note=note)

    def _methods(self) -> list[Function]:
        network, study = self.network, self._study()
        feedback, other = Variable("feedback", type=NUMBER), Variable("other", type=NPC)
        distance = Variable("distance", type=NUMBER, default=Number(0.0))
        full = setting("full reward", network.full_reward, "this much or more is feedback of 1")
        empathy = setting("empathy", network.empathy, "how far away feedback of 1 is felt")
        feel = [
            Set(own(self.felt), call("min", call("max", call("/", feedback, full), -1), 1)),
            Set(own(self.has_felt), TRUE),
            Do(study(SELF)),
        ]
        carries = call("<=", distance, call("*", empathy, call("abs", member(other, self.felt))))
        is_number = call(">=", feedback, -MAX_NUMBER), call("<=", feedback, MAX_NUMBER)
        shares = all_of(call("!=", other, SELF), member(other, self.has_felt), carries)
        return [
            self.draft.method(
                "learn",
                [feedback],
                [If(all_of(*is_number), feel)],
                note="Learn from the reward that followed the last decision. Pass 0 for none.",
            ),
            self.draft.method(
                "learn from",
                [other, distance],
                [
                    If(call("not_an_npc", other), [Refuse(REFUSALS["stranger"])]),
                    If(shares, [Do(study(other))]),
                ],
                note="Learn what another NPC has just learned, if it carries this far.",
            ),
        ]

    def _study(self) -> Function:
        """Otherwise the sickness after a first mushroom would put the NPC off the grass as well."""
        source, action = Variable("source", type=NPC), self.action
        surprise, blame, credit, sense, share = (
            Variable(name, type=NUMBER)
            for name in ("surprise", "blame", "credit", "sense", "share")
        )
        rate = setting("learning rate", self.network.learning_rate, "for what is long familiar")
        fading = setting("fading", FADING, "each older step gets this much of the credit")
        weight, seen = (item(own(f), _AGE, action, _I) for f in (self.weights, self.familiar))
        novelty = call("/", 1, call("+", 1, seen))

        def each_sense(*body: Statement) -> For:
            inner = [
                Let(sense, item(member(source, self.senses), _AGE, _I)),
                Let(share, call("*", credit, call("+", rate, novelty), sense)),
                *body,
            ]
            taken = item(member(source, self.taken), _AGE)
            step: Block = [Let(action, taken), For(_I, self.width, inner)]
            if self.draft.several:
                step = [Let(action, item(taken, _COLUMN)), *step[1:]]
                step = [For(_COLUMN, count(len(self.firsts)), step)]
            step = [*step, Set(credit, call("*", credit, fading))]
            return For(_AGE, member(source, self.steps), step)

        due = item(member(source, self.expected), count(0))
        body = [
            Let(surprise, minus(member(source, self.felt), due)),
            Let(blame, Number(1.0)),
            Let(credit, Number(1.0)),
            each_sense(
                add_to(surprise, negated(call("*", weight, sense))),
                add_to(blame, call("*", share, sense)),
            ),
            Set(credit, Number(1.0)),
            each_sense(
                add_to(weight, call("*", call("/", surprise, blame), share)),
                add_to(seen, call("*", sense, sense)),
            ),
        ]
        note = "The surprise is put down mostly to what is recent and unfamiliar."
        return Function("study", [source], body, note=note)
