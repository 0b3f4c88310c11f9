from concurrent.futures import ThreadPoolExecutor

import pytest

import npcsmith
from npcsmith.rewrite import refit as refitting

RULE = """
[scores.legs]
stand = 0
run = "(distance > {}) - 0.5 + 0*hp"

[scores.arms]
rest = 0
guard = "(since(attacked) < {}) - 0.5"
"""


class Cancelled(Exception):
    pass


@pytest.fixture(params=["refit", "grow", "simplify"])
def job(request, brain_file, played):
    log = played(RULE.format(300, 2.5), rows=300)
    brain = npcsmith.load(brain_file(RULE.format(500, 1.5)))
    if request.param == "simplify":
        return lambda progress: npcsmith.simplify(brain, progress=progress)
    grow = int(request.param == "grow")
    return lambda progress: refitting.run(brain, log, (), grow, progress).brain


def test_a_job_in_a_thread_tells_how_far_it_is_and_stops_when_told(job):
    shares, heard = [], []
    with ThreadPoolExecutor(1) as thread:
        thread.submit(job, lambda task, done: shares.append(done)).result()
    assert shares == pytest.approx(sorted(shares))
    assert 0 == shares[0] < 0.5 < shares[-1] <= 1

    def cancel_halfway(task, done):
        heard.append(done)
        if len(heard) == len(shares) // 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        job(cancel_halfway)
    assert heard == shares[: len(shares) // 2]
