"""Modes and tables as a diagram with rows to edit, and the bands that tables read."""

from collections.abc import Iterator
from typing import Any

from ..brain.modes.model import go_key, mode_diagram
from ..brain.table.diagram import diagram
from ..brain.table.model import TableBrain
from ..brain.table.parts import STAY
from ..formula.printing import number_text
from ..formula.tree import Name
from ..report.table_diagram import state_diagram
from . import blocks
from .blocks import Entry
from .curves import handle
from .figures import Json
from .formulas import BrainView
from .histograms import FormulaRows

# A table is offered columns that it does not ask about yet, up to this many in all.
_COLUMNS = 8


def modes(view: BrainView) -> Iterator[Json]:
    brain = view.brain
    yield blocks.picture("", state_diagram(mode_diagram(brain.ways), 0))
    yield from (ways_out(view, name) for name in {**brain.ways, None: ()})
    yield from guards(view, None)
    first = next(iter(brain.modes.values()))
    empty: dict[str, Any] = {column: next(iter(each)) for column, each in first.scores.items()}
    empty |= {"amounts": dict.fromkeys(first.amounts, "0")} if first.amounts else {}
    yield blocks.adding("mode", ("modes",), empty)


def guards(view: BrainView, name: str | None) -> Iterator[Json]:
    """The tests with numbers to drag, among the ways out of one mode, or for None out of any."""
    for at, way in enumerate(view.brain.ways.get(name, ())):
        if way.when is not None and view.numbers(place := (*go_key(name), at, "when")):
            yield blocks.formula(place, f"To {way.to} when")


def ways_out(view: BrainView, name: str | None) -> Json:
    every, key = view.brain.modes, go_key(name)
    lists = {None: (), **view.brain.ways}
    ways, names = lists[name], list(lists)
    # The diagram numbers the ways of all modes in one run.
    first = 1 + sum(len(lists[each]) for each in names[: names.index(name)])
    rows = []
    for index in range(len(ways)):
        way = view.at(*key, index)
        cells = (
            way.at("to").choice("Goes to", blocks.named(every)),
            way.at("after").setting("After", "A wait, or for a random one: 2 to 5"),
            way.at("when").test("When", "always"),
        )
        rows.append(blocks.row(str(first + index), cells, key=way.key, count=len(ways)))
    new = {"to": next((each for each in every if each != name), name), "when": "false"}
    buttons = [blocks.button("Add a way out", "add-row", key, row=new, index=len(ways))]
    if name is not None and len(every) > 1:
        buttons.append(blocks.button("Remove the mode", "remove", key[:2]))
    title = f"Ways out of {'any mode, tried first' if name is None else name}"
    return blocks.grid(title, ["", "Goes to", "After", "When"], rows, buttons=buttons)


def table(view: BrainView, name: str) -> Iterator[Json]:
    brain, key = view.brain, ("table", name, "rows")
    assert isinstance(brain, TableBrain)
    own = brain.tables[name]
    shown = view.columns.setdefault(name, set())
    shown.update(brain.columns[name][1:])
    others = [each for each in brain.senses if each not in shown]
    shown.update(others[: max(_COLUMNS - len(shown), 0)])
    columns = brain.in_order(name, shown)[1:]
    actions, states = blocks.named(own.actions), blocks.named((*own.actions, own.start))

    def asking(place: Entry, column: str, now: str | None) -> Json:
        is_truth = brain.is_truth(column)
        written = {each: each == "true" if is_truth else each for each in brain.vocabulary[column]}
        options = {"(any)": None} | {word or "(empty)": each for word, each in written.items()}
        return place.choice(column, options, value=None if now is None else written.get(now, now))

    rows = []
    for index, row in enumerate(own.rows):
        at = view.at(*key, index).at
        cells: list[Json | str] = [
            at("state").choice("State", {"(any)": None, **states}, value=row.when.get(name)),
            *(asking(at("when", each), each, row.when.get(each)) for each in columns),
            at("next").choice("Next", actions, value=row.next),
            at("pinned").flag("Pinned"),
            row.record.removesuffix("pinned").rstrip(", "),
        ]
        rows.append(blocks.row(str(index + 1), cells, key=(*key, index), count=len(own.rows)))
    titles = [f"{each} was" if each in brain.tables else each for each in columns]
    headings = "", "State", *titles, "Next", "Pinned", "Lessons"
    new = {"next": own.actions[0], "pinned": True}
    add = blocks.button("Add a last row", "add-row", key, row=new, index=len(own.rows))
    yield blocks.picture("", state_diagram(diagram(brain, name), 0))
    yield blocks.grid("Rows", headings, rows, buttons=[add])
    at, fallbacks = view.at("table", name).at, {STAY: STAY, **actions}
    yield blocks.fields(
        "Otherwise",
        at("start").choice("Start", states, "Its state as an episode begins.", value=own.start),
        at("fallback").choice("Fallback", fallbacks, "If no row matches.", value=own.fallback),
    )


def bands(view: BrainView) -> Iterator[Json]:
    brain = view.brain
    assert isinstance(brain, TableBrain)
    for name, each in brain.bands.items():
        key = ("bands", name)
        scale = FormulaRows(brain, key, Name(name), view.played).scale(Name(name), each.cuts)
        cuts = {(*key, 2 * at + 1): cut for at, cut in enumerate(each.cuts)}
        handles = [
            handle(0, "x", (x, 0.5), 0, 1, scale.width) | {"key": k} for k, x in cuts.items()
        ]
        frame = {"bottom": 0, "top": 1, "levels": [], "line": [], "caption": ""}
        pieces: list[Json | str] = [each.names[0]]
        for found, cut, above in zip(handles, each.cuts, each.names[1:], strict=True):
            number = {"value": cut, "text": number_text(cut), "role": "cut"}
            pieces += [" < ", found | number, f" \N{LESS-THAN OR EQUAL TO} {above}"]
        chart = scale.chart() | frame | {"handles": handles, "regions": each.names}
        yield {"type": "bands", "title": name, "key": key, "chart": chart, "pieces": pieces}
