"""The two steps with which every command reads a log."""

from npcsmith.logs.reading import build_log
from npcsmith.logs.sheet import read_sheet


def read_log(paths, as_text=(), episode=None, columns=None, only=None, verbatim=()):
    return build_log(read_sheet(paths, columns), as_text, episode, only, verbatim)
