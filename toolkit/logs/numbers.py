"""Numbers, whichever decimal mark they use."""

import re
from collections.abc import Callable, Iterable, Sequence

_OTHER = {".": ",", ",": "."}
SWAP = bytes.maketrans(b".,", b",.")
_SPACE_GROUP = re.compile(r"(?<=\d)[\u00a0\u202f\u2019'](?=\d{3})")


def _cells(pattern: str) -> dict[str, re.Pattern[str]]:
    """For each mark M, beside the other mark O, what finds such a cell among cells joined by 0."""
    cell = rf"(?<![^\0])[-+\u2212]?(?:{pattern})(?![^\0])"
    return {
        m: re.compile(cell.replace("M", f"[{m}]").replace("O", f"[{o}]")) for m, o in _OTHER.items()
    }


_EITHER = _cells(r"[1-9]\d{0,2}M\d{3}")
_DECIMAL = _cells(r"(?![1-9]\d{0,2}M\d{3}(?![^\0]))\d*M\d+(?:[eE][-+]?\d+)?")
_THOUSANDS = _cells(r"[1-9]\d{0,2}(?:(?:M\d{3})+O\d+|(?:M\d{3}){2,})")


def decimal_mark(cells: Iterable[str], separator: str) -> str:
    """The mark that a file's first cells show, or "" if only its semicolons hint at a comma."""
    text = "\0".join(cells)
    if "," in text and (_DECIMAL[","].search(text) or re.search(r"\(-?\d+,\d+, ", text)):
        return ","
    return "" if separator == ";" and not _DECIMAL["."].search(text) else "."


def swap_marks(text: str, mark: str) -> str:
    """With decimal commas: points for commas and commas for points, so that no doubt is hidden."""
    return text.encode().translate(SWAP).decode() if mark == "," else text


def with_points(cells: Sequence[str], mark: str, unclear: Callable[[str], Exception]) -> list[str]:
    """One file's column with plain decimal points. 1,234 is read only if the file shows how."""
    text = _SPACE_GROUP.sub("", "\0".join(cells))
    for each, other in _OTHER.items():
        if each in text and (other in text or mark == other or each == ","):
            decimal = _DECIMAL[each].search(text)
            if not decimal and _THOUSANDS[each].search(text):
                text = text.replace(each, "")
                break
            doubt = not (decimal or _THOUSANDS[other].search(text)) and _EITHER[each].search(text)
            if doubt and (other in text or mark == other):
                raise unclear(doubt[0])
    return text.replace(",", ".").split("\0")
