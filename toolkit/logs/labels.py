"""When two spellings are one action, or one value of an input."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from functools import partial
from unicodedata import normalize

import numpy as np

from ..arrays import Ints
from .log import Column
from .spelling import BOOLEANS, is_number

# What an empty action cell is called, unless its column is a button.
NO_ACTION = "none"
_RELEASED = {"1": "0", "1.0": "0.0", "true": "false", "True": "False", "TRUE": "FALSE"}
_RELEASED |= {"yes": "no", "Yes": "No", "YES": "NO"}


def folded(label: str) -> str:
    """The same for spellings that differ only in case, width or how accents are encoded."""
    return normalize("NFKC", label).casefold()


def _meaning(label: str, button: bool) -> Hashable:
    if is_number(label):
        try:
            return Decimal(label.replace(",", "."))
        except InvalidOperation:
            return label
    word = folded(label)
    return BOOLEANS.get(word, word) if button else word


def is_button(labels: Sequence[str]) -> bool:
    return all(_meaning(label, True) in (0, 1, "") for label in labels)


def is_released(label: str) -> bool:
    return _meaning(label, True) in (0, "")


def is_switch(actions: Sequence[str]) -> bool:
    """Whether these are a button's two positions, one of each."""
    return is_button(actions) and sorted(map(is_released, actions)) == [False, True]


def is_true_or_false(actions: Sequence[str]) -> bool:
    return sorted(map(str.lower, actions)) == ["false", "true"]


def identifier_words(actions: Sequence[str]) -> dict[str, str]:
    """What to call each action in code: a button's 0 and 1 are off and on."""
    if is_switch(actions):
        return {action: "off" if is_released(action) else "on" for action in actions}
    return {action: action for action in actions}


def text_meaning(label: str) -> str:
    """`Air` is `air`. A single letter keeps its case, which tells pieces on a board apart."""
    return folded(label) if len(label := normalize("NFC", label)) > 1 else label


def merge_spellings(column: Column, meaning: Callable[[str], Hashable] | None = None) -> Column:
    """One label for each action that occurs, or for each `meaning`: its commonest spelling."""
    button = not meaning and is_button(column.labels)
    meaning = meaning or partial(_meaning, button=button)
    counts = np.bincount(column.values, minlength=len(column.labels)).tolist()
    groups: dict[Hashable, list[int]] = {}
    for code, label in enumerate(column.labels):
        if counts[code]:
            groups.setdefault(meaning(label), []).append(code)
    if button:
        # Released comes first, so that it wins a tie and is an exported enum's default.
        groups = dict(sorted(groups.items(), key=lambda group: group[0] == 1))
    codes = [0] * len(column.labels)
    for merged, group in enumerate(groups.values()):
        for code in group:
            codes[code] = merged
    labels = tuple(column.labels[max(group, key=counts.__getitem__)] for group in groups.values())
    return replace(column, values=np.array(codes, dtype=np.intp)[column.values], labels=labels)


def empty_action(labels: Sequence[str]) -> str:
    """The action that an empty cell stands for among these: a button's release, or "none"."""
    named = [label for label in labels if label]
    if named and is_button(named):
        return next(filter(is_released, named), _RELEASED.get(named[0], "0"))
    return next((label for label in named if label.casefold() == NO_ACTION), NO_ACTION)


def match_actions(column: Column, actions: Sequence[str]) -> Ints:
    """Each row's index into `actions`, or -1 if its action is not among them."""
    text = column.as_text()
    labels, codes = text.labels, text.values
    button = is_button(actions)
    exact = {action: index for index, action in enumerate(actions)}
    alike = {_meaning(action, button): exact[action] for action in reversed(actions)}
    empty = empty_action(actions)
    found = [exact.get(label, alike.get(_meaning(label or empty, button), -1)) for label in labels]
    indices: Ints = np.array(found, dtype=np.intp)[codes]
    return indices
