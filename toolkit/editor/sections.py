"""Each part of a brain as blocks for the page: a title, a line on what it means, and the blocks."""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from ..brain.model import Brain
from ..brain.network.model import NetworkBrain
from ..brain.text.source import Key
from ..errors import NpcsmithError
from ..formula.printing import number_text
from ..logs.log import HUGE
from ..report import network
from . import automata, blocks, tuning
from .figures import Json
from .formulas import BrainView
from .outline import outline

# Cards stand open until they hold this many terms.
_OPEN_TERMS = 36
_PAGE = 40
# For each list of rows, the number that each keeps wherever it moves.
RowIds = Mapping[Key, list[int]]


def section(view: BrainView, key: Key, opened: Mapping[str, bool], page: int, ids: RowIds) -> Json:
    """`opened` has the cards that the designer opened or closed, by their `id`."""
    titles = {x["key"]: x["title"] for group in outline(view.brain) for x in group["items"]}
    if key not in titles:
        raise NpcsmithError("The brain no longer has this part. Choose another.")
    about, build = _SECTIONS["mode" if key[0] == "modes" and key[1:] else key[0]]
    found, room = list(build(view, *key[1:])), _OPEN_TERMS
    for card in (each for each in found if each["type"] == "formula"):
        place = card["key"]
        room -= view.length(place)
        card |= {"id": json.dumps(place), "text": view.text(place), "count": view.length(place)}
        if opened.get(card["id"], room >= 0):
            card["open"] = view.card(place)
    for row in (row for each in found for row in each.get("rows", ()) if "count" in row):
        row["id"] = ids[row["key"][:-1]][row["key"][-1]]
    pages = max((-(-len(each.get("rows", ())) // _PAGE) for each in found), default=0)
    page = max(0, min(page, pages - 1))
    for each in (each for each in found if len(each.get("rows", ())) > _PAGE):
        each |= {"rows": each["rows"][page * _PAGE :][:_PAGE], "page": page, "pages": pages}
        each["perPage"] = _PAGE
    return {"key": key, "title": titles[key], "about": about, "blocks": found}


def _formulas_under(brain: Brain, key: Key) -> list[Key]:
    return [each for each in brain.formulas if each[: len(key)] == key]


def _scores(view: BrainView, name: str, mode: Key = ()) -> Iterator[Json]:
    brain, key = view.brain, (*mode, "scores", name)
    actions, places = brain.decisions[name], _formulas_under(brain, key)
    for place in places:
        code = actions.index(action := str(place[-1]))
        yield blocks.formula(place, action, code=code, isRemovable=bool(places[1:]))
    if brain.imitates:
        yield blocks.adding("action", key, "0")


def _move(view: BrainView, name: str) -> Iterator[Json]:
    yield blocks.formula(("moves", name, "score"), "The score of each direction")
    for place in _formulas_under(view.brain, ("scores", name)):
        yield blocks.formula(place, str(place[-1]), isRemovable=True)


def _amount(view: BrainView, name: str) -> Iterator[Json]:
    yield blocks.formula(("amounts", name), name)


def _pick(view: BrainView, name: str) -> Iterator[Json]:
    key, at = ("picks", name), view.at("picks", name).at
    among = view.brain.crowd.picks[name].among
    yield blocks.formula((*key, "score"), f"The score of each {among}")
    yield blocks.formula((*key, "when"), "Who may be picked")
    yield blocks.fields(
        "Controls",
        at("above").setting("Above", "Nobody is picked unless a score beats this."),
        at("margin").setting("Margin", "The lead that a new one needs."),
        at("hold").setting("Hold", "How long it keeps to the one it picked."),
    )


def _mode(view: BrainView, name: str) -> Iterator[Json]:
    brain, key = view.brain, ("modes", name)
    mode = brain.modes[name]
    choices, scored = [], []
    for column, actions in brain.decisions.items():
        if view.at(*key, "scores", column).value:
            scored.append(column)
        elif not view.at("moves", column).value:
            shared = {"(by the shared scores)": None} if view.at("scores", column).value else {}
            choices.append(view.at(*key, column).choice(column, shared | blocks.named(actions)))
    if choices:
        yield blocks.fields("What it does", *choices)
    for column in scored:
        yield from _scores(view, column, key)
    for each in (each for each in choices if each["value"] is None):
        yield blocks.adding(f"{each['label']} to score here", (*key, "scores", each["label"]), "0")
    yield from (blocks.formula((*key, "amounts", each), each) for each in mode.amounts)
    yield automata.ways_out(view, name)
    yield from automata.guards(view, name)


def _definitions(kind: str, what: str, view: BrainView) -> Iterator[Json]:
    for key in _formulas_under(view.brain, (kind,)):
        yield blocks.formula(key, str(key[-1]), isRemovable=True)
    yield blocks.adding(what, (kind,), "0")


def _expectations(view: BrainView) -> Iterator[Json]:
    keys = {name: ("expect", name) for name in view.brain.expect}
    rows = (blocks.row(x, [view.at(*k).test(x)], key=k) for x, k in keys.items())
    if keys:
        yield blocks.grid("", ["Name", "Always true"], rows)
    yield blocks.adding("expectation", ("expect",), "true")


def _inputs(view: BrainView) -> Iterator[Json]:
    brain, rows = view.brain, []
    for name, each in {**brain.inputs, **brain.crowd.fields}.items():
        ends = " to ".join(number_text(x) if abs(x) < HUGE else "any" for x in (each.min, each.max))
        values = {"number": ends, "bool": "true or false", "text": ", ".join(each.values[:20])}
        is_read = name in brain.used_fields
        rows.append(blocks.row(name, [values[each.kind], "yes" if is_read else "no"]))
    for name in view.source.switched_off:
        rows.append(blocks.row(name, ["", "no, but a formula may name it"]))
    yield blocks.grid("", ["Name", "Values", "Is it read?"], rows)


def _tiers(view: BrainView) -> Iterator[Json]:
    for name, table in view.brain.crowd.tiers.items():
        at = view.at("tiers", name).at
        rows = (blocks.row(value or "(empty)", [at(value).number(value)]) for value in table)
        yield blocks.grid(f"tier({name})", ["Value", "Worth"], rows)


def _network(view: BrainView) -> Iterator[Json]:
    assert isinstance(view.brain, NetworkBrain)
    yield from (blocks.picture(*each) for each in network.pictures(view.brain))


_features = partial(_definitions, "features", "feature")
_memory = partial(_definitions, "memory", "memory")
_SECTIONS: dict[str | int, tuple[str, Callable[..., Iterator[Json]]]] = {
    "scores": ("Each action adds up its terms, and the highest score wins.", _scores),
    "moves": ("One formula scores every direction, and the highest wins.", _move),
    "amounts": ("A number for the game, such as a stick or a pedal.", _amount),
    "picks": ("Every candidate gets a score, and the highest is picked.", _pick),
    "modes": ("The NPC is in one mode at a time, and starts in the first.", automata.modes),
    "mode": ("What the NPC does in this mode, and when it leaves.", _mode),
    "table": ("The first row that matches gives the next action.", automata.table),
    "bands": ("A table reads a number as a named range. Drag a cut to move it.", automata.bands),
    "controls": ("These make it steadier or more human. Empty means off.", tuning.controls),
    "weakness": ("A person's failings. They act on all that it decides.", tuning.weakness),
    "expect": ("What must always hold. Any breach shows under Consequences.", _expectations),
    "params": ("A knob is a number that the game may set for each NPC.", tuning.knobs),
    "features": ("Formulas with names, for other formulas to read.", _features),
    "memory": ("Each starts at 0, and is worked out after every decision.", _memory),
    "inputs": ("What the game passes in.", _inputs),
    "tiers": ("What each value of a text is worth.", _tiers),
    "network": ("It rates actions by reward. Distil it to get formulas to read.", _network),
}
