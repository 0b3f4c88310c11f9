"""Filling a target's jinja templates."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from .names import words
from .printer import literal
from .sealing import sealed
from .targets import TARGETS, Target


def render_template(target: Target, template: str, **context: Any) -> str:
    source = _environment(target.name).get_template(f"{target.name}/{template}.j2").render(context)
    # Whether a Python file needs `math` is known only once all of it is written.
    if not re.search(r"\bmath\.", source):
        source = source.replace("\nimport math\n", "\n", 1)
    if target.long_lines and max(len(line.encode()) for line in source.split("\n")) > 120:
        source = source.replace("\n\n", f"\n{target.long_lines}\n\n", 1)
    return sealed(source + "\n" * target.blank_lines, target.comment)


@cache
def _environment(to: str) -> Environment:
    target = TARGETS[to]
    environment = Environment(
        loader=PackageLoader("npcsmith.templates", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )

    def aside(name: str, identifier: str) -> str:
        """The designer's name, for a comment, where its identifier no longer spells it."""
        spelt = re.sub(r"[_ ]", "", name).lower() == "".join(words(identifier, False)).lower()
        return "" if spelt else target.string(name)

    environment.filters.update(string=target.string, key=target.key, literal=literal)
    environment.tests.update(enclosed=_is_enclosed)
    environment.globals.update(target=target, aside=aside)
    return environment


def _is_enclosed(body: list[str]) -> bool:
    """Whether an expression's only line breaks are inside one pair of its own brackets."""
    inside = all(line.startswith(" ") for line in body[1:-1])
    return len(body) == 1 or (inside and body[0].endswith("(") and body[-1].startswith(")"))
