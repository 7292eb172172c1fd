"""Tracing each figure in an answer to the tool result or the prompt that holds it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache, partial
from itertools import chain, islice, pairwise

from propcache import cached_property

from mcprun.agent.state import CaseState
from mcprun.agent.truncation import seen_spans
from mcprun.checks.grounding import evidence, figure_matching
from mcprun.checks.grounding.call_arguments import CallArguments
from mcprun.checks.grounding.claims import Answer, Claim
from mcprun.checks.grounding.evidence import Match
from mcprun.checks.grounding.formula_search import find_formulas
from mcprun.checks.grounding.formulas import Formula
from mcprun.checks.grounding.index import MAX_CANDIDATES, MAX_COMPARED, NumberIndex, SourceTexts
from mcprun.checks.grounding.numbers import Number, ParsedText, all_readings
from mcprun.checks.grounding.operands import Operand, SourceTable, WholeResult, joined_tables
from mcprun.checks.grounding.pages import Origin
from mcprun.checks.grounding.tables import Cell, Row
from mcprun.events import Prompt, ToolResult
from mcprun.parsing.error_results import is_error_text

_WORD = re.compile(r"[^\W\d_一-鿿]{3,}|[一-鿿]{2}|\d{3,}")
_MAX_NEIGHBOURS = 6  # figures on each side of one that may tell its row and field
_FIRST_COUNTS_MORE = 2  # digits; the first figure of a run stands nearest to the name of its row
_NUMBER_PART = re.compile(r"(?:\d|[.,](?=\d)){1,40}")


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
        doubts: dict[Claim, list[Cell]] = defaultdict(list)  # the matches that may only be chance
        match = partial(self._match, powers=powers, weigh=weigh, links=links, doubts=doubts)
        for number in answer.numbers:
            whole = Claim(answer, number)
            _note_neighbours(whole, list(islice(reversed(found), _MAX_NEIGHBOURS))[::-1], found, doubts)
            outcomes = {whole: match(whole)}
            if isinstance(outcomes[whole], str) and number.pieces:
                apart = {claim: match(claim) for claim in (Claim(answer, one) for one in number.pieces)}
                outcomes = apart if all(isinstance(one, Match) for one in apart.values()) else outcomes
            found |= outcomes
        claims = list(found)
        strays = _strays(found) if weigh and len(claims) > 1 else set()
        for at, claim in enumerate(claims):  # the figures after one may raise an objection, or lift it
            if claim in strays or (
                isinstance(reason := found[claim], str) and reason and claim is not claims[-1]
            ):
                around = claims[max(at - _MAX_NEIGHBOURS, 0) : at] + claims[at + 1 : at + 1 + _MAX_NEIGHBOURS]
                _note_neighbours(claim, around, found, doubts)
                found[claim] = match(claim)
        if weigh and any(isinstance(outcome, str) for outcome in found.values()):
            self._find_formulas(found)
        traced: dict[Claim, TracedFigure] = {}
        return [_traced(claim, found, traced) for claim in found]

    def may_hold(self, figure: str) -> bool:
        """A quick test, which is false only where `trace` would find no source for the figure."""
        return any(sources.holding(claim) for claim in _claims(figure) for sources in self._sources())

    def _find_formulas(self, found: dict[Claim, Match | Formula | str]) -> None:
        """Gives a formula to each figure without a source that has one."""
        results = self._whole_results
        operands = [
            Operand.stated(claim, _value_of(claim, match), match)
            for claim, match in found.items()
            if isinstance(match, Match) and (not (cell := match.cell) or cell.is_amount or claim.number.unit)
        ]
        if not (operands or any(result.tables or result.loose for result in results)):
            return
        unsourced = {claim: reason for claim, reason in found.items() if isinstance(reason, str)}
        found |= find_formulas(unsourced, operands, results, self._tables)

    @cached_property
    def _whole_results(self) -> list[WholeResult]:
        """The results that the model saw whole, in the matches' own texts, so that both share their rows."""
        whole = (at for at, text in self._result_texts.items() if self._is_whole(at[0], text))
        return [WholeResult(self._results.parsed(at), at[0]) for at in whole]

    @cached_property
    def _tables(self) -> list[SourceTable]:
        """Those that run over several results, and then each result's own."""
        own = [table for result in self._whole_results for table in result.tables]
        return joined_tables(self._whole_results, self._results.pages) + own

    def _is_whole(self, at: int | None, text: str) -> bool:
        return at is not None and isinstance(event := self._events[at], ToolResult) and event.text == text

    @cached_property
    def _result_texts(self) -> dict[Origin, str]:
        """Of a truncated result, only the parts that the model was given."""
        seen, texts = seen_spans(self._state), dict[Origin, str]()
        for at, event in enumerate(self._events):
            if isinstance(event, ToolResult) and _has_succeeded(event):
                if event.call.id not in seen:
                    texts[at, 0] = event.text
                for span in seen.get(event.call.id, ()):
                    start, end = _without_cut_numbers(event.text, *span)
                    texts[at, start] = event.text[start:end]
        return texts

    @cached_property
    def _results(self) -> SourceTexts:
        return SourceTexts(self._result_texts)

    @cached_property
    def _arguments(self) -> CallArguments:
        events = enumerate(self._events)
        return CallArguments({at: event.call for at, event in events if isinstance(event, ToolResult)})

    @cached_property
    def _sent(self) -> dict[int, Prompt]:
        events = enumerate(self._events)
        return {at: event for at, event in events if isinstance(event, Prompt) and not event.correction}

    @cached_property
    def _question(self) -> str:
        return "\n".join(prompt.text for prompt in self._sent.values())

    @cached_property
    def _prompts(self) -> SourceTexts:
        """A large result within a prompt is a text of its own, so that it is parsed once for all cases."""
        texts: dict[Origin, str] = {}
        for at, prompt in self._sent.items():
            cuts = [0, *chain.from_iterable(prompt.inserts or ()), len(prompt.text)]
            texts |= {(at, start): prompt.text[start:end] for start, end in pairwise(cuts) if start < end}
        if self._system:
            texts[None, 0] = self._system
        unsourced = (figure for prompt in self._sent.values() for figure in prompt.unsourced)
        excluded = frozenset(chain.from_iterable(map(_readings_of_figure, unsourced)))
        return SourceTexts(texts, excluded, prompts=True)

    @cached_property
    def _allowed(self) -> NumberIndex:
        return NumberIndex(map(ParsedText, self._allow))

    def _sources(self) -> Iterator[SourceTexts]:
        yield self._results
        yield self._prompts

    def _match(
        self, claim: Claim, powers: Collection[int], weigh: bool, links: bool, doubts: dict[Claim, list[Cell]]
    ) -> Match | str:
        """The figure's source, or else the objection to its best match, which is empty if it has none."""
        text, number, reason = claim.answer.text, claim.number, ""
        for sources in self._sources():
            texts = sources.holding(claim)
            for query in figure_matching.queries_for(text, number, powers) if texts else ():
                fitting, objections = list[Match](), []
                for match, neighbours in islice(sources.matches(texts, query, claim), MAX_CANDIDATES):
                    objection = weigh and (
                        self._arguments.objection(claim, match)
                        or evidence.objection(claim, match, neighbours)
                    )
                    if objection:
                        objections.append(objection)
                        if objection.is_only_chance and match.cell and neighbours.chance < 1:
                            doubts[claim].append(match.cell)
                        continue
                    fitting.append(match)
                    # Equal numbers in the prose of results differ only in where a link would lead.
                    is_as_good = sources is self._results and query.low == query.high and not match.cell
                    if len(fitting) == MAX_COMPARED or (is_as_good and not links):
                        break
                if fitting:
                    return _best_fit(fitting, text, number)
                reason = reason or (max(objections).reason if objections else "")
        queries = figure_matching.queries_for(text, number, powers) if self._allow else ()
        in_scale = (query for query in queries if not query.power or query.power in self._allowed.powers)
        return next((match for query in in_scale for match in self._allowed.find(query)), reason)


