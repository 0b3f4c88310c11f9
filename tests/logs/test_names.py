"""Moves and learners read axes from column names in one way."""

import pytest

from npcsmith.brain.moves.surroundings import Site, sites
from npcsmith.logs.names import vectors_of, words_of


@pytest.mark.parametrize(
    ("pattern", "stem", "site"),
    [
        ("food_{}", ("food",), Site("food", False)),
        ("food{}", ("food",), Site("food", False)),
        ("food.pos.{}", ("food",), Site("food", False)),
        ("{}_max", ("max",), Site("max", False)),
        ("größe_{}", ("größe",), Site("größe", False)),
        ("food_d{}", ("food", "d"), Site("food", True)),
        ("d{}_food", ("d", "food"), Site("food", True)),
    ],
)
def test_two_names_spell_one_vector(pattern, stem, site):
    columns = {axis: pattern.format(axis) for axis in "xy"}
    names = [*columns.values(), "energy", "hp"]
    assert vectors_of(words_of(names)) == {stem: columns}
    assert sites(names) == {site: columns}


def test_a_move_reads_a_grid_too():
    assert sites(["ghost1Row", "ghost1Column"]) == {
        Site("ghost_1", False): {"row": "ghost1Row", "col": "ghost1Column"}
    }
