"""The [weakness] section of a brain file."""

from collections.abc import Collection

from ...errors import suggest
from ..controls.file import read_slips, read_time
from ..params.model import Setting, extremes
from ..text.reader import Reader
from ..text.toml import key_text, setting_text
from .model import MAX_REACTION, Weakness

NOTE = "# A person's failings: it acts late, slips now and then, and its hand wobbles."


def read_weakness(reader: Reader, amounts: Collection[str], can_slip: bool) -> Weakness:
    """`can_slip` tells whether the brain has a choice or a pick."""
    reader.table(("weakness",), ("reaction", "slips", "wobble"))
    reaction = read_time(reader, ("weakness", "reaction"))
    if extremes(reaction)[1] > MAX_REACTION and not reader.raw(("clock",)):
        reader.misfit(("weakness", "reaction"), reaction, f"is at most {MAX_REACTION:,} decisions")
    slips = read_slips(reader, ("weakness", "slips"))
    if slips and not can_slip:
        reader.complain(("weakness", "slips"), "An amount cannot slip. Give it a `wobble`.")
    wobble = {name: each for name, each in _wobble(reader, amounts).items() if each}
    return Weakness(reaction, slips, wobble)


def _wobble(reader: Reader, amounts: Collection[str]) -> dict[str, Setting]:
    key = ("weakness", "wobble")
    stated = reader.raw(key)
    if stated and not amounts:
        reader.complain(key, "Only an amount can wobble, and this brain has none. Use `slips`.")
        return {}
    if not isinstance(stated, dict):
        return dict.fromkeys(amounts, reader.at_least_0(key))
    for name in (each for each in stated if each not in amounts):
        reader.complain((*key, name), f"`{name}` is not an amount. {suggest(name, amounts)}")
    return {name: reader.at_least_0((*key, name)) for name in amounts}


def weakness_lines(weakness: Weakness) -> list[str]:
    """The lines under the heading."""
    settings = {"reaction": weakness.reaction, "slips": weakness.slips}
    settings |= {f"wobble.{key_text(name)}": each for name, each in weakness.wobble.items()}
    return [f"{key} = {setting_text(each)}" for key, each in settings.items() if each]
