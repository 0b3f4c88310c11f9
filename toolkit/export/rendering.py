"""Filling a language's jinja templates."""

import re
from functools import cache
from textwrap import indent
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from .expressions import CodePrinter
from .interface import interface
from .sealing import sealed

_TEXT_OR_SYSTEM = re.compile(r"""("(?:\\.|[^"\\])*"|'"'|//.*)|(?<![\w.])System\.""")


def render_template(language: type[CodePrinter], template: str, **context: Any) -> str:
    source = _environment(language).get_template(f"{language.language}/{template}.j2")
    text = language.polished(source.render(context))
    return sealed(text + "\n" * language.blank_lines, language.comment)


def _remark(words: str) -> str:
    """At the end of a line of C# or C++."""
    return f" // {words}" if words else ""


def _within(code: str, namespace: str) -> str:
    """C# types, which follow a blank line, inside their namespace if they have one."""
    if not namespace:
        return code
    # In Game.Npcs, a plain `System` would mean the game's own Game.System.
    code = _TEXT_OR_SYSTEM.sub(lambda found: found[1] or "global::System.", code)
    return f"\nnamespace {namespace}\n{{{indent(code, '    ')}}}\n"


@cache
def _environment(language: type[CodePrinter]) -> Environment:
    environment = Environment(
        loader=PackageLoader("npcsmith.templates", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(string=language.string, within=_within, remark=_remark)
    environment.globals.update(aside=language.aside, language=language, interface=interface)
    return environment
