"""Whether a parsed formula makes sense: its names, its functions and its use of text."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from ..errors import suggest
from .functions import FUNCTIONS
from .lists import OF_DIRECTIONS
from .parser import FormulaError
from .printing import formula_text, name_text
from .timers import LOOKED_UP, is_timer, timer_name
from .tree import COMPARISONS, LOGIC, PRIVATE, Call, Formula, Name, Text, call, reads, walk

# Each name that may be read: a text input's values, or None for a number or a boolean.
Scope = Mapping[str, tuple[str, ...] | None]
# In the scope of a move's score.
IN_A_MOVE = f"{PRIVATE}move"
# In the scope of an expectation, whose timers may watch the actions just chosen.
IN_HINDSIGHT = f"{PRIVATE}hindsight"

_OPERATORS = ("+", "*", "/", "neg", *COMPARISONS, *LOGIC)


def mistakes(formula: Formula, scope: Scope) -> Iterator[FormulaError]:
    match formula:
        case Call(
            "==" | "!=",
            (Call("last") as last, Text() as text) | (Text() as text, Call("last") as last),
        ):
            yield from _call(last) if len(last.args) != 1 else _own_past(last, scope, text)
        case Call("last" | "lasted", (_,)):
            yield from _own_past(formula, scope)
        case Call("tier", (Name(name),)) if scope.get(name) is not None:
            pass
        case Call(function) if function in OF_DIRECTIONS and IN_A_MOVE not in scope:
            yield FormulaError(
                f"`{function}` belongs in the score of a [moves.NAME].", formula.span
            )
        case Call("min" | "max" as function, (one,)) if _reads_a_field(one, scope):
            word = "least" if function == "min" else "greatest"
            advice = f"For the {word} in a list, write {word}({formula_text(one)})."
            span = (formula.span[0], formula.span[0] + len(function))
            yield FormulaError(f"`{function}` compares 2 or more numbers. {advice}", span)
        case Name(name) if name not in scope:
            advice = suggest(name, [each for each in scope if not each.startswith(PRIVATE)])
            yield FormulaError(f"`{name}` is not an input or a feature. {advice}", formula.span)
        case Name(name) if (values := scope[name]) is not None:
            example = f"{name_text(name)} == '{values[0] if values else 'value'}'"
            yield FormulaError(f"`{name}` is text. Compare it, as in {example}.", formula.span)
        case Text(value):
            yield FormulaError(
                f"'{value}' is text. Compare a text input with it by == or !=. "
                "If it is a name, put it in `backticks`.",
                formula.span,
            )
        case Call("==" | "!=", (Name() as name, Text() as text) | (Text() as text, Name() as name)):
            yield from _text_test(name, text, scope)
        case Call("==" | "!=", (Name(name), Name(value) as bare)) if value in (
            scope.get(name) or ()
        ):
            yield FormulaError(f"A text value needs quotes. Write '{value}'.", bare.span)
        case Call():
            yield from _call(formula)
            if is_timer(formula) and timer_name(formula) in scope:
                message = "An input or a feature is named like this timer. Rename that."
                yield FormulaError(message, formula.span)
            # A timer watches what is known before the choice, so not the action just chosen.
            columns = (
                _action_columns(scope) if is_timer(formula) and IN_HINDSIGHT not in scope else ()
            )
            inner = {n: v for n, v in scope.items() if n not in columns} if columns else scope
            for arg in formula.args:
                yield from mistakes(arg, inner)


def own_past(decisions: Mapping[str, Iterable[str] | None]) -> Scope:
    """What lets a formula ask `last` and `lasted` about these columns. None marks a number."""
    return {
        timer_name(call("last", Name(name))): None if each is None else tuple(each)
        for name, each in decisions.items()
    }


def _reads_a_field(formula: Formula, scope: Scope) -> bool:
    return any(name.rpartition(".")[0] in scope for name in reads(formula))


def _action_columns(scope: Scope) -> list[str]:
    return [name for name in scope if timer_name(call("last", Name(name))) in scope]


def _own_past(timer: Call, scope: Scope, text: Text | None = None) -> Iterator[FormulaError]:
    actions = scope.get(last := timer_name(Call("last", timer.args)))
    if actions is None and last in scope:
        if text is not None or timer.function != "last":
            yield FormulaError(f"This column is a number. Use it as in {last} > 0.", timer.span)
    elif actions is None:
        known = [name for name in scope if name.startswith("last(")]
        advice = f"Write {known[0].replace('last', timer.function, 1)}." if known else "Remove it."
        yield FormulaError(
            f"`{timer.function}` takes one of the action columns. {advice}", timer.span
        )
    elif text is not None and text.value not in actions:
        yield FormulaError(
            f"There is no action '{text.value}'. {suggest(text.value, actions)}", text.span
        )
    elif text is None and timer.function == "last":
        example = f"{timer_name(timer)} == '{actions[0] if actions else 'jump'}'"
        yield FormulaError(f"This is an action. Compare it, as in {example}.", timer.span)


def _text_test(name: Name, text: Text, scope: Scope) -> Iterator[FormulaError]:
    if name.name not in scope:
        yield from mistakes(name, scope)
    elif (values := scope[name.name]) is None:
        yield FormulaError(f"`{name.name}` is not text. Compare it with a number.", text.span)
    elif text.value not in values:
        yield FormulaError(
            f"`{name.name}` has no value '{text.value}'. {suggest(text.value, values)} "
            "A new value must be listed under [inputs].",
            text.span,
        )


def _call(formula: Call) -> Iterator[FormulaError]:
    name, given = formula.function, len(formula.args)
    if name in _OPERATORS and (name != "neg" or given == 1):
        return
    span = (formula.span[0], formula.span[0] + len(name))
    known = FUNCTIONS | LOOKED_UP
    if name not in known:
        yield FormulaError(f"`{name}` is not a function. {suggest(name, known)}", span)
        return
    function = known[name]
    needed = len(function.parameters)
    if given < needed or (given > needed and not function.takes_more):
        count = f"{needed} or more" if function.takes_more else str(needed)
        yield FormulaError(
            f"`{name}` takes {count} argument{'s' * (needed > 1)}, not {given}. "
            f"Write {name}({', '.join(function.parameters)}).",
            span,
        )


def is_condition(formula: Formula, conditions: Collection[str] = ()) -> bool:
    """Whether a formula can only be true or false. `conditions` are the names that are."""
    match formula:
        case Name(name):
            return name in conditions
        case Call("pin", (inner,)):
            return is_condition(inner, conditions)
        case Call(function) if function in FUNCTIONS:
            body = FUNCTIONS[function].body
            return body is not None and is_condition(body)
        case Call(function):
            return function in (*COMPARISONS, *LOGIC, "ever", "nearest")
    return False


def tested(formulas: Iterable[Formula]) -> set[str]:
    """The names that are read inside a test, where the least change can flip the result."""
    nodes = (node for formula in formulas for node in walk(formula))
    tests = (node for node in nodes if is_condition(node) or is_timer(node))
    return {name for test in tests for name in reads(test)}
