"""A plain `learn` finds the game's time, in simulated logs of a guard who searches for 2 s."""

import warnings
from itertools import accumulate
from math import inf
from random import Random

import pytest
from click.testing import CliRunner

import npcsmith
from npcsmith.commands import main
from npcsmith.logs.study import study
from npcsmith.simulate.playing import npc_player
from support.samples import write_log


def guard_rows(rates, columns, search=2.0, late=0, seconds=30):
    """`columns` gives the cells of a frame from the game's time and the frame's length."""
    random, rows = Random(1), []
    for game, rate in enumerate(rates):
        now, seen, sees, meant = 0.0, -inf, False, []
        while now < seconds:
            now += (delta := random.uniform(0.92, 1.08) / rate)
            sees ^= random.random() < delta * (1.5 if sees else 0.35)
            seen = now if sees else seen
            meant.append("chase" if sees else "search" if now - seen < search else "patrol")
            cells = {"game": game, **columns(now, delta), "sees": sees, "gold": random.randrange(9)}
            rows.append({**cells, "action": meant[max(len(meant) - 1 - late, 0)]})
    return rows


def learned(tmp_path, rows, **options):
    with warnings.catch_warnings(action="ignore"):
        log = write_log(tmp_path / "log.csv", rows)
        return npcsmith.learn(log, "action", episode="game", **{"holdout": 0} | options)


def search_time(brain, rate, columns):
    npc, sightings = brain.npc(), [True] * rate + [False] * 4 * rate
    states = ({"sees": x, **columns(at / rate, 1 / rate)} for at, x in enumerate(sightings))
    return [npc.decide(state) for state in states].count("search") / rate


def stamped(now, delta):
    return {"recorded_time": round(now, 4)}


def by_delta(now, delta):
    return {"dt": round(delta, 5)}


@pytest.mark.parametrize("model", ["icn", "dn"])
@pytest.mark.parametrize("columns", [stamped, by_delta])
def test_a_search_lasts_as_long_at_any_frame_rate(tmp_path, columns, model):
    brain = learned(tmp_path, guard_rows([15, 40] * 3, columns), model=model)
    assert [search_time(brain, x, columns) for x in (20, 144)] == pytest.approx([2, 2], abs=0.07)
    assert brain.clock not in brain.reads()
    assert npcsmith.check(brain, tmp_path / "log.csv").accuracy > 0.99
    # A simulated game tells no time, so it is played at the log's usual rate.
    player = npc_player(brain, 0)
    actions = [player({"sees": at == 0})["action"] for at in range(100)]
    assert actions.count("search") == pytest.approx(2 * 27.5, abs=3)


def test_learn_says_what_the_game_must_pass(tmp_path):
    log = write_log(tmp_path / "log.csv", guard_rows([20] * 4, by_delta))
    options = ["--action", "action", "--episode", "game", "-o", str(tmp_path / "npc.toml")]
    result = CliRunner().invoke(main, ["learn", str(log), *options])
    assert "must pass `dt` to each decision: the time since" in result.stdout
    assert "Warning" not in result.output


@pytest.mark.parametrize("columns", [stamped, by_delta])
def test_a_brain_without_timers_needs_no_time_and_its_lag_counts_rows(tmp_path, columns):
    brain = learned(tmp_path, guard_rows([20] * 4, columns, search=0, late=3))
    assert (brain.clock, brain.recording.lag, [*brain.used_inputs]) == (None, 3, ["sees"])
    assert brain.npc().decide({"sees": True}) == "chase"


def test_a_lag_and_a_feature_still_count_rows_unless_the_clock_is_named(tmp_path):
    brain = learned(tmp_path, rows := guard_rows([20] * 4, stamped, late=3), lag=3)
    assert (brain.clock, brain.recording.lag) == ("recorded_time", 3)
    assert npcsmith.check(brain, tmp_path / "log.csv").accuracy > 0.99
    brain = learned(tmp_path, rows, lag=3, features={"lately": "since(sees) < 40"})
    assert (brain.clock, "lately" in brain.used) == (None, True)
    assert learned(tmp_path, rows, lag=3, ignore="recorded_time").clock is None


@pytest.mark.parametrize(
    ("columns", "clock"),
    [
        (lambda now, delta: {"time": now}, "time"),
        (lambda now, delta: {"timestamp": 1.7e12 + round(1000 * now)}, "timestamp"),
        (lambda now, delta: {"timestamp": 1.7e9 + now, "gameTime": now}, "gameTime"),
        (lambda now, delta: {"realtime": now, "delta": delta, "fps": 1 / delta}, "delta"),
        (lambda now, delta: {"frame_ms": 1000 * delta}, "frame_ms"),
        (lambda now, delta: {"deltaTime": 0.04}, "deltaTime"),
        (lambda now, delta: {"dt": inf if now < 0.05 else -9 if now < 0.1 else delta}, "dt"),
        (lambda now, delta: {"lap_time": now % 11}, "lap_time"),
        (lambda now, delta: {"recorded_time": now / 300}, None),
        (lambda now, delta: {"wall_time": now / 12}, None),
        (lambda now, delta: {"timestamp": 1.7e12 + 1000 * now / 40}, None),
        (lambda now, delta: {"time": int(now)}, None),
        (lambda now, delta: {"recorded_time": now if now < 20 else ""}, None),
    ],
)
def test_which_column_is_the_clock(tmp_path, columns, clock):
    log = write_log(tmp_path / "log.csv", guard_rows([25] * 3, columns))
    found = study(log, action=["action"], episode="game")
    assert (found.clock and found.clock.name, found.inputs) == (clock, ("sees", "gold"))
    assert clock or any("so timers count rows" in str(each) for each in found.findings)


def test_the_computer_s_time_is_refused_where_the_game_ran_at_other_speeds_or_waited(tmp_path):
    random, rows = Random(0), guard_rows([25] * 8, lambda *_: {})
    forwarded = accumulate(0.04 / (1 + 3 * (row["game"] % 2)) for row in rows)
    turns = accumulate(random.expovariate(1) for _ in rows)
    for times in forwarded, turns:
        log = write_log(tmp_path / "log.csv", [x | {"time": next(times)} for x in rows])
        assert study(log, action=["action"], episode="game").clock is None


def test_a_distance_that_is_named_delta_stays_an_input(tmp_path):
    rows = guard_rows([25] * 3, lambda now, _: {"delta": 0.01 + abs(now % 4 - 2) / 20})
    found = study(write_log(tmp_path / "log.csv", rows), action=["action"], episode="game")
    assert (found.clock, "delta" in found.inputs) == (None, True)


@pytest.mark.parametrize("columns", [stamped, by_delta])
def test_a_player_who_taps_on_and_on_fires_as_often_at_any_frame_rate(tmp_path, columns):
    random, rows, far, wait = Random(0), [], 50.0, 0
    for at in range(6000):
        far = min(max(far + random.uniform(-3, 3), 0), 100)
        fires = far < 40 and wait <= 0
        wait = random.randint(10, 20) if fires else wait - 1
        cells = {"game": at // 1000, **columns(at / 30, 1 / 30), "far": round(far, 1)}
        rows.append({**cells, "action": "fire" if fires else "aim"})
    brain = learned(tmp_path, rows)
    for rate in 30, 144:
        states = [{"far": 20, **columns(at / rate, 1 / rate)} for at in range(20 * rate)]
        assert [*map(brain.npc().decide, states)].count("fire") == pytest.approx(44, abs=14)
