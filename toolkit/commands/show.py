from pathlib import Path

import click

from ..errors import NpcsmithError
from .options import Tuning, brain_argument, tuning_options
from .terminal import heading, print_table


@click.command()
@brain_argument
@click.option("--latex", is_flag=True, help="Print the formulas as LaTeX.")
@tuning_options
def show(brain_path: Path, latex: bool, tuned: Tuning) -> None:
    """Print a brain's formulas in plain words, or its table."""
    from ..brain.file import load
    from ..brain.params.model import knob_table
    from ..brain.scores.model import ScoreBrain
    from ..brain.table.model import TableBrain
    from . import formula_view, table_view

    brain = tuned(load(brain_path))
    if latex:
        from ..analysis.latex import brain_latex

        if not isinstance(brain, ScoreBrain):
            raise NpcsmithError(f"{brain_path} is a table and has no scores. Leave out --latex.")
        click.echo(brain_latex(brain))
        return
    if brain.params:
        heading("Knobs")
        print_table(knob_table(brain.params, brain.full_variants))
        click.echo()
    if isinstance(brain, ScoreBrain):
        formula_view.show(brain)
    elif isinstance(brain, TableBrain):
        table_view.show(brain)
