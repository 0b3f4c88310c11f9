"""All the files of a log under one set of column names, which know where each row came from."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import NpcsmithError, OptionError
from .cells import Blocks, LogFile, empty_block, has_words, is_empty
from .formats.delimited import read_columns
from .formats.layout import Delimited
from .formats.opening import open_tables
from .labels import folded
from .limits import check_size
from .list_cells import slot_column
from .lists import slot_columns
from .log import STAMPS
from .request import Known, Request
from .sources import SUFFIXES, Paths, as_list, file_groups
from .unpacking import unpack
from .wording import and_others, counted


@dataclass(frozen=True)
class RawLog:
    source: str
    files: list[LogFile]
    names: list[str]
    warnings: list[str]

    @property
    def vectors(self) -> dict[str, list[str]]:
        return {name: axes for file in self.files[::-1] for name, axes in file.vectors.items()}

    @property
    def lists(self) -> list[str]:
        return list(dict.fromkeys(name for file in self.files for name in file.lists))

    @property
    def is_recorded(self) -> bool:
        """Whether npcsmith's recorder wrote every file, which then starts with `episode`."""
        return all((*file.columns,)[:3] == ("episode", *STAMPS) for file in self.files)

    def blocks(self, name: str, file: LogFile | None = None) -> Blocks:
        """A column of one file or of all. A file that lacks it has gaps."""
        if file is None:
            return [block for each in self.files for block in self.blocks(name, each)]
        return file.columns.get(name, [empty_block(len(file.lines))])

    def expect_list(self, name: str, fields: Collection[str] = ()) -> None:
        """A list that stays empty in a file has one empty column there, under its own name."""
        holders = [file for file in self.files if name in file.columns]
        if holders and is_empty(self.blocks(name)):
            self.names.remove(name)
            holders[0].lists.append(name)
            if not slot_columns(self.names, name):
                self.names.extend(slot_column(name, 0, field) for field in fields or ["id"])

    def place(self, row: int) -> str:
        for file in self.files:
            if row < len(file.lines):
                break
            row -= len(file.lines)
        return file.place(row)


def read_files(paths: Paths, request: Request) -> RawLog:
    given, request, warnings = as_list(paths), request.with_former_names(), list[str]()
    source, known = and_others(given), request.known
    groups = [
        [table for path in group for table in _opened(path, request)]
        for group in file_groups(given, warnings)
    ]
    while True:
        notes = [*warnings]
        files = [file for tables in groups for file in _play(tables, request, notes)]
        _rename_alike(files, known)
        unpack(files, request, notes)
        _rename_alike(files, known)
        names = list(dict.fromkeys(name for file in files for name in file.columns))
        if not names:
            raise NpcsmithError(
                f"{source}: the log is empty. It needs a header, then a row for each decision. "
                "A recorder writes one when the game calls observe and then act."
            )
        raw = RawLog(source, files, names, notes)
        # Cells that were read as numbers have lost their spelling, which a word among them needs.
        mixed = (name for name in names if _is_mixed(raw.blocks(name)))
        found = {folded(each) for name in mixed for each in (name, *known.get(name, ()))}
        if found <= request.mixed:
            return raw
        request = replace(request, mixed=request.mixed | found)
        del files, raw


def _is_mixed(blocks: Blocks) -> bool:
    return any(block.kind == "number" for block in blocks) and any(map(has_words, blocks))


def _opened(path: str, request: Request) -> list[Delimited]:
    try:
        return open_tables(path, request)
    except OptionError:
        raise
    except NpcsmithError as error:
        return [Delimited(path, "", fault=str(error))]


def _play(tables: Sequence[Delimited], request: Request, warnings: list[str]) -> list[LogFile]:
    """Of a folder's files or a workbook's sheets: the largest that has the action, and its like."""
    read: list[tuple[LogFile, list[str]]] = []
    failed: list[tuple[Delimited, NpcsmithError]] = []
    for table in tables:
        try:
            if file := read_columns(table, request, notes := list[str]()):
                file.columns = _renamed(file.columns, request.known)
                read.append((file, notes))
            else:
                warnings.append(f"{table.source}: skipped it, since it holds no rows.")
        except NpcsmithError as error:
            failed.append((table, error))
    files = [file for file, _ in read]
    main = max(files, key=lambda f: (request.relevance(f.columns), len(f.lines)), default=None)
    for table, fault in failed:
        if not (main and request.relevance(main.columns)) or _resembles(table, main):
            raise fault
        warnings.append(f"Passed over {fault}")
    kept: dict[object, LogFile] = {}
    for file, notes in read:
        # One name and length in two formats is one game, as when a spreadsheet has saved a copy.
        path, rows = Path(file.source.removesuffix(".gz")), len(file.lines)
        game = (path.with_suffix(""), rows) if path.suffix in SUFFIXES else file.source
        if not (main and request.alike(file.columns, main.columns)):
            why = "whose columns are not those of the play"
        elif kept.setdefault(game, file) is not file:
            why = f"which seem to be a copy of {kept[game].source}"
        else:
            warnings += notes
            continue
        warnings.append(
            f"{file.source}: passed over its {counted(rows, 'row')}, {why}. "
            "To read them too, give them as a file of their own."
        )
    return list(kept.values())


def _resembles(table: Delimited, main: LogFile) -> bool:
    """Whether a table that cannot be read is likely to be more of the play."""
    head = folded(table.text[:10_000] + " ".join(table.names or ()))
    named = sum(folded(name) in head for name in main.columns)
    suffixes = {Path(each).suffix.lower() for each in (table.source, main.source)}
    return 2 * named > len(main.columns) or (len(suffixes) == 1 and Path(table.source).is_file())


def _rename_alike(files: Sequence[LogFile], known: Known) -> None:
    names = dict(known)
    for file in files:
        file.columns = _renamed(file.columns, names)
        names |= {name: () for name in file.columns if name not in names}
        check_size(len(names) - len(known), 0, file.source)


def _renamed(columns: dict[str, Blocks], known: Known) -> dict[str, Blocks]:
    """A column takes a known name that it has in another case, or that has replaced its own."""
    free = {folded(name): name for name in reversed(columns) if name not in known}
    absent = [name for name in known if name not in columns]
    new = {free.pop(folded(name)): name for name in absent if folded(name) in free}
    for name in (name for name in absent if name not in new.values()):
        if former := [folded(each) for each in known[name] if folded(each) in free]:
            new[free.pop(former[0])] = name
    return {new.get(name, name): blocks for name, blocks in columns.items()}
