"""A designer's formula as a program's expression, with a helper for each curve that it calls."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cache

from ...formula.checking import is_condition
from ...formula.evaluation import evaluate
from ...formula.functions import FUNCTIONS, LARGEST, TINY
from ...formula.overflow import Extents, may_overflow
from ...formula.parser import parse
from ...formula.timers import direct_reads
from ...formula.tree import Call, Formula, Name, Number, Text, call, params_in, rewrite
from ...program.expressions import FALSE, TRUE, Variable, all_of, any_of, negation, option, type_of
from ...program.statements import Function, Reach, Return
from ...program.types import FLAG, NUMBER, Options

# Curves of x between two ends, for when those are numbers in order. Mono keeps no double in a
# register across a branch, and a Python call is dear, so each helper in between would cost much.
_IN_ORDER = {
    "rise": "if(x <= start, 0, if(x >= finish, 1, (x - start)/(finish - start)))",
    "fall": "if(x <= start, 1, if(x >= finish, 0, (finish - x)/(finish - start)))",
    "clamp": "if(x < low, low, if(x > high, high, x))",
}
_BRANCHLESS = {
    "rise": "min(max((x - start)/(finish - start), 0), 1)",
    "fall": "min(max((finish - x)/(finish - start), 0), 1)",
    "clamp": "min(max(x, low), high)",
}


Meaning = Callable[[Formula], Formula | None]


def expression(formula: Formula, meaning: Meaning, extents: Extents | None = None) -> Formula:
    """`meaning` gives what a name, or any other part, stands for. A test stays true or false.

    With `extents`, whatever might overflow is levelled off.
    """
    if (known := meaning(formula)) is not None:
        return known
    match formula:
        case Call(
            "==" | "!=" as sign, (Name() as name, Text(value)) | (Text(value), Name() as name)
        ):
            options = type_of(subject := expression(name, meaning))
            assert isinstance(options, Options)
            return call(sign, subject, option(options, value))
        case Call("and" | "or" as word, args):
            return (all_of if word == "and" else any_of)(
                *(condition(a, meaning, extents) for a in args)
            )
        case Call("not", (inner,)):
            return negation(condition(inner, meaning, extents))
        case Call(function, args):
            parts = [expression(arg, meaning, extents) for arg in args]
            # Linters reject a comparison with true or false.
            parts = [Number(float(x == TRUE)) if x in (TRUE, FALSE) else x for x in parts]
            result = _applied(function, parts)
            is_risky = extents is not None and may_overflow(formula, extents)
            return _LEVELLED(result) if is_risky else result
    return formula


def condition(formula: Formula, meaning: Meaning, extents: Extents | None) -> Formula:
    """Anything but 0 is true."""
    if not (direct_reads(formula) or params_in([formula])):
        return TRUE if evaluate(formula, {}, 1)[0] else FALSE
    value = expression(formula, meaning, extents)
    return value if type_of(value) is FLAG else call("!=", value, 0)


def divided(top: Formula, bottom: Formula) -> Formula:
    return _applied("/", [top, bottom])


def _applied(function: str, args: list[Formula]) -> Formula:
    match function, args:
        case ("pin", [inner]) | ("neg", [Call("neg", (inner,))]):
            return inner
        case "neg", [Number(value)]:
            return Number(-value)
        case "/", [_, Number(bottom)] if abs(bottom) >= TINY:
            pass
        case "/", [_, Call("max", (_, Number(bottom)))] if bottom >= TINY:
            pass
        case "/", _:
            return _DIVIDE(*args)
        case name, [_, Number(low), Number(high)] if name in _IN_ORDER and high - low >= TINY:
            return _curve(name, in_order=True)(*args)
        case name, _ if name in FUNCTIONS and FUNCTIONS[name].body is not None:
            return _curve(name, in_order=False)(*args)
    return Call(function, tuple(args))


@cache
def _curve(name: str, in_order: bool) -> Function:
    entry = FUNCTIONS[name]
    assert entry.body is not None
    note = f"{entry.meaning[0].upper()}{entry.meaning[1:]}."
    if in_order:
        curve = helper(name, entry.parameters, _IN_ORDER[name], note)
        (step,) = helper(name, entry.parameters, _BRANCHLESS[name], note).body
        assert isinstance(step, Return)
        return replace(curve, branchless=step.value)
    variables = {each: Variable(each, type=NUMBER) for each in entry.parameters}
    body = expression(entry.body, lambda x: variables[x.name] if isinstance(x, Name) else None)
    name = f"{name} any order" if name in _IN_ORDER else name
    return _small(name, variables, body, note)


def helper(name: str, parameters: Collection[str], text: str, note: str) -> Function:
    """From text that may use `if`, and whose every `/` is safe."""
    variables = {each: Variable(each, type=NUMBER) for each in parameters}
    body = rewrite(parse(text), lambda x: variables[x.name] if isinstance(x, Name) else x)
    return _small(name, variables, body, note)


def limiter(name: str, limit: float, note: str) -> Function:
    """It keeps a number within a limit either side of 0, and turns NaN into 0."""
    x = Variable("x", type=NUMBER)
    beyond = call("if", call(">", x, 0), limit, call("if", call("<", x, 0), -limit, 0))
    return _small(name, {"x": x}, call("if", call("<=", call("abs", x), limit), x, beyond), note)


def _small(name: str, variables: Mapping[str, Variable], body: Formula, note: str) -> Function:
    parameters, returns = list(variables.values()), FLAG if is_condition(body) else NUMBER
    return Function(
        name, parameters, [Return(body)], returns, Reach.HELPER, note, "curve", inline=True
    )


_DIVIDE = helper("divide", "ab", f"if(abs(b) < {TINY}, 0, a/b)", "Dividing by zero gives zero.")
_LEVELLED = limiter("levelled", LARGEST, "Keeps a huge result from becoming infinite or NaN.")
