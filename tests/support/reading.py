"""The two steps with which every command reads a log."""

from npcsmith.logs.raw_log import read_files
from npcsmith.logs.reading import build_log


def read_log(paths, as_text=(), episode=None, columns=None, only=None, verbatim=()):
    spelt = [*as_text, *verbatim, *filter(None, [episode])]
    return build_log(read_files(paths, columns, as_text=spelt), as_text, episode, only, verbatim)
