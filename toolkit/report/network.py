"""A network drawn from its formulas as written: pleasure in blue, pain in red."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from markupsafe import Markup

from ..brain.definitions import reached
from ..brain.network.model import NetworkBrain
from ..formula.printing import formula_text
from ..formula.tree import (
    Call,
    Formula,
    Name,
    Number,
    is_call,
    operands,
    reads,
    split_sign,
    weighted,
)
from .rendering import load_template

_ROW, _TOP = 21, 16
_COLUMNS = (150, 300, 460)
_MOST_LINKS = 24


class Link(NamedTuple):
    source: str
    weight: float


def pictures(brain: NetworkBrain) -> Iterator[tuple[str, Markup]]:
    scores = {brain.title(move): brain.scores[move[0]][move[1]] for move in brain.moves}
    needed = reached((name for each in scores.values() for name in reads(each)), brain.features)
    neurons = {n: f for n, f in brain.features.items() if n in needed and is_call(f, "tanh")}
    parts = {
        name: _links(formula)
        for name, formula in brain.features.items()
        if name not in neurons and is_call(formula, "+", "*", "neg")
    }
    actions = [_panel(action, _links(f), parts) for action, f in scores.items()]
    hidden = [_panel(name, _links(operands(f, "tanh")[0]), {}) for name, f in neurons.items()]
    template = load_template("network")
    for title, panels in ("The network", actions), ("Its hidden neurons", hidden):
        if panels:
            picture = template.render(every=panels, felt=panels is actions, most=_strongest(panels))
            yield title, Markup(picture)


def _links(formula: Formula) -> list[Link]:
    """The terms that read something, strongest first. A hand-written term is its own source."""
    links = []
    for term in filter(reads, operands(formula, "+")):
        minus, term = split_sign(term)
        weight = 1.0
        match term:
            case Call("*", (Number(weight), *rest)):
                term = weighted(1, *rest)
        source = term.name if isinstance(term, Name) else formula_text(term)
        links.append(Link(source, -weight if minus else weight))
    return sorted(links, key=lambda link: -abs(link.weight))[:_MOST_LINKS]


def _panel(title: str, links: list[Link], parts: dict[str, list[Link]]) -> dict[str, Any]:
    """Sources on the left, then the named parts that they feed, then the total."""
    middle = [link for link in links if link.source in parts]
    feeds = [(each, link.source) for link in middle for each in parts[link.source]]
    direct = [link for link in links if link not in middle]
    sources = list(
        dict.fromkeys([*(link.source for link, _ in feeds), *(d.source for d in direct)])
    )
    height = 2 * _TOP + _ROW * max(len(sources), 2 * len(middle), 2)

    def spaced(names: list[str], x: int) -> dict[str, tuple[int, int]]:
        gap = (height - 2 * _TOP) / max(len(names), 1)
        return {name: (x, round(_TOP + gap * (at + 0.5))) for at, name in enumerate(names)}

    left, between = spaced(sources, _COLUMNS[0]), spaced([m.source for m in middle], _COLUMNS[1])
    end = (_COLUMNS[2], height // 2)
    wires = [(left[link.source], between[to], link, to) for link, to in feeds]
    wires += [(left[link.source], end, link, title) for link in direct]
    wires += [(between[link.source], end, link, title) for link in middle if link.weight != 1]
    return {
        "title": title,
        "height": height,
        "sources": left,
        "parts": between,
        "end": end,
        "wires": sorted(wires, key=lambda wire: abs(wire[2].weight)),
        "sums": [between[link.source] for link in middle if link.weight == 1],
    }


def _strongest(panels: list[dict[str, Any]]) -> float:
    """The weight that is drawn thickest. Penalties, which dwarf the rest, do not set the scale."""
    wires = [(link, to in each["parts"]) for each in panels for _, _, link, to in each["wires"]]
    links = [link for link, feeds_part in wires if feeds_part] or [link for link, _ in wires]
    return max((abs(link.weight) for link in links), default=0.0) or 1.0
