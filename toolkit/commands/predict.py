import sys
from itertools import chain
from pathlib import Path

import click

from ..files import csv_text
from .options import Tuning, brain_argument, logs_argument, tuning_options
from .terminal import warn_of_each


@click.command()
@brain_argument
@logs_argument
@tuning_options
def predict(brain_path: Path, logs: tuple[Path, ...], tuned: Tuning) -> None:
    """Print the brain's action for each row of a log, as CSV."""
    from ..analysis.predictions import chosen_actions
    from ..brain.file import load
    from ..brain.log_reading import read_states

    brain = tuned(load(brain_path))
    log = read_states(brain, logs)
    warn_of_each(log.warnings)
    actions = chosen_actions(brain, log)
    sys.stdout.write(csv_text(chain([actions], zip(*actions.values(), strict=True))))
