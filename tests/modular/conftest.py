from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def garden_log():
    return ROOT / "datasets" / "garden_rabbit.csv"
