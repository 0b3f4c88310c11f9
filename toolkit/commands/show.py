from pathlib import Path

import click

from .options import brain_argument
from .output import heading, plain


@click.command()
@brain_argument
def show(brain_path: Path) -> None:
    """Print a brain's formulas or table."""
    from ..brain.file import load
    from ..brain.scores import ScoreBrain
    from ..formula.printing import formula_text

    brain = load(brain_path)
    assert isinstance(brain, ScoreBrain)
    for title, formulas in {"features": brain.features, **brain.scores}.items():
        heading(title)
        for name, formula in formulas.items():
            click.echo(plain(f"  {name} = {formula_text(formula)}"))
