"""What an answer says of each of its figures: whose it is, what it measures, its sign and its currency."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property, lru_cache

from mcprun.checks.grounding import figure_matching, vocabulary
from mcprun.checks.grounding.numbers import Number, ParsedText
from mcprun.checks.grounding.tables import Row, Table

_SENTENCE_END = re.compile(r"[\n。！？}]|(?<!vs)[.!?](?= +[^\sa-z\d$])")
_SEPARATOR = re.compile(r"[,;)，；）、和而]|\b(?:and|while|but|whereas|against|vs|versus)\b")
_COMPARED = re.compile(
    r"(?:\b(?:than|from|vs\.?|versus|against|compared (?:to|with)|behind|ahead of|after|over|since"
    r"|unlike|not)|[比较于未从由]|领先|落后|超过) ?$"
)
_COMMON = re.compile(r".|[\d.]+|yes|no|true|false|none|null|all|total|other|new|up|down|on|in|ok|[合总]计")
_OTHER_FIGURE = re.compile(r"(?<![A-Za-z\d])\d++")
_DATE = re.compile(r"\d{4}-(0[1-9]|1[0-2])(?:-(\d\d))?")
_WORD_START, _WORD_END = re.compile(r"(?<![a-z\d])"), re.compile(r"(?:e?s)?(?![a-z\d])")
_WORD = re.compile(r"[a-z]{4,}")
_MONTH = re.compile(rf"({'|'.join(vocabulary.MONTHS)}){vocabulary.MONTH_ENDING}")
_REACH = 300  # characters on each side of a figure that are read; a bound keeps the time linear


class Answer:
    """A text whose figures are to be traced, and the question that it answers."""

    def __init__(self, text: ParsedText, question: str) -> None:
        self.text, self.question, self.numbers = text, question, text.numbers()

    @cached_property
    def sentence_ends(self) -> list[int]:
        return [0, *(end.end() for end in _SENTENCE_END.finditer(self.text.plain)), len(self.text.plain)]

    @cached_property
    def clause_ends(self) -> list[int]:
        """A clause ends at the first separator after a figure, so "A and B made 1" is one clause."""
        limits = [number.start for number in self.numbers[1:]] + [len(self.text.plain)]
        gaps = zip(self.numbers, limits, strict=False)
        cuts = (_SEPARATOR.search(self.text.plain, number.end, limit) for number, limit in gaps)
        return sorted([*self.sentence_ends, *(cut.end() for cut in cuts if cut)])


class Claim:
    """One figure with the words around it. Each part is read only when it is needed."""

    def __init__(self, answer: Answer, number: Number) -> None:
        self.answer, self.number, self._plain = answer, number, answer.text.plain
        self.row_beside: Row | None = None  # that of a neighbouring figure in its sentence
        self._named: dict[tuple[Table, str], dict[str, bool]] = {}

    @cached_property
    def bounds(self) -> tuple[Decimal, Decimal]:
        return figure_matching.bounds(self.answer.text, self.number)

    @cached_property
    def header(self) -> str | None:
        """The header above it, if it stands in a Markdown table."""
        cell = self.answer.text.layout.cell_at(self.number.start) if "|" in self._plain else None
        return cell.field if cell else None

    @cached_property
    def sentence(self) -> str:
        return self._plain[slice(*self._span(self.answer.sentence_ends))]

    @cached_property
    def clause(self) -> str:
        ends = self.answer.clause_ends if self.header is None else self.answer.sentence_ends
        return self._plain[slice(*self._span(ends))]

    @cached_property
    def phrase(self) -> str:
        """The words that say what it measures: its header, or its clause up to the figures beside it."""
        if self.header is not None:
            return self.header
        start, end = self._span(self.answer.clause_ends)
        before = _OTHER_FIGURE.split(self._plain[start : self.number.start])[-1]
        return f"{before} {_OTHER_FIGURE.split(self._plain[self.number.end : end])[0].partition('(')[0]}"

    @cached_property
    def period(self) -> tuple[int, ...]:
        """The time that it is said of, in its header or in the words that lead up to it."""
        if self.header is not None:
            return vocabulary.period(self.header)
        return vocabulary.period(self._lead_in) if self.leads_its_clause else ()

    @cached_property
    def leads_its_clause(self) -> bool:
        """Whether it is the first figure of its clause, and not one that the clause compares with."""
        start = self.number.start - len(self._lead_in)
        is_first = not any(start <= one.start < self.number.start for one in self.answer.numbers)
        return is_first and not _is_compared(self._lead_in.lower(), len(self._lead_in))

    @cached_property
    def _lead_in(self) -> str:
        return self._plain[self._span(self.answer.clause_ends)[0] : self.number.start]

    @cached_property
    def unit(self) -> str:
        """Its number's unit, or money where a word such as 元 or "dollars" follows it."""
        return self.number.unit or ("money" if self.currencies else "")

    @cached_property
    def noun(self) -> str:
        return "" if self.number.unit else vocabulary.counted(self._plain, self.number.end)

    @cached_property
    def direction(self) -> int:
        return vocabulary.direction(self._plain, self.number.start, self.number.end)

    @cached_property
    def comparison(self) -> int:
        """Which way it goes, if it is a difference."""
        return self.direction or vocabulary.comparison(self._plain, self.number.start, self.number.end)

    @cached_property
    def currencies(self) -> frozenset[str]:
        mark = vocabulary.currency_mark(self._plain, self.number.start, self.number.end)
        # In Chinese prose a bare 元 is also said of dollars and yen.
        return vocabulary.currencies("$ ¥" if mark.strip() == "元" else mark)

    def named(self, table: Table, text: str) -> dict[str, bool]:
        """The table's labels in a text, each with whether it is a subject rather than a comparison."""
        if (table, text) not in self._named:
            self._named[table, text] = dict(_labels_in(text.lower(), table, is_near=text == self.clause))
        return self._named[table, text]

    def compared(self, table: Table) -> set[str]:
        """The labels that its sentence names after a word such as "than" or "from"."""
        text = self.sentence.lower()
        places = ((label, text.find(label)) for label in self.named(table, self.sentence))
        return {label for label, at in places if at > 0 and _is_compared(text, at)}

    def contexts(self) -> Iterator[str]:
        """Where its row may be named, the nearest first."""
        yield self.clause
        yield self.sentence
        earlier = self._plain[max(self.number.start - _REACH, 0) : self.number.start]
        yield from reversed(_SENTENCE_END.split(earlier))
        yield self.answer.question[-_REACH:]

    def _span(self, ends: list[int]) -> tuple[int, int]:
        at, start = bisect_right(ends, self.number.start), self.number.start
        return max(ends[at - 1], start - _REACH), min(ends[at], start + _REACH)


