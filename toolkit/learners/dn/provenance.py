"""Which logs a table's lessons came from, and at which cut points their numbers were read."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...arrays import Bools
from ...brain.table.model import TableBrain
from ...brain.table.parts import Bands, Lessons
from ...files import read_bytes
from ...logs.log import Log
from ...logs.sources import Paths, as_list, find_files


def fingerprints(logs: Paths) -> dict[str, str]:
    """Hash each log, by its path. A pipe has no hash, since it cannot be read twice."""
    return {
        path: hashlib.sha256(read_bytes(path).replace(b"\r", b"")).hexdigest()[:10]
        for path in find_files(as_list(logs), [])
        if Path(path).is_file()
    }


def repeats(brain: TableBrain, marks: Mapping[str, str]) -> list[str]:
    """The logs that have been taught before, or that are copies of another of these."""
    known = {mark for table in brain.tables.values() for mark in table.lessons.logs}
    found = []
    for path, mark in marks.items():
        if mark in known:
            found.append(path)
        known.add(mark)
    return found


def moved_bands(brain: TableBrain, lessons: Lessons) -> dict[str, Bands]:
    """The bands whose cut points have been moved since these lessons, as they were then."""
    return {
        name: replace(bands, cuts=cuts)
        for name, cuts in lessons.cuts.items()
        if (bands := brain.bands.get(name)) and len(cuts) == len(bands.cuts) and cuts != bands.cuts
    }


def in_the_same_band(brain: TableBrain, moved: Mapping[str, Bands], log: Log) -> Bools:
    """The rows that do not lie between a cut point's old place and its new one."""
    same = np.ones(len(log), dtype=bool)
    for name, bands in moved.items():
        before = replace(brain, bands={**brain.bands, name: bands})
        same &= before.sensed(log, [name])[name] == brain.sensed(log, [name])[name]
    return same


def with_provenance(brain: TableBrain, marks: Mapping[str, str]) -> TableBrain:
    tables = dict(brain.tables)
    for name, table in brain.tables.items():
        if (lessons := table.lessons).counts:
            bands = {**brain.bands, **moved_bands(brain, lessons)}
            cuts = {column: bands[column].cuts for column in lessons.columns if column in bands}
            logs = tuple(dict.fromkeys([*lessons.logs, *marks.values()]))
            tables[name] = replace(table, lessons=replace(lessons, logs=logs, cuts=cuts))
    return replace(brain, tables=tables)
