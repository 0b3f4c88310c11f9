"""Parsing and checking the designer's own features."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..brain.inputs import Input
from ..brain.shared_parts import scope_of
from ..errors import NpcsmithError, OptionError
from ..formula.checking import mistakes, own_past
from ..formula.parser import FormulaError, parse
from ..formula.timers import direct_reads, timers_in
from ..formula.tree import Formula
from ..logs.study import Study
from ..logs.timing import is_in_time_order


def parse_feature(name: str, text: str) -> Formula:
    try:
        return parse(text)
    except FormulaError as error:
        raise OptionError(f"--feature {name}, at character {error.span[0] + 1}: {error}") from None


def check_timers(
    formulas: Mapping[str, Formula], found: Study, stateless: bool, options: Mapping[str, Any]
) -> None:
    if stateless and options.get("memory"):
        raise OptionError("--memory remembers, and --stateless forbids that. Leave one out.")
    for name in (name for name, formula in formulas.items() if any(timers_in([formula]))):
        if stateless:
            raise OptionError(f"--feature {name} is a timer, which --stateless forbids.")
        if not is_in_time_order(found.log, found.outputs or found.inputs):
            raise NpcsmithError(
                f"{found.log.source}: --feature {name} is a timer, but the rows look shuffled or "
                "sorted, so no row follows from the one before. Use the log as it was recorded."
            )


def check_features(
    formulas: Mapping[str, Formula],
    inputs: Mapping[str, Input],
    actions: Mapping[str, Sequence[str]],
) -> None:
    earlier: dict[str, Formula] = {}
    for name, formula in formulas.items():
        if name in inputs or name in actions:
            raise NpcsmithError(f"--feature {name}: a column has that name. Choose another.")
        if leaked := [each for each in direct_reads(formula) if each in actions]:
            raise NpcsmithError(
                f"--feature {name}: `{leaked[0]}` is the action. Read inputs only, or the action "
                f"before with last({leaked[0]})."
            )
        past = own_past({n: each for n, each in actions.items() if each})
        for error in mistakes(formula, {**past, **scope_of(inputs, earlier)}):
            raise NpcsmithError(f"--feature {name}: {error}")
        earlier[name] = formula
