"""Printing a brain's formulas, and why they chose an action."""

from collections.abc import Mapping
from textwrap import fill
from typing import Any

import click

from ..analysis import explaining
from ..analysis.explaining import AmountExplanation, Explanation
from ..analysis.made_up_states import MadeUpStates
from ..analysis.rules import Effect, worded_rules
from ..analysis.states import spelt
from ..analysis.words import short
from ..brain.amounts.model import Amount
from ..brain.modes.model import transition_table
from ..brain.network.model import NetworkBrain
from ..brain.scores.model import ScoreBrain
from ..brain.text.toml import formula_entry
from ..brain.weakness.file import weakness_lines
from ..formula.printing import formula_lines, number_text
from ..formula.tree import Formula
from .pick_view import print_picks
from .terminal import heading, plain, print_table

_TRIAL_STATES = 2000
_BAR = 6
_FLIPS_SHOWN = 4


def show(brain: ScoreBrain) -> None:
    states = MadeUpStates(brain).states(_TRIAL_STATES)
    for title, formulas in (("Features", brain.readable().features), ("Memory", brain.memory)):
        if formulas:
            heading(title)
            for name, formula in formulas.items():
                _print_formula(name, formula)
            click.echo()
    if brain.modes:
        heading(f"Modes: starts in {next(iter(brain.modes))}; the first line that holds is taken")
        print_table(transition_table(brain.modes, brain.ways), left=6)
        click.echo()
    print_picks(brain)
    for name in (*brain.scored, *brain.analog):
        kind, title = "the highest score wins", ""
        if amount := brain.analog.get(name):
            kind = f"an angle in {amount.circle.unit}" if amount.circle else "a number"
        scores, controls = worded_rules(brain, name, states, _TRIAL_STATES)
        for mode, action, formula, terms in scores:
            if title != (title := name if mode is None else f"{name} in {mode}"):
                heading(f"{title}: {kind}")
            _print_worded(action, formula, terms)
        _print_lines(f"{name}: controls", controls)
    _print_lines("Weakness", weakness_lines(brain.weakness))
    _print_lines("Expected", [formula_entry(*each) for each in brain.expect.items()])
    has_bars = any(each.formulas for each in (*brain.scored.values(), *brain.analog.values()))
    note = " A longer bar moves the score more over the inputs' ranges." if has_bars else ""
    click.echo(f"Size {brain.size}.{note}")
    if isinstance(brain, NetworkBrain):
        _print_network(brain)


def _print_network(brain: NetworkBrain) -> None:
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


def _print_worded(name: str, formula: Formula, terms: list[Effect]) -> None:
    _print_formula(name, formula)
    for words, influence, rises in terms:
        bar = "\N{BLACK SQUARE}" * -int(-_BAR * influence // 1)
        bar = click.style(f"{bar:>{_BAR}}", fg="cyan" if rises else "yellow")
        click.echo(f"    {bar} {plain(words)}")
    click.echo()


def _print_lines(title: str, lines: list[str]) -> None:
    if lines:
        heading(title)
        for line in lines:
            click.echo("\n".join(f"  {plain(piece)}" for piece in line.split("\n")))
        click.echo()


def _print_formula(name: str, formula: Formula) -> None:
    lines = formula_lines(formula, 94 - len(name))
    lines = lines if len(lines) == 1 else ["", *formula_lines(formula, 94)]
    click.echo(f"  {click.style(plain(name), bold=True)} = {plain(lines[0])}".rstrip())
    for line in lines[1:]:
        click.echo(f"      {plain(line)}")


def explain(brain: ScoreBrain, state: Mapping[str, Any]) -> None:
    for at, (decision, found) in enumerate(explaining.explain(brain, state).items()):
        if not at:
            pairs = (plain(f"{name}={spelt(value)}") for name, value in found.state.items())
            click.echo(fill("  ".join(pairs), 98, break_on_hyphens=False))
        if isinstance(found, AmountExplanation):
            _print_amount(decision, found, brain.analog[decision])
            continue
        _print_scores(decision, found)
        _print_flips(found)
        if decision in brain.controls:
            click.echo(plain(f"In play, [controls.{decision}] may hold or pick another action."))


def _print_amount(name: str, found: AmountExplanation, amount: Amount) -> None:
    click.echo()
    heading(f"{name} = {short(found.value, 4)}")
    _print_terms(found.terms, 3)
    if abs((aim := sum(part for _, part in found.terms)) - found.value) > 1e-9 * (1 + abs(aim)):
        limits = "it is brought into its range" if amount.circle else "the formula's limits"
        click.echo(f"These add up to {short(aim, 4)}, before {limits}.")
    if amount.easing.smoothing or amount.easing.rate:
        click.echo(plain(f"In play, [controls.{name}] moves it there by degrees."))


def _print_scores(decision: str, found: Explanation) -> None:
    lead = f" by {short(found.margin, 3)}" if 0 < found.margin < float("inf") else ""
    lead = " a tie, being first" if found.margin == 0 else lead
    click.echo()
    heading(f"{decision}: {found.winner} wins{lead}")
    # Scores that lie close together, as a network's do, need more decimals to tell them apart.
    decimals = 2 if max(found.scores.values()) - min(found.scores.values()) > 0.5 else 4
    for action in sorted(found.scores, key=lambda a: (a != found.winner, -found.scores[a])):
        note = "  (ruled out by its `when`)" if action in found.ruled_out else ""
        score = _signed(found.scores[action], decimals)
        click.secho(plain(f"  {action} = {score}{note}"), bold=True)
        _print_terms(found.terms[action], decimals)
    click.echo()


def _print_terms(terms: list[tuple[str, float]], decimals: int) -> None:
    for text, part in sorted(terms, key=lambda each: -abs(each[1])):
        if text != "0":
            click.secho(f"  {_signed(part, decimals):>9}  {plain(text)}", dim=not part)


def _signed(value: float, decimals: int) -> str:
    return f"{value:+.{decimals}{'f' if abs(value) < 1e9 else 'e'}}" if value else "0"


def _print_flips(found: Explanation) -> None:
    if not found.flips:
        click.echo("No change to one input alone, within its range, flips this choice.")
        return
    click.echo("The smallest changes to one input that flip the choice:")
    rows = [
        (each.name, f"{spelt(each.old)} -> {spelt(each.new)}", f"gives {each.action}")
        for each in found.flips[:_FLIPS_SHOWN]
    ]
    print_table(rows, left=3)
