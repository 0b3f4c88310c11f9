"""NumPy archives, Parquet files and the demonstrations of Unity ML-Agents."""

import io
import random
import struct

import numpy as np
import pytest
from arro3.core import Array, DataType, Field, Table, list_array, struct_array
from arro3.io import write_parquet

import npcsmith
from npcsmith.brain.file import parse_brain
from npcsmith.errors import NpcsmithError
from npcsmith.logs import limits
from npcsmith.logs.study import study
from support.saving import (
    actions_of,
    assert_play,
    assert_survives_damage,
    cells,
    make_games,
    states_of,
    steps_of,
)

GAME = make_games(random.Random(0), 3, [40])[0]
OBS, ACTIONS = np.array(states_of(GAME)), np.array(actions_of(GAME))


def read(save, data, action="action*", **options):
    return study(save(data), action=[action], **options)


def names(width, action):
    return [*(f"obs.{n}" for n in range(width)), action]


def npz(write=np.savez, **arrays):
    write(data := io.BytesIO(), **arrays)
    return data.getvalue()


def flagged(games):
    steps = steps_of(games)
    dones = [n == len(game) - 1 for game in games for n in range(len(game))]
    return {"obs": states_of(steps), "actions": actions_of(steps), "dones": dones, "seed": 7}


def started(games):
    arrays = flagged(games)
    return {"episode_starts": np.roll(arrays.pop("dones"), 1), **arrays}


def numbered(games):
    states = {f"obs_{n}": [*states_of(game), game[0][0]] for n, game in enumerate(games)}
    return states | {f"actions_{n}": actions_of(game) for n, game in enumerate(games)}


def stacked(games):
    scores = [*map(len, games)]
    return {"obs": [*map(states_of, games)], "actions": [*map(actions_of, games)], "score": scores}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("form", [flagged, started, numbered, stacked])
def test_an_archive_gives_each_row_and_each_episode(save, form, seed):
    draw = random.Random(seed)
    games = make_games(draw, seed + 1, [20] * draw.randint(1, 4) if form is stacked else None)
    fraction, whole = draw.choice(["f4", ">f8"]), draw.choice(["u1", "f4"])
    arrays = {n: np.array(x, fraction if "obs" in n else whole) for n, x in form(games).items()}
    data = npz(draw.choice([np.savez, np.savez_compressed]), **arrays)
    assert_play(read(save, data), games, names(seed + 1, "actions"))


def test_arrays_without_names_and_arrays_with_fields(save):
    assert_play(read(save, npz(arr_0=OBS, arr_1=ACTIONS), "arr_1"), [GAME])
    table = np.rec.fromarrays([*OBS.T, ACTIONS.astype("S1")], names="a,b,c,action")
    assert_play(read(save, npz(log=table)), [GAME], ["a", "b", "c", "action"])


def test_a_board_with_a_one_hot_move_is_a_row_and_no_game(save):
    found = read(save, npz(obs=np.ones((40, 9, 9)) * OBS[:, :1, None], action=np.eye(9)[ACTIONS]))
    assert cells(found.log, "action") == [*map(str, ACTIONS)]


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_a_pickle_in_an_archive_is_never_opened(save, tmp_path):
    pickled = np.array([Trap(tmp_path / "opened")] * 40)
    found = read(save, npz(obs=OBS, infos=pickled, actions=ACTIONS))
    assert_play(found, [GAME])
    assert "`infos (pickled)`" in found.log.warnings[0]
    with pytest.raises(NpcsmithError, match=r"`obs \(pickled\)`. That leaves no table"):
        read(save, npz(obs=pickled, actions=ACTIONS))
    assert not (tmp_path / "opened").exists()


def test_pictures_and_arrays_of_other_lengths_are_named(save):
    found = read(save, npz(obs=OBS, actions=ACTIONS, view=np.zeros((40, 50, 50)), best=[1, 2]))
    assert "`view (40, 50, 50)`, `best (2,)`" in found.log.warnings[0]


def parquet(compression="snappy", **columns):
    write_parquet(Table.from_pydict(columns), data := io.BytesIO(), compression=compression)
    return data.getvalue()


def lists_of(rows, kind):
    offsets = Array.from_numpy(np.cumsum([0, *map(len, rows)], dtype=np.int32))
    return list_array(offsets, Array([x for row in rows for x in row], kind))


def game_parquet(game, compression="snappy"):
    action = Array(actions_of(game), DataType.int8())
    return parquet(compression, obs=lists_of(states_of(game), DataType.float32()), action=action)


@pytest.mark.parametrize("seed", range(12))
def test_parquet_gives_each_row(save, seed):
    draw = random.Random(seed)
    games = make_games(draw, seed + 1, [draw.choice([12, 300, 2500])])
    data = game_parquet(games[0], draw.choice(["uncompressed", "snappy", "gzip(6)", "zstd(3)"]))
    assert_play(read(save, data), games, names(seed + 1, "action"))


def test_parquet_with_structs_gaps_words_and_pictures(save):
    hp = Array([5.5, None, 7], DataType.float64())
    data = parquet(
        __index_level_0__=Array([4, 8, 9], DataType.int64()),
        me=struct_array([hp], fields=[Field("hp", hp.type)]),
        rays=lists_of([[2, 3], [], [4]], DataType.int32()),
        said=Array(['a, "b"', "体力\nc", None], DataType.string()),
        view=Array([b"\x89", b"\0", b"P"], DataType.binary()),
        keys=lists_of([["up", "left shift"], [], ["up"]], DataType.string()),
    )
    log = read(save, data, "keys").log
    assert {name: cells(log, name) for name in log.columns} == {
        "me.hp": [5.5, None, 7],
        "rays.0": [2, None, 4],
        "rays.1": [3, None, None],
        "said": ['a, "b"', "体力\nc", ""],
        "keys.left shift": ["1", "0", "0"],
        "keys.up": ["1", "0", "1"],
    }
    assert "passed over `view`" in log.warnings[0]