def _has_succeeded(result: ToolResult) -> bool:
    """Whether a result may be a source. With `error_if: false`, an error is stored as a success."""
    return result.outcome == "ok" and not is_error_text(result.text, write=False)


@lru_cache(1)  # one figure is sought in many cases
def _claims(figure: str) -> list[Claim]:
    answer = Answer(ParsedText(figure), "")
    return [Claim(answer, one) for number in answer.numbers for one in (number, *number.pieces)]


def _note_neighbours(
    claim: Claim,
    others: list[Claim],
    found: dict[Claim, Match | Formula | str],
    doubts: dict[Claim, list[Cell]],
) -> None:
    """Tell a figure which cells the other figures of its sentence stand for."""
    others = [other for other in others if other.sentence == claim.sentence]
    claim.beside = [one.cell for other in others if isinstance(one := found[other], Match) and one.cell]
    claim.perhaps_beside = [cell for other in others for cell in doubts.get(other, ())]


def _strays(found: dict[Claim, Match | Formula | str]) -> set[Claim]:
    """The figures that are of another row than most of the digits in their run. Each is told that row."""
    runs: list[list[tuple[Claim, Row]]] = [[]]
    for claim, match in found.items():
        if runs[-1] and not (claim.goes_on and claim.sentence == runs[-1][-1][0].sentence):
            runs.append([])
        if isinstance(match, Match) and (cell := match.cell) and match.table and len(match.table.rows) > 1:
            runs[-1].append((claim, cell.row))
    strays = set()
    for run in filter(None, runs):
        digits = Counter({row: _FIRST_COUNTS_MORE for _, row in run[:1]})
        for claim, row in run:
            digits[row] += claim.digits
        for claim, row in run if len(digits) > 1 else ():
            claim.row = digits.most_common(1)[0][0]
            strays |= {claim} if row is not claim.row else set()
    return strays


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


@lru_cache(8192)
def _readings_of_figure(figure: str) -> frozenset[Decimal]:
    return all_readings([figure])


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
