import pytest

from npcsmith.games.bundled import LOGS
from support.places import DATASETS


@pytest.mark.parametrize("name", LOGS)
def test_a_bundled_log_is_what_its_game_records_today(name):
    is_current = (DATASETS / f"{name}.csv").read_text(encoding="utf-8") == LOGS[name]()
    assert is_current, f"Remake it: python -m npcsmith.games datasets {name}"


def test_every_bundled_log_can_be_remade():
    bundled = {file.name for file in DATASETS.iterdir() if file.name.endswith(".csv")}
    assert bundled == {f"{name}.csv" for name in LOGS}
