"""The parts of a brain that the page lists, and the names that it completes."""

from ..brain.model import Brain
from ..brain.moves.model import Move
from ..brain.scores.choice import ScoredChoice
from ..brain.table.model import TableBrain
from ..brain.text.source import Key
from ..formula.functions import FUNCTIONS
from ..formula.printing import formula_text, name_text
from ..formula.timers import LOOKED_UP
from ..formula.tree import Text
from .figures import Json


def outline(brain: Brain) -> list[Json]:
    tables = brain.tables if isinstance(brain, TableBrain) else {}
    outside = {key[:2] for key in brain.formulas}
    scored = brain.outputs_of(ScoredChoice)
    decides: dict[Key, str] = {("network",): "The network"} if brain.kind == "network" else {}
    keys = (("moves" if ("moves", name) in outside else "scores", name) for name in scored)
    decides |= {key: key[1] for key in keys if key in outside}
    decides |= {("amounts", name): name for name in brain.analog if ("amounts", name) in outside}
    decides |= {("table", name): name for name in tables}
    decides |= {("picks", name): name for name in brain.crowd.picks}
    modes: dict[Key, str] = {("modes",): "All modes"} if brain.modes else {}
    modes |= {("modes", name): name for name in brain.modes}
    tuning: dict[Key, str] = {
        ("controls", name): "Controls" + f" of {name}" * (len(brain.outputs) > 1)
        for name in (*scored, *brain.analog)
    }
    tuning |= (
        {("weakness",): "Weakness", ("expect",): "Expectations"} if brain.kind == "scores" else {}
    )
    knows: dict[Key, str] = {("inputs",): "Inputs", ("features",): "Features"}
    knows |= {("bands",): "Bands"} if isinstance(brain, TableBrain) and brain.bands else {}
    knows |= {("tiers",): "Tier lists"} if brain.crowd.tiers else {}
    knows |= {("memory",): "Memory"} if brain.memory else {}
    groups = {
        "Modes": modes,
        "Decides": decides,
        "Tuning": tuning | {("params",): "Knobs and variants"},
        "Knows": knows,
    }
    return [
        {"title": title, "items": [{"key": key, "title": name} for key, name in items.items()]}
        for title, items in groups.items()
        if items
    ]


def names(brain: Brain) -> list[Json]:
    assert brain.source is not None
    inputs = {**brain.inputs, **brain.crowd.inputs}
    kinds = {
        "input": inputs,
        "feature": brain.features,
        "memory": brain.memory,
        "in a move": [
            n for x in brain.outputs_of(Move).values() for n in x.expansion.surroundings.scope
        ],
        "knob": brain.params,
        "not used yet": brain.source.switched_off,
    }
    found = {name_text(name): kind for kind, group in kinds.items() for name in group}
    for name, values in ({n: x.values for n, x in inputs.items()} | brain.decisions).items():
        found |= {formula_text(Text(each)): f"a value of {name}" for each in values[:300]}
    for name, each in (FUNCTIONS | LOOKED_UP).items():
        found[f"{name}("] = f"{', '.join(each.parameters)}): {each.meaning}"
    return [{"text": text, "about": about} for text, about in found.items()]
