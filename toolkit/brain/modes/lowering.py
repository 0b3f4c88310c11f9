"""Modes, as the state machine that a programmer would write by hand."""

import math
from collections.abc import Mapping, Sequence

from ...formula.timers import NEVER
from ...formula.tree import Formula, Number, call, minus
from ...program.expressions import (
    TRUE,
    Variable,
    Whole,
    all_of,
    any_of,
    item,
    negation,
    option,
    own,
    type_of,
)
from ...program.statements import (
    Block,
    Do,
    Function,
    If,
    Let,
    Return,
    Set,
    Statement,
    first_of,
    when,
)
from ...program.types import NUMBER, Field, Keyed, Options
from ..lowering.chance import stirred
from ..lowering.draft import Draft
from ..lowering.formulas import helper
from .model import Transition, Ways, has_random_waits, only_action

Scores = Mapping[str, Formula]
_FRAMES_MADE_UP = 3
_RANDOM, _UNDRAWN = Variable("random", type=NUMBER), Number(-1.0)
_ENDS = ("shortest", "longest", "luck")
_TIME_BETWEEN = helper(
    "random wait", _ENDS, "shortest + luck*(longest - shortest)", "Any time between two ends."
)
_STEPS_BETWEEN = helper(
    "random wait",
    _ENDS,
    "min(shortest + raw_floor(luck*(longest - shortest + 1)), longest)",
    "Any whole number of steps from the shortest to the longest.",
)


def lower_modes(draft: Draft, ways: Ways) -> None:
    """At most one transition a step, before any output is worked out."""
    modes, from_any = {n: go for n, go in ways.items() if n is not None}, ways.get(None, ())
    options = Options("mode", {name: name for name in modes}, "mode")
    draft.more_options.append(options)
    draft.mode = draft.shown_mode = mode = own(Field("mode", options, per_episode=True))
    is_timed = any(each.wait for go in ways.values() for each in go)
    is_random = has_random_waits(ways)
    has_clock = is_timed and draft.situation.has_clock
    now = draft.now() if is_timed else Number(0.0)
    start = Number(NEVER) if has_clock else None
    about = "when the mode began" + ", a hair early so that rounding delays no wait" * has_clock
    early = minus(now, Number(1e-6)) if has_clock else now
    entered = own(Field("entered", NUMBER, about, start=start, per_episode=True))
    before = own(Field("before", NUMBER, "the time of the last step", per_episode=True))
    about = "when the mode should have begun, between two steps"
    due = own(Field("due", NUMBER, about, per_episode=True))

    about = "settles the mode's random waits; below 0 until it is drawn"
    luck = own(Field("wait luck", NUMBER, about, start=_UNDRAWN, per_episode=True))

    def wait(each: Transition, earlier: Sequence[Transition]) -> Formula:
        if each.latest is None:
            return draft.number(each.after)
        share: Formula = luck
        for _ in (other for other in earlier if other.latest is not None):
            share = stirred(share)
        drawn = _TIME_BETWEEN if has_clock else _STEPS_BETWEEN
        return drawn(*map(draft.number, each.wait), share)

    def branch(each: Transition, earlier: Sequence[Transition]) -> tuple[Formula, Block]:
        after = wait(each, earlier)
        is_due = call(">=", minus(now, entered), after) if each.wait else TRUE
        holds = TRUE if each.when is None else draft.situation.value(each.when, as_condition=True)
        ended = call("max", call("+", entered, after), before) if each.wait else early
        began = [*[Set(due, ended)] * has_clock, *[Set(entered, early)] * is_timed]
        began += [Set(luck, _UNDRAWN)] if is_random else []
        return all_of(is_due, holds), [Set(mode, option(options, each.to)), *began]

    def leaving(go: Sequence[Transition]) -> Block:
        return first_of(branch(each, [*from_any, *go[:at]]) for at, each in enumerate(go))

    body = [*first_of((is_in(draft, name), leaving(go)) for name, go in modes.items())]
    if from_any:
        was, lines = Variable("was", type=options), []
        for at, each in enumerate(from_any):
            test, steps = branch(each, from_any[:at])
            lines.append((test, when(negation(is_in(draft, each.to)), steps)))
        own_lines = when(call("==", mode, was), body, remark="no way out of every mode was taken")
        body = [*[Let(was, mode)] * bool(body), *first_of(lines), *own_lines]
    if is_random and body:
        body.insert(0, If(call("<", luck, 0), [Set(luck, _RANDOM)]))
    if has_clock:
        begin = If(
            call("<", now, entered),
            [Set(entered, early), Set(due, early), Set(before, early)],
            remark="a new episode",
        )
        # A wait ends between two frames. Starting the next from there keeps them from drifting.
        frame, late = minus(now, before), minus(before, due)
        is_brief = call("<=", late, call("*", _FRAMES_MADE_UP, frame))
        settle = If(
            call(">", frame, 0),
            [If(is_brief, [Set(entered, due)], [Set(due, entered)])],
            remark="a late start is made up for, unless a long gap caused it",
        )
        body = [begin, settle, *body, Set(before, now)]
    random = draft.random() if is_random else _RANDOM
    if body:
        note = "Takes the first transition of the present mode that holds."
        change = Function("change mode", [draft.s, _RANDOM], body, note=note)
        draft.steps.append(Do(change(draft.s, random)))


def action_by_mode(draft: Draft, output: str, actions: Mapping[str, str]) -> Formula:
    options = draft.options[output]
    *others, last = dict.fromkeys(actions.values())
    body: list[Statement] = [
        If(
            is_in(draft, *(name for name, each in actions.items() if each == action)),
            [Return(option(options, action))],
        )
        for action in others
    ]
    body.append(Return(option(options, last)))
    return Function(draft.title(output, "action", "choose"), [], body, options)()


def scores_by_mode(
    draft: Draft, output: str, theirs: Mapping[str, Scores], usual: Scores
) -> Formula:
    """`usual` scores serve the other modes. An action that a mode lacks scores below any number."""
    options = draft.options[output]
    lowest = {option(options, action): Number(-math.inf) for action in options.words}
    kept = draft.score(output, Whole("", type=Keyed(options, NUMBER), entries=lowest))

    def rating(mode: str, scores: Scores) -> Block:
        def value(action: str, formula: Formula) -> Formula:
            name = draft.title(output, options.words[action], mode)
            is_only = only_action(scores) is not None
            return formula if is_only else draft.situation.formula(name, formula, "action")

        return [Set(item(kept, option(options, a)), value(a, f)) for a, f in scores.items()]

    modes = type_of(draft.mode)
    assert isinstance(modes, Options)
    otherwise = rating("", usual) if modes.words.keys() - theirs.keys() else ()
    body = first_of([(is_in(draft, n), rating(n, each)) for n, each in theirs.items()], otherwise)
    note = "Scores the actions that the present mode has."
    draft.steps.append(
        Do(Function(draft.title(output, "actions", "score"), [draft.s], body, note=note)())
    )
    return kept


def is_in(draft: Draft, *names: str) -> Formula:
    options = type_of(draft.mode)
    assert isinstance(options, Options)
    return any_of(*(call("==", draft.mode, option(options, name)) for name in names))
