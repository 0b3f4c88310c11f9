"""How `show` and `explain` print each kind of brain."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ..brain.network.model import NetworkBrain
from ..brain.scores.model import ScoreBrain
from ..brain.table.model import TableBrain
from . import formula_view, network_view, table_view


class BrainView(NamedTuple):
    show: Callable[[Any], None]
    explain: Callable[[Any, Mapping[str, Any]], None]


VIEWS: dict[type, BrainView] = {
    ScoreBrain: BrainView(formula_view.show, formula_view.explain),
    NetworkBrain: BrainView(network_view.show, formula_view.explain),
    TableBrain: BrainView(table_view.show, table_view.explain),
}
