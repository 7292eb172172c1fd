"""Tracing each figure in an answer to the tool result or the prompt that holds it."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import chain, groupby, islice, pairwise
from operator import attrgetter

from mcprun.agent.state import CaseState
from mcprun.agent.truncation import seen_spans
from mcprun.checks import evidence, figure_matching
from mcprun.checks.arithmetic import Formula, FormulaSearch
from mcprun.checks.claims import Answer, Claim
from mcprun.checks.evidence import Crowd, Match
from mcprun.checks.figure_matching import FigureQuery, NumberKind
from mcprun.checks.figures import Number, ParsedText
from mcprun.checks.operands import Operand, WholeResults
from mcprun.checks.tables import Row
from mcprun.events import CheckReport, Prompt, ToolResult

_WORD = re.compile(r"[^\W\d_一-鿿]{3,}|[一-鿿]{2}|\d{3,}")
# These bounds keep the time linear.
_MAX_CANDIDATES = 500  # matches of one figure that are weighed
_MAX_COMPARED = 40  # fitting matches whose surroundings are compared
_MAX_COMPUTED = 200  # figures of one answer for which a formula is sought
_ERROR = re.compile(  # some servers return an error as a successful result
    r"\s*+(?:[\w.]{0,60}(?:Error|Exception)(?::| executing| calling)|(?:error|ERROR|错误)[:：]|Traceback \()"
)
_NUMBER_PART = re.compile(r"(?:\d|[.,](?=\d)){1,40}")
_OTHER_NUMERALS = re.compile(r"[０-９]|[十百千万萬亿億]零?\d")
_VALUE = attrgetter("value")
_MAX_CACHED = 20_000  # characters of a text whose numbers are kept for other cases
MIN_INSERT = 4_000  # characters of a result in a prompt, from which it is read apart from the rest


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
    source: Source | None  # of a computed figure, the source of its first operand
    reason: str = ""  # why a number with its value is not its source
    formula: str = ""  # how it was computed, as a format string of its operands
    operands: tuple["TracedFigure", ...] = ()
    words: str = ""  # of an operand that the text leaves out, and that has no span there

    def written(self, text: str) -> str:
        return self.words or text[self.start : self.end]


_Origin = tuple[int | None, int]  # a text's event, and where in that event's text it begins


class _Index:
    """The numbers of some texts, by kind and in order of value."""

    def __init__(self, texts: Iterable[str], words: bool = False) -> None:
        self._texts = list(map(ParsedText, texts))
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

    @cached_property
    def powers(self) -> set[int]:
        return {n for text in self._texts for n in figure_matching.declared_powers(text, source=True)}

    def find(self, query: FigureQuery) -> list[Match]:
        if query.spelled:
            return self._spelled.get(query.spelled, [])[:_MAX_CANDIDATES]
        found: list[Match] = []
        for kind in query.kinds:
            entries = self._entries.get(kind, [])
            start = bisect_left(entries, query.low, key=_VALUE)
            end = bisect_right(entries, query.high, key=_VALUE)
            found += entries[start : min(end, start + _MAX_CANDIDATES)]
        return found

    def in_named_rows(self, query: FigureQuery, claim: Claim, found: list[Match]) -> list[Match]:
        """Where many rows have the value, its matches in those that its clause or sentence names."""
        if len(found) <= _MAX_COMPARED or query.spelled or not (cell := found[-1].cell):
            return []
        table = cell.row.table
        subjects = (claim.named(table, claim.clause) or claim.named(table, claim.sentence)).items()
        named = (table.labels[label] for label, is_subject in subjects if is_subject)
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

    def crowd(self, query: FigureQuery, claim: Claim, matches: list[Match]) -> Crowd:
        """Estimates the chance of a match from how densely other numbers lie within half of its value."""
        value, size = matches[0].value, 0
        for kind in query.kinds:
            entries = self._entries.get(kind, [])
            size += bisect_right(entries, value * 3 / 2, key=_VALUE) - bisect_left(
                entries, value / 2, key=_VALUE
            )
        size -= len(matches) if query.low == query.high else 1
        if size <= 0 or not claim.number.values[0]:
            return Crowd()
        low, high = claim.bounds
        return Crowd(size, size * float((high - low) / claim.number.values[0]))


# The cases of a task often share a text, such as a system prompt or a table of rates.
_cached_index = lru_cache(32)(_Index)
_cached_large_index = lru_cache(4)(_Index)  # only for prompts, since large results seldom recur


class _Sources:
    """The numbers of some texts. To save time, a text is parsed only if it has a figure's digits."""

    def __init__(
        self, texts: dict[_Origin, str], excluded: frozenset[Decimal] = frozenset(), *, prompts: bool = False
    ) -> None:
        self._texts, self._excluded, self._are_prompts = texts, excluded, prompts
        self._read: dict[_Origin, _Index] = {}
        self._digits = [_ungrouped(text) for text in texts.values()]

    def holding(self, claim: Claim) -> list[_Origin]:
        """The texts that may hold the figure."""
        may_be_a_word = self._are_prompts and claim.bounds[0] <= figure_matching.MAX_IN_WORDS
        starts = _leading_digits(*claim.bounds)
        return [
            at
            for at, digits in zip(self._texts, self._digits, strict=True)
            if digits is None or may_be_a_word or max(map(digits.find, starts)) >= 0
        ]

    def matches(
        self, texts: list[_Origin], query: FigureQuery, claim: Claim
    ) -> Iterator[tuple[Match, Crowd]]:
        """Each number in these texts that answers the query, with the crowd in its text."""
        for at in texts:
            index = self._index(at)
            if (found := index.find(query)) and (not query.power or self._declares(at, query.power)):
                crowd = index.crowd(query, claim, found)
                found = index.in_named_rows(query, claim, found) or found
                for one in found:
                    if not self._excluded or self._excluded.isdisjoint(_values(one.number)):
                        yield Match(one.value, one.number, one.text, *at), crowd

    def _declares(self, at: _Origin, power: int) -> bool:
        """Whether the text gives its numbers this scale. The prompt around a large result may do so too."""
        around = (other for other in self._texts if self._are_prompts and other[0] == at[0])
        return any(power in self._index(one).powers for one in chain([at], around))

    def _index(self, at: _Origin) -> _Index:
        if at not in self._read:
            text, for_large = self._texts[at], _cached_large_index if self._are_prompts else _Index
            make = _cached_index if len(text) <= _MAX_CACHED else for_large
            self._read[at] = make((text,), self._are_prompts)
        return self._read[at]


