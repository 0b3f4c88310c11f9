"""A network's step: its scores, with what look-ahead, lessons and curiosity add to them."""

from collections.abc import Collection, Mapping

from ...formula.tree import Formula, Name, Number, call, negated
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
)
from ...program.types import FLAG, NUMBER, PLACE, Field, Options
from ..inputs import Input
from ..network.settings import NEAR_ZERO, Network
from ..network.states import Change
from .draft import Draft
from .scores import BEST
from .studying import Student

# An action of one of these names has a longer one in a network's export, which games may call.
_RESERVED = (
    "add bonuses, ages, beats, blank, culture info, curiosity, dot, empathy, expect, fading, "
    "familiar, fingerprint, foresee, format exception, full reward, imagine, learn, learn from, "
    "learning rate, look ahead, near zero, number styles, openness, rate, restore, row, save, "
    "sense, sense count, step, string builder, string split options, study, whole"
)


def add_bonuses(
    draft: Draft, network: Network, inputs: Mapping[str, Input], ratings: Whole, scores: Formula
) -> None:
    (options,) = draft.options.values()
    action, score = Variable("action", type=options), Variable("score", type=NUMBER)
    bonuses: list[Statement] = []
    if network.look_ahead:
        foresee = _foresee(draft, network, inputs, ratings)
        futures = (foresee(draft.s, action, persists) for persists in (FALSE, TRUE))
        bonuses.append(add_to(item(scores, action), call("max", *futures)))
    if draft.teachable:
        bonuses.append(add_to(item(scores, action), Student(draft, network).taught(action)))
    if network.curiosity:
        most = setting("curiosity", network.curiosity, "the bonus for a score of 0")
        near = setting("near zero", NEAR_ZERO, "a score this far from 0 gets none")
        share = call("+", 1, negated(call("/", call("abs", item(scores, action)), near)))
        bonuses.append(add_to(item(scores, action), call("*", most, call("max", 0, share))))
    if bonuses:
        draft.reserved += _RESERVED.split(", ")
        body = [Each(action, score, scores, bonuses)]
        draft.steps.append(Do(Function("add bonuses", [draft.s], body)()))


def _foresee(
    draft: Draft, network: Network, inputs: Mapping[str, Input], ratings: Whole
) -> Function:
    (options,) = draft.options.values()
    s, situation = draft.s, draft.situation
    action, persists = Variable("action", type=options), Variable("persists", type=FLAG)
    ahead, total = Variable("ahead", type=s.type), Variable("total", type=NUMBER)
    state, scores = own(Field("imagined", situation.state.type)), own(Field("hoped", ratings.type))

    def branch(name: str) -> tuple[Formula, Block]:
        changes = network.after.get(name, {}).items()
        steps = [x for n, c in changes for x in _change(draft, state, inputs[n], c, network.whole)]
        return call("==", action, option(options, name)), steps

    same = {field: situation.value(Name(name)) for name, field in situation.used.items()}
    imagine = Function(
        "imagine",
        [s, action],
        [
            Set(state, Whole("", type=situation.state.type, entries=same)),
            *first_of(map(branch, options.words)),
        ],
        note="Works out the inputs a step after an action.",
    )
    rate = Function("rate", [s], [Set(scores, ratings)])
    steps = setting("look ahead", count(network.look_ahead), "steps imagined before each choice")
    step = [
        Do(imagine(ahead, action)),
        Set(ahead, situation.of(state)),
        Do(rate(ahead)),
        If(negation(persists), [Set(action, BEST(scores))]),
        add_to(total, item(scores, action)),
    ]
    return Function(
        "foresee",
        [s, action, persists],
        [
            Let(ahead, s),
            Let(total, Number(0.0)),
            For(Variable("i", type=PLACE), steps, step),
            Return(total),
        ],
        NUMBER,
        note="What the steps after an action score, repeating it or taking the best.",
    )


def _change(
    draft: Draft, state: Formula, each: Input, change: Change, whole: Collection[str]
) -> Block:
    value = draft.situation.value
    target = member(state, draft.situation.inputs[each.name])
    if isinstance(change, Mapping):
        return [Set(target, _likeliest(draft, target.type, change))]
    if each.kind == "bool":
        return [Set(target, value(call(">", change, 0.5), as_condition=True))]
    guess = value(call("clamp", change, each.min, each.max))
    return [Set(target, call("raw_floor", call("+", guess, 0.5)) if each.name in whole else guess)]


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
