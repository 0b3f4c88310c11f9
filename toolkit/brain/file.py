"""Opening and saving a brain file of any kind."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..errors import NpcsmithError
from ..files import PathLike, exists, read_bytes, write_text
from ..formula.printing import formula_text
from ..logs.decoding import decode
from .model import Brain
from .network import file as network_file
from .params.file import clashes, param_lines
from .scores import file as scores_file
from .shared_parts import SHARED_KEYS, check_booleans, check_former_names
from .table import file as table_file
from .text.reader import Reader
from .text.source import BrainError, Source
from .text.toml import (
    formula_entry,
    input_entry,
    key_text,
    list_text,
    section,
    string_text,
    unread_entry,
)

FORMAT = 1
MAX_BYTES = 50_000_000


class Sections(NamedTuple):
    """The part of a file that only one kind of brain has."""

    keys: tuple[str, ...]
    read: Callable[[Reader], Brain]
    write: Callable[[Any], list[str]]


# By `Brain.kind`, which is also the section that marks a file as that kind.
_SECTIONS = {
    "table": Sections(table_file.KEYS, table_file.read, table_file.write),
    "network": Sections(network_file.KEYS, network_file.read, network_file.write),
    "scores": Sections(scores_file.KEYS, scores_file.read, scores_file.write),
}


def load(path: PathLike) -> Brain:
    """Open a brain file. Raises NpcsmithError with every mistake in it."""
    content = read_bytes(path)
    if len(content) > MAX_BYTES:
        raise NpcsmithError(f"{path}: a brain file holds at most 50 MB. Is this one a log?")
    return parse_brain(decode(content, str(path)), str(path))


def parse_brain(text: str, path: str = "brain.toml") -> Brain:
    source = Source(path, text)
    reader = Reader(source)
    version = reader.get(("format",), int)
    if version is not None and version > FORMAT:
        raise NpcsmithError(
            f"{path}: this brain has format {version}, and this npcsmith reads up to format "
            f"{FORMAT}. Upgrade npcsmith to open it."
        )
    if version != FORMAT and not reader.problems:
        reader.complain(("format",), f"A brain file starts with the line: format = {FORMAT}")
    sections = _SECTIONS[next((kind for kind in _SECTIONS if kind in source.data), "scores")]
    reader.table((), (*SHARED_KEYS, *sections.keys))
    brain = sections.read(reader)
    check_former_names(reader, brain)
    check_booleans(reader, brain)
    reader.problems += clashes(brain)
    if reader.problems:
        raise BrainError(source, list(dict.fromkeys(reader.problems)))
    object.__setattr__(brain, "source", source)
    return brain


def save(brain: Brain, path: PathLike, *, force: bool = False) -> None:
    """Write a brain file. One that exists may hold hand edits, so replacing it takes `force`."""
    if not force:
        refuse_to_replace(path)
    write_text(path, brain_text(brain))


def refuse_to_replace(path: PathLike) -> None:
    if exists(path):
        raise NpcsmithError(
            f"{path} exists and may hold hand edits. Choose another name, or pass --force."
        )


def brain_text(brain: Brain) -> str:
    """The file as the designer wrote it, or else a new one with comments that explain it."""
    if brain.source is not None:
        return brain.source.text
    lines = [
        "# An npcsmith brain. Edit it freely; `npcsmith check` tells you what an edit did.",
        f"format = {FORMAT}",
        f"name = {string_text(brain.name)}",
        *_top_lines(brain),
        *_recording(brain),
        *_inputs(brain),
        *param_lines(brain.params, brain.variants),
        *_features(brain),
        *_SECTIONS[brain.kind].write(brain),
    ]
    return "\n".join(lines).rstrip("\n") + "\n"


def reread(brain: Brain) -> Brain:
    """The brain as its file would give it back."""
    return parse_brain(brain_text(brain), f"{brain.name}.toml")


def _top_lines(brain: Brain) -> Iterator[str]:
    if brain.clock is not None:
        yield f"clock = {string_text(brain.clock)}  # timers, holds and waits count in its units"
    if names := brain.recording.booleans:
        yield f"booleans = {list_text(names)}  # the game gets these as true or false"


def _recording(brain: Brain) -> list[str]:
    how = brain.recording
    entries = {
        "episode": how.episode is not None and string_text(how.episode),
        "reward": how.reward is not None and string_text(how.reward),
        "per": how.per is not None and string_text(how.per),
        "lag_rows" if how.lag_in_rows else "lag": how.lag,
        "step": how.step and f"{how.step}  # the usual time between two rows, for `play`",
        "skip_waits": how.skip_waits and "true  # pauses and thinking time are left out",
        "ignore": how.ignore and f"{list_text(how.ignore)}  # for `refit --grow`",
        "columns": how.columns and list_text(how.columns),
        "encoding": how.encoding and string_text(how.encoding),
        **{f"was.{key_text(name)}": list_text(former) for name, former in how.was.items()},
        "order": how.order and f"{list_text(how.order)}  # for `play --env`",
    }
    lines = [f"{key} = {value}" for key, value in entries.items() if value]
    return section("log", lines, "# How logs are read for this brain.")


def _inputs(brain: Brain) -> list[str]:
    lines = ["", "# What the game passes in, and the range that each keeps to."]
    if any(each.missing is not None for each in brain.inputs.values()):
        lines.append("# An empty cell or NaN reads as `missing`, and an infinity as min or max.")
    lines += [
        "[inputs]",
        *(input_entry(x) for x in brain.inputs.values() if x.name in brain.needed),
    ]
    unread = [each for each in brain.inputs.values() if each.name not in brain.needed]
    if unread:
        texts = any(each.kind == "text" for each in unread)
        lines.append(
            f"# Logged but not read. Remove the # to use one{', and list its values' * texts}."
        )
    return [*lines, *map(unread_entry, unread)]


def _features(brain: Brain) -> list[str]:
    lines = [
        formula_entry(name, formula)
        if name in brain.needed
        else f"# {key_text(name)} = {string_text(formula_text(formula))}"
        for name, formula in brain.features.items()
    ]
    return section("features", lines, "# Values worked out from the inputs.")
