"""What Python and GDScript have in common."""

from collections.abc import Sequence
from typing import ClassVar

from ...formula.layout import Line
from ...formula.printing import Printed
from ...program.types import Field, Type, is_object
from ..statements import Language, Lines


class Indented(Language):
    comment, before_remark = "#", "  "
    blank_lines = 2
    nothing: ClassVar[str] = "null"

    def option_lists(self, lead: str) -> Lines:
        """The lists that the code has used. `lead` has {} for the name."""
        found = []
        for options in self.lists:
            values = [[self.nothing if v is None else self.string(v)] for v in options.numbered]
            found += self.bracketed_list(lead.format(self.list_of(options)), values, "]")
        return found

    def part_of(self, owner: str, kind: Type, field: Field) -> str:
        if is_object(kind):
            return f"{owner}.{self.fields[field]}"
        return self.entry(owner, field.name)

    def conditional(self, test: Line, yes: Line, no: Line) -> Printed:
        return self.chained(yes, ["if ", *test], ["else ", *no])

    def continued(self, lead: str, found: Lines, tail: str) -> Lines:
        return [f"{lead}(", *self.indented(found), f"){tail}"]

    def branches(self, tests: Sequence[tuple[Line, Lines]], otherwise: Lines) -> Lines:
        found = []
        for at, (test, then) in enumerate(tests):
            found += [*self.wrapped("elif " if at else "if ", test, ":"), *then]
        return [*found, "else:", *otherwise] if otherwise else found
