"""The two steps with which every command reads a log."""

from npcsmith.logs.raw_log import read_files
from npcsmith.logs.reading import build_log
from npcsmith.logs.request import Request


def read_log(paths, as_text=(), episode=None, columns=None, only=None, verbatim=()):
    spelt = [*as_text, *verbatim, *filter(None, [episode])]
    raw = read_files(paths, Request(as_text, spelt, columns, as_text=spelt))
    return build_log(raw, as_text, episode, only, verbatim)
