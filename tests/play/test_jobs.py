"""Games give the same results wherever they are played."""

import multiprocessing
import os
import sys
from importlib.util import find_spec

import pytest

import npcsmith
from npcsmith.brain.file import parse_brain
from npcsmith.simulate.cast import Keep
from npcsmith.simulate.playground import Playground
from npcsmith.simulate.playing import BundledGame
from support.samples import run

FIGHTER = """format = 1
[inputs]
my_x = {}
opp_x = {}
[params]
reach = { value = 150, min = 0, max = 400 }
[scores.action]
move_forward = "0.5"
punch = "abs(my_x - opp_x) <= reach"
[controls.action]
select = "weighted"
"""
BRAIN = parse_brain(FIGHTER)
GAMES = [(BRAIN.tuned(reach=reach), seed) for reach in (50, 150, 300) for seed in range(3)]


def played(**how):
    with Playground(BundledGame("arena"), BRAIN, **how) as playground:
        return list(playground.play(GAMES, Keep.CHOICES))


def test_workers_play_as_one_core_does_and_a_dead_one_is_reported():
    alone = played(jobs=1)
    assert len({str(each) for each in alone}) == len(GAMES)
    dies = pytest.raises(npcsmith.NpcsmithError, match="has died")
    with dies, Playground(BundledGame("arena"), BRAIN, jobs=2) as playground:
        assert list(playground.play(GAMES, Keep.CHOICES)) == alone
        with pytest.raises(npcsmith.NpcsmithError, match="no `absent`"):
            list(playground.play([(parse_brain(FIGHTER.replace("my_x", "absent")), 1)] * 2))
        assert list(playground.play(GAMES[::-1], Keep.CHOICES)) == alone[::-1]
        workers = multiprocessing.active_children()
        assert len(workers) == 2 and os.getpid() not in [each.pid for each in workers]
        workers[0].kill()
        workers[0].join()
        list(playground.play(GAMES * 50))
    assert not multiprocessing.active_children()


def test_a_cluster_plays_as_one_core_does():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=0, processes=False, **options) as cluster:
        with pytest.raises(npcsmith.NpcsmithError, match="no workers"):
            played(cluster=cluster.scheduler_address)
        cluster.scale(2)
        cluster.wait_for_workers(2)
        assert played(cluster=cluster.scheduler_address) == played(jobs=1)


def test_a_cluster_that_cannot_be_used_is_refused(tmp_path, monkeypatch):
    npcsmith.save(BRAIN, path := tmp_path / "npc.toml")
    play = "play", path, "--game", "arena", "--cluster", "tcp://127.0.0.1:port"
    assert "--jobs does not go" in run(*play, "--jobs", 2, status=2).stderr
    if find_spec("distributed"):
        assert "`dask scheduler` prints" in run(*play, status=1).stderr
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "npcsmith[cluster]" in run(*play, status=1).stderr
