"""Simulated hands, whose rule is known."""

import numpy as np
import pytest

import npcsmith
from npcsmith.brain.amounts.model import unwrapped
from npcsmith.formula.evaluation import evaluate
from npcsmith.formula.printing import formula_text
from npcsmith.formula.tree import operands
from npcsmith.games.track import Road
from npcsmith.games.track_players import racer
from support.samples import write_log

ROWS = 3000


def wander(rng, pace=0.8):
    values = rng.normal(size=ROWS) * np.sqrt(1 - pace**2)
    for row in range(1, ROWS):
        values[row] += pace * values[row - 1]
    return values.round(3)


@pytest.fixture
def rng():
    return np.random.default_rng(5)


@pytest.fixture
def state(rng):
    return {name: wander(rng) for name in ("angle", "offset", "wind")}


@pytest.fixture
def log(tmp_path, state):
    def write(**columns):
        cells = {name: np.asarray(each).tolist() for name, each in {**state, **columns}.items()}
        rows = [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]
        return write_log(tmp_path / "log.csv", rows)

    return write


def aim(state):
    return 1.3 * state["angle"] - 0.4 * state["offset"]


def lapsing(rng, values, low=-1):
    return np.where(rng.random(ROWS) < 0.08, rng.uniform(low, 1, ROWS), values)


def dead(x):
    return (x - x.clip(-0.3, 0.3)).clip(-1, 1)


# What is meant, from the aim; and what is logged, from the aim, a wobble and a generator.
HANDS = {
    "steady": (lambda x: x.clip(-1, 1), lambda x, w, r: x.clip(-1, 1)),
    "wobbling": (lambda x: x.clip(-1, 1), lambda x, w, r: (x + w).clip(-1, 1)),
    "wobbling at the ends": (
        lambda x: x.clip(-1, 1),
        lambda x, w, r: (x.clip(-1, 1) + w).clip(-1, 1),
    ),
    "wobbling past the ends": (lambda x: x.clip(-1, 1), lambda x, w, r: x.clip(-1, 1) + w),
    "lapsing": (lambda x: x.clip(-1, 1), lambda x, w, r: lapsing(r, (x + w).clip(-1, 1))),
    "pedal": (lambda x: (x - 1).clip(0, 1), lambda x, w, r: (x - 1 + w).clip(0, 1)),
    "lapsing pedal": (
        lambda x: (x - 1).clip(0, 1),
        lambda x, w, r: lapsing(r, (x - 1 + w).clip(0, 1), 0),
    ),
    "dead zone": (dead, lambda x, w, r: dead(x + w)),
    "cut off": (
        lambda x: x.clip(-1, 1) * (abs(x) > 0.3),
        lambda x, w, r: (x + w).clip(-1, 1) * (abs(x + w) > 0.3),
    ),
    "far from zero": (lambda x: 900 + x, lambda x, w, r: 900 + x + w),
}


@pytest.mark.parametrize("hand", HANDS)
def test_the_rule_behind_a_hand_is_found(rng, state, log, hand):
    meant, logged = HANDS[hand]
    path = log(steer=logged(aim(state), rng.normal(0, 0.1, ROWS), rng).round(4))
    brain = npcsmith.learn(path, "steer")
    formula = brain.amounts["steer"]
    assert (brain.size, brain.recording.lag) == (2, 0), formula_text(formula)
    assert np.abs(evaluate(formula, state, ROWS) - meant(aim(state))).mean() < 0.02
    zones = {"dead zone": {"dead_zone"}, "cut off": {"cut_off"}}.get(hand, set())
    assert unwrapped(formula)[1].keys() == {"clamp", *zones}


def test_a_hand_that_lets_go_is_not_taken_for_a_dead_zone(rng, state, log):
    stunned, stance = rng.random(ROWS) < 0.2, rng.choice(["air", "road", "mud"], ROWS)
    steer = aim(state).clip(-1, 1) * ~stunned * (stance != "air")
    brain = npcsmith.learn(log(stunned=stunned, stance=stance, steer=steer), "steer")
    expected = "clamp((stance != 'air')*(not stunned)*(1.3*angle - 0.4*offset), -1, 1)"
    assert formula_text(brain.amounts["steer"]) == expected


def test_a_pedal_answers_to_a_bend_either_way(state, log):
    brake = (abs(state["angle"]) - 0.5).clip(0, 0.6) * (state["wind"] > 0)
    path = log(brake=brake)
    brain = npcsmith.learn(path, "brake")
    assert brain.size <= 4
    assert npcsmith.check(brain, path).amounts["brake"].r2 > 0.98


