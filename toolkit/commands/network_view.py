"""Printing what is particular to a network."""

import click

from ..brain.network.model import NetworkBrain
from ..formula.printing import number_text
from . import formula_view
from .terminal import heading, print_table


def show(brain: NetworkBrain) -> None:
    formula_view.show(brain)
    network = brain.network
    click.echo()
    heading("Network")
    imagines = "yes: try `npcsmith plan`" if network.after else "no: learn with --look-ahead"
    rows = [
        ("A score of 1 is a reward of", number_text(network.full_reward)),
        ("Earlier steps remembered", str(network.ages - 1)),
        ("Curiosity", number_text(network.curiosity) if network.curiosity else "off"),
        ("Steps of look-ahead", str(network.look_ahead or "off")),
        ("Imagines what actions lead to", imagines),
    ]
    print_table(rows, left=2)
