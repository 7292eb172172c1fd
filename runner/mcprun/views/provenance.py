"""Where each figure of an answer came from, followed through `needs` back to a tool's result."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import chain, islice
from typing import Literal

from mcprun.agent.state import CaseState
from mcprun.checks import grounding
from mcprun.checks.grounding import Source, SourceIndex
from mcprun.events import Prompt, ResultRead, ToolResult
from mcprun.store.reader import Reader
from mcprun.store.records import StoredCase
from mcprun_reports import shown_answer

QUOTE_MARGIN = 40  # characters on each side of a figure that are quoted with it
MAX_SEARCHED = 50  # of the cases that a figure may have come from
_DIGITS = re.compile(r"\d+")
_LEAD = 24  # characters before a figure, by which an answer that a prompt quotes is looked up
_MAX_DEPTH = 40  # tasks that a figure is followed through on one stack


@dataclass(frozen=True, slots=True)
class FigureOrigin:
    """Where one figure came from."""

    kind: Literal["result", "prompt", "given", "computed", "none"]
    about: str
    position: int = 0  # of the case that holds it
    seq: int = 0  # of the event
    span: tuple[int, int] = (0, 0)
    formula: str = ""  # of a computed figure, as a format string of its operands
    operands: tuple[tuple[str, "FigureOrigin"], ...] = ()  # each as it is written, with its own origin


TracedFigure = tuple[int, int, FigureOrigin]  # with its start and end in the answer

ALLOWED = FigureOrigin("given", "The job allows this figure.")
UNSOURCED = FigureOrigin("none", "No tool result or prompt holds this figure.")
_BARE_MARK = FigureOrigin("none", "")  # a page may have thousands, so these leave the words to its legend


class _NeededCases:
    """The ids of the cases whose results a case may read, indexed so that no search goes through them all."""

    def __init__(self, answers: Iterable[tuple[str, str | None, str]]) -> None:
        self._answers: dict[str, str] = {}
        self._by_key, self._by_answer = defaultdict(list), defaultdict(list)
        for id, key, answer in answers:
            self._answers[id] = answer
            self._by_key[key].append(id)
            self._by_answer[answer].append(id)

    def quoted_at(self, key: str | None, prompt: str, span: Source) -> Iterator[tuple[str, int]]:
        """The cases whose whole answers stand around this figure, and where. The longest comes first."""
        if not (digits := _DIGITS.search(prompt, span.start, span.end)):
            return
        at = digits.start()
        leads = (prompt[start : digits.end()] for start in range(max(0, at - _LEAD), at + 1))
        places = ((answer, at - offset) for lead in leads for answer, offset in self._by_lead.get(lead, ()))
        quoted = [(answer, start) for answer, start in places if prompt.startswith(answer, start)]
        for answer, start in sorted(quoted, key=lambda place: -len(place[0])):
            own = (id for id in self._by_key.get(key, ()) if self._answers[id] == answer)
            if start >= 0 and start + len(answer) >= span.end:
                yield next(own, self._by_answer[answer][0]), start

    def likely_sources(self, key: str | None, figure: str) -> Iterable[str]:
        """Those whose answers have the figure come first, and among them those with this key."""
        own = self._by_key.get(key, [])
        answers = self._by_digits.get(max(_DIGITS.findall(figure), key=len, default=""), ())
        holding = answers if figure.isdigit() else (answer for answer in answers if figure in answer)
        quoting = (id for answer in holding for id in self._by_answer[answer])
        first = (id for id in own if figure in self._answers[id])
        return dict.fromkeys(islice(chain(first, quoting, own, self._answers), MAX_SEARCHED))

    @cached_property
    def _by_lead(self) -> dict[str, list[tuple[str, int]]]:
        """Each answer and place where some digits stand, by those digits and the text before them."""
        index = defaultdict(list)
        for answer in self._by_answer:
            for digits in _DIGITS.finditer(answer):
                index[answer[max(0, digits.start() - _LEAD) : digits.end()]].append((answer, digits.start()))
        return index

    @cached_property
    def _by_digits(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for answer in self._by_answer:
            for digits in set(_DIGITS.findall(answer)):
                index[digits].append(answer)
        return index


class _TooDeepError(Exception):
    """A figure has passed through many tasks, so `step` is to be taken first, on a new stack."""

    def __init__(self, step: Callable[[], object]) -> None:
        self.step = step


class FigureTracer:
    """Finds the origins of the figures in a run's answers."""

    def __init__(self, reader: Reader, run: str) -> None:
        self._reader, self._run = reader, run
        self._read = lru_cache(2 * MAX_SEARCHED)(self._read_case)
        self._system = lru_cache(8)(reader.text)
        self._needed = lru_cache(8)(lambda *tasks: _NeededCases(reader.answers(run, *tasks)))
        self._traced = lru_cache(2 * MAX_SEARCHED)(self._trace_answer)
        self._passed_on = lru_cache(4096)(self._origin_in)
        self._depth = 0

    def with_links(self, case: StoredCase, state: CaseState) -> list[TracedFigure]:
        """Every figure of the answer."""
        answer = shown_answer(case)
        return self._origins(case, state, self._sources(state).trace(answer)) if has_digits(answer) else []

    def without_links(self, case: StoredCase) -> list[TracedFigure]:
        """The figures to mark on a card that has no trace: those that do not lead into that trace."""
        if not has_digits(answer := shown_answer(case)):
            return []
        state = CaseState.of(self._reader.events(self._run, case.id))
        if state.is_only_scripted:  # its answer is a result
            return []
        figures = self._sources(state).trace(answer, links=False)
        others = (one for one in figures if not _is_its_own(state, one.source))
        return [
            (start, end, _BARE_MARK if origin is UNSOURCED else origin)
            for start, end, origin in self._origins(case, state, others)
            if not _leads_into(origin, case)
        ]

    def _origins(
        self, case: StoredCase, state: CaseState, figures: Iterable[grounding.TracedFigure]
    ) -> list[TracedFigure]:
        locate = partial(self._locate, case, state, shown_answer(case))
        return [(one.start, one.end, self._follow(partial(locate, one))) for one in figures]

    def _follow(self, locate: Callable[[], FigureOrigin]) -> FigureOrigin:
        """Takes the far steps of a long chain first. They are cached, so the near ones then end sooner."""
        steps: list[Callable[[], object]] = []
        while True:
            try:
                if not steps:
                    return locate()
                steps[-1]()
                steps.pop()
            except _TooDeepError as error:
                steps.append(error.step)

    def _locate(
        self, case: StoredCase, state: CaseState, answer: str, figure: grounding.TracedFigure
    ) -> FigureOrigin:
        if figure.formula:
            return self._computed(case, state, answer, figure)
        if figure.source:
            return self._origin(case, state, figure.source)
        if state.reused and answer[figure.start : figure.end] not in state.reused.unsourced:
            return FigureOrigin("given", f"It had a source in run {state.reused.run}.")
        if grounding.passed_grounded(state):
            return ALLOWED
        return (
            FigureOrigin("none", f"This figure is not confirmed: {figure.reason}.")
            if figure.reason
            else UNSOURCED
        )

    def _computed(
        self, case: StoredCase, state: CaseState, answer: str, figure: grounding.TracedFigure
    ) -> FigureOrigin:
        operands = []
        for one in figure.operands:
            # An operand that is computed too shows its own formula where it stands.
            origin = _described(answer, one) if one.formula else self._locate(case, state, answer, one)
            operands.append((one.written(answer), origin))
        return replace(_described(answer, figure), formula=figure.formula, operands=tuple(operands))

    def _origin(self, case: StoredCase, state: CaseState, source: Source) -> FigureOrigin:
        if source.event is None:
            return FigureOrigin("given", "From the system prompt.")
        event = state.events[source.event]
        assert isinstance(event, Prompt | ToolResult)
        quote = " ".join(event.text[max(0, source.start - QUOTE_MARGIN) : source.end + QUOTE_MARGIN].split())
        location = case.position, *_place_in_trace(state, source.event, source)
        if isinstance(event, ToolResult):
            return FigureOrigin("result", f"From {event.call.label} in {case.id}: {quote}", *location)
        earlier = self._upstream(case, state, event.text, source)
        return earlier or FigureOrigin("prompt", f"From the prompt of {case.id}: {quote}", *location)

    def _upstream(self, case: StoredCase, state: CaseState, prompt: str, span: Source) -> FigureOrigin | None:
        if not (state.started and state.started.needs):
            return None
        needed = self._needed(tuple(state.started.needs), case.variant, case.repeat)
        # Where the prompt quotes an answer at this very position, that settles where the figure is from.
        for id, at in needed.quoted_at(case.key, prompt, span):
            figures = self._traced(id)
            n = bisect_right(figures, span.start - at, key=lambda figure: figure.end)
            if n < len(figures) and figures[n].start < span.end - at:
                return self._passed_on(id, figures[n])
        # Or else a template may have taken it from an output or a result.
        figure = prompt[span.start : span.end]
        origins = (self._passed_on(id, figure) for id in needed.likely_sources(case.key, figure))
        return next((origin for origin in origins if origin and origin.kind == "result"), None)

    def _origin_in(self, id: str, figure: grounding.TracedFigure | str) -> FigureOrigin | None:
        """The origin of a figure that a needed case passed on: one of its answer, or any with this text."""
        if self._depth == _MAX_DEPTH:
            raise _TooDeepError(partial(self._passed_on, id, figure))
        case, state, sources = self._read(id)
        self._depth += 1
        try:
            if not isinstance(figure, str):
                return self._locate(case, state, case.answer or "", figure)
            traced = sources.trace(figure, weigh=False) if sources.may_hold(figure) else ()
            found = next((one.source for one in traced), None) or _in_truncated_results(state, figure)
            return self._origin(case, state, found) if found else None
        finally:
            self._depth -= 1

    def _trace_answer(self, id: str) -> list[grounding.TracedFigure]:
        case, _, sources = self._read(id)
        return sources.trace(case.answer or "")

    def _read_case(self, id: str) -> tuple[StoredCase, CaseState, SourceIndex]:
        state = CaseState.of(self._reader.events(self._run, id))
        return self._reader.case(self._run, id), state, self._sources(state)

    def _sources(self, state: CaseState) -> SourceIndex:
        return SourceIndex(state, self._system(state.started.system) if state.started else "")


