"""The plain tests that learners build their rules from."""

from collections.abc import Iterable

from ..arrays import commonest
from ..formula.evaluation import Words
from ..formula.tree import Call, Formula, Name, Text, call


def text_tests(name: str, column: Words, most: int) -> dict[int, Formula]:
    """`name == value` for a text's commonest values, by their codes."""
    codes = commonest(column.codes, most).tolist()
    return {code: call("==", Name(name), Text(column.labels[code])) for code in codes}


def denied(condition: Formula) -> Formula:
    match condition:
        case Call("not", (inner,)):
            return inner
        case Call("<" | ">=" | "==" | "!=" as sign, args):
            return Call({"<": ">=", ">=": "<", "==": "!=", "!=": "=="}[sign], args)
    return call("not", condition)


def all_of(conditions: Iterable[Formula]) -> Formula:
    first, *rest = conditions
    return call("and", first, *rest) if rest else first
