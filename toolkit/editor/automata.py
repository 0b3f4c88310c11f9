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
from .backdrop import Backdrop
from .curves import handle
from .figures import Json
from .formulas import Easel

# A table is offered columns that it does not ask about yet, up to this many in all.
_COLUMNS = 8


def modes(easel: Easel) -> Iterator[Json]:
    brain = easel.brain
    yield blocks.picture("", state_diagram(mode_diagram(brain.ways), 0))
    yield from (ways_out(easel, name) for name in {**brain.ways, None: ()})
    yield from guards(easel, None)
    first = next(iter(brain.modes.values()))
    empty: dict[str, Any] = {column: next(iter(each)) for column, each in first.scores.items()}
    empty |= {"amounts": dict.fromkeys(first.amounts, "0")} if first.amounts else {}
    yield blocks.adding("mode", ("modes",), empty)


def guards(easel: Easel, name: str | None) -> Iterator[Json]:
    """The tests with numbers to drag, among the ways out of one mode, or for None out of any."""
    for at, way in enumerate(easel.brain.ways.get(name, ())):
        if way.when is not None and easel.numbers(place := (*go_key(name), at, "when")):
            yield blocks.formula(place, f"To {way.to} when")


def ways_out(easel: Easel, name: str | None) -> Json:
    source, every, key = easel.source, easel.brain.modes, go_key(name)
    lists = {None: (), **easel.brain.ways}
    ways, names = lists[name], list(lists)
    # The diagram numbers the ways of all modes in one run.
    first = 1 + sum(len(lists[each]) for each in names[: names.index(name)])
    rows = (
        blocks.row(
            str(first + at),
            [
                blocks.choice((*key, at, "to"), "Goes to", way.to, blocks.named(every)),
                blocks.setting(
                    source, (*key, at, "after"), "After", "A wait, or for a random one: 2 to 5"
                ),
                blocks.test(source, (*key, at, "when"), "When", "always"),
            ],
            key=(*key, at),
            count=len(ways),
        )
        for at, way in enumerate(ways)
    )
    new = {"to": next((each for each in every if each != name), name), "when": "false"}
    buttons = [blocks.button("Add a way out", "add-row", key, row=new, index=len(ways))]
    if name is not None and len(every) > 1:
        buttons.append(blocks.button("Remove the mode", "remove", key[:2]))
    return blocks.grid(
        f"Ways out of {'any mode, tried first' if name is None else name}",
        ["", "Goes to", "After", "When"],
        rows,
        buttons=buttons,
    )


def table(easel: Easel, name: str) -> Iterator[Json]:
    brain, key = easel.brain, ("table", name, "rows")
    assert isinstance(brain, TableBrain)
    own = brain.tables[name]
    shown = easel.columns.setdefault(name, set())
    shown.update(brain.columns[name][1:])
    shown.update(
        [each for each in brain.senses if each not in shown][: max(_COLUMNS - len(shown), 0)]
    )
    columns = brain.in_order(name, shown)[1:]
    actions, states = blocks.named(own.actions), blocks.named((*own.actions, own.start))

    def asking(at: int, column: str) -> Json:
        values = {each or "(empty)": as_written(column, each) for each in brain.vocabulary[column]}
        value = own.rows[at].when.get(column)
        value = None if value is None else as_written(column, value)
        return blocks.choice((*key, at, "when", column), column, value, {"(any)": None, **values})

    def as_written(column: str, value: str) -> Any:
        return value == "true" if brain.is_truth(column) else value

    rows = (
        blocks.row(
            str(at + 1),
            [
                blocks.choice(
                    (*key, at, "state"), "State", row.when.get(name), {"(any)": None, **states}
                ),
                *(asking(at, column) for column in columns),
                blocks.choice((*key, at, "next"), "Next", row.next, actions),
                blocks.flag(easel.source, (*key, at, "pinned"), "Pinned"),
                row.record.removesuffix("pinned").rstrip(", "),
            ],
            key=(*key, at),
            count=len(own.rows),
        )
        for at, row in enumerate(own.rows)
    )
    titles = [f"{each} was" if each in brain.tables else each for each in columns]
    new = {"next": own.actions[0], "pinned": True}
    yield blocks.picture("", state_diagram(diagram(brain, name), 0))
    yield blocks.grid(
        "Rows",
        ["", "State", *titles, "Next", "Pinned", "Lessons"],
        rows,
        buttons=[blocks.button("Add a last row", "add-row", key, row=new, index=len(own.rows))],
    )
    yield blocks.fields(
        "Otherwise",
        blocks.choice(
            (*key[:2], "start"), "Start", own.start, states, "Its state as an episode begins."
        ),
        blocks.choice(
            (*key[:2], "fallback"),
            "Fallback",
            own.fallback,
            {STAY: STAY, **actions},
            "If no row matches.",
        ),
    )


def bands(easel: Easel) -> Iterator[Json]:
    brain = easel.brain
    assert isinstance(brain, TableBrain)
    for name, each in brain.bands.items():
        key = ("bands", name)
        scale = Backdrop(brain, key, Name(name), easel.played).scale(Name(name), each.cuts)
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