def test_easing_off_after_a_bump_is_learned_as_a_timer(rng, state, log):
    bump, rows = rng.random(ROWS) < 0.02, np.arange(ROWS)
    since = rows - np.maximum.accumulate(np.where(bump, rows, -999))
    throttle = 0.2 + 0.6 * (since / 20).clip(0, 1) + 0.05 * state["wind"]
    path = log(bump=bump, throttle=throttle + rng.normal(0, 0.02, ROWS))
    brain = npcsmith.learn(path, "throttle")
    assert list(brain.timers) == ["since(bump)"]
    assert npcsmith.check(brain, path).amounts["throttle"].r2 > 0.98
    assert not npcsmith.learn(path, "throttle", stateless=True).timers


def test_a_rule_may_last_from_a_bump_until_a_level_is_reached(rng, state, log):
    bump, rows = rng.random(ROWS) < 0.02, np.arange(ROWS)
    bumped, freed = (
        np.maximum.accumulate(np.where(each, rows, -1)) for each in (bump, state["wind"] >= 1.5)
    )
    steer = np.where(bumped > freed, -0.5 * state["offset"], aim(state)).clip(-1, 1)
    brain = npcsmith.learn(log(bump=bump, steer=steer), "steer", holdout=0)
    ways = [formula_text(way.when) for mode in brain.modes.values() for way in mode.go]
    assert ways == ["bump", "wind >= 1.5"]
    assert brain.size == 5


def test_a_retreat_until_healed_is_found_though_the_player_turns_late(rng, state, log):
    hp, flees = [80.0], [False]
    for change in rng.uniform(0, 3, ROWS - 1):
        hp.append(hp[-1] + (change if flees[-1] else -change))
        flees.append(hp[-1] < 30 or (flees[-1] and hp[-1] < 70))
    steer = np.where(np.roll(flees, 3), -0.4, 0.5) * state["angle"] + rng.normal(0, 0.05, ROWS)
    path = log(hp=np.round(hp, 1), steer=steer.clip(-1, 1))
    brain = npcsmith.learn(path, "steer", holdout=0)
    assert len(brain.modes) == 2
    npc, calm = brain.npc(), dict.fromkeys(state, 0)
    turns = [npc.decide({**calm, "angle": 1, "hp": each}) for each in hp]
    assert np.mean(np.less(turns, 0) == flees) > 0.85


@pytest.mark.parametrize("wobble", [0, 0.05])
def test_a_sum_that_levels_off_is_one_rule_and_no_moods(rng, state, log, wobble):
    meant = (state["wind"] + 0.5 * state["offset"]).clip(-0.6, 0.6) - 0.5 * state["angle"]
    steer = (meant + rng.normal(0, wobble, ROWS)).clip(-1, 1)
    brain = npcsmith.learn(log(bump=rng.random(ROWS) < 0.02, steer=steer), "steer", holdout=0)
    assert (brain.size, brain.remembers) == (3, False)
    assert np.abs(evaluate(brain.amounts["steer"], state, ROWS) - meant.clip(-1, 1)).mean() < 0.01


def test_a_key_that_is_only_up_or_down_can_be_an_amount(state, log):
    path = log(steer=np.sign(aim(state)))
    assert npcsmith.check(npcsmith.learn(path, analog="steer"), path).amounts["steer"].r2 > 0.9


def test_one_glitch_does_not_set_the_scale(state, log):
    steer = np.where(np.arange(ROWS) == 7, 1e9, aim(state).clip(-1, 1))
    brain = npcsmith.learn(log(steer=steer), "steer", holdout=0)
    assert formula_text(brain.amounts["steer"]) == "clamp(1.3*angle - 0.4*offset, -1, 1)"


def test_a_late_hand_is_paired_with_what_it_saw(rng, state, log):
    late = np.roll(aim(state), 4) + rng.normal(0, 0.1, ROWS)
    brain = npcsmith.learn(log(steer=late.clip(-1, 1)), "steer")
    assert (brain.recording.lag, brain.size) == (4, 2)


def test_the_lag_of_a_slow_control_is_found(rng, log):
    bend = wander(rng, 0.995)
    steer = lapsing(rng, 0.4 * np.roll(bend, 2) + rng.normal(0, 0.03, ROWS))
    assert npcsmith.learn(log(bend=bend, steer=steer), "steer").recording.lag == 2


def test_a_prompt_pilot_whose_engine_is_often_off_gets_no_lag(rng, tmp_path):
    rows = []
    for flight in range(20):
        height, climb = rng.uniform(1, 1.5), rng.uniform(-0.3, 0.3)
        for _ in range(200):
            power = round(min(max(-5 * climb - 2.5 * height, 0), 1), 4)
            rows.append({"flight": flight, "height": height, "climb": climb, "power": power})
            climb += 0.02 * (2 * power - 1) + rng.normal(0, 0.003)
            height += 0.02 * climb
    brain = npcsmith.learn(write_log(tmp_path / "log.csv", rows), "power", episode="flight")
    assert (brain.recording.lag, brain.size) == (0, 2)