def _ungrouped(text: str) -> bytes | None:
    """The text without the marks between digits, or None if it may write a number in another way."""
    if "\\u" in text or (not text.isascii() and _OTHER_NUMERALS.search(text)):
        return None
    return text.encode("ascii", "replace").translate(None, b".,' ?")


@lru_cache(1)  # for the results, and then the prompts
def _leading_digits(low: Decimal, high: Decimal) -> list[bytes]:
    """Any number from `low` to `high` starts with one of these, whatever its scale."""
    if low <= 0 or low.adjusted() != high.adjusted():
        return [b""]
    first, last = (f"{end:e}".partition("e")[0].replace(".", "") for end in (low, high))
    first, last = first.ljust(len(last), "0"), last.ljust(len(first), "0")
    size = next((n for n in range(1, len(first)) if first[:n] != last[:n]), len(first))
    return [str(start).rstrip("0").encode() for start in range(int(first[:size]), int(last[:size]) + 1)]


class SourceIndex:
    """Finds the sources of figures in a case. Its texts are parsed once, when a figure needs them."""

    def __init__(self, state: CaseState, system: str = "", allow: Collection[str] = ()) -> None:
        self._state, self._events, self._system, self._allow = state, state.events, system, allow

    def trace(self, text: str, *, weigh: bool = True, links: bool = True) -> list[TracedFigure]:
        """Every figure of the text, in order. For a value out of its context, turn off `weigh`.

        Without `links` the same figures have a source, but among equal ones it may not be the best.
        """
        answer = Answer(ParsedText(text), self._question)
        powers = figure_matching.declared_powers(answer.text, source=False) if answer.numbers else []
        found: dict[Claim, Match | Formula | str] = {}
        for number in answer.numbers:
            whole = Claim(answer, number)
            if found:
                whole.row_beside = _row_in_sentence(whole, *next(reversed(found.items())))
            outcomes = {whole: self._match(whole, powers, weigh, links)}
            if isinstance(outcomes[whole], str) and number.pieces:
                pieces = (Claim(answer, piece) for piece in number.pieces)
                apart = {piece: self._match(piece, powers, weigh, links) for piece in pieces}
                outcomes = apart if all(isinstance(one, Match) for one in apart.values()) else outcomes
            found |= outcomes
        for after, claim in pairwise(reversed(found)):  # the next figure may tell the row, as the last does
            is_objected_to = isinstance(reason := found[claim], str) and reason
            if (
                is_objected_to
                and not claim.row_beside
                and (row := _row_in_sentence(claim, after, found[after]))
            ):
                claim.row_beside = row
                found[claim] = self._match(claim, powers, weigh, links)
        if weigh and any(isinstance(outcome, str) for outcome in found.values()):
            self._find_formulas(found)
        traced: dict[Claim, TracedFigure] = {}
        return [_traced(claim, found, traced) for claim in found]

    def may_hold(self, figure: str) -> bool:
        """A quick test, which is false only where `trace` would find no source for the figure."""
        return any(sources.holding(claim) for claim in _claims(figure) for sources in self._sources())

    def _find_formulas(self, found: dict[Claim, Match | Formula | str]) -> None:
        """Gives a formula to each figure without a source that has one. Its result is an operand in turn."""
        texts = self._result_texts.items()
        results = WholeResults(
            [(at, ParsedText(text)) for (at, _), text in texts if self._is_whole(at, text)]
        )
        operands = [
            Operand.stated(claim, _value_of(claim, match), match)
            for claim, match in found.items()
            if isinstance(match, Match) and (not (cell := match.cell) or cell.is_amount or claim.number.unit)
        ]
        if not (operands or results.tables or results.short):
            return
        unsourced = ((claim, reason) for claim, reason in found.items() if isinstance(reason, str))
        used: set[tuple[str, ...]] = set()
        left = {
            claim: FormulaSearch(claim, results, used, suspect=bool(reason))
            for claim, reason in islice(unsourced, _MAX_COMPUTED)
        }
        # A figure may be computed from one that stands after it, and that only a later way finds.
        by_column, by_figures = (lambda search, _: search.of_column()), FormulaSearch.of_figures
        for way in by_column, by_figures, FormulaSearch.of_sources, by_figures:
            for claim, search in list(left.items()):
                if formula := way(search, operands):
                    found[claim] = formula
                    del left[claim]
                    used.add(formula.shape)
                    operands.append(formula.as_operand(claim))

    def _is_whole(self, at: int | None, text: str) -> bool:
        return at is not None and isinstance(event := self._events[at], ToolResult) and event.text == text

    @cached_property
    def _result_texts(self) -> dict[_Origin, str]:
        """Of a truncated result, only the parts that the model was given."""
        seen, texts = seen_spans(self._state), dict[_Origin, str]()
        for at, event in enumerate(self._events):
            if isinstance(event, ToolResult) and event.outcome == "ok" and not _ERROR.match(event.text):
                if event.call.id not in seen:
                    texts[at, 0] = event.text
                for span in seen.get(event.call.id, ()):
                    start, end = _without_cut_numbers(event.text, *span)
                    texts[at, start] = event.text[start:end]
        return texts

    @cached_property
    def _results(self) -> _Sources:
        return _Sources(self._result_texts)

    @cached_property
    def _sent(self) -> dict[int, Prompt]:
        events = enumerate(self._events)
        return {at: event for at, event in events if isinstance(event, Prompt) and not event.correction}

    @cached_property
    def _question(self) -> str:
        return "\n".join(prompt.text for prompt in self._sent.values())

    @cached_property
    def _prompts(self) -> _Sources:
        """A large result within a prompt is a text of its own, so that it is parsed once for all cases."""
        texts: dict[_Origin, str] = {}
        for at, prompt in self._sent.items():
            cuts = [0, *chain.from_iterable(prompt.inserts or ()), len(prompt.text)]
            texts |= {(at, start): prompt.text[start:end] for start, end in pairwise(cuts) if start < end}
        if self._system:
            texts[None, 0] = self._system
        unsourced = (figure for prompt in self._sent.values() for figure in prompt.unsourced)
        excluded = frozenset(chain.from_iterable(map(_values_of_figure, unsourced)))
        return _Sources(texts, excluded, prompts=True)

    @cached_property
    def _allowed(self) -> _Index:
        return _Index(self._allow)

    def _sources(self) -> Iterator[_Sources]:
        yield self._results
        yield self._prompts

    def _match(self, claim: Claim, powers: Collection[int], weigh: bool, links: bool) -> Match | str:
        """The figure's source, or else the objection to its best match, which is empty if it has none."""
        text, number, reason = claim.answer.text, claim.number, ""
        for sources in self._sources():
            texts = sources.holding(claim)
            for query in figure_matching.queries_for(text, number, powers) if texts else ():
                fitting, objections = list[Match](), []
                for match, crowd in islice(sources.matches(texts, query, claim), _MAX_CANDIDATES):
                    if weigh and (objection := evidence.objection(claim, match, crowd)):
                        objections.append(objection)
                        continue
                    fitting.append(match)
                    # Equal numbers in the prose of results differ only in where a link would lead.
                    is_as_good = sources is self._results and query.low == query.high and not match.cell
                    if len(fitting) == _MAX_COMPARED or (is_as_good and not links):
                        break
                if fitting:
                    return _best_fit(fitting, text, number)
                reason = reason or (max(objections).reason if objections else "")
        queries = figure_matching.queries_for(text, number, powers) if self._allow else ()
        in_scale = (query for query in queries if not query.power or query.power in self._allowed.powers)
        return next((match for query in in_scale for match in self._allowed.find(query)), reason)


