"""Whole-command times of the designer's loop on 10,000 rows, beside a decision tree.

    python benchmarks/editing.py [LOG] [--action action] [--ignore COL]...

LOG defaults to the bundled simulated hybrid fighter; it is repeated or cut to 10,000 rows. `refit`
starts from the learned brain with each number of its scores off by up to 40%. Each time is the
median of three fresh processes, and includes Python's start and the imports.
"""

import argparse
import json
import random
import tempfile
from dataclasses import replace
from pathlib import Path

from measuring import DATASETS, npcsmith, print_table, python, write_repeated

from npcsmith import load, save
from npcsmith.formula.rounding import significant
from npcsmith.formula.tree import Number, rewrite

ROWS = 10_000
TREE = """
import sys, pandas
from sklearn.tree import DecisionTreeClassifier
path, action, *ignored = sys.argv[1:]
table = pandas.read_csv(path).drop(columns=ignored)
inputs, actions = pandas.get_dummies(table.drop(columns=action)), table[action]
print(DecisionTreeClassifier(max_leaf_nodes=25).fit(inputs, actions).score(inputs, actions))
"""


def detuned(brain):
    draw = random.Random(0)

    def nudged(node):
        if isinstance(node, Number):
            return Number(significant(node.value * draw.uniform(0.6, 1.4), 3))
        return node

    scores = {
        decision: {action: rewrite(formula, nudged) for action, formula in formulas.items()}
        for decision, formulas in brain.scores.items()
    }
    return replace(brain, scores=scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    bundled = DATASETS / "arena_hybrid.csv"
    parser.add_argument("log", nargs="?", type=Path, default=bundled)
    parser.add_argument("--action", default="action")
    parser.add_argument("--ignore", action="append", default=[])
    options = parser.parse_args()
    ignored = options.ignore + ["episode"] * (options.log == bundled)
    with tempfile.TemporaryDirectory() as name:
        log, brain, rough, tuned, page = (
            Path(name, each)
            for each in ("log.csv", "brain.toml", "rough.toml", "tuned.toml", "r.html")
        )
        write_repeated(options.log, ROWS, log)
        npcsmith(
            "learn",
            log,
            "--action",
            options.action,
            *(f"--ignore={c}" for c in ignored),
            "-o",
            brain,
        )
        save(detuned(load(brain)), rough)
        costs = [
            ("check", "1", npcsmith("check", brain, log, repeats=3)),
            ("check --against", "", npcsmith("check", rough, log, "--against", brain, repeats=3)),
            ("explain --row", "", npcsmith("explain", brain, "--row", 100, log, repeats=3)),
            ("refit", "3", npcsmith("refit", rough, log, "-o", tuned, repeats=3)),
            ("report", "5", npcsmith("report", brain, log, "-o", page, repeats=3)),
        ]
        tree = python("-c", TREE, log, options.action, *ignored, repeats=3)
        costs.append(("pandas and scikit-learn: fit and score a 24-split tree", "", tree))
        print_table(
            (
                f"{options.log.name}, {ROWS:,} rows, size {load(brain).size}",
                "Seconds",
                "Goal",
                "MB",
            ),
            [(label, f"{c.seconds:.2f}", goal, f"{c.megabytes:.0f}") for label, goal, c in costs],
        )
        checks = [npcsmith("check", each, log, "--json") for each in (brain, rough, tuned)]
        print_table(
            ("Accuracy on those rows: as learned", "With wrong numbers", "After refit"),
            [[f"{json.loads(each.printed)['accuracy']:.1%}" for each in checks]],
        )


if __name__ == "__main__":
    main()
