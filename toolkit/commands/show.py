from pathlib import Path

import click

from ..errors import NpcsmithError
from .options import brain_argument


@click.command()
@brain_argument
@click.option("--latex", is_flag=True, help="Print the formulas as LaTeX.")
def show(brain_path: Path, latex: bool) -> None:
    """Print a brain's formulas in plain words, or its table."""
    from ..brain.file import load
    from ..brain.model import require
    from ..brain.scores import ScoreBrain
    from .views import VIEWS

    brain = load(brain_path)
    if latex:
        from ..analysis.latex import brain_latex

        refusal = f"{brain_path} is a {brain.kind} and has no scores. Leave out --latex."
        click.echo(brain_latex(require(brain, ScoreBrain, NpcsmithError(refusal))))
    else:
        VIEWS[type(brain)].show(brain)
