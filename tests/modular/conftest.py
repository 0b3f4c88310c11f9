import pytest

from support.places import DATASETS


@pytest.fixture(scope="session")
def garden_log():
    return DATASETS / "garden_rabbit.csv"
