"""What Calamine does not tell about a sheet: number formats, hidden rows, and the memory it would take.

Calamine allocates the whole rectangle around the filled cells, and aborts the process if it cannot.
"""

import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from xml.parsers import expat

from mcprun.job.errors import JobError, Place
from mcprun.job.rows.cells import BUILT_IN_FORMATS, changes_meaning

LARGEST_UNPACKED = 500_000_000  # bytes of a workbook, and characters of a sheet's shared text
MOST_CELLS = 20_000_000  # from A1 to a sheet's last filled row and column

Attributes = dict[str, str]

_TRUE = ("1", "true")


@dataclass
class Layout:
    """Rows and columns count from 1."""

    formats: dict[tuple[int, int], str] = field(default_factory=dict)  # those that change a number's meaning
    hidden: set[int] = field(default_factory=set)
    uncomputed: int | None = None  # the first row that has a formula without a value


class Package:
    """A workbook's XML."""

    def __init__(self, archive: zipfile.ZipFile, path: Path) -> None:
        if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
            problem = f"this workbook unpacks to over {LARGEST_UNPACKED // 10**6} MB; save its rows as CSV"
            raise JobError(Place(path), problem)
        self.path, self._archive = path, archive
        # Some programs write a part's name with backslashes, or in another case.
        self._parts = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
        if "xl/workbook.xml" not in self._parts:
            raise ValueError("it is in another format")
        book = self._tags("xl/workbook.xml")
        targets = {
            tag.get("Id"): tag.get("Target", "") for _, tag in self._tags("xl/_rels/workbook.xml.rels")
        }
        self._sheets = {
            tag["name"]: "xl/" + re.sub(r"^/?(xl/)?", "", targets[value])
            for name, tag in book
            for key, value in tag.items()
            if name == "sheet" and _local(key) == "id"
        }
        self.never_computed = any(tag.get("fullCalcOnLoad") in _TRUE for _, tag in book)
        self.formats = self._read_formats()
        self.lengths = self._read_lengths()

    def survey(self, sheet: str) -> Layout:
        survey = _Survey(self, sheet)
        self._parse(self._sheets[sheet], survey.start, survey.text, survey.end)
        return survey.layout

    def _read_formats(self) -> dict[str, str]:
        """The number format of each style that has one which matters."""
        codes, styles, within = dict(BUILT_IN_FORMATS), [], ""
        for name, tag in self._tags("xl/styles.xml"):
            if name in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
                within = name
            elif (within, name) == ("numFmts", "numFmt"):
                codes[tag["numFmtId"]] = tag.get("formatCode", "")
            elif (within, name) == ("cellXfs", "xf"):
                styles.append(tag.get("numFmtId", "0"))
        matter = {number: code for number, code in codes.items() if changes_meaning(code)}
        return {str(style): matter[number] for style, number in enumerate(styles) if number in matter}

    def _read_lengths(self) -> list[int]:
        """Of the shared strings. Calamine copies one for each cell that refers to it."""
        lengths = [0]

        def text(data: str) -> None:
            lengths[-1] += len(data)

        def end(tag: str) -> None:
            if _local(tag) == "si":
                lengths.append(0)

        self._parse("xl/sharedStrings.xml", None, text, end)
        return lengths

    def _tags(self, part: str) -> list[tuple[str, Attributes]]:
        tags: list[tuple[str, Attributes]] = []
        self._parse(part, lambda tag, attributes: tags.append((_local(tag), attributes)))
        return tags

    def _parse(
        self,
        part: str,
        start: Callable[[str, Attributes], None] | None,
        text: Callable[[str], None] | None = None,
        end: Callable[[str], None] | None = None,
    ) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler, parser.EndElementHandler = start, text, end
        if name := self._parts.get(part.lower()):
            with self._archive.open(name) as file:
                parser.ParseFile(file)


class _Survey:
    """One pass over a sheet, which keeps none of its values."""

    def __init__(self, package: Package, sheet: str) -> None:
        self.layout = Layout()
        self._package, self._sheet = package, sheet
        self._row = self._column = self._height = self._width = self._characters = 0
        self._cell: Attributes = {}
        self._tag = self._value = ""
        self._formula = False

    def start(self, tag: str, attributes: Attributes) -> None:
        self._tag = tag = _local(tag)
        if tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
            if attributes.get("hidden") in _TRUE:
                self.layout.hidden.add(self._row)
        elif tag == "c":
            self._cell, self._value, self._formula = attributes, "", False
            if reference := attributes.get("r"):
                letters = reference.rstrip("0123456789")
                self._row, self._column = int(reference[len(letters) :]), _column_number(letters)
            else:
                self._column += 1
        elif tag == "f":
            self._formula = True
        elif tag == "is" or (tag == "v" and "t" in self._cell and self._cell["t"] != "n"):
            self._reach()

    def text(self, data: str) -> None:
        if self._tag == "v":
            self._value = (self._value + data.strip())[:40]

    def end(self, tag: str) -> None:
        if _local(tag) != "c":
            return
        kind = self._cell.get("t")
        # In place of a result, openpyxl stores nothing and XlsxWriter a zero.
        stand_in = self._package.never_computed if self._value == "0" else not self._value and kind != "str"
        if self._formula and stand_in:
            self.layout.uncomputed = self.layout.uncomputed or self._row
        if self._value:
            if kind == "s":
                self._characters += self._package.lengths[int(self._value)]
            elif code := self._package.formats.get(self._cell.get("s", "0")):
                self.layout.formats[self._row, self._column] = code
            self._reach()

    def _reach(self) -> None:
        self._height, self._width = max(self._height, self._row), max(self._width, self._column)
        if self._height * self._width > MOST_CELLS:
            cell = self._cell.get("r", "this row")
            problem = (
                f"spans over {MOST_CELLS:,} cells with {cell}; clear stray cells, or save its rows as CSV"
            )
        elif self._characters > LARGEST_UNPACKED:
            problem = f"holds over {LARGEST_UNPACKED:,} characters; split it among several runs"
        else:
            return
        raise JobError(Place(self._package.path, self._row), f'the sheet "{self._sheet}" {problem}')


def _local(name: str) -> str:
    return name.rpartition(":")[2]


@lru_cache(1024)
def _column_number(letters: str) -> int:
    return sum((int(letter, 36) - 9) * 26**power for power, letter in enumerate(reversed(letters[:7])))
