import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def trials():
    """The benchmark's experiments."""
    return SimpleNamespace(**runpy.run_path(str(ROOT / "benchmarks" / "network_trials.py")))


@pytest.fixture(scope="session")
def garden_log():
    return ROOT / "datasets" / "garden_rabbit.csv"
