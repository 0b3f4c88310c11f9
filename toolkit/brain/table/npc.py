"""One character that walks its tables, and that a player can go on teaching."""

from collections.abc import Mapping
from typing import Any

from ...errors import NpcsmithError, OptionError, suggest
from ..npc import Npc
from .saves import restored, saved


class TableNpc(Npc):
    """A pinned row comes first, then what this NPC was taught, then the table."""

    def teach(self, state: Mapping[str, Any], action: str | Mapping[str, str]) -> None:
        """Take this step as the player shows it. The most taught action wins; of two, the later."""
        outputs = self._runner.program.outputs
        shown = dict.fromkeys(outputs, action) if isinstance(action, str) else action
        for name, options in outputs.items():
            if shown.get(name) not in options.words:
                wrong = str(shown.get(name))
                advice = suggest(wrong, options.words)
                raise NpcsmithError(f"`{name}` has no action `{wrong}`. {advice}")
        self._call("teach", state, shown[name], shown)

    def save(self) -> str:
        """What was taught, as text that every export of this brain can restore."""
        return saved(self._fields["lessons"], self._saving)

    def restore(self, saved: str) -> None:
        """Replace what was taught by a save. One that is refused changes nothing."""
        self._slots[self._runner.named["lessons"]] = restored(saved, self._saving)

    def _check(self, random: float | None, allowed: Any) -> None:
        raise OptionError(
            "A table has no controls, so it takes neither `random` nor `allowed`. "
            "Call decide(state)."
        )
