"""A network's step: its scores, with what look-ahead, lessons and curiosity add to them."""

from collections.abc import Iterator, Mapping

from ...formula.tree import Formula, Name, Number, call, minus, negated, operands, total
from ...program.expressions import (
    FALSE,
    TRUE,
    Variable,
    Whole,
    count,
    item,
    member,
    negation,
    option,
    own,
    setting,
)
from ...program.statements import (
    Block,
    Do,
    Each,
    For,
    Function,
    If,
    Let,
    Return,
    Set,
    Statement,
    add_to,
    first_of,
    when,
)
from ...program.types import FLAG, NUMBER, PLACE, Field, Options
from ..controls.lowering import chosen
from ..inputs import Input
from ..lowering.draft import Draft
from ..scores.choice import ScoredChoice
from ..scores.lowering import BEST, rated
from .lessons import Student
from .settings import NEAR_ZERO, Network
from .states import Change, changed_by_several

# An action of one of these names has a longer one in a network's export, which games may call.
_RESERVED = (
    "add bonuses, ages, beats, blank, culture info, curiosity, dot, empathy, expect, fading, "
    "familiar, fingerprint, foresee, format exception, full reward, imagine, learn, learn from, "
    "learning rate, look ahead, near zero, number styles, openness, rate, restore, row, save, "
    "sense, sense count, step, string builder, string split options, study, whole"
)


def lower_network(
    draft: Draft, network: Network, inputs: Mapping[str, Input], choices: Mapping[str, ScoredChoice]
) -> None:
    ratings = {name: rated(draft, name, each.scores) for name, each in choices.items()}
    scores = {name: draft.score(name, each) for name, each in ratings.items()}
    dreamer = _Dreamer(draft, network, inputs, ratings) if network.look_ahead else None
    student = Student(draft, network) if draft.teachable else None
    bonuses = []
    for name, options in draft.options.items():
        action, score = Variable("action", type=options), Variable("score", type=NUMBER)
        own_score, steps = item(scores[name], action), list[Statement]()
        if dreamer:
            foresee = dreamer.foresee(name)
            futures = (foresee(draft.s, action, persists) for persists in (FALSE, TRUE))
            steps.append(add_to(own_score, call("max", *futures)))
        if student:
            steps += student.add_taught(name, action, own_score)
        if network.curiosity:
            most = setting("curiosity", network.curiosity, "the bonus for a score of 0")
            near = setting("near zero", NEAR_ZERO, "a score this far from 0 gets none")
            share = minus(1, call("/", call("abs", own_score), near))
            steps.append(add_to(own_score, call("*", most, call("max", 0, share))))
        if steps:
            body = [Each(action, score, scores[name], steps)]
            bonuses.append(Do(Function(draft.title(name, "bonuses", "add"), [draft.s], body)()))
    draft.reserved += _RESERVED.split(", ") if bonuses else []
    draft.steps += bonuses
    for name, each in choices.items():
        draft.choose(name, chosen(draft, name, each.controls, scores[name]))


