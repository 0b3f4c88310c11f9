"""The report's sections that are tables: of knobs, picks, modes and transitions."""

from collections.abc import Iterator, Sequence

import numpy as np
from markupsafe import Markup, escape

from ..analysis.accuracy import Score
from ..analysis.candidates import pick_lines, tier_line
from ..brain.model import Brain
from ..brain.modes.model import mode_diagram, transition_table
from ..brain.params.model import knob_table
from ..brain.table.diagram import diagram
from ..brain.table.model import TableBrain
from ..brain.table.text import fallback_words, grid
from ..brain.weakness.file import weakness_lines
from ..formula.evaluation import Values, Words
from ..logs.labels import match_actions
from ..logs.log import Log
from ..logs.wording import percent
from .rendering import tag
from .table_diagram import state_diagram

_MOST_ROWS = 1000

Sections = Iterator[tuple[str, Markup]]


def table_sections(brain: TableBrain, log: Log) -> Sections:
    if banded := [name for name in brain.senses if name in brain.bands]:
        lines = [
            [name, "; ".join(f"{band}: {m}" for band, m in brain.bands[name].meanings().items())]
            for name in banded
        ]
        yield "Bands", _table(["number", "read as"], *lines)
    for number, (name, (rows, chosen)) in enumerate(brain.answers_as_logged(log).items()):
        table = brain.tables[name]
        is_right = chosen == match_actions(log.column(name), table.actions)
        # The fallback's steps are counted last.
        used = np.roll(np.bincount(rows + 1, minlength=len(table.rows) + 1), -1)
        right = np.roll(np.bincount(rows + 1, is_right, len(table.rows) + 1), -1)
        heading, *lines = grid(brain, name)
        lines.append(["else", *[""] * (len(heading) - 6), "", table.fallback, "", "", ""])
        lines = [
            [*line[:-1], f"{steps:,}", f"{hits / steps:.0%}" if steps else "", line[-1]]
            for line, steps, hits in zip(lines, used.tolist(), right.tolist(), strict=True)
        ]
        about = f"The first matching row wins. If none matches, {fallback_words(table)}."
        if len(table.rows) > _MOST_ROWS:
            about += f" These are the first {_MOST_ROWS:,} of {len(table.rows):,} rows."
            del lines[_MOST_ROWS:-1]
        listing = _table([*heading[:-1], "used in this log", "right", ""], *lines)
        yield f"State diagram: {name}", state_diagram(diagram(brain, name), number)
        yield f"Table: {name}", tag("p", about, class_="note") + listing


def mode_sections(brain: Brain, values: Values) -> Sections:
    if brain.modes and isinstance(column := values[brain.mode_name], Words):
        shares = iter(np.bincount(column.codes, minlength=len(brain.modes)) / len(column.codes))
        heading, *lines = transition_table(brain.modes, brain.ways)
        lines = [[*line, f"{next(shares):.0%}" if line[1] else ""] for line in lines]
        listing = _table([*heading, "of this log"], *lines)
        yield "Modes", state_diagram(mode_diagram(brain.ways), 0) + listing


def knob_sections(brain: Brain) -> Sections:
    if brain.params:
        yield "Knobs", _table(*knob_table(brain.params, brain.full_variants))
    if lines := weakness_lines(brain.weakness):
        yield "Weakness", _table(["setting", "value"], *(line.rsplit(" = ", 1) for line in lines))


def pick_sections(brain: Brain, result: Score) -> Sections:
    for name, pick in brain.crowd.picks.items():
        lines = pick_lines(pick)
        if score := result.picks.get(name):
            lines += [("Matches the player", percent(score.accuracy)), *score.facts]
        heading = "", f"the {pick.among} with the highest score"
        yield f"Who is picked as {name}", _table(heading, *lines)
    for name, table in brain.crowd.tiers.items():
        yield f"The tier list of {name}", escape(tier_line(table))


def _table(heading: Sequence[str], *lines: Sequence[str]) -> Markup:
    def row(line: Sequence[str]) -> Markup:
        cells = (tag("td", text, class_="any" if text == "any" else None) for text in line)
        return tag("tr", *cells, class_="contested" if line[-1].startswith("contested") else None)

    return tag("table", tag("tr", *(tag("th", title) for title in heading)), *map(row, lines))
