"""The [network] section of a brain file, which stands after ordinary scores."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import fields
from typing import Any

from ...errors import suggest
from ...formula.checking import Scope
from ...formula.printing import number_text
from ...formula.timers import timers_in
from ...formula.tree import Formula
from ..scores import file as scores_file
from ..scores.model import ScoreBrain
from ..shared_parts import scope_of
from ..text.reader import Reader
from ..text.source import Key
from ..text.toml import formula_entry, formula_value, key_text, names_text
from .model import NetworkBrain
from .settings import NEAR_ZERO, Network
from .states import Change, Changes, Move, changed_by_several, formulas_in

KEYS = ("memory", "scores", "controls", "lists", "tiers", "network")
MAX_LOOK_AHEAD = 20
MAX_MEMORY = 20

# Each setting's least and greatest value, and its comment.
_SETTINGS = {
    "curiosity": (0, 1e6, f"A bonus for scores within {NEAR_ZERO} of 0, to try what is unknown."),
    "look_ahead": (0, MAX_LOOK_AHEAD, "Steps to imagine before choosing. Needs [network.after]."),
    "learning_rate": (0, 1, "With --teachable: how fast what is long familiar is learned anew."),
    "empathy": (0, 1e30, "With --teachable: how far away feedback of 1 is felt by other NPCs."),
    "full_reward": (1e-30, 1e30, "A reward of this size or more is feedback of 1."),
    "mean_reward": (-1e30, 1e30, "The log's mean, which `check` compares the network with."),
}


def read(reader: Reader) -> NetworkBrain:
    plain = scores_file.read(reader)
    reader.table(("network",), [each.name for each in fields(Network)])
    scope = scope_of(plain.inputs, plain.features, plain.memory)
    numbers = [name for name, each in plain.inputs.items() if each.kind == "number"]
    network = Network(
        **_settings(reader),
        senses=_names(reader, "senses", [name for name in scope if scope[name] is None]),
        whole=_names(reader, "whole", numbers),
        feedback={
            move: _feedback(reader, key, scope) for move, key in _moves(reader, "feedback", plain)
        },
        after=_tables(reader, "after", plain, scope),
        before=_tables(reader, "before", plain, scope),
    )
    if network.look_ahead and not network.after:
        reader.complain(
            ("network", "look_ahead"),
            "This brain cannot imagine what an action leads to. "
            "Set look_ahead = 0, or learn it again with --look-ahead.",
        )
    if plain.memory and (network.after or network.before):
        reader.complain(
            ("memory",),
            "A network cannot imagine what it will remember. Pass this value in as an input, "
            "or remove [network.after] and [network.before].",
        )
    imagined = [f for each in network.changes for f in formulas_in(each)]
    felt = [formula for each in network.feedback.values() for formula in each]
    watched = [*plain.formulas.values(), *plain.guards] if network.changes else []
    if any(timers_in([*imagined, *felt, *watched])):
        reader.complain(
            ("network",),
            "A network cannot imagine a timer, and its feedback reads one only through a feature. "
            "Pass this value in as an input, or remove [network.after] and [network.before].",
        )
    parts = {each.name: getattr(plain, each.name) for each in fields(plain) if each.init}
    return NetworkBrain(**parts, network=network)


def _settings(reader: Reader) -> dict[str, Any]:
    found = {}
    for name, (low, high, _) in _SETTINGS.items():
        key = ("network", name)
        value = reader.get(key, int) if name == "look_ahead" else reader.number(key)
        if value is not None and low <= value <= high:
            found[name] = value
        elif value is not None:
            allowed = "above 0" if low > 0 else "0 or more" if high > 100 else f"from 0 to {high}"
            allowed = f"at most {high:g}" if value > high > 100 else allowed
            reader.complain(key, f"`{name}` must be {allowed}.")
    return found


def _names(reader: Reader, word: str, allowed: Collection[str]) -> tuple[str, ...]:
    names = reader.texts(("network", word)) or ()
    for name in names:
        if name not in allowed:
            reader.complain(
                ("network", word),
                f"`{name}` is not a number of this brain. {suggest(name, allowed)}",
            )
    return names


def _moves(reader: Reader, word: str, brain: ScoreBrain) -> Iterator[tuple[Move, Key]]:
    """The actions that a table lists, and where. With several columns, each is under its own."""
    decisions, top = brain.decisions, ("network", word)
    places: dict[str, Key] = dict.fromkeys(decisions, top)
    if len(decisions) > 1:
        places = {name: (*top, name) for name in reader.table(top) if name in decisions}
        for name in (name for name in reader.table(top) if name not in decisions):
            owner = next((c for c, actions in decisions.items() if name in actions), None)
            fix = (
                f"Write {key_text(owner)}.{key_text(name)}." if owner else suggest(name, decisions)
            )
            reader.complain((*top, name), f"With several action columns, name the column. {fix}")
    for column, key in places.items():
        for name in reader.table(key):
            if name in decisions[column]:
                yield (column, name), (*key, name)
            else:
                fix = f"Remove it here too, or mend it. {suggest(name, decisions[column])}"
                reader.complain((*key, name), f"`{name}` has no score. {fix}")


def _feedback(reader: Reader, key: Key, scope: Scope) -> tuple[Formula, ...]:
    count = len(reader.get(key, list) or ())
    if count > MAX_MEMORY + 1:
        reader.complain(key, f"A network remembers at most {MAX_MEMORY} steps. Shorten the list.")
        return ()
    return tuple(reader.formula((*key, age), scope) for age in range(count))


def _tables(reader: Reader, word: str, brain: ScoreBrain, scope: Scope) -> dict[Move, Changes]:
    def change(key: Key, name: str) -> Change:
        values = brain.inputs[name].values
        if not values:
            return reader.formula(key, scope)
        if not (table := reader.table(key, values)):
            reader.complain(key, f"`{name}` is text. Give a formula for each of its values.")
        return {value: reader.formula((*key, value), scope) for value in table}

    tables: dict[Move, Changes] = {}
    for move, key in _moves(reader, word, brain):
        names = [name for name in reader.table(key, brain.inputs) if name in brain.inputs]
        tables[move] = {name: change((*key, name), name) for name in names}
        for name in (
            n for n in changed_by_several(tables) if n in names and brain.inputs[n].values
        ):
            reader.complain((*key, name), f"`{name}` is text, so only one column may change it.")
    return tables


def write(brain: NetworkBrain) -> list[str]:
    def title(move: Move) -> str:
        return ".".join(map(key_text, move if len(brain.decisions) > 1 else move[1:]))

    network = brain.network
    lines = [*scores_file.write(brain), "", "[network]"]
    for name, (_, _, comment) in _SETTINGS.items():
        lines += [f"# {comment}", f"{name} = {number_text(getattr(network, name))}"]
    lines += ["# With --teachable: what the NPC learns from in the game. Any input or feature."]
    lines += [f"senses = {names_text(network.senses)}"]
    if network.whole:
        lines += [
            "# Inputs that are imagined as whole numbers.",
            f"whole = {names_text(network.whole)}",
        ]
    lines += ["", "# Each action's part in the feedback now, then at each later step."]
    lines += ["[network.feedback]"]
    for move, formulas in network.feedback.items():
        lines += [f"{title(move)} = [{', '.join(map(formula_value, formulas))}]"]
    for word, tables in (("after", network.after), ("before", network.before)):
        note = [f"# The inputs a step {word} each action. The others stay as they are."]
        for index, (move, changes) in enumerate(tables.items()):
            lines += [
                "",
                *(() if index else note),
                f"[network.{word}.{title(move)}]",
                *_changes(changes),
            ]
    return lines


def _changes(changes: Changes) -> list[str]:
    lines = []
    for name, change in changes.items():
        if isinstance(change, Mapping):
            lines += [f"{key_text(name)}.{formula_entry(v, f)}" for v, f in change.items()]
        else:
            lines += [formula_entry(name, change)]
    return lines
