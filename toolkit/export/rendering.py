"""Filling a language's jinja templates."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from .expressions import CodePrinter
from .sealing import sealed


def render_template(language: type[CodePrinter], template: str, **context: Any) -> str:
    source = _environment(language).get_template(f"{language.language}/{template}.j2")
    text = language.polished(source.render(context))
    return sealed(text + "\n" * language.blank_lines, language.comment)


@cache
def _environment(language: type[CodePrinter]) -> Environment:
    environment = Environment(
        loader=PackageLoader("npcsmith.templates", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(string=language.string)
    environment.globals.update(aside=language.aside)
    return environment
