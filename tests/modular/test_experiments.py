"""Quick versions of the experiments in examples/."""

from statistics import fmean

import network_experiments as experiments
import pytest

from npcsmith.games.garden_view import directional_view


@pytest.fixture(scope="module")
def rabbits():
    return experiments.rabbits(1, games=5)


def gap_closed(outcomes):
    low, ours, high = (outcomes[n]["reward"] for n in ("random", "view and memory", "scripted"))
    return (ours - low) / (high - low)


def test_a_rabbit_and_a_fox_learn_from_random_play(rabbits):
    assert gap_closed(rabbits) >= 0.8
    assert gap_closed(experiments.foxes(1, games=4)) >= 0.8


def test_memory_puts_a_rabbit_off_mushrooms_but_not_grass(rabbits):
    without, remembering = rabbits["view only"], rabbits["view and memory"]
    assert without["mushrooms eaten"] >= 1
    assert remembering["mushrooms eaten"] <= 0.1 * without["mushrooms eaten"]
    assert remembering["grass eaten"] >= without["grass eaten"]


def test_view_and_memory_save_a_rabbit_from_the_fox(rabbits):
    blind = rabbits["no view, no memory"]["times caught"]
    assert rabbits["view and memory"]["times caught"] < blind / 2


def test_curiosity_gets_an_animal_out_of_a_rut():
    results = [experiments.rut(seed) for seed in range(5)]
    berries = {k: fmean(r[k]["berries in the last 50 meals"] for r in results) for k in results[0]}
    assert berries["curiosity 0"] == 0
    assert berries["curiosity 0.5"] >= 25


def test_empathy_spares_a_group_bad_meals():
    alone, near, all_ = (each["mushroom meals"] for each in experiments.warren(0).values())
    assert alone > near > all_


def test_look_ahead_keeps_a_rabbit_under_its_tree():
    rash, careful = experiments.shelter(0, hunts=10).values()
    assert (rash["stays under the tree, %"], careful["stays under the tree, %"]) == (0, 100)
    assert careful["caught, % of hunts"] == 0 < rash["caught, % of hunts"]
    assert careful["meals a hunt"] > 1


def test_backward_planning_reaches_goals():
    assert experiments.routes(1, goals=10)["6 x 6 lawn"]["goals reached, %"] >= 90


def test_the_directional_view_of_the_reports_example():
    triangles = directional_view([(0, -8), (0, -5), (5, 0), (0, 11)], radius=10)
    assert triangles == pytest.approx({"up": 0.385, "down": 0, "left": 0, "right": 0.25})
    assert directional_view([(-5, 0)], 10) == {"up": 0, "down": 0, "left": 0.75, "right": 0}


def test_a_diagonal_counts_half_to_each_side():
    assert directional_view([(1, 1)], 2) == pytest.approx(
        {"up": 0, "down": 0.25, "left": 0, "right": 0.25}
    )
