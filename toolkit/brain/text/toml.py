"""Names, text and formulas as they are written in a brain file."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ...formula.printing import formula_lines, formula_text, name_text, number_text
from ...formula.tree import Formula, Param
from ...logs.log import HUGE
from ..inputs import UNLISTED, Input
from ..params.model import Setting

WIDTH = 96


def string_text(text: str) -> str:
    # JSON's escapes are all valid TOML, which also forbids a raw DEL.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def key_text(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else string_text(key)


def list_text(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(string_text, texts))}]"


def filled(items: Iterable[str], width: int = WIDTH) -> list[str]:
    """A list's items, each followed by a comma, with as many on a line as fit."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) + 2 <= width:
            lines[-1] += f" {item},"
        else:
            lines.append(f"  {item},")
    return lines


def names_text(names: Sequence[str]) -> str:
    """As `list_text`, on several lines if it is long."""
    lines = filled(map(string_text, names), WIDTH - 10)
    return "\n".join(["[", *lines, "]"]) if lines[1:] else list_text(names)


def formula_value(formula: Formula, room: int = WIDTH) -> str:
    """A formula as a TOML string: on one line if that fits in `room`, else a term to a line."""
    whole = string_text(formula_text(formula))
    if len(whole) <= room:
        return whole
    pieces = [string_text(piece)[1:-1] for piece in formula_lines(formula, WIDTH - 4)]
    return '"""\n' + "\n".join(f"    {piece}" for piece in pieces) + '"""'


def formula_entry(name: str, formula: Formula) -> str:
    start = f"{key_text(name)} = "
    return start + formula_value(formula, WIDTH - len(start))


def formula_entries(formulas: Mapping[str, Formula]) -> list[str]:
    return [formula_entry(name, formula) for name, formula in formulas.items()]


def number_entries(numbers: Mapping[str, Setting]) -> list[str]:
    return [f"{key_text(name)} = {setting_text(each)}" for name, each in numbers.items()]


def section(heading: str, entries: Sequence[str], note: str = "") -> list[str]:
    """A blank line, any comment, the heading and its entries; nothing without entries."""
    return ["", *note.splitlines(), f"[{heading}]", *entries] if entries else []


def setting_text(setting: Setting) -> str:
    return (
        string_text(name_text(setting.name)) if isinstance(setting, Param) else number_text(setting)
    )


def param_entry(knob: Param) -> str:
    value, low, high = map(number_text, (knob.value, knob.minimum, knob.maximum))
    return f"{key_text(knob.name)} = {{ value = {value}, min = {low}, max = {high} }}"


def input_entry(each: Input) -> str:
    if each.kind == "text":
        fields = [f"values = {list_text(each.values)}"]
    elif each.kind == "bool":
        fields = ['type = "bool"', *["missing = false"] * each.has_gaps]
    else:
        numbers = {"min": each.min, "max": each.max, "missing": each.missing}
        stated = {word: n for word, n in numbers.items() if n is not None and abs(n) < HUGE}
        fields = [f"{word} = {number_text(n)}" for word, n in stated.items()] or ['type = "number"']
    fields += ["delta = true"] * each.is_delta
    fields += [f"of = {string_text(each.vector)}"] * bool(each.vector)
    fields += [f"was = {list_text(each.was)}"] * bool(each.was)
    return f"{key_text(each.name)} = {{ {', '.join(fields)} }}"


def unread_entry(each: Input) -> str:
    """As a comment, which the designer may switch on."""
    return f"# {input_entry(replace(each, values=(UNLISTED,)))}"
