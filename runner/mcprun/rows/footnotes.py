"""Telling the notes under a table from its last rows."""

import re
from collections.abc import Callable, Iterator

from mcprun.errors import JobError, SourceLocation

# The cells of each line. A blank line has none.
Records = Iterator[tuple[SourceLocation, list[str]]]

_SAMPLE = 200  # rows that show what a column holds
_NOTE = re.compile(
    r"(?i)[*†‡※©¹²³]|# |[(\[]\d[)\]] ?\D"
    r"|((foot)?notes?|(data )?sources?|n\.?b\.?|remarks?|legend|totals?|quelle|hinweis|stand|nota|fuente"
    r"|[备備附]?[注註]|[说說]明|(数据|资料|資料)?[来來]源|制表人?|单位|[合总]计) ?\d? ?[:：]"
    r"|(generated|exported|printed|prepared|created|updated|last updated) (on|by|at|from)\b"
)
_SENTENCE = re.compile(r"(\S+ +){3}\S+.*[.!]|.{5,}[。！]", re.DOTALL)
_PHRASE = re.compile(r"[^\W\d]{2}.* .*[^\W\d]{2}|[\u3040-\u9fff]{5}")
_CODE = re.compile(r"[!-~]*\d[!-~]*( [\d:]+)?")  # such as a number, an id or a date


def without_footnotes(records: Records, width: int, note: Callable[[str], None]) -> Records:
    """The rows of a table of this width. A line that may be either a row or a note is refused."""
    above: list[list[str]] = []
    first_note: tuple[SourceLocation, str] | None = None
    is_set_apart = False  # there has been a blank line since the last row
    for place, cells in records:
        if not cells:
            is_set_apart = True
            continue
        may_be_note = is_set_apart or len(cells) < width or (width > 1 and not (cells[0] and cells[1]))
        if may_be_note and (text := _lone_text(cells)):
            column = [row[cells.index(text)] for row in above if cells.index(text) < len(row)]
            is_note = _is_note(text, column) or (first_note and not _CODE.fullmatch(text))
            if is_note and is_set_apart and above:
                first_note = first_note or (place, text)
                continue
            if width > 2 and not cells[0] and _PHRASE.search(text) and above and all(row[0] for row in above):
                raise _unclear(place, text, "fill in its first cell")
            if width > 1 and len(cells) >= width and (is_note or is_set_apart) and not _is_row(text, above):
                fix = "remove the blank line above it" if is_set_apart else "fill in another of its cells"
                raise _unclear(place, text, fix)
        if first_note:
            raise _unclear(*first_note, "remove the blank line above it")
        is_set_apart = False
        if len(above) < _SAMPLE:
            above.append(cells)
        yield place, cells
    if first_note:
        note(f'{first_note[0]}: from "{first_note[1][:40]}" on, the lines are notes and not rows')


def _lone_text(cells: list[str]) -> str | None:
    """The only filled cell, or a label such as "Source:" that has one other beside it."""
    first, *others = filter(None, cells)
    is_label = len(others) == 1 and first.endswith((":", "：")) and _NOTE.fullmatch(first)
    return first if is_label or not others else None


def _is_note(text: str, column: list[str]) -> bool:
    """Whether the text reads as a note, and as nothing above it in its column does."""
    filled = list(filter(None, column))
    if _NOTE.match(text):
        return not any(map(_NOTE.match, filled))
    if _SENTENCE.fullmatch(text):
        return all(cell.count(" ") < 3 and not _SENTENCE.fullmatch(cell) for cell in filled)
    return bool(filled and _PHRASE.search(text)) and all(map(_CODE.fullmatch, filled))


def _is_row(text: str, above: list[list[str]]) -> bool:
    """Whether a line with only this text is plainly a row: the first, a code, or as sparse as another."""
    is_usual = not above or _CODE.fullmatch(text) or any(sum(map(bool, row)) == 1 for row in above)
    return bool(is_usual) and not (_NOTE.match(text) and not any(_NOTE.match(row[0]) for row in above))


def _unclear(place: SourceLocation, text: str, fix: str) -> JobError:
    return JobError(place, f'"{text[:40]}" may be a note or a row; remove it, or if it is a row, {fix}')
