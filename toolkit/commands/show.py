from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import NpcsmithError
from .options import brain_argument
from .output import heading, plain

if TYPE_CHECKING:
    from ..brain.scores import ScoreBrain
    from ..formula.tree import Formula

_TRIAL_STATES = 2000
_BAR = 6


@click.command()
@brain_argument
@click.option("--latex", is_flag=True, help="Print the formulas as LaTeX.")
def show(brain_path: Path, latex: bool) -> None:
    """Print a brain's formulas in plain words, or its table."""
    from ..brain.file import load
    from ..brain.scores import ScoreBrain

    brain = load(brain_path)
    if isinstance(brain, ScoreBrain):
        (_print_latex if latex else _print_scores)(brain)
    elif latex:
        raise NpcsmithError(f"{brain_path} is a {brain.kind} and has no scores. Leave out --latex.")
    if brain.kind != "scores" and not latex:
        import_module(f".{brain.kind}_view", __package__).show(brain)


def _print_formula(name: str, formula: Formula) -> None:
    from ..formula.printing import formula_lines

    lines = formula_lines(formula, 94 - len(name))
    lines = lines if len(lines) == 1 else ["", *formula_lines(formula, 94)]
    click.echo(f"  {click.style(plain(name), bold=True)} = {plain(lines[0])}".rstrip())
    for line in lines[1:]:
        click.echo(f"      {plain(line)}")


def _print_scores(brain: ScoreBrain) -> None:
    from ..analysis.made_up_states import MadeUpStates, readable
    from ..analysis.terms import by_influence
    from ..analysis.words import in_words
    from ..brain.controls_file import control_lines

    made_up, size, brain = MadeUpStates(brain), brain.size, readable(brain)
    states = made_up.states(_TRIAL_STATES)
    for title, formulas in (("Features", brain.features), ("Memory", brain.memory)):
        if formulas:
            heading(title)
            for name, formula in formulas.items():
                _print_formula(name, formula)
            click.echo()
    for decision, scores in brain.scores.items():
        heading(f"{decision}: the highest score wins")
        ranked = {a: by_influence(formula, states, _TRIAL_STATES) for a, formula in scores.items()}
        most = max(influence for terms in ranked.values() for _, influence in terms) or 1.0
        for action, formula in scores.items():
            _print_formula(action, formula)
            for term, influence in ranked[action]:
                bar = "\N{BLACK SQUARE}" * -int(-_BAR * influence / most // 1)
                bar = click.style(f"{bar:>{_BAR}}", fg="cyan" if term.weight > 0 else "yellow")
                click.echo(f"    {bar} {plain(in_words(term, brain.conditions, made_up.ranges))}")
            click.echo()
        if decision in brain.controls:
            heading(f"{decision}: controls")
            for line in control_lines(brain.controls[decision], scores):
                click.echo("\n".join(f"  {plain(piece)}" for piece in line.split("\n")))
            click.echo()
    click.echo(f"Size {size}. A longer bar moves the score more over the inputs' ranges.")


def _print_latex(brain: ScoreBrain) -> None:
    from ..analysis.latex import latex, latex_text
    from ..analysis.made_up_states import formulas_of

    lines = []
    for key, formula in formulas_of(brain):
        name = latex_text(key[-1])
        if key[0] == "scores":
            name = rf"{latex_text(key[1] if len(brain.scores) > 1 else 'score')}_{{{name}}}"
        sign = r"\leftarrow" if key[0] == "memory" else "="
        lines.append(f"{name} &{sign} {latex(formula)}")
    click.echo("\\begin{align*}\n" + " \\\\\n".join(lines) + "\n\\end{align*}")
