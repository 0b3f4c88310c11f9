"""The project's own folders."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
DATASETS, DOCS = ROOT / "datasets", ROOT / "docs"
