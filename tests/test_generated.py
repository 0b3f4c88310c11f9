import numpy as np
import pytest
import remake

import npcsmith

STALE = "out of date: run python generated/remake.py"
examples = pytest.mark.parametrize("name", remake.EXAMPLES)


@examples
def test_the_exports_are_current(name):
    for path, text in remake.exports(name).items():
        assert path.read_text(encoding="utf-8") == text.replace("\r\n", "\n"), STALE


@examples
def test_the_brain_is_what_the_learner_gives(name):
    """By behaviour, not by bytes: another processor may round a search down another path."""
    kept, fresh = npcsmith.load(remake.brain_path(name)), remake.learned(name)
    old, new = (npcsmith.check(brain, remake.log_path(name)) for brain in (kept, fresh))
    assert kept.decisions == fresh.decisions, STALE
    assert old.accuracy == pytest.approx(new.accuracy, abs=0.02), STALE
    figures = [[figure.value for figure in each.figures] for each in (old, new)]
    assert np.allclose(*figures, rtol=0.25), STALE