@lru_cache(1)  # one figure is sought in many cases
def _claims(figure: str) -> list[Claim]:
    answer = Answer(ParsedText(figure), "")
    return [Claim(answer, one) for number in answer.numbers for one in (number, *number.pieces)]


def _row_in_sentence(claim: Claim, other: Claim, outcome: Match | Formula | str) -> Row | None:
    """The row of another figure's source, if that figure stands in the same sentence."""
    cell = outcome.cell if isinstance(outcome, Match) else None
    return cell.row if cell and len(cell.row.table.rows) > 1 and other.sentence == claim.sentence else None


def _value_of(claim: Claim, match: Match) -> Decimal:
    """The figure's value with all the digits of its source, unless that is in another scale."""
    low, high = claim.bounds
    return match.value if low <= match.value <= high else claim.number.values[0]


def _source(match: Match) -> Source:
    start, end = match.text.span(match.number.start, match.number.end)
    return Source(match.event, match.offset + start, match.offset + end)


def _traced(
    claim: Claim, found: dict[Claim, Match | Formula | str], done: dict[Claim, TracedFigure]
) -> TracedFigure:
    if claim not in done:
        outcome, span = found[claim], claim.answer.text.span(claim.number.start, claim.number.end)
        if isinstance(outcome, str):
            done[claim] = TracedFigure(*span, None, outcome)
        elif isinstance(outcome, Match):
            done[claim] = TracedFigure(*span, _source(outcome))
        else:
            operands = tuple(
                _traced(one.claim, found, done)
                if one.claim
                else TracedFigure(0, 0, _source(one.source) if one.source else None, words=one.words)
                for one in outcome.operands
            )
            done[claim] = TracedFigure(*span, operands[0].source, formula=outcome.pattern, operands=operands)
    return done[claim]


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


