"""Names for the features of a brain that remembers, in the words of its log."""

import re
from collections.abc import Collection, Iterable, Mapping

from ...brain.definitions import behind
from ...formula.tree import Call, Formula, Name, Text, rewrite, substituted
from ..columns.naming import free_name

_TURN = "turn_to_"
# A longer phrase for several conditions gives way to one of them.
_LONGEST = 28


class Glossary:
    """Named features, of which no two have one formula. Each stands after those that it reads."""

    def __init__(self, features: Mapping[str, Formula], taken: Collection[str]) -> None:
        self.features, self._taken = dict(features), taken

    def named(self, formula: Formula, wish: str | None = None) -> Name:
        if isinstance(formula, Name):
            return formula
        for name, each in self.features.items():
            if each == formula:
                return Name(name)
        name = free_name(wish or phrase(formula), {*self._taken, *self.features})
        self.features[name] = formula
        return Name(name)

    def adopted(
        self, formulas: Mapping[str, Formula], features: Mapping[str, Formula]
    ) -> dict[str, Formula]:
        """Another brain's formulas, with its features entered here."""
        names: dict[str, Name] = {}
        for name, formula in features.items():
            known = self.features.get(name) == formula
            names[name] = Name(name) if known else self.named(substituted(formula, names), name)
        return {name: substituted(formula, names) for name, formula in formulas.items()}

    def folded(self, formula: Formula) -> Formula:
        """Replace each part of a formula that has a name by that name."""
        names = {each: Name(name) for name, each in self.features.items()}
        return rewrite(formula, lambda part: names.get(part, part))

    def read_by(self, formulas: Iterable[Formula]) -> dict[str, Formula]:
        needed = behind(formulas, self.features)
        return {name: each for name, each in self.features.items() if name in needed}


def word(text: str) -> str:
    return re.sub(r"\W+", "_", text).strip("_") or "none"


def phrase(formula: Formula) -> str:
    """What a condition says, without its numbers."""
    match formula:
        case Name(text) | Text(text):
            return word(text)
        case Call("<" | ">" as sign, (Call("change", (what,)), _)):
            return f"{phrase(what)}_{'fell' if sign == '<' else 'rose'}"
        case Call("<", (Call("since", (sets,)), Call("since", (resets,)))):
            return f"{phrase(sets)}_until_{phrase(resets)}"
        case Call("<=", (Call("since", (what,)), _)):
            return f"came_from_{phrase(what)}"
        case Call("<" | ">=" as sign, (Call("since", (what,)), _)):
            return f"{'not_' * (sign != '<')}lately_{phrase(what)}"
        case Call("<" | ">=" as sign, (Call("held", (what,)), _)):
            return f"{'not_' * (sign == '<')}long_{phrase(what)}"
        case Call("<" | ">=" as sign, (Call("abs", (Name(turn),)), _)) if turn.startswith(_TURN):
            return f"{'not_' * (sign != '<')}facing_{word(turn.removeprefix(_TURN))}"
        case Call("<" | ">=" as sign, (Name(name), _)) if name.endswith("distance"):
            who = name.removesuffix("distance").removeprefix("nearest_")
            return word(f"{who}{'near' if sign == '<' else 'far'}")
        case Call("<" | ">=" as sign, (what, _)):
            return f"{phrase(what)}_{'low' if sign == '<' else 'high'}"
        case Call("==", (Call("last"), action)):
            return phrase(action)
        case Call("==" | "!=" as sign, (what, value)):
            return f"{phrase(what)}_{'not_' * (sign == '!=')}{phrase(value)}"
        case Call("and" | "or" as joint, parts):
            whole = f"_{joint}_".join(map(phrase, parts))
            return whole if len(whole) <= _LONGEST else min(map(phrase, parts), key=len)
        case Call(function, (what, *_)):
            return f"{function}_{phrase(what)}"
    return "value"