def has_digits(answer: str) -> bool:
    return bool(_DIGITS.search(answer))


def _is_its_own(state: CaseState, source: Source | None) -> bool:
    """Whether a source is one of the case's results, or a prompt to which no other task has added."""
    if not source or source.event is None:
        return False
    return isinstance(state.events[source.event], ToolResult) or not (state.started and state.started.needs)


def _leads_into(origin: FigureOrigin, case: StoredCase) -> bool:
    """Whether a figure's link is to this case's own trace."""
    if origin.operands:
        return any(_leads_into(operand, case) for _, operand in origin.operands)
    return origin.kind in ("result", "prompt") and origin.position == case.position


def _described(answer: str, figure: grounding.TracedFigure) -> FigureOrigin:
    """The origin of a computed figure, with its formula as plain text."""
    operands = (one.written(answer) for one in figure.operands)
    return FigureOrigin("computed", f"Computed as {figure.formula.format(*operands)}.")


def _place_in_trace(state: CaseState, index: int, source: Source) -> tuple[int, tuple[int, int]]:
    """The step that shows a source, and its span there. Past a result's first part, that is a later read."""
    result = state.events[index]
    if isinstance(result, ToolResult) and result.shown is not None and source.end > result.shown:
        for seq, event in zip(state.seqs, state.events, strict=True):
            for part in event.excerpts if isinstance(event, ResultRead) else ():
                if part.result == result.call.id and part.start <= source.start < part.end:
                    return seq, (part.at + source.start - part.start, part.at + source.end - part.start)
    return state.seqs[index], (source.start, source.end)


def _in_truncated_results(state: CaseState, figure: str) -> Source | None:
    """A template gets whole results. Those may be too large to parse, so look for the figure as written."""
    if not state.truncated:
        return None
    written = re.escape(figure)
    whole_number = re.compile(rf"{written}(?<!\d{written})(?<!\d[.,]{written})(?![.,]?\d)")
    for index, event in enumerate(state.events):
        if not isinstance(event, ToolResult) or event.failed or event.call.id not in state.truncated:
            continue
        if match := whole_number.search(event.text):
            return Source(index, *match.span())
    return None