class _Dreamer:
    """Look-ahead. `actions` holds each column's action in the step that is being imagined."""

    def __init__(
        self,
        draft: Draft,
        network: Network,
        inputs: Mapping[str, Input],
        ratings: Mapping[str, Whole],
    ) -> None:
        self.draft, self.network, self.inputs = draft, network, inputs
        self.actions = {
            name: Variable(draft.title(name, "action"), type=options)
            for name, options in draft.options.items()
        }
        self.state = own(Field("imagined", draft.situation.state.type))
        self.hoped = {n: own(Field(draft.title(n, "hoped"), x.type)) for n, x in ratings.items()}
        self.imagine = self._imagine()
        self.rate = Function("rate", [draft.s], [Set(self.hoped[n], x) for n, x in ratings.items()])

    def foresee(self, column: str) -> Function:
        s, persists = self.draft.s, Variable("persists", type=FLAG)
        ahead, worth = Variable("ahead", type=s.type), Variable("total", type=NUMBER)
        note = "steps imagined before each choice"
        steps = setting("look ahead", count(self.network.look_ahead), note)
        step: list[Statement] = [
            Do(self.imagine(ahead, *self.actions.values())),
            Set(ahead, self.draft.situation.of(self.state)),
            Do(self.rate(ahead)),
        ]
        for name, action in self.actions.items():
            is_free = negation(persists) if name == column else TRUE
            step += when(is_free, [Set(action, BEST(self.hoped[name]))])
            step.append(add_to(worth, item(self.hoped[name], action)))
        others = [Let(x, BEST(self.hoped[n])) for n, x in self.actions.items() if n != column]
        return Function(
            f"foresee {column}" if others else "foresee",
            [s, self.actions[column], persists],
            [
                *([Do(self.rate(s)), *others] if others else []),
                Let(ahead, s),
                Let(worth, Number(0.0)),
                For(Variable("i", type=PLACE), steps, step),
                Return(worth),
            ],
            NUMBER,
            note="What the steps after an action score, repeating it or taking the best.",
        )

    def _imagine(self) -> Function:
        situation, after = self.draft.situation, self.network.after
        value = situation.value
        sums = {n: Variable(f"{n} change", type=NUMBER) for n in changed_by_several(after)}

        def change(name: str, to: Change) -> Statement:
            if isinstance(to, Mapping):
                target = member(self.state, situation.inputs[name])
                return Set(target, _likeliest(self.draft, target.type, to))
            if name in sums:
                return add_to(sums[name], value(_less(to, Name(name))))
            return self._settle(name, to)

        def branches(column: str) -> Iterator[tuple[Formula, Block]]:
            options = self.draft.options[column]
            for name in options.words:
                steps = [change(*each) for each in after.get((column, name), {}).items()]
                yield call("==", self.actions[column], option(options, name)), steps

        same = {field: value(Name(name)) for name, field in situation.used.items()}
        body = [
            Set(self.state, Whole("", type=situation.state.type, entries=same)),
            *(Let(each, Number(0.0)) for each in sums.values()),
            *(step for column in self.actions for step in first_of(branches(column))),
            *(self._settle(name, call("+", Name(name), each)) for name, each in sums.items()),
        ]
        note = "Works out the inputs a step after an action."
        return Function("imagine", [self.draft.s, *self.actions.values()], body, note=note)

    def _settle(self, name: str, guess: Formula) -> Statement:
        situation, each = self.draft.situation, self.inputs[name]
        target = member(self.state, situation.inputs[name])
        if each.kind == "bool":
            return Set(target, situation.value(call(">", guess, 0.5), as_condition=True))
        guess = situation.value(call("clamp", guess, each.min, each.max))
        is_whole = name in self.network.whole
        return Set(target, call("raw_floor", call("+", guess, 0.5)) if is_whole else guess)


def _less(formula: Formula, part: Formula) -> Formula:
    first, *rest = operands(formula, "+")
    return total(rest if first == part else [first, *rest, negated(part)])


def _likeliest(draft: Draft, options: object, rivals: Mapping[str, Formula]) -> Formula:
    """The text value whose formula is highest; of two, the one listed first."""
    assert isinstance(options, Options)
    (first, formula), *others = rivals.items()
    if not others:
        return option(options, first)
    winner = Variable("winner", type=options)
    top, score = Variable("top", type=NUMBER), Variable("score", type=NUMBER)
    body: list[Statement] = [
        Let(winner, option(options, first)),
        Let(top, draft.situation.value(formula)),
    ]
    for at, (value, formula) in enumerate(others, start=1):
        wins = [Set(winner, option(options, value)), *[Set(top, score)] * (at < len(others))]
        body.append((Let if at == 1 else Set)(score, draft.situation.value(formula)))
        body.append(If(call(">", score, top), wins))
    return Function(f"likeliest {options.name}", [draft.s], [*body, Return(winner)], options)()
