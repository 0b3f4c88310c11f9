"""Far-off values for numbers that may be badly wrong, spread over what the log holds."""

from collections.abc import Iterator

import numpy as np

from .objective import Fit


def revived(fit: Fit) -> Fit:
    """A test that every row passes, or none, hides the worth of all that it multiplies."""
    for at, dial in enumerate(fit.panel.dials):
        if dial.role == "cut" and dial.subject is not None:
            x = fit.value(dial.subject)
            if dial.written > x.max() or dial.written < x.min():
                moved = fit.moved({at: np.quantile(x, 0.7 if dial.written > x.max() else 0.3)})
                fit = moved if moved.surprise < np.inf else fit
    return fit


def leaps(fit: Fit, at: int) -> Iterator[dict[int, float]]:
    """Other values for one number, and for both ends at once if it starts a ramp or a band."""
    dial, now = fit.panel.dials[at], fit.numbers[at]
    if dial.subject is None:
        yield from ({at: (now or 1.0) * by} for by in (-1, -0.2, 0.01, 0.1, 0.4, 2.5, 10, 100))
        return
    x = fit.value(dial.subject)
    if dial.role == "width":
        yield from ({at: np.sign(now) * x.std() * by} for by in (0.1, 0.3, 1, 3))
        return
    marks = np.unique(np.quantile(x, (0.04, 0.2, 0.4, 0.6, 0.8, 0.96)))
    yield from ({at: mark} for mark in marks)
    for first, second in fit.panel.pairs:
        if first == at:
            ends = [first, second][:: -1 if fit.numbers[second] < now else 1]
            yield from (dict(zip(ends, marks[i:], strict=False)) for i in range(len(marks) - 1))


def scattered(fit: Fit, rng: np.random.Generator, first: bool) -> Fit:
    """A fresh start that owes little to the numbers as written. The `first` is a middling one."""
    dials, starts = fit.panel.dials, dict(fit.panel.pairs)
    # A threshold's subject may hold other numbers, so thresholds come last.
    for at in sorted(range(len(dials)), key=lambda at: dials[at].role == "cut"):
        dial = dials[at]
        if dial.role == "weight" or at in starts.values():
            continue
        if dial.subject is None:
            move = {at: abs(dial.written) if first else dial.written * rng.choice([-1, 0.3, 1, 3])}
        elif dial.role == "width":
            move = {at: np.sign(dial.written) * fit.value(dial.subject).std() / 2}
        else:
            ends = sorted(
                [at, starts[at]] if at in starts else [at], key=lambda k: dials[k].written
            )
            shares = np.arange(1, len(ends) + 1) / (len(ends) + 1)
            shares = shares if first else np.sort(rng.uniform(0.03, 0.97, len(ends)))
            move = dict(zip(ends, np.quantile(fit.value(dial.subject), shares), strict=True))
        moved = fit.moved(move)
        fit = moved if moved.surprise < np.inf else fit
    return fit