def _labels_in(text: str, table: Table, *, is_near: bool) -> Iterator[tuple[str, bool]]:
    """A story moves from one time to the next, so a date in words is a subject only near a figure."""
    for label in table.dates:
        if (date := _date_in_words(label)) and (found := date.search(text)):
            yield label, is_near and found[0] != "may" and not _is_compared(text, found.start())
    if table.short_names:
        for word in _WORD.findall(text):
            if label := table.short_names.get(word, ""):
                yield label, False
    for label in table.labels_within(text):
        at = text.find(label)
        while at >= 0 and label.isascii() and not _is_a_word(text, at, at + len(label)):
            at = text.find(label, at + 1)
        if at >= 0:
            yield label, not (_COMMON.fullmatch(label) or _is_compared(text, at))
            text = f"{text[:at]}\0{text[at + len(label) :]}"  # so that "North East" does not name "North"


def _is_compared(text: str, at: int) -> bool:
    return bool(_COMPARED.search(text, max(at - 15, 0), at))


def _is_a_word(text: str, start: int, end: int) -> bool:
    return bool(_WORD_START.match(text, start) and _WORD_END.match(text, end))


@lru_cache(512)
def _date_in_words(label: str) -> re.Pattern[str] | None:
    if date := _DATE.match(label):
        month = int(date[1])
    elif named := _MONTH.fullmatch(label):
        month = vocabulary.MONTHS.index(named[1]) + 1
    else:
        return None
    name = vocabulary.MONTHS[month - 1] + vocabulary.MONTH_ENDING
    if not (date and date[2]):
        return re.compile(rf"\b{name}|(?<!\d){month} ?月")
    day = int(date[2])
    return re.compile(rf"\b{name}\S* {day}(?!\d)|\b{day}\w* (?:of )?{name}|(?<!\d){day} ?[日号]")
