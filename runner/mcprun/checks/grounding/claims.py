"""What an answer says of each of its figures: whose it is, what it measures, its sign and its currency."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, pairwise
from operator import attrgetter

from propcache import cached_property

from mcprun.checks.grounding import directions, figure_matching, vocabulary
from mcprun.checks.grounding.glossary import terms
from mcprun.checks.grounding.names import Mention, is_compared, names_of
from mcprun.checks.grounding.numbers import Number, ParsedText
from mcprun.checks.grounding.tables import Cell, Row, Table

_SENTENCE_END = re.compile(r"[\n。！？}]|(?<!vs)[.!?](?= +[^\sa-z\d$])")
_SEPARATOR = re.compile(r"[,;)，；）、和而]|\b(?:and|while|but|whereas|against|vs|versus)\b")
_CHINESE = re.compile("[一-鿿]")
_OTHER_FIGURE = re.compile(r"(?<![A-Za-z\d])\d++")
_LEADS_ON = re.compile(r" (?:with|at|on|for|from|to) ")  # to the next figure
_TURNS = re.compile(  # words with which a clause may turn to another row, without naming it
    r"\b(?:\w+[^r ]est|most|least|worst|top|peak\w*|next|previous|following|before|earlier|later|last"
    r"|first|second|then|other|another|else\w*|rang\w+|low|high|ago|compar\w+)\b"
    r"|最.|[另则]|其[他余次]|[次前上下去][一日天周月年]|第[一二三]|随后|之[前后]|相比",
    re.IGNORECASE,
)
_HEADING = re.compile(r"^(?:#.*|\*\*.*\*\*)$", re.MULTILINE)
_INTRODUCTION = re.compile(rf"{_HEADING.pattern}|^.*[:：][* ]*$", re.MULTILINE)
_AGAINST = re.compile(r"\b(?:vs|versus|against)$")
_CONTRAST = re.compile(r"(?:while|whereas|vs|versus|against|[而；;])$")
_NAME = re.compile(r"\b[A-Z][a-z]")
_REFERS_BACK = re.compile(
    r"\b(?:[Ii]ts?|[Tt]hat|[Tt]hey|[Tt]heir)\b|[该它]|其(?![他余中次])|当[天日周月季年]"
)
_NO_SUBJECT = re.compile(r" +(?:Only|Just) ")
_TIME_AFTER = re.compile(r"[^\d,.;]{0,20}? (?:in|for|during) (\w+)")
_MAX_WORDS, _MAX_CHARACTERS = 4, 6  # between two figures of one row
_MAX_ACRONYM = 3  # letters of a name, such as iOS, that stays as it is among translated ones
_MAX_QUESTION = 2000  # characters
_REACH = 300  # characters on each side of a figure that are read; a bound keeps the time linear
_REACH_IN_A_TABLE = 2000  # a wide row has its name far from its last cells


class Answer:
    """A text whose figures are to be traced, and the question that it answers."""

    def __init__(self, text: ParsedText, question: str) -> None:
        self.text, self.question, self.numbers = text, question[-_MAX_QUESTION:], text.numbers()
        self._named: dict[tuple[Table, str], dict[str, Mention]] = {}
        self._kept: dict[Table, set[str]] = {}

    def named(self, table: Table, text: str) -> dict[str, Mention]:
        if (table, text) not in self._named:
            named = names_of(table).within(text).items()
            untranslated = self._untranslated(table)
            self._named[table, text] = {
                label: one
                for label, one in named
                if one.is_literal or table.labels[label][0].field not in untranslated
            }
        return self._named[table, text]

    def _untranslated(self, table: Table) -> set[str]:
        """The fields whose English labels it gives as they are, though it is in Chinese."""
        if table not in self._kept:
            text = self.text.plain[:_REACH]
            named = (
                () if text.isascii() or not _CHINESE.search(text) else names_of(table).within(text).items()
            )
            kept = (label for label, one in named if one.is_literal and one.is_subject and label.isascii())
            self._kept[table] = {table.labels[label][0].field for label in kept if len(label) > _MAX_ACRONYM}
        return self._kept[table]

    def heading_above(self, position: int) -> list[str]:
        """The last heading that starts before a position, if there is one."""
        at = bisect_left(self._headings, position, key=re.Match.start)
        return [self._headings[at - 1][0][:_REACH]] if at else []

    @cached_property
    def _headings(self) -> list[re.Match[str]]:
        return list(_HEADING.finditer(self.text.plain))

    @cached_property
    def sentence_ends(self) -> list[int]:
        return [0, *(end.end() for end in _SENTENCE_END.finditer(self.text.plain)), len(self.text.plain)]

    @cached_property
    def clause_ends(self) -> list[int]:
        """A clause ends at the first separator after a figure, so "A and B made 1" is one clause."""
        limits = [number.start for number in self.numbers[1:]] + [len(self.text.plain)]
        gaps = zip(self.numbers, limits, strict=False)
        ends = self.sentence_ends
        spans = ((one.end, min(limit, ends[bisect_left(ends, one.end)])) for one, limit in gaps)
        cuts = (_SEPARATOR.search(self.text.plain, *span) for span in spans)
        return sorted([*self.sentence_ends, *(cut.end() for cut in cuts if cut)])


class Claim:
    """One figure with the words around it. Each part is read only when it is needed."""

    def __init__(self, answer: Answer, number: Number) -> None:
        self.answer, self.number, self._plain = answer, number, answer.text.plain
        self.beside: list[Cell] = []  # the sources of the other figures of its sentence
        self.perhaps_beside: list[Cell] = []  # their matches that may be chance
        self.row: Row | None = None  # what those that it goes on from, or that go on from it, are mostly of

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
    def text_so_far(self) -> str:
        """The headings above it, and its sentence as far as the end of its clause."""
        start = self._span(self.answer.sentence_ends)[0]
        headings = _INTRODUCTION.findall(self._plain, max(start - _REACH, 0), start)
        return " ".join([*headings, self._plain[start : self._span(self.answer.clause_ends)[1]]])

    @cached_property
    def phrase(self) -> str:
        """The words that say what it measures: its header, or its clause up to the figures beside it."""
        if self.header is not None:
            return self.header
        after = self._plain[self.number.end : self._span(self.answer.clause_ends)[1]]
        own, *others = _OTHER_FIGURE.split(after)
        return f"{self.words_before} {(_LEADS_ON.split(own)[0] if others else own).partition('(')[0]}"

    @cached_property
    def words_before(self) -> str:
        """Those of its clause, since the last figure."""
        return _OTHER_FIGURE.split(self._lead_in)[-1]

    @cached_property
    def period(self) -> tuple[int, ...]:
        """The time that it is said of: in its header, right after it, or in the words that lead up to it."""
        if self.header is not None:
            return vocabulary.period(self.header)
        after = _TIME_AFTER.match(self._plain, self.number.end)
        leads = [self._lead_in, *self.earlier_clauses[-1:]] if self.leads_its_clause else []
        return next(filter(None, map(vocabulary.period, [after[1] if after else "", *leads])), ())

    @cached_property
    def leads_its_clause(self) -> bool:
        """Whether it is the first figure of its clause, and not one that the clause compares with."""
        start = self.number.start - len(self._lead_in)
        at = bisect_left(self.answer.numbers, start, key=attrgetter("start"))
        is_first = all(one.start >= self.number.start for one in self.answer.numbers[at : at + 1])
        return is_first and not is_compared(self._lead_in.lower(), len(self._lead_in))

    @cached_property
    def is_preceded(self) -> bool:
        """Whether its clause continues another, or another figure stands before it there."""
        return bool(self.earlier_clauses) or self.words_before != self._lead_in

    def may_turn(self, field: str = "") -> bool:
        """Whether it may be of a row that is not named, as in "the next day" or "the largest"."""
        start, end = self._span(self.answer.clause_ends)
        if _CONTRAST.search(self._plain, max(start - 8, 0), start) and not _REFERS_BACK.search(self._lead_in):
            return True
        return any(word.lower() not in field.lower() for word in _TURNS.findall(self._plain, start, end))

    @cached_property
    def goes_on(self) -> bool:
        """Whether it is of the same row as the figure before: the words between leave no room for a name."""
        words = self.words_before.strip(" ,，、*为是约达有了")
        is_short = len(words.split()) <= _MAX_WORDS if words.isascii() else len(words) <= _MAX_CHARACTERS
        return self.is_preceded and is_short and not self.may_turn() and not _NAME.search(words, 1)

    @cached_property
    def is_followed(self) -> bool:
        """Whether another figure stands after it in its sentence."""
        return bool(
            _OTHER_FIGURE.search(self._plain, self.number.end, self._span(self.answer.sentence_ends)[1])
        )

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
    def digits(self) -> int:
        """How many significant digits it has."""
        digits = re.sub(r"\D", "", self.number.digits).lstrip("0")
        return len(digits if "." in self.number.digits else digits.rstrip("0"))

    @cached_property
    def is_a_count(self) -> bool:
        return vocabulary.has_a_counter(self._plain, self.number.end)

    @cached_property
    def direction(self) -> int:
        return directions.direction(self._plain, self.number.start, self.number.end)

    @cached_property
    def comparison(self) -> int:
        """Which way it goes, if it is a difference."""
        return self.direction or directions.comparison(self._plain, self.number.start, self.number.end)

    @cached_property
    def compared_words(self) -> str:
        """What its clause compares it with, as after "than" or 比."""
        return directions.compared_words(self.clause)

    @property
    def compared_terms(self) -> frozenset[str]:
        return terms(self.compared_words)

    @cached_property
    def currencies(self) -> frozenset[str]:
        mark = vocabulary.currency_mark(self._plain, self.number.start, self.number.end)
        # In Chinese prose a bare 元 is also said of dollars and yen.
        return vocabulary.currencies("$ ¥" if mark.strip() == "元" else mark)

    def named(self, table: Table, text: str) -> dict[str, Mention]:
        """The table's labels in a text."""
        return self.answer.named(table, text)

    def subjects(self, table: Table, text: str) -> list[str]:
        """The table's labels that a text speaks of."""
        return [label for label, mention in self.named(table, text).items() if mention.is_subject]

    def compared(self, table: Table) -> set[str]:
        """The labels that its sentence names after a word such as "than" or "from"."""
        named = chain(self.named(table, self.sentence).items(), self.named(table, self.clause).items())
        return {label for label, mention in named if mention.is_compared}

    def is_given(self, row: Row, field: str) -> bool:
        """Whether another figure of its sentence stands for this cell, so that this one does not."""
        return any(cell.row is row and cell.field == field for cell in self.beside)

    @cached_property
    def earlier_clauses(self) -> list[str]:
        """Those whose subject it may share, the nearest first. "Its" reaches one sentence back."""
        ends, sentences = self.answer.clause_ends, self.answer.sentence_ends
        (start, _), (own, end) = self._span(sentences), self._span(ends)
        opening = self._plain[start : self.number.start].split("\n")[-1]
        if start and (_REFERS_BACK.search(self._plain, start, end) or _NO_SUBJECT.fullmatch(opening)):
            start = max(sentences[bisect_left(sentences, start) - 1], start - _REACH)
        cuts = [start, *ends[bisect_right(ends, start) : bisect_right(ends, own)]]
        spans = pairwise(cuts) if self.header is None else ()
        # The row after "against" is only compared with.
        return [self._plain[a:b] for a, b in spans if a < b and not _AGAINST.search(self._plain, start, a)][
            ::-1
        ]

    def contexts(self) -> Iterator[str]:
        """Where its row may be named, the nearest first."""
        yield self.clause
        yield from filter(None, [self.header])
        yield from self.earlier_clauses
        yield self.sentence
        earlier = self._plain[max(self.number.start - _REACH, 0) : self.number.start]
        yield from reversed(_SENTENCE_END.split(earlier))
        yield from self.answer.heading_above(self.number.start)
        yield self.answer.question[-_REACH:]

    def _span(self, ends: list[int]) -> tuple[int, int]:
        at, start = bisect_right(ends, self.number.start), self.number.start
        reach = _REACH if self.header is None else _REACH_IN_A_TABLE
        return max(ends[at - 1], start - reach), min(ends[at], start + reach)
