"""A table's state diagram: its states, and the arrows between them."""

from typing import NamedTuple

from .checks import moves, steps_from
from .model import TableBrain
from .parts import Row
from .text import condition_words


class Arrow(NamedTuple):
    """`source` is None for rows that apply in any state. `labels` has a line for each row."""

    source: str | None
    target: str
    rows: list[Row]
    labels: list[str]

    @property
    def is_contested(self) -> bool:
        return any(row.contested is not None for row in self.rows)


class Diagram(NamedTuple):
    """`steps` says how far each state is from the start, nearest first; None if unreachable."""

    steps: dict[str, int | None]
    arrows: list[Arrow]


def diagram(brain: TableBrain, decision: str) -> Diagram:
    """Shadowed rows have no arrow, and nor has a fallback that stays."""
    table, transitions = brain.tables[decision], moves(brain.outputs[decision])
    reached = steps_from(brain.codes[decision][table.start], transitions)
    steps: dict[str, int | None] = {table.states[code]: far for code, far in reached.items()}
    steps |= {action: None for action in table.actions if action not in steps}
    live = {move.row for move in transitions}
    arrows: dict[tuple[str | None, str], Arrow] = {}

    def add(source: str | None, target: str, label: str, *rows: Row) -> None:
        arrow = arrows.setdefault((source, target), Arrow(source, target, [], []))
        arrow.rows.extend(rows)
        arrow.labels.append(label)

    for index, row in enumerate(table.rows):
        if index in live:
            words = ", ".join(condition_words(brain, decision, row)) or "otherwise"
            add(row.when.get(decision), row.next, f"{index + 1}. {words}", row)
    if None in live and not table.stays:
        add(None, table.fallback, "if no row matches")
    for move in transitions:
        if table.stays and move.row is None and move.state != move.action:
            add(table.start, table.actions[move.action], "if no row matches")
    return Diagram(steps, list(arrows.values()))
