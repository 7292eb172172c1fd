"""Looking up the numbers of source texts by value, and parsing only the texts that may hold one."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from operator import attrgetter

from propcache import cached_property

from mcprun.checks.grounding import figure_matching
from mcprun.checks.grounding.claims import Claim
from mcprun.checks.grounding.evidence import MAX_CHANCE, Match, Neighbours
from mcprun.checks.grounding.figure_matching import FigureQuery, NumberKind
from mcprun.checks.grounding.numbers import ParsedText
from mcprun.checks.grounding.pages import Origin, Pages
from mcprun.checks.grounding.tables import Row, Table

# These bounds keep the time linear.
MAX_CANDIDATES = 500  # matches of one figure that are weighed
MAX_COMPARED = 40  # fitting matches whose surroundings are compared

_MAX_CACHED = 20_000  # characters of a text whose numbers are kept for other cases
_OTHER_NUMERALS = re.compile(r"[０-９]|[十百千万萬亿億]零?\d")
_VALUE = attrgetter("value")


class NumberIndex:
    """The numbers of some texts, by kind and in order of value."""

    def __init__(self, texts: Iterable[ParsedText], words: bool = False) -> None:
        self._texts = list(texts)
        self._entries: dict[NumberKind, list[Match]] = defaultdict(list)
        self._spelled: dict[str, list[Match]] = defaultdict(list)
        for text in self._texts:
            for kind, number in figure_matching.source_numbers(text, words=words):
                for value in number.values:
                    self._entries[kind].append(Match(value, number, text, None, 0))
                cell = text.layout.cell_at(number.start) if self.powers and not number.power else None
                if cell and (power := figure_matching.field_power(cell.field)):
                    self._entries[kind].append(Match(number.values[0].scaleb(power), number, text, None, 0))
                if number.unlikely:
                    self._entries["unlikely"].append(Match(number.unlikely, number, text, None, 0))
                if number.digits[-4:-3] in (".", ",") and not number.power:
                    self._spelled[number.digits].append(Match(number.values[0], number, text, None, 0))
        for entries in self._entries.values():
            entries.sort(key=_VALUE)
        self.size = sum(map(len, self._entries.values()))

    @cached_property
    def powers(self) -> set[int]:
        return {n for text in self._texts for n in figure_matching.declared_powers(text, source=True)}

    def find(self, query: FigureQuery) -> list[Match]:
        if query.spelled:
            return self._spelled.get(query.spelled, [])[:MAX_CANDIDATES]
        found: list[Match] = []
        for kind in query.kinds:
            entries = self._entries.get(kind, [])
            start = bisect_left(entries, query.low, key=_VALUE)
            end = bisect_right(entries, query.high, key=_VALUE)
            found += entries[start : min(end, start + MAX_CANDIDATES)]
        return found

    def in_named_rows(self, query: FigureQuery, claim: Claim, found: list[Match]) -> list[Match]:
        """Where many rows have the value, its matches in those that its clause or sentence names."""
        if len(found) <= MAX_COMPARED or query.spelled or not (cell := found[-1].cell):
            return []
        table = cell.row.table
        subjects = claim.subjects(table, claim.clause) or claim.subjects(table, claim.sentence)
        named = (table.labels[label] for label in subjects)
        entries = (
            entry for cells in named if len(cells) == 1 for entry in self._by_row.get(cells[0].row, ())
        )
        return [
            match for kind, match in entries if kind in query.kinds and query.low <= match.value <= query.high
        ]

    @cached_property
    def _by_row(self) -> dict[Row, list[tuple[NumberKind, Match]]]:
        rows = defaultdict(list)
        for kind, matches in self._entries.items():
            for match in matches:
                if cell := match.cell:
                    rows[cell.row].append((kind, match))
        return rows

    def count_near(self, query: FigureQuery, value: Decimal) -> int:
        """How many numbers lie within half of a value, less those that are the very figure."""
        low, high, size = value / 2, value * 3 / 2, 0
        for kind in query.kinds:
            if entries := self._entries.get(kind):
                size += bisect_right(entries, high, key=_VALUE) - bisect_left(entries, low, key=_VALUE)
        return size - len(self.find(query)) if query.low == query.high else size


# The cases of a task often share a text, such as a system prompt or a table of rates.
_cached_text, _cached_index = lru_cache(32)(ParsedText), lru_cache(32)(NumberIndex)
# These are only for prompts, since large results seldom recur.
_cached_large_text, _cached_large_index = lru_cache(4)(ParsedText), lru_cache(4)(NumberIndex)


class SourceTexts:
    """The numbers of some texts. To save time, a text is parsed only if it has a figure's digits."""

    def __init__(
        self, texts: dict[Origin, str], excluded: frozenset[Decimal] = frozenset(), *, prompts: bool = False
    ) -> None:
        self._texts, self._excluded, self._are_prompts = texts, excluded, prompts
        self._read: dict[Origin, NumberIndex] = {}
        self._parsed: dict[Origin, ParsedText] = {}
        self._digits = [_ungrouped(text) for text in texts.values()]
        self.pages = Pages({} if prompts else texts, self.parsed)

    def holding(self, claim: Claim) -> list[Origin]:
        """The texts that may hold the figure. One that has been parsed is not scanned for each figure."""
        may_be_a_word = self._are_prompts and claim.bounds[0] <= figure_matching.MAX_IN_WORDS
        shared, starts = _leading_digits(*claim.bounds)

        def is_in(digits: bytes) -> bool:
            at = digits.find(shared)  # one search rules out most texts
            return at >= 0 and any(digits.find(start, at) >= 0 for start in starts)

        return [
            at
            for at, digits in zip(self._texts, self._digits, strict=True)
            if at in self._read or digits is None or may_be_a_word or is_in(digits)
        ]

    def matches(
        self, texts: list[Origin], query: FigureQuery, claim: Claim
    ) -> Iterator[tuple[Match, Neighbours]]:
        """Each number in these texts that answers the query, with its neighbours in its table's texts."""
        neighbours: dict[Table | Origin, Neighbours] = {}
        for at in texts:
            index = self._index(at)
            if not (found := index.find(query)) or (query.power and not self._declares(at, query.power)):
                continue
            for one in index.in_named_rows(query, claim, found) or found:
                if self._excluded and not self._excluded.isdisjoint(one.number.readings):
                    continue
                table = self.pages.table_for(claim, cell.row) if (cell := one.cell) else None
                scope = table if table and table.pages else at
                if scope not in neighbours:
                    neighbours[scope] = self._neighbours(scope, query, claim, found[0].value)
                yield Match(one.value, one.number, one.text, *at, table), neighbours[scope]

    def parsed(self, at: Origin) -> ParsedText:
        if at not in self._parsed:
            text, for_large = self._texts[at], _cached_large_text if self._are_prompts else ParsedText
            self._parsed[at] = (_cached_text if len(text) <= _MAX_CACHED else for_large)(text)
        return self._parsed[at]

    def _neighbours(
        self, scope: Table | Origin, query: FigureQuery, claim: Claim, value: Decimal
    ) -> Neighbours:
        """The chance of a match, from how densely other numbers lie around it in one text or in all pages."""
        (low, high), figure = claim.bounds, claim.number.values[0]
        width = float((high - low) / figure) if figure else 0
        numbers = (
            sum(map(len, scope.columns.values())) if isinstance(scope, Table) else self._index(scope).size
        )
        if width * numbers <= MAX_CHANCE:
            return Neighbours()  # it is too precise to match by chance, however they lie
        texts = self.pages.origins(scope) if isinstance(scope, Table) else [scope]
        size = sum(self._index(at).count_near(query, value) for at in texts) - (query.low != query.high)
        return Neighbours(size, size * width) if size > 0 else Neighbours()

    def _declares(self, at: Origin, power: int) -> bool:
        """Whether the text gives its numbers this scale. The prompt around a large result may do so too."""
        around = (other for other in self._texts if self._are_prompts and other[0] == at[0])
        return any(power in self._index(one).powers for one in chain([at], around))

    def _index(self, at: Origin) -> NumberIndex:
        if at not in self._read:
            for_large = _cached_large_index if self._are_prompts else NumberIndex
            make = _cached_index if len(self._texts[at]) <= _MAX_CACHED else for_large
            self._read[at] = make((self.parsed(at),), self._are_prompts)
        return self._read[at]


def _ungrouped(text: str) -> bytes | None:
    """The text without the marks between digits, or None if it may write a number in another way."""
    has_escapes = "\\" in text and "\\u" in text  # one character is found many times as fast as two
    if has_escapes or (not text.isascii() and _OTHER_NUMERALS.search(text)):
        return None
    return text.encode("ascii", "replace").translate(None, b".,' ?")


@lru_cache(64)
def _leading_digits(low: Decimal, high: Decimal) -> tuple[bytes, list[bytes]]:
    """How a number from `low` to `high` may start, whatever its scale: what all ways share, and each one."""
    if low <= 0 or low.adjusted() != high.adjusted():
        return b"", [b""]
    first, last = (f"{end:e}".partition("e")[0].replace(".", "") for end in (low, high))
    first, last = first.ljust(len(last), "0"), last.ljust(len(first), "0")
    alike = next((n for n, digit in enumerate(first) if digit != last[n]), len(first))
    starts = range(int(first[: alike + 1]), int(last[: alike + 1]) + 1)
    return first[:alike].rstrip("0").encode(), [str(start).rstrip("0").encode() for start in starts]
