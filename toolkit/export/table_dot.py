"""A brain's state diagrams, in Graphviz's DOT language."""

from collections.abc import Sequence

from ..brain.diagram import Diagram
from .sealing import sealed

_MOST_LINES = 6


def dot(name: str, diagrams: Sequence[Diagram]) -> str:
    lines = [
        "// State diagram exported by npcsmith. Draw it with: dot -Tsvg FILE -o diagram.svg",
        "// Numbers are rows, and the lowest that matches wins. A dashed arrow is contested.",
        f"digraph {_quoted(name)} {{",
        '  graph [rankdir=LR, fontname="Helvetica", labeljust=l, color="#cccccc"];',
        '  node [shape=box, style="rounded,filled", fillcolor="#e8f1fa", fontname="Helvetica"];',
        '  edge [fontname="Helvetica", fontsize=10];',
    ]
    for number, (title, steps, arrows) in enumerate(diagrams):
        # Names go in labels only, since two tables may share one.
        nodes = {state: f"t{number}_{at}" for at, state in enumerate(steps)}
        lines += [f"  subgraph cluster_{number} {{", f"    label={_quoted(title)};"]
        lines.append(f"    t{number}_start [shape=point, fillcolor=black];")
        if any(arrow.source is None for arrow in arrows):
            lines.append(f'    t{number}_any [label="any state", style="rounded,dotted"];')
        for state, node in nodes.items():
            unreachable = ', fillcolor=white, fontcolor="#777777"' * (steps[state] is None)
            lines.append(f"    {node} [label={_quoted(state)}{unreachable}];")
        lines.append(
            f"    t{number}_start -> {nodes[next(iter(steps))]} [label=start, style=bold];"
        )
        for arrow in arrows:
            source = f"t{number}_any" if arrow.source is None else nodes[arrow.source]
            labels = arrow.labels[:_MOST_LINES]
            if more := len(arrow.labels) - len(labels):
                labels.append(f"and {more} more")
            style = ", style=dashed" * arrow.is_contested
            lines.append(
                f"    {source} -> {nodes[arrow.target]} [label={_quoted(*labels)}{style}];"
            )
        lines.append("  }")
    return sealed("\n".join([*lines, "}"]) + "\n", "//")


def _quoted(*lines: str) -> str:
    """Graphviz acts on backslashes and HTML entities even inside quotes."""
    escapes = {"\\": "\\\\", '"': '\\"', "&": "&amp;"}
    short = (line if len(line) <= 200 else line[:197] + "..." for line in lines)
    safe = ("".join(escapes.get(c, c if c.isprintable() else " ") for c in line) for line in short)
    return '"' + "\\n".join(safe) + '"'