def test_parquet_that_is_cut_off_is_refused_without_a_panic(save, capfd):
    with pytest.raises(NpcsmithError, match="Parquet file is damaged or cut off"):
        read(save, game_parquet(GAME)[:-20])
    assert not capfd.readouterr().err


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def sized(data):
    return varint(len(data)) + data


def part(number, value):
    """One field in protobuf's wire format, which leaves out a zero."""
    if isinstance(value, bytes):
        return varint(number << 3 | 2) + sized(value)
    if isinstance(value, float):
        return varint(number << 3 | 5) + struct.pack("<f", value) if value else b""
    return varint(number << 3) + varint(value) if value else b""


def floats(values):
    return struct.pack(f"<{len(values)}f", *values)


def step(state, action, reward=0.0, done=False, picture=False):
    """An AgentInfoActionPairProto. The state comes from two sensors."""
    sensors = [part(4, part(1, floats(each))) for each in (state[:2], state[2:]) if each]
    sensors += [part(2, 1) + part(3, b"\x89PNG")] * picture
    agent = part(7, reward) + part(8, done) + part(10, 3) + b"".join(part(13, x) for x in sensors)
    return sized(part(1, agent) + part(2, action))


def discrete(action):
    return part(7, varint(action))


def demo(steps, by_unity=True, closed=True, version=1):
    about = part(1, version) + part(2, b"Guard") + part(3, len(steps) * closed)
    brain = sized(part(7, b"Guard?team=0"))
    return sized(about).ljust(33, b"\0") + brain + b"".join(steps) + about * (by_unity and closed)


def as_unity_records(games, spell=discrete, **options):
    """Agent.cs writes a state with the decision before it, and repeats that when the game ends."""
    steps = []
    for game in games:
        before = [0, *actions_of(game)]
        for state, action in zip(states_of(game), before, strict=False):
            steps.append(step(state, spell(action), action / 2, **options))
        steps.append(step(game[-1][0], spell(before[-2]), 1.0, done=True, **options))
    return steps


@pytest.mark.parametrize("seed", range(12))
def test_a_demonstration_pairs_each_state_with_the_answer_to_it(save, seed):
    draw = random.Random(seed)
    games = make_games(draw, seed + 1)
    spell = draw.choice([discrete, lambda x: part(6, floats([x])), lambda x: part(1, floats([x]))])
    data = demo(as_unity_records(games, spell), closed=seed % 3 > 0, version=seed % 2)
    assert_play(read(save, data), [game[:-1] for game in games], names(seed + 1, "action.0"))


def test_a_recording_may_begin_in_the_midst_of_a_game(save):
    start = actions_of(GAME).index(2) + 1
    found = read(save, demo(as_unity_records([GAME, GAME[:1], GAME])[start:]))
    assert_play(found, [GAME[start:-1], GAME[:-1]])


def test_a_brain_may_give_the_values_names(save):
    brain = parse_brain(
        'format = 1\n[log]\nwas.move = ["action.0"]\n[inputs]\n'
        'gap = { min = -9, max = 9, was = ["obs.0"] }\n'
        '[scores.move]\n0 = "0.5"\n1 = "gap > -3"\n2 = "2*(gap > 3)"\n'
    )
    assert npcsmith.check(brain, save(demo(as_unity_records([GAME])))).accuracy == 1


def test_a_demonstration_that_a_script_wrote_is_already_paired(save):
    games = make_games(random.Random(3), 3, [20, 30])
    steps = [step(s, discrete(x), done=s is game[-1][0]) for game in games for s, x in game]
    assert_play(read(save, demo(steps, by_unity=False)), games)


def test_both_kinds_of_action_and_the_reward_that_follows(save):
    steps = as_unity_records([GAME], lambda x: part(6, floats([x / 4])) + discrete(x), picture=True)
    log = read(save, demo(steps), reward="reward").log
    assert cells(log, "action.0") == [f"{x / 4}" for x in ACTIONS[:-1]]
    assert cells(log, "action.1") == [*map(str, ACTIONS[:-1])]
    assert cells(log, "reward") == [*ACTIONS[:-1] / 2]
    assert "cameras" in log.warnings[0]


def test_a_demonstration_that_a_crash_cut_off(save):
    found = read(save, demo(as_unity_records([GAME]), closed=False)[:-9])
    assert_play(found, [GAME[:-1]])
    assert "cut off" in found.log.warnings[0]


def test_a_newer_demonstration_is_refused(save):
    with pytest.raises(NpcsmithError, match="newer ML-Agents"):
        read(save, demo(as_unity_records([GAME]), version=2))


WRITERS = {
    "npz": lambda game: npz(**flagged([game])),
    "parquet": game_parquet,
    "demo": lambda game: demo(as_unity_records([game])),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_damage_gives_a_result_or_a_clear_error(save, kind):
    assert_survives_damage(random.Random(0), save, [WRITERS[kind](GAME)])


@pytest.mark.parametrize("kind", WRITERS)
def test_too_many_cells_are_refused(save, monkeypatch, kind):
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    with pytest.raises(NpcsmithError, match="too many cells; the limit is 100"):
        read(save, WRITERS[kind](GAME))


@pytest.mark.parametrize("kind", ["npz", "parquet"])
def test_what_unpacks_past_the_limit_is_refused(save, monkeypatch, kind):
    monkeypatch.setattr("npcsmith.logs.formats.arrays.MAX_BYTES", 300)
    with pytest.raises(NpcsmithError, match="the limit for one file"):
        read(save, WRITERS[kind](GAME))
