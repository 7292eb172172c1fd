"""Reading the rows and fields of a text in JSON, CSV or Markdown, so that a number's place in them is known.

The readers keep each value's span, and accept a text that is cut short or has prose around its tables.
"""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter

from propcache import cached_property

from mcprun.checks.grounding.labels import CURRENCY_CODES
from mcprun.checks.grounding.vocabulary import (
    Dimension,
    currencies,
    dimension,
    may_be_a_count,
    written_dimension,
)

# Escapes are already undone, so a quote ends a string only if JSON's punctuation follows it.
_STRING = r'"[^"]*+(?:"(?![ ]*+(?:[,:\]}\r\n]|$))[^"]*+){0,40}+"|' + r"'[^'\n]*+'"
_JSON = re.compile(rf"({_STRING})(\s*+:)?|[{{}}\[\]]|-?\d[\d.eE+-]*+|null")
_JSON_START = re.compile(r"""\{\s*+["']|\[\s*+[\["\d]""")
_CELLS = {mark: re.compile(rf'(?:^|[{mark}]) *+("[^"]*+"|[^{mark}]*+)') for mark in "|\t;,"}
_RULE = re.compile(r"[ |:+-]++\r?")
_AMOUNT = re.compile(
    rf"(?:up |down |(?:{CURRENCY_CODES}) ?)?[-+−($€£¥₹₩]{{0,3}}"
    r"\d[\d,. ']*+(?:[eE][-+]?\d++)?\W?[^\W\d]{0,3}\)?"
)
_ID = re.compile(
    r"(?:^|[_ ])(?:id|ID|Id|no|number|sku|(?<!last.)(?<!this.)year|rank)$|[a-z]I[dD]$|[编单]号$|年份"
)
_CODE = re.compile(r"\d\d?[A-H]")  # a class, a seat or a flat
_HEADER_KEYS = {"columns", "headers", "fields"}
_MAX_LABEL = 60  # characters
_START = attrgetter("start")
_MAX_BESIDE = 64  # amounts on each side of a cell that it is compared with


@dataclass(eq=False)
class Table:
    """Rows that have the same fields. A lone JSON object is a table of one row."""

    rows: list["Row"] = field(default_factory=list)
    columns: dict[str, list["Cell"]] = field(default_factory=dict)  # those that hold amounts
    labels: dict[str, list["Cell"]] = field(default_factory=dict)  # by their text in lower case
    blanks: set[str] = field(default_factory=set)  # fields with a value that is no amount and no label
    pages: frozenset["Table"] = frozenset()  # the tables that it is joined from, to which its rows belong
    _dimensions: dict[str, Dimension] = field(default_factory=dict)

    @classmethod
    def joined(cls, pages: Sequence["Table"]) -> "Table":
        """One table of all their rows, less those that were fetched again. The pages stay as they are."""
        table, seen = cls(pages=frozenset(pages)), set[Hashable]()
        for page in pages:
            contents = [row.content for row in page.rows]
            if seen.issuperset(contents):
                continue
            for row, content in zip(page.rows, contents, strict=True):
                # Two sales of the same amount are alike too, unless a name or an id tells them apart.
                if content not in seen or not row.has_its_own_label:
                    table._include(row)
            seen.update(contents)
        return table

    def _include(self, row: "Row") -> None:
        self.rows.append(row)
        for cell in row.amounts:
            self.columns.setdefault(cell.field, []).append(cell)
        for cell in row.labels:
            self.labels.setdefault(cell.text.lower(), []).append(cell)

    def holds(self, row: "Row") -> bool:
        return row.table is self or row.table in self.pages

    @cached_property
    def fields(self) -> frozenset[str]:
        labelled = (cell.field for row in self.rows for cell in row.labels)
        return frozenset((*self.columns, *self.blanks, *labelled))

    def labels_within(self, text: str) -> list[str]:
        """The labels that stand in a text, the longest first. A large table is not gone through."""
        if len(self.labels) <= len(text) * len(self._lengths):
            found = set(filter(text.__contains__, self.labels))
        else:
            pieces = (text[at : at + size] for size in self._lengths for at in range(len(text)))
            found = set(filter(self.labels.__contains__, pieces))
        return sorted(found, key=lambda label: (-len(label), self.labels[label][0].start))

    def dimension(self, name: str) -> Dimension:
        """What kind of number a field holds, if its name tells."""
        if name not in self._dimensions:
            kind, has_decimals = dimension(name), any("." in one.text for one in self.columns.get(name, ()))
            # "refunds" of 31.20 count nothing, and a "change" of 51 may well be no percentage.
            is_doubtful = kind == "count" if has_decimals else kind == "percent" and may_be_a_count(name)
            self._dimensions[name] = "" if is_doubtful else kind
        return self._dimensions[name]

    @cached_property
    def marks_its_money(self) -> bool:
        """Whether a field has a currency in its name or its cells, so that those with none hold no money."""
        return any(
            currencies(name) or written_dimension(cells[0].text) == "money"
            for name, cells in self.columns.items()
        )

    @cached_property
    def signed(self) -> set[str]:
        """The fields that are below zero in some row."""
        return {name for name, cells in self.columns.items() if any(cell.is_negative for cell in cells)}

    @cached_property
    def _lengths(self) -> set[int]:
        return set(map(len, self.labels))


@dataclass(eq=False, slots=True)
class Row:
    """One record, with the cells that name it."""

    table: Table
    list_key: str = ""  # of the JSON list that holds it; lists that start alike make one table
    labels: list["Cell"] = field(default_factory=list)
    amounts: list["Cell"] = field(default_factory=list)

    @property
    def content(self) -> Hashable:
        """What it has in common with the same row when that is fetched again."""
        return self.list_key, *[(cell.field, cell.text) for cell in self.labels + self.amounts]

    @property
    def has_its_own_label(self) -> bool:
        return any(len(self.table.labels[cell.text.lower()]) == 1 for cell in self.labels)