def unsourced(
    text: str, state: CaseState, system: str = "", allow: Collection[str] = (), *, weigh: bool = True
) -> list[str]:
    """The figures that the model wrote in this text with no source in its case, as it wrote them."""
    return list(reasons(text, state, system, allow, weigh=weigh))


def reasons(
    text: str, state: CaseState, system: str = "", allow: Collection[str] = (), *, weigh: bool = True
) -> dict[str, str]:
    """Each figure that has no source, with the objection to its match if it had one."""
    if state.scripted and not state.prompts:  # no model wrote it
        return {}
    traced = SourceIndex(state, system, allow).trace(text, weigh=weigh)
    return {text[one.start : one.end]: one.reason for one in traced if not one.source}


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


def figures_added(prompt: Iterable[str], prompt_without: Iterable[str]) -> tuple[str, ...]:
    """The figures that a prompt holds only because other tasks' unsourced figures went into it.

    Each is given as the parts that its template printed, so that a large one is parsed once for all cases.
    """
    (small, large), (small_without, large_without) = _by_size(prompt), _by_size(prompt_without)
    in_small = _all_values(small_without)
    in_large = _values_in_large(large_without)
    new = chain(_new_figures(small, in_large), _new_in_large(large, in_large))
    return tuple(dict.fromkeys(figure for figure, values in new if in_small.isdisjoint(values)))


