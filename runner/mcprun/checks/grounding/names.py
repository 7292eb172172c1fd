"""Which of a table's labels a text names: as they are written, in other words, or in the other language."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from mcprun.checks.grounding import vocabulary
from mcprun.checks.grounding.glossary import is_translated, located_terms, romanized, terms
from mcprun.checks.grounding.tables import Table

_COMPARED = re.compile(
    r"(?:\b(?:than|from|vs\.?|versus|against|compared (?:to|with)|behind|ahead of|after|since|above|below"
    r"|(?:\d\S*|lead|edge|lift) over|beat(?:s|ing)?|unlike|not)(?: (?:the|at|in|for|that of))*"
    r"|[比较于未从由是]|领先|落后|超过|不[如及])(?:最.的)?[ *“\"`]*$"
)
_COMMON = re.compile(r".|[\d.]+|yes|no|true|false|none|null|all|total|other|new|up|down|on|in|ok|[合总]计")
_DATE = re.compile(r"\d{4}-(0[1-9]|1[0-2])(?:-(\d\d))?")
_QUARTER = re.compile(r"(?:(\d{4})[- ]?)?q([1-4])(?:[- ](\d{4}))?")
_MONTH = re.compile(rf"({'|'.join(vocabulary.MONTHS)}){vocabulary.MONTH_ENDING}|(?:\d{{4}}年)?(\d\d?)月")
_PARTS_OF_A_YEAR = [  # the words for each, and its first and last month
    *(
        (re.compile(f"q{n}|第?[{n}{'一二三四'[n - 1]}]季度|{nth}[ -]quarter"), 3 * n - 2, 3 * n)
        for n, nth in enumerate(("first", "second", "third", "fourth"), 1)
    ),
    (re.compile("h1|上半年|first[ -]half"), 1, 6),
    (re.compile("h2|下半年|second[ -]half"), 7, 12),
]
_WORD_START, _WORD_END = re.compile(r"(?<![a-z\d])"), re.compile(r"(?:e?s)?(?![a-z\d])")
_MAX_SHARING = 30  # labels with one term; a commoner term names none of them


class Mention(NamedTuple):
    """A label in a text."""

    is_subject: bool  # the text surely speaks of it, and does not only compare with it
    is_compared: bool
    is_literal: bool
    is_partial: bool


class Names:
    """The ways in which the labels of one table may be said."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.dates = {label: date for label in table.labels if (date := _date_in_words(label))}
        names = chain(table.columns, {cells[0].field for cells in table.labels.values()})
        self.field_terms = frozenset(chain.from_iterable(map(terms, names)))
        self._terms = {label: terms(label) - self.field_terms for label in table.labels.keys() - self.dates}
        self._by_term = defaultdict(list)
        for label, own in self._terms.items():
            for term in own | {sound for sound, _ in romanized(label)}:
                self._by_term[term].append(label)

    def within(self, text: str) -> dict[str, Mention]:
        """The labels that a text names, those that it spells out first."""
        written, text = text, text.lower()
        found, rest = {}, text
        for label in self._table.labels_within(text):
            at = rest.find(label)
            while at >= 0 and label.isascii() and not _is_a_word(rest, at, at + len(label)):
                at = rest.find(label, at + 1)
            if at >= 0:
                found[label] = _mention(text, at, is_sure=not _COMMON.fullmatch(label), is_literal=True)
                # "North East" must not name "North" too.
                rest = rest[:at] + "\0" * len(label) + rest[at + len(label) :]
        for label, date in self.dates.items():
            if said := date.search(text):
                found.setdefault(label, _mention(text, said.start(), is_sure=said[0] != "may"))
        for label, at, term in self._in_other_words(rest):
            if not term or label.isascii() != text[at].isascii():
                is_sure = True
            else:  # a part of a name in its own language may as well be an ordinary word
                is_sure = not is_translated(term) and (
                    written[at : at + 1].isupper() or text.endswith("the ", 0, at)
                )
            found.setdefault(label, _mention(text, at, is_sure=is_sure, is_partial=bool(term)))
        return found

    def together(self, text: str) -> Iterator[list[str]]:
        """The labels that a text names at once: by a term that they share, or as the months of a quarter."""
        for term in sorted(terms(text)):
            if 1 < len(labels := self._by_term.get(term, [])) <= _MAX_SHARING:
                yield labels
        months = {label: month for label in self.dates if (month := _month_of(label))}
        for words, first, last in _PARTS_OF_A_YEAR if months else ():
            if words.search(text.lower()):
                yield [label for label, month in months.items() if first <= month <= last]

    def would_be_recognized(self, label: str, text: str) -> bool:
        """Whether a text in this one's language that spoke of a label would be seen to name it."""
        return (
            label in self.dates
            or label.isascii() == text.isascii()
            or all(map(is_translated, self._terms[label] or [""]))
        )

    def _in_other_words(self, text: str) -> Iterator[tuple[str, int, str]]:
        """The labels whose terms are all in the text, and each that has a unique one there, with it."""
        said = dict(reversed([*located_terms(text), *romanized(text)]))
        shared = {
            term: labels for term in said if 0 < len(labels := self._by_term.get(term, [])) <= _MAX_SHARING
        }
        whole = [
            label
            for label in dict.fromkeys(chain.from_iterable(shared.values()))
            if (own := self._terms[label]) and own <= said.keys()
            if all(digits in text for digits in re.findall(r"\d+", label))
        ]
        for label in whole:
            own = self._terms[label]
            if not any(own <= self._terms[other] for other in whole if other != label):
                yield label, min(said[term] for term in own), ""
        covered = frozenset(chain.from_iterable(self._terms[label] for label in whole))
        for term, (label, *others) in shared.items():
            if not others and term not in covered:
                yield label, said[term], term


