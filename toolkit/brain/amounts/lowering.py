"""A number for the game: its formula in the present mode, kept finite, and eased."""

from collections.abc import Mapping

from ...formula.functions import TINY
from ...formula.parser import MAX_NUMBER
from ...formula.tree import Formula, Number, call, minus, negated
from ...program.expressions import TRUE, Variable
from ...program.statements import Function, If, Let, Return, Set, Statement, add_to
from ...program.types import FLAG, NUMBER
from ..lowering.draft import Draft, control_field
from ..lowering.formulas import expression, helper, limiter
from ..modes.lowering import is_in
from ..params.model import Setting, extremes
from .circle import Circle

_BOUNDED = limiter("bounded", MAX_NUMBER, "Whatever overflows, the game is given a finite number.")
_WRAPPED = helper(
    "wrapped",
    ("angle", "low", "circle"),
    "if(angle >= low and angle <= low + circle, angle, "
    "min(max(angle - circle*raw_floor((angle - low)/circle), low), low + circle))",
    "The same direction, from low to one full circle above it.",
)


def wrapped(angle: Formula, circle: Circle | None) -> Formula:
    return _WRAPPED(angle, Number(circle.low), Number(circle.size)) if circle else angle


def turn(facing: Formula, goal: Formula, circle: Circle | None) -> Formula:
    """How far a number must move, which for an angle is the short way round."""
    if circle is None:
        return minus(goal, facing)
    whole = call(circle.turn_function, facing, goal)
    return expression(whole, lambda part: None if part is whole else part)


def by_mode(
    draft: Draft, output: str, theirs: Mapping[str, Formula], usual: Formula | None
) -> Formula:
    """`usual` serves the other modes."""
    formulas = {**theirs, **({} if usual is None else {"": usual})}
    *others, (_, last) = (
        (mode, draft.situation.formula(f"{mode} {output}".lstrip(), each, "amount"))
        for mode, each in formulas.items()
    )
    if not others:
        return _BOUNDED(last)
    body = [*(If(is_in(draft, mode), [Return(value)]) for mode, value in others), Return(last)]
    return _BOUNDED(Function(f"{output} by mode", [draft.s], body, NUMBER)())


def eased(
    draft: Draft,
    output: str,
    goal: Formula,
    smoothing: Setting,
    rate: Setting,
    when: Formula | None,
    circle: Circle | None,
) -> Formula:
    """An episode's first value is the goal itself."""
    wanted, move, span, most = (Variable(n, type=NUMBER) for n in ("goal", "move", "span", "most"))
    value, is_under_way = control_field(f"{output} now"), control_field(f"{output} under way", FLAG)
    steps: list[Statement] = [Let(move, turn(value, wanted, circle))]
    after: list[Statement] = []
    has_clock = draft.situation.has_clock and bool(smoothing or rate)
    if has_clock:
        then = control_field(f"{output} then")
        steps.append(Let(span, call("max", minus(draft.now(), then), 0)))
        after.append(Set(then, draft.now()))
    if smoothing:
        lag = draft.setting(
            f"{output} smoothing", smoothing, "how long it takes to go 63% of the way"
        )
        lag = lag if extremes(smoothing)[0] else call("max", lag, TINY)
        left = call("raw_exp", call("/", negated(span) if has_clock else -1, lag))
        steps.append(Set(move, call("*", move, minus(1, left))))
    if rate:
        top = draft.setting(f"{output} rate", rate, "the most that it changes in one unit of time")
        steps.append(Let(most, call("*", top, span) if has_clock else top))
        steps.append(Set(move, call("min", call("max", move, negated(most)), most)))
    steps.append(
        Set(value, wrapped(call("+", value, move), circle)) if circle else add_to(value, move)
    )
    body: list[Statement] = [Set(value, wanted)]
    if smoothing or rate:
        body = [If(is_under_way, steps, body), Set(is_under_way, TRUE)]
    if when is not None:
        body = [If(draft.situation.formula(f"may change {output}", when, "condition", True), body)]
    body += after
    note = "Moves towards the goal, under the designer's controls."
    ease = Function(f"ease {output}", [draft.s, wanted], [*body, Return(value)], NUMBER, note=note)
    return ease(draft.s, goal)
