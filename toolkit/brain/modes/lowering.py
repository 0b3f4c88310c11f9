"""Modes, as the state machine that a programmer would write by hand."""

import math
from collections.abc import Mapping

from ...formula.timers import NEVER
from ...formula.tree import Formula, Number, call, negated
from ...program.expressions import TRUE, Whole, all_of, any_of, item, option, own, type_of
from ...program.statements import Block, Do, Function, If, Return, Set, Statement, first_of
from ...program.types import NUMBER, Field, Keyed, Options
from ..lowering.draft import Draft
from .model import Modes, Transition, only_action

Scores = Mapping[str, Formula]
_FRAMES_MADE_UP = 3


def lower_modes(draft: Draft, modes: Modes) -> None:
    """At most one transition a step, before any output is worked out."""
    options = Options("mode", {name: name for name in modes}, "mode")
    draft.more_options.append(options)
    draft.mode = draft.shown_mode = mode = own(Field("mode", options, per_episode=True))
    is_timed = any(each.after for one in modes.values() for each in one.go)
    has_clock = is_timed and draft.situation.has_clock
    now = draft.now() if is_timed else Number(0.0)
    start = Number(NEVER) if has_clock else None
    about = "when the mode began" + ", a hair early so that rounding delays no wait" * has_clock
    early = call("+", now, negated(Number(1e-6))) if has_clock else now
    entered = own(Field("entered", NUMBER, about, start=start, per_episode=True))
    before = own(Field("before", NUMBER, "the time of the last step", per_episode=True))
    about = "when the mode should have begun, between two steps"
    due = own(Field("due", NUMBER, about, per_episode=True))

    def branch(each: Transition) -> tuple[Formula, Block]:
        after = draft.number(each.after)
        is_due = call(">=", call("+", now, negated(entered)), after) if each.after else TRUE
        holds = TRUE if each.when is None else draft.situation.value(each.when, as_condition=True)
        ended = call("max", call("+", entered, after), before) if each.after else early
        began = [*[Set(due, ended)] * has_clock, *[Set(entered, early)] * is_timed]
        return all_of(is_due, holds), [Set(mode, option(options, each.to)), *began]

    moves = [(is_in(draft, n), first_of(map(branch, each.go))) for n, each in modes.items()]
    body: list[Statement] = [*first_of(moves)]
    if has_clock:
        begin = If(
            call("<", now, entered),
            [Set(entered, early), Set(due, early), Set(before, early)],
            remark="a new episode",
        )
        # A wait ends between two frames. Starting the next from there keeps them from drifting.
        frame, late = call("+", now, negated(before)), call("+", before, negated(due))
        is_brief = call("<=", late, call("*", _FRAMES_MADE_UP, frame))
        settle = If(
            call(">", frame, 0),
            [If(is_brief, [Set(entered, due)], [Set(due, entered)])],
            remark="a late start is made up for, unless a long gap caused it",
        )
        body = [begin, settle, *body, Set(before, now)]
    if body:
        note = "Takes the first transition of the present mode that holds."
        draft.steps.append(Do(Function("change mode", [draft.s], body, note=note)()))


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
