"""A table's state diagram: its states, and the arrows between them."""

from ..diagram import Arrow, Diagram, steps_from
from .checks import moves
from .model import TableBrain
from .parts import Row
from .text import condition_words


def diagram(brain: TableBrain, decision: str) -> Diagram:
    """Shadowed rows have no arrow, and nor has a fallback that stays."""
    table, transitions = brain.tables[decision], moves(brain.outputs[decision])
    reached = steps_from(brain.codes[decision][table.start], (m[:2] for m in transitions))
    steps: dict[str, int | None] = {table.states[code]: far for code, far in reached.items()}
    steps |= {action: None for action in table.actions if action not in steps}
    live = {move.row for move in transitions}
    arrows: dict[tuple[str | None, str], Arrow] = {}

    def add(source: str | None, target: str, label: str, *rows: Row) -> None:
        arrow = arrows.setdefault((source, target), Arrow(source, target))
        arrow.taught += sum(row.taught for row in rows)
        arrow.is_contested |= any(row.contested is not None for row in rows)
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
    title = decision + " (stays where no row matches)" * table.stays
    return Diagram(title, steps, list(arrows.values()))
