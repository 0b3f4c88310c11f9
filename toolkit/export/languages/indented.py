"""What Python and GDScript have in common."""

from collections.abc import Sequence

from ...formula.layout import Line
from ...formula.printing import Printed
from ...program.types import Options
from ..statements import Language, Lines


class Indented(Language):
    comment, before_remark = "#", "  "
    blank_lines = 2

    def list_of(self, options: Options) -> str:
        name = super().list_of(options)
        return name.upper() + "_VALUES" * (name != "actions")

    def conditional(self, test: Line, yes: Line, no: Line) -> Printed:
        return self.chained(yes, ["if ", *test], ["else ", *no])

    def continued(self, lead: str, found: Lines, tail: str) -> Lines:
        return [f"{lead}(", *self.indented(found), f"){tail}"]

    def branches(self, tests: Sequence[tuple[Line, Lines]], otherwise: Lines) -> Lines:
        found = []
        for at, (test, then) in enumerate(tests):
            found += [*self.wrapped("elif " if at else "if ", test, ":"), *then]
        return [*found, "else:", *otherwise] if otherwise else found