@dataclass(eq=False, slots=True)
class Cell:
    """One value, with its span in the text."""

    start: int
    end: int
    text: str
    field: str
    row: Row
    is_amount: bool

    @property
    def other_amounts(self) -> list["Cell"]:
        """The other amounts of its row. Of a record with thousands of keys, only the nearest."""
        amounts = self.row.amounts
        at = bisect_right(amounts, self.start, key=_START)
        return [one for one in amounts[max(at - _MAX_BESIDE, 0) : at + _MAX_BESIDE] if one is not self]

    @property
    def is_negative(self) -> bool:
        return self.is_amount and self.text[0] == "-"

    @property
    def dimension(self) -> Dimension:
        """What kind of number it holds, if a sign in it or its field's name tells."""
        return written_dimension(self.text) or self.row.table.dimension(self.field)


class Layout:
    """The tables of a text."""

    def __init__(self, text: str) -> None:
        self.tables: list[Table] = []
        self._text, self._cells = text, list[Cell]()
        if "\n" in text and text.lstrip()[:1] not in "{[":
            self._read_lines()
        if not self.tables and ("{" in text or "[" in text) and (start := _JSON_START.search(text)):
            self._read_json(len(text[: start.start()].rstrip("[ \n")))

    def cell_at(self, position: int) -> Cell | None:
        at = bisect_right(self._cells, position, key=_START)
        return self._cells[at - 1] if at and position < self._cells[at - 1].end else None

    def _add(self, row: Row, name: str, start: int, end: int) -> None:
        text = self._text[start:end].strip("\"' *`\r")
        is_amount = bool(_AMOUNT.fullmatch(text)) and not (_ID.search(name) or _CODE.fullmatch(text))
        cell = Cell(start, end, text, name, row, is_amount)
        self._cells.append(cell)
        if cell.is_amount:
            row.amounts.append(cell)
            row.table.columns.setdefault(name, []).append(cell)
        else:
            add_label(cell)

    def _read_json(self, start: int) -> None:
        tables: dict[tuple[int, str], Table] = {}
        stack: list[_Container] = []
        key, headers = "", list[str]()
        for token in _JSON.finditer(self._text, start):
            if token[0] in "{[":
                stack.append(_Container(key, token[0] == "["))
                key = ""
            elif token[0] in "}]":
                del stack[-1:]
                key = ""
            elif token[2]:
                key = token[1][1:-1]
            elif token[0] == "null":
                if stack and key and (row := stack[-1].row):
                    row.table.blanks.add(key)
            elif stack:
                inner, prefix = stack[-1], ""
                if len(stack) > 2 and stack[-3].is_list and stack[-2].row and not inner.is_list:
                    inner, prefix = stack[-2], f"{inner.key}."  # as in [{"name": "a", "totals": {"cost": 1}}]
                is_item = inner.is_list and (bool(inner.key) or len(stack) == 1)  # of a plain list
                if is_item and inner.key in _HEADER_KEYS:  # as in {"columns": ["a"], "rows": [[1]]}
                    headers[inner.size :] = [token[0].strip("\"'")]
                nth = headers[inner.size] if inner.size < len(headers) else f"#{inner.size + 1}"
                name = inner.key if is_item else nth if inner.is_list else prefix + key
                if inner.row is None or is_item:
                    list_key = stack[-2].key if len(stack) > 1 and stack[-2].is_list else ""
                    inner.row = Row(tables.setdefault((len(stack), name), Table()), list_key)
                    inner.row.table.rows.append(inner.row)
                    if inner.key and not is_item:  # as in {"North": {"revenue": 1}}
                        add_label(Cell(0, 0, inner.key, "", inner.row, False))
                inner.size += 1
                self._add(inner.row, name, *token.span())
        self.tables = list(tables.values())

    def _read_lines(self) -> None:
        lines = [line for line in re.finditer(r".+", self._text) if not _RULE.fullmatch(line[0])]
        for mark in filter(self._text.__contains__, _CELLS):
            for width, group in groupby((list(_split(line, mark)) for line in lines), len):
                header, *rows = group
                names = [self._text[start:end].strip('" *`\r') for start, end in header]
                if width > 1 and rows and all(_is_a_header(name, mark) for name in names):
                    self.tables.append(table := Table())
                    for spans in rows:
                        table.rows.append(row := Row(table))
                        for name, span in zip(names, spans, strict=True):
                            self._add(row, name, *span)
            if self.tables:
                return


@dataclass(slots=True)
class _Container:
    """A JSON object or list that is being read."""

    key: str
    is_list: bool
    row: Row | None = None
    size: int = 0


def add_label(cell: Cell) -> None:
    if 0 < len(cell.text) <= _MAX_LABEL:
        cell.row.labels.append(cell)
        cell.row.table.labels.setdefault(cell.text.lower(), []).append(cell)
    else:
        cell.row.table.blanks.add(cell.field)


def _split(line: re.Match[str], mark: str) -> Iterator[tuple[int, int]]:
    for cell in _CELLS[mark].finditer(line[0]):
        yield line.start() + cell.start(1), line.start() + cell.end(1)


def _is_a_header(name: str, mark: str) -> bool:
    """Lines of prose may also have as many commas as each other."""
    return mark in "|\t" or not (name[:1].isdigit() or name.count(" ") > 3 or ":" in name or "{" in name)
