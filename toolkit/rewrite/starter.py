"""A first brain for a designer who has no log."""

from collections.abc import Sequence

from ..brain.file import brain_text, parse_brain
from ..brain.inputs import Input
from ..brain.scores.model import ScoreBrain
from ..brain.text.source import BrainError
from ..brain.text.toml import string_text
from ..errors import OptionError
from ..formula.printing import formula_text
from ..formula.tree import Formula, Name, Number, Text, call, total
from ..logs.log import HUGE
from ..logs.spelling import read_number

_HEAD = """\
# The scores below are only examples. Make each say how much the NPC wants that action, and try it
# with `npcsmith edit` or `npcsmith explain`. The first action is the one to beat."""
_TAIL = """
# To use a section below, remove the # before its lines.
# What must always hold. `npcsmith check` hunts for a state in which it does not:
# [expect]
# example = {}
# A person's failings, for an easier foe:
# [weakness]
# reaction = 10
# slips = 0.05
"""


def starter_text(name: str, inputs: Sequence[str], actions: Sequence[str]) -> str:
    """Each input is NAME, NAME:LOW..HIGH, NAME:bool or NAME:VALUE/VALUE."""
    given = {each.name: each for each in map(_input, inputs)}
    if not given or len(given) < len(inputs):
        raise OptionError("Name each input once, as in --inputs hp:0..100,seen:bool.")
    if len(set(actions)) < max(len(actions), 2):
        raise OptionError("Name two actions or more, each once, as in --actions idle,attack.")
    column = "action"
    while column in given:
        column += "_"
    first, *others = actions
    # Every input serves some action, and every action reads some input.
    count, each = max(len(given), len(others)), list(given.values())
    terms = [_example(each[at % len(each)], lap=at // len(each)) for at in range(count)]
    scores = {action: total(terms[at :: len(others)]) for at, action in enumerate(others)}
    brain = ScoreBrain(name=name, inputs=given, scores={column: {first: Number(0.5), **scores}})
    rule = call("or", call("!=", Name(column), Text(first)), call("<=", scores[others[0]], 0.5))
    text = brain_text(brain).replace("\n", f"\n{_HEAD}\n", 1)
    text += _TAIL.format(string_text(formula_text(rule)))
    try:
        parse_brain(text)
    except BrainError as error:
        raise OptionError(error.problems[0].message) from None
    return text


def _input(text: str) -> Input:
    name, _, kind = (part.strip() for part in text.partition(":"))
    ends = [read_number(each) for each in kind.split("..")]
    match ends:
        case _ if name and kind in ("", "number", "bool"):
            return Input(name, "bool" if kind == "bool" else "number")
        case [float(low), float(high)] if name and -HUGE < low < high < HUGE:
            return Input(name, min=low, max=high)
        case _ if name and "/" in kind:
            return Input(name, "text", values=tuple(dict.fromkeys(map(str.strip, kind.split("/")))))
    raise OptionError(
        f"--inputs {text}: write a number as hp or hp:0..100, a boolean as seen:bool, "
        "and a text with its values, as in stance:air/stand."
    )


def _example(each: Input, lap: int) -> Formula:
    """A term that reads an input, and the other way round on its next `lap`."""
    value, is_even = Name(each.name), lap % 2 == 0
    if each.kind == "text":
        return call("==", value, Text(each.values[lap % len(each.values)]))
    if each.kind == "bool":
        return value if is_even else call("not", value)
    if each.max < HUGE:
        return call("fall" if is_even else "rise", value, each.min, each.max)
    return call(">" if is_even else "<", value, 0)
