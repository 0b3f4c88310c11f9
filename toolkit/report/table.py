"""The report's sections for a transition table, or for modes: the state diagram and the rows."""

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
from ..formula.evaluation import Words
from ..logs.labels import match_actions
from ..logs.log import Log
from ..logs.wording import percent
from .table_diagram import state_diagram

_MOST_ROWS = 1000


def sections(brain: TableBrain, log: Log) -> list[tuple[str, Markup]]:
    blocks = []
    if banded := [name for name in brain.senses if name in brain.bands]:
        lines = [
            [name, "; ".join(f"{band}: {m}" for band, m in brain.bands[name].meanings().items())]
            for name in banded
        ]
        blocks.append(("Bands", _table(["number", "read as"], lines)))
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
        listing = _table([*heading[:-1], "used in this log", "right", ""], lines)
        blocks.append((f"State diagram: {name}", state_diagram(diagram(brain, name), number)))
        blocks.append((f"Table: {name}", Markup('<p class="note">{}</p>').format(about) + listing))
    return blocks


def mode_sections(brain: Brain, log: Log) -> list[tuple[str, Markup]]:
    if not brain.modes:
        return []
    column = brain.values(log)[brain.mode_name]
    assert isinstance(column, Words)
    shares = iter(np.bincount(column.codes, minlength=len(brain.modes)) / len(log))
    heading, *lines = transition_table(brain.modes, brain.ways)
    lines = [[*line, f"{next(shares):.0%}" if line[1] else "", ""] for line in lines]
    listing = _table([*heading, "of this log", ""], lines)
    picture = state_diagram(mode_diagram(brain.ways), 0)
    return [("Modes", picture + listing)]


def knob_sections(brain: Brain) -> list[tuple[str, Markup]]:
    heading, *lines = ([*line, ""] for line in knob_table(brain.params, brain.full_variants))
    weak = [[*line.rsplit(" = ", 1), ""] for line in weakness_lines(brain.weakness)]
    tables = {"Knobs": (heading, lines), "Weakness": (["setting", "value", ""], weak)}
    return [(title, _table(*each)) for title, each in tables.items() if each[1]]


def pick_sections(brain: Brain, result: Score) -> list[tuple[str, Markup]]:
    found = []
    for name, pick in brain.crowd.picks.items():
        shares = {}
        if each := result.picks.get(name):
            shares = {
                "matches the player": each.accuracy,
                "at random, or always nobody": each.baseline,
                "the player picks nobody": each.logged_nobody,
                "the NPC picks nobody": each.chosen_nobody,
            }
        lines = [*pick_lines(pick), *((label, percent(share)) for label, share in shares.items())]
        listing = _table(
            ["", f"the {pick.among} with the highest score", ""], [[*x, ""] for x in lines]
        )
        found.append((f"Who is picked as {name}", listing))
    for name, table in brain.crowd.tiers.items():
        found.append((f"The tier list of {name}", escape(tier_line(table))))
    return found


def _table(heading: list[str], lines: list[list[str]]) -> Markup:
    def cell(text: str) -> Markup:
        style = Markup(' style="color:#7d8794"') if text == "any" else ""
        return Markup("<td{}>{}</td>").format(style, text)

    def row(line: list[str]) -> Markup:
        style = Markup(' style="background:#fdf3dc"') if line[-1].startswith("contested") else ""
        return Markup("<tr{}>{}</tr>").format(style, Markup().join(map(cell, line)))

    titles = Markup().join(Markup("<th>{}</th>").format(title) for title in heading)
    return Markup("<table><tr>{}</tr>{}</table>").format(titles, Markup().join(map(row, lines)))
