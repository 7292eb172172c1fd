"""Tracing each figure in an answer to the tool result or the prompt that holds it."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from operator import itemgetter

from mcprun.agent.state import CaseState
from mcprun.agent.truncation import seen_spans
from mcprun.checks import figure_matching
from mcprun.checks.figure_matching import FigureQuery, NumberKind
from mcprun.checks.figures import Number, ParsedText
from mcprun.events import CheckReport, Prompt, ToolResult

_WORD = re.compile(r"[^\W\d_一-鿿]{3,}|[一-鿿]{2}|\d{3,}")
_MAX_CANDIDATES = 40  # equal sources whose surroundings are compared; a bound keeps the time linear
_NUMBER_PART = re.compile(r"(?:\d|[.,](?=\d)){1,40}")
_VALUE = itemgetter(0)
_UNGROUPED = str.maketrans("", "", ".,' ")


@dataclass(frozen=True, slots=True)
class Source:
    """Where in a case a figure comes from."""

    event: int | None  # its index in `state.events`; None for the system prompt or `allow`
    start: int  # its span in that event's text
    end: int


@dataclass(frozen=True, slots=True)
class TracedFigure:
    """A figure in a text, with its source if it has one."""

    start: int  # the figure's span in the text, with its currency sign, % or 万
    end: int
    source: Source | None


_Origin = tuple[int | None, int]  # a text's event, and where in that event's text it begins
_Entry = tuple[Decimal, Number, ParsedText, _Origin]  # a value, its number, and that one's text


class _Index:
    """The numbers of some texts, by kind and in order of value."""

    def __init__(
        self, texts: Iterable[tuple[_Origin, str]], excluded: Collection[Decimal] = (), words: bool = False
    ) -> None:
        self._texts = [(event, ParsedText(text)) for event, text in texts]
        self._entries: dict[NumberKind, list[_Entry]] = defaultdict(list)
        self._spelled: dict[str, list[_Entry]] = defaultdict(list)
        for event, text in self._texts:
            for kind, number in figure_matching.source_numbers(text, words=words):
                if excluded and any(value in excluded for value in _values(number)):
                    continue
                for value in number.values:
                    self._entries[kind].append((value, number, text, event))
                if number.unlikely:
                    self._entries["unlikely"].append((number.unlikely, number, text, event))
                if number.digits[-4:-3] in (".", ",") and not number.power:
                    self._spelled[number.digits].append((number.values[0], number, text, event))
        for entries in self._entries.values():
            entries.sort(key=_VALUE)

    @cached_property
    def powers(self) -> set[int]:
        return {n for _, text in self._texts for n in figure_matching.declared_powers(text, source=True)}

    def find(self, query: FigureQuery) -> list[_Entry]:
        if query.spelled:
            return self._spelled.get(query.spelled, [])[:_MAX_CANDIDATES]
        found: list[_Entry] = []
        for kind in query.kinds:
            entries = self._entries.get(kind, [])
            start = bisect_left(entries, query.low, key=_VALUE)
            end = bisect_right(entries, query.high, key=_VALUE)
            found += entries[start : min(end, start + _MAX_CANDIDATES)]
        return found if found and (not query.power or query.power in self.powers) else []


class _Results:
    """The numbers of tool results. To save time, one is parsed only if it has a figure's digits."""

    def __init__(self, texts: dict[_Origin, str]) -> None:
        self._texts, self._read = texts, dict[_Origin, _Index]()
        # Other scripts, and escapes for them, have more queries to write a number.
        plain = {at: text for at, text in texts.items() if text.isascii() and "\\u" not in text}
        self._digits = {at: text.translate(_UNGROUPED) for at, text in plain.items()}

    def find(self, query: FigureQuery) -> list[_Entry]:
        starts, found = _leading_digits(query.low, query.high), list[_Entry]()
        for at, text in self._texts.items():
            if at not in self._digits or any(start in self._digits[at] for start in starts):
                if at not in self._read:
                    self._read[at] = _Index([(at, text)])
                found += self._read[at].find(query)
        return found[:_MAX_CANDIDATES]


def _leading_digits(low: Decimal, high: Decimal) -> list[str]:
    """Any number from `low` to `high` starts with one of these, whatever its scale."""
    if low <= 0 or low.adjusted() != high.adjusted():
        return [""]
    first, last = ("".join(map(str, end.as_tuple().digits)) for end in (low, high))
    first, last = first.ljust(len(last), "0"), last.ljust(len(first), "0")
    size = next((n for n in range(1, len(first)) if first[:n] != last[:n]), len(first))
    return [str(start).rstrip("0") for start in range(int(first[:size]), int(last[:size]) + 1)]