names_of = lru_cache(16)(Names)


def is_compared(text: str, at: int) -> bool:
    """Whether what starts here follows a word such as "than" or "from"."""
    return bool(_COMPARED.search(text, max(at - 20, 0), at))


def _mention(
    text: str, at: int, *, is_sure: bool, is_literal: bool = False, is_partial: bool = False
) -> Mention:
    compared = is_compared(text, at)
    return Mention(is_sure and not compared, compared, is_literal, is_partial)


def _is_a_word(text: str, start: int, end: int) -> bool:
    return bool(_WORD_START.match(text, start) and _WORD_END.match(text, end))


def _month_of(label: str) -> int | None:
    if date := _DATE.match(label):
        return int(date[1])
    if (named := _MONTH.fullmatch(label)) and int(named[2] or 1) in range(1, 13):
        return int(named[2] or vocabulary.MONTHS.index(named[1]) + 1)
    return None


@lru_cache(512)
def _date_in_words(label: str) -> re.Pattern[str] | None:
    if quarter := _QUARTER.fullmatch(label):
        n, year = int(quarter[2]), quarter[1] or quarter[3]
        words = _PARTS_OF_A_YEAR[n - 1][0].pattern
        other_year = rf"(?!{year})\d{{4}}" if year else "(?!)"
        return re.compile(
            rf"(?<!{other_year}.)(?<!{other_year}..)(?<!{other_year}...)(?:{words})(?! {other_year})"
        )
    if not (month := _month_of(label)):
        return None
    date = _DATE.match(label)
    name = vocabulary.MONTHS[month - 1] + vocabulary.MONTH_ENDING
    if not (date and date[2]):
        return re.compile(rf"\b{name}|(?<!\d){month} ?月")
    day = int(date[2])
    in_chinese = rf"(?:(?<!\d){month} ?月 ?|(?<![\d月])(?<!月 )){day} ?[日号]"
    return re.compile(rf"\b{name}\S* {day}(?!\d)|\b{day}\w* (?:of )?{name}|{in_chinese}")
