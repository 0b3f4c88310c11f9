"""TypeScript rejects a test whose outcome earlier tests have settled. A designer may write one."""

from ...formula.tree import Call, Formula, Number, split_sign
from ...program.expressions import Leaf, Literal
from ...program.statements import Block, Each, For, If, Return, Set, Together

# A subject with a value that it cannot have, or with None if it can have only a few.
Facts = frozenset[tuple[Formula, Formula | None]]


def doubtful_tests(body: Block) -> set[Formula]:
    """The tests for equality that the compiler may take for foregone. It errs towards more."""
    found: set[Formula] = set()

    def expression(formula: Formula, known: Facts) -> None:
        match formula:
            case Call("and" | "or" as word, args):
                for each in args:
                    expression(each, known)
                    known |= _learned(each, word == "and")
                return
            case Call("==" | "!=", (a, b)):
                facts = {(a, None), (b, None), (a, b), (b, a)}
                if (_is_fixed(a) and _is_fixed(b)) or not known.isdisjoint(facts):
                    found.add(formula)
        for each in formula.parts if isinstance(formula, Leaf) else getattr(formula, "args", ()):
            expression(each, known)

    def block(statements: Block, known: Facts) -> None:
        for each in statements:
            match each:
                case If():
                    branches, rest = each.branches
                    so_far = known
                    for test, then in branches:
                        expression(test, so_far)
                        block(then, so_far | _learned(test, True))
                        so_far |= _learned(test, False)
                    block(rest, so_far)
                    if any(isinstance(then[-1], Return) for _, then in branches):
                        known = so_far
                case For(body=inner) | Each(body=inner) | Together(steps=inner):
                    block(inner, known)
                case _ if value := getattr(each, "value", None):
                    expression(value, known)
                    if isinstance(each, Set) and _is_fixed(value):
                        known |= {(each.target, None)}

    block(body, frozenset())
    return found


def _is_fixed(formula: Formula) -> bool:
    return isinstance(split_sign(formula)[1], Number | Literal)


def _learned(test: Formula, holds: bool) -> Facts:
    match test:
        case Call("==" | "!=" as sign, (a, b)):
            is_equal = (sign == "==") == holds
            pairs = [(x, None if is_equal else y) for x, y in ((a, b), (b, a))]
            return frozenset(each for each in pairs if not _is_fixed(each[0]))
        case Call("not", (inner,)):
            return _learned(inner, not holds)
        case Call("and" | "or" as word, args):
            parts = [_learned(each, holds) for each in args]
            if (word == "and") == holds:
                return frozenset().union(*parts)
            subjects = set.intersection(*({subject for subject, _ in each} for each in parts))
            return frozenset((each, None) for each in subjects)
    return frozenset()
