"""The report's templates and elements, which escape all that they are given."""

import re
from collections.abc import Callable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from ..formula.printing import formula_lines, number_text
from ..logs.wording import percent

_FILTERS: dict[str, Callable[[Any], object]] = {
    # Messages put names in backticks.
    "coded": lambda text: Markup(re.sub("`(.*?)`", r"<code>\1</code>", str(escape(text)))),
    "count": "{:,}".format,
    "formula": lambda formula: "\n".join(formula_lines(formula, 64)),
    "number": number_text,
    "percent": percent,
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


def tag(name: str, *inside: str, tip: str = "", **attributes: object) -> Markup:
    """An element, perhaps with a tooltip. `class_` is class, `font_size` is font-size, and an
    attribute of None is left out."""
    pairs = (
        Markup(' {}="{}"').format(
            key.strip("_").replace("_", "-"), round(value, 2) if isinstance(value, float) else value
        )
        for key, value in attributes.items()
        if value is not None
    )
    content = Markup().join([*inside, tag("title", tip) if tip else ""])
    return Markup("<{0}{1}>{2}</{0}>").format(name, Markup().join(pairs), content)