class SourceIndex:
    """Finds the sources of figures in a case. Its texts are parsed once, when a figure needs them."""

    def __init__(self, state: CaseState, system: str = "", allow: Collection[str] = ()) -> None:
        self._state, self._events, self._system, self._allow = state, state.events, system, allow

    def trace(self, text: str) -> list[TracedFigure]:
        """Every figure of the text, in order."""
        read, traced = ParsedText(text), []
        powers = figure_matching.declared_powers(read, source=False)
        for number in read.numbers():
            found = [(number, self._source(read, number, powers))]
            if not found[0][1] and number.pieces:
                apart = [(piece, self._source(read, piece, powers)) for piece in number.pieces]
                found = apart if all(source for _, source in apart) else found
            traced += [TracedFigure(*read.span(one.start, one.end), source) for one, source in found]
        return traced

    @cached_property
    def _results(self) -> _Results:
        """Of a truncated result, only the parts that the model was given."""
        seen, texts = seen_spans(self._state), dict[_Origin, str]()
        for at, event in enumerate(self._events):
            if isinstance(event, ToolResult) and event.outcome == "ok":
                for span in seen.get(event.call.id, [(0, len(event.text))]):
                    start, end = _without_cut_numbers(event.text, *span)
                    texts[at, start] = event.text[start:end]
        return _Results(texts)

    @cached_property
    def _prompts(self) -> _Index:
        events = enumerate(self._events)
        prompts = {at: event for at, event in events if isinstance(event, Prompt) and not event.correction}
        excluded = _all_values(figure for prompt in prompts.values() for figure in prompt.unsourced)
        texts = [((at, 0), prompt.text) for at, prompt in prompts.items()]
        return _Index([*texts, ((None, 0), self._system)], excluded, words=True)

    @cached_property
    def _allowed(self) -> _Index:
        return _Index(((None, 0), figure) for figure in self._allow)

    def _indexes(self) -> Iterator[_Index | _Results]:
        yield self._results
        yield self._prompts
        yield self._allowed

    def _source(self, text: ParsedText, number: Number, powers: Collection[int]) -> Source | None:
        queries = list(figure_matching.queries_for(text, number, powers))
        for index in self._indexes():
            for query in queries:
                if entries := index.find(query):
                    _, found, origin, (event, offset) = _best_fit(entries, text, number)
                    start, end = origin.span(found.start, found.end)
                    return Source(event, offset + start, offset + end)
        return None


def _without_cut_numbers(text: str, start: int, end: int) -> tuple[int, int]:
    """The span without a number that one of its ends cuts through, since that part is another number."""
    if start and (cut := _NUMBER_PART.match(text, start - 1)):
        start = cut.end()
    if _NUMBER_PART.match(text, end):
        end = start + len(text[start:end].rstrip("0123456789.,"))
    return start, end


def figures(text: str) -> list[str]:
    """The figures in a text, as they are written."""
    read = ParsedText(text)
    return [text[slice(*read.span(number.start, number.end))] for number in read.numbers()]


def unsourced(text: str, state: CaseState, system: str = "", allow: Collection[str] = ()) -> list[str]:
    """The figures that the model wrote in this text with no source in its case, as it wrote them."""
    if state.scripted and not state.prompts:  # no model wrote it
        return []
    traced = SourceIndex(state, system, allow).trace(text)
    return list(dict.fromkeys(text[one.start : one.end] for one in traced if not one.source))


def passed_grounded(state: CaseState) -> bool:
    """Whether the case has passed `grounded`, so that the job allows any figure that has no source."""
    checks = (check for event in state.events if isinstance(event, CheckReport) for check in event.checks)
    return any(check.name == "grounded" and check.passed for check in checks)


def mask_figures(answer: str, to_mask: Collection[str]) -> str:
    """The answer with a harmless figure in place of each of these."""
    read, marked, kept, at = ParsedText(answer), set(to_mask), [], 0
    for number in read.numbers():
        start, end = read.span(number.start, number.end)
        if answer[start:end] in marked or number.digits in marked:
            kept += [answer[at:start], str(int(not number.values[0]))]
            at = end
    return "".join(kept) + answer[at:]


def figures_added(prompt: str, prompt_without: str) -> tuple[str, ...]:
    """The figures that a prompt holds only because other tasks' unsourced figures went into it."""
    present = _all_values([prompt_without])
    read = ParsedText(prompt)
    new = (number for number in read.numbers() if present.isdisjoint(_values(number)))
    return tuple(dict.fromkeys(read.plain[number.start : number.end] for number in new))


def _all_values(texts: Iterable[str]) -> set[Decimal]:
    return {value for text in texts for number in ParsedText(text).numbers() for value in _values(number)}


def _values(number: Number) -> tuple[Decimal, ...]:
    """All that it may be read as: out of its text, a figure loses its locale and the scale of its range."""
    others = (number.unlikely, number.values[0].scaleb(-number.power) if number.power else None)
    pieces = (piece.values[0] for piece in number.pieces)
    return (*number.values, *filter(None, others), *pieces)


def _best_fit(entries: list[_Entry], text: ParsedText, number: Number) -> _Entry:
    """The source that has the words around the figure closest to it."""
    if len(entries) == 1:
        return entries[0]
    before = text.plain[max(number.start - 80, 0) : number.start].rpartition("\n")[2]
    after = text.plain[number.end : number.end + 30].partition("\n")[0]
    words = dict.fromkeys(_WORD.findall(f"{before} {after}".lower()))

    def fit(entry: _Entry) -> float:
        _, found, origin, _ = entry
        left = origin.plain[max(found.start - 120, 0) : found.start].lower()
        right = origin.plain[found.end : found.end + 60].lower()
        gaps = [len(left) - at - len(word) for word in words if (at := left.rfind(word)) >= 0]
        # A name mostly comes before its value, and what follows may be the next record.
        gaps += [4 * at for word in words if (at := right.find(word)) >= 0 and word not in left]
        return sum(1 / (20 + gap) for gap in gaps)

    return max(entries, key=fit)
