"""What the languages with braces have in common."""

from collections.abc import Sequence
from typing import ClassVar

from ...formula.layout import Line
from ...formula.printing import Printed
from ...program.statements import For
from ..statements import Language, Lines


class Braced(Language):
    comment, ending = "//", ";"
    brace_has_own_line: ClassVar[bool] = False
    # What declares a loop's counter.
    counter: ClassVar[str]

    def conditional(self, test: Line, yes: Line, no: Line) -> Printed:
        return self.chained([*test, " ? ", *yes], [": ", *no])

    def braced(self, head: Lines, body: Lines) -> Lines:
        if self.brace_has_own_line:
            return [*head, "{", *body, "}"]
        opened = [*head[:-1], f"{head[-1]} {{"]
        return [*opened, *body, "}"] if body else [*opened[:-1], opened[-1] + "}"]

    def branches(self, tests: Sequence[tuple[Line, Lines]], otherwise: Lines) -> Lines:
        heads = [
            self.wrapped("else " * bool(at) + "if (", t, ")") for at, (t, _) in enumerate(tests)
        ]
        parts = [(head, then) for head, (_, then) in zip(heads, tests, strict=True)]
        parts += [(["else"], otherwise)] * bool(otherwise)
        short = [f"{head[0]} {body[0].strip()}" for head, body in parts if len(head + body) == 2]
        is_simple = not any(body[0].strip().startswith("if (") for _, body in parts)
        if is_simple and len(short) == len(parts) and all(map(self.fits, short)):
            return short
        found: Lines = []
        for head, body in parts:
            if found and not self.brace_has_own_line:
                head = [f"{found.pop()} {head[0]}", *head[1:]]
            found += self.braced(head, body)
        return found

    def counted(self, loop: For, body: Lines) -> Lines:
        at, length = self.locals[loop.place], self.text(loop.length)
        steps = f"{loop.skip}; {at} < {length}; {at}++"
        steps = f"{length} - 1; {at} >= {loop.skip}; {at}--" if loop.backwards else steps
        return self.braced([f"for ({self.counter} {at} = {steps})"], body)
