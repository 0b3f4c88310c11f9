"""The learner behind each --model."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from inspect import signature
from typing import Any

from ..errors import NpcsmithError, OptionError, suggest
from ..learners.search.clock import Clock
from ..learners.training import Learned, TrainingSet
from ..logs.lists import ListOptions
from ..logs.study import Study
from ..progress import Progress

MODELS = ("icn", "icn-classic", "dn", "modular")
# The seconds that a training set gets once the designer has pressed Ctrl-C.
_AFTER_INTERRUPT = 0.5


class Learner:
    """Calls a model's learner on training sets, each with its outputs' share of `--time`."""

    def __init__(self, model: str, options: Mapping[str, Any]) -> None:
        self.model, self.options = model, options
        self.outputs, self.share_of_time = 1, 1.0
        self._learner = _learner_of(model, options)
        self.is_hurried = False

    @property
    def max_size(self) -> float:
        return float(self.options.get("max_size") or math.inf)

    def __call__(self, training: TrainingSet) -> Learned:
        options = dict(self.options)
        if seconds := self._seconds(len(training.actions) + len(training.amounts)):
            options["time"] = seconds
        learned = self._learner(training, **options)
        self.is_hurried |= learned.cut_short and not self.options.get("time")
        return learned

    @contextmanager
    def clock(self, outputs: int, progress: Progress) -> Iterator[Clock]:
        """The clock for that many outputs which have a learner of their own."""
        clock = Clock(self._seconds(outputs), progress)
        with clock.stopping_on_interrupt():
            yield clock
        self.is_hurried |= clock.cut_short and not self.options.get("time")

    def _seconds(self, outputs: int) -> float | None:
        if seconds := self.options.get("time"):
            return float(seconds * self.share_of_time * outputs / self.outputs)
        return _AFTER_INTERRUPT if self.is_hurried else None


def _learner_of(model: str, options: Mapping[str, Any]) -> Callable[..., Learned]:
    """Import a model's learner, and refuse any option that is no keyword argument of it."""
    learner: Callable[..., Learned]
    match model:
        case "icn":
            from ..learners.icn import learn as learner
        case "icn-classic":
            from ..learners.classic.learner import learn as learner
        case "dn":
            from ..learners.dn.learner import learn as learner
        case "modular":
            from ..learners.modular.learner import learn as learner
        case _:
            raise OptionError(f"There is no model `{model}`. {suggest(model, MODELS)}")
    for option in options:
        if option not in list(signature(learner).parameters)[1:]:
            typed = "--" + option.replace("_", "-")
            raise OptionError(f"{typed} does not apply to --model {model}. Leave it out.")
    return learner


def check_outputs(found: Study, shape: ListOptions, model: str) -> None:
    if shape.lists and model != "icn":
        raise OptionError(f"--model {model} cannot read lists or pick. Leave --model out.")
    if found.amounts and model != "icn":
        raise NpcsmithError(
            f"{found.log.source}: `{found.amounts[0]}` is continuous, and --model {model} only "
            "chooses among named actions. Leave out --model to learn a formula for the number."
        )
