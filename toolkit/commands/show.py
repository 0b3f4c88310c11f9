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
    from ..brain.model import require
    from ..brain.params.model import knob_table
    from ..brain.scores.model import ScoreBrain
    from .views import VIEWS

    brain = tuned(load(brain_path))
    if latex:
        from ..analysis.latex import brain_latex

        refusal = f"{brain_path} is a {brain.kind} and has no scores. Leave out --latex."
        click.echo(brain_latex(require(brain, ScoreBrain, NpcsmithError(refusal))))
    else:
        if brain.params:
            heading("Knobs")
            print_table(knob_table(brain.params, brain.full_variants))
            click.echo()
        VIEWS[type(brain)].show(brain)
