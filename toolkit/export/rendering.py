"""Filling a language's jinja templates."""

from functools import cache
from textwrap import indent
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from .expressions import CodePrinter
from .sealing import sealed


def render_template(language: type[CodePrinter], template: str, **context: Any) -> str:
    source = _environment(language).get_template(f"{language.language}/{template}.j2")
    text = language.polished(source.render(context))
    return sealed(text + "\n" * language.blank_lines, language.comment)


def _within(code: str, namespace: str) -> str:
    """C# types, which follow a blank line, inside their namespace if they have one."""
    return f"\nnamespace {namespace}\n{{{indent(code, '    ')}}}\n" if namespace else code


@cache
def _environment(language: type[CodePrinter]) -> Environment:
    environment = Environment(
        loader=PackageLoader("npcsmith.templates", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(string=language.string, within=_within)
    environment.globals.update(aside=language.aside, language=language)
    return environment
