"""The report's jinja templates, which escape all that they are given."""

from collections.abc import Callable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from ..formula.printing import formula_lines

_FILTERS: dict[str, Callable[[Any], object]] = {
    "count": "{:,}".format,
    "formula": lambda formula: "\n".join(formula_lines(formula, 64)),
    # Messages put names in backticks, so every second piece is one.
    "pieces": lambda message: str(message).split("`"),
}


def load_template(name: str, **filters: Callable[[Any], object]) -> Template:
    environment = Environment(
        loader=PackageLoader("npcsmith.templates", "report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(_FILTERS, **filters)
    return environment.get_template(f"{name}.j2")