def test_a_pedal_answers_to_the_nearest_of_three_walls(rng, log):
    rays = {f"ray{n}": (5 + 2 * np.tanh(wander(rng))).round(3) for n in (1, 2, 3)}
    throttle = (0.4 * np.min([*rays.values()], axis=0) - 1.2 + rng.normal(0, 0.03, ROWS)).clip(0, 1)
    brain = npcsmith.learn(log(**rays, throttle=throttle), "throttle")
    assert [*map(formula_text, brain.used_features.values())] == ["min(ray1, ray2, ray3)"]
    assert brain.size == 4


def test_numbers_and_choices_share_a_brain(state, log):
    path = log(steer=aim(state).clip(-1, 1), horn=np.where(state["wind"] > 1, "honk", "quiet"))
    brain = npcsmith.learn(path, ["steer", "horn"])
    given = brain.npc().decide({"angle": 0.5, "offset": 1.0, "wind": 2.0})
    assert given == {"horn": "honk", "steer": pytest.approx(0.25, abs=0.01)}


def test_a_few_whole_numbers_are_a_choice_unless_called_analog(state, log):
    path = log(gear=(3 + state["angle"]).round().clip(1, 5).astype(int))
    assert sorted(npcsmith.learn(path, "gear").decisions["gear"]) == list("12345")
    brain = npcsmith.learn(path, analog="gear", max_size=None, time=None)
    assert not brain.decisions
    assert npcsmith.check(brain, path).amounts["gear"].r2 > 0.88


def test_noise_gives_a_constant_and_a_warning(rng, log):
    with pytest.warns(UserWarning, match="little better than always giving the mean"):
        assert npcsmith.learn(log(steer=rng.normal(size=ROWS)), "steer").size == 0


def test_an_input_that_follows_the_stick_is_named(rng, log):
    steer = wander(rng, 0.97)
    path = log(steer=steer, spin=np.roll(steer, 3))
    with pytest.warns(UserWarning, match="leans on `spin`"):
        npcsmith.learn(path, "steer")


@pytest.mark.parametrize("model", ["dn", "modular", "icn-classic"])
def test_other_models_refuse_numbers(state, log, model):
    with pytest.raises(npcsmith.NpcsmithError, match=r"`steer` is continuous.*Leave out --model"):
        npcsmith.learn(log(steer=aim(state)), "steer", model=model)


def test_words_in_an_analog_column_are_named(log):
    with pytest.raises(npcsmith.NpcsmithError, match=r"should hold numbers.*`full`"):
        npcsmith.learn(log(steer=["0.5", "full"] * (ROWS // 2)), analog="steer")


@pytest.mark.parametrize("has_moods", [False, True])
def test_a_product_with_a_square_is_written_as_one(rng, state, log, has_moods):
    speed, rows = 22 + 7 * wander(rng, 0.95), np.arange(ROWS)
    bump = rng.random(ROWS) < 0.012
    is_dazed = rows - np.maximum.accumulate(np.where(bump, rows, -999)) < 25 * has_moods
    steer = np.where(is_dazed, -0.3 * state["offset"], speed**2 * state["angle"] / 2000)
    steer = (steer + rng.normal(0, 0.02, ROWS)).clip(-1, 1)
    brain = npcsmith.learn(log(speed=speed, bump=bump, steer=steer), "steer", holdout=0)
    usual = brain.analog["steer"].by_mode["usual" if has_moods else None]
    weight, *factors = operands(unwrapped(usual)[0], "*")
    assert sorted(map(formula_text, factors)) == ["angle", "speed", "speed"]
    assert weight.value == pytest.approx(1 / 2000, rel=0.05)


@pytest.mark.filterwarnings("ignore:`flown` climbs")
def test_a_stick_that_is_left_alone_at_the_start_still_follows_one_rule(log, state, rng):
    game, age = np.divmod(np.arange(ROWS), 150)
    begun = age >= rng.integers(10, 50, 20)[game]
    flown = (begun & np.roll(begun, 1)).reshape(20, -1).cumsum(axis=1).ravel()
    path = log(episode=game, flown=flown, steer=(aim(state).clip(-1, 1) * begun).round(3))
    brain = npcsmith.learn(path, "steer", episode="episode", holdout=0)
    assert {*brain.used_inputs} == {"angle", "offset"}
    assert brain.npc().decide({"angle": 0.5, "offset": 0}) == pytest.approx(0.65, abs=0.05)


def test_a_brake_that_rests_until_the_car_is_fast_is_not_pressed_at_a_crawl(tmp_path):
    rows = []
    for game in range(1000, 1020):
        road = Road(game)
        while not road.over:
            rows.append({"game": game, **road.state(), "brake": racer(road.state())["brake"]})
            road.act(racer(road.state()))
    path = write_log(tmp_path / "log.csv", rows)
    brain = npcsmith.learn(path, "brake", episode="game", lag=0, holdout=0, stateless=True)
    assert {brain.npc().decide(row) for row in rows if row["speed"] < 8} == {0}