def _by_size(parts: Iterable[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The texts between the large parts, and those parts."""
    small, large = list[str](), list[str]()
    for is_large, run in groupby(parts, lambda part: len(part) >= MIN_INSERT):
        if is_large:
            large += run
        else:
            small.append("".join(run))
    return tuple(small), tuple(large)


def _new_figures(
    texts: tuple[str, ...], present: frozenset[Decimal]
) -> list[tuple[str, tuple[Decimal, ...]]]:
    """Each figure that has none of the `present` values, with its own."""
    numbers = ((text, number) for text in map(ParsedText, texts) for number in text.numbers())
    found = {text.plain[number.start : number.end]: _values(number) for text, number in numbers}
    return [(figure, values) for figure, values in found.items() if present.isdisjoint(values)]


def _all_values(texts: Iterable[str]) -> frozenset[Decimal]:
    return frozenset(
        value for text in texts for number in ParsedText(text).numbers() for value in _values(number)
    )


@lru_cache(8192)
def _values_of_figure(figure: str) -> frozenset[Decimal]:
    return _all_values([figure])


_values_in_large, _new_in_large = lru_cache(4)(_all_values), lru_cache(4)(_new_figures)


def _values(number: Number) -> tuple[Decimal, ...]:
    """All that it may be read as: out of its text, a figure loses its locale and the scale of its range."""
    others = (number.unlikely, number.values[0].scaleb(-number.power) if number.power else None)
    pieces = (piece.values[0] for piece in number.pieces)
    return (*number.values, *filter(None, others), *pieces)


def _best_fit(entries: list[Match], text: ParsedText, number: Number) -> Match:
    """The source that has the words around the figure closest to it."""
    if len(entries) == 1:
        return entries[0]
    before = text.plain[max(number.start - 80, 0) : number.start].rpartition("\n")[2]
    after = text.plain[number.end : number.end + 30].partition("\n")[0]
    words = dict.fromkeys(_WORD.findall(f"{before} {after}".lower()))

    def fit(entry: Match) -> float:
        found, origin = entry.number, entry.text
        left = origin.plain[max(found.start - 120, 0) : found.start].lower()
        right = origin.plain[found.end : found.end + 60].lower()
        gaps = [len(left) - at - len(word) for word in words if (at := left.rfind(word)) >= 0]
        # A name mostly comes before its value, and what follows may be the next record.
        gaps += [4 * at for word in words if (at := right.find(word)) >= 0 and word not in left]
        return sum(1 / (20 + gap) for gap in gaps)

    return max(entries, key=fit)
