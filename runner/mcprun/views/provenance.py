"""Where each figure of an answer came from, followed through `needs` back to a tool's result."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain, islice
from operator import itemgetter
from typing import Literal

from mcprun.agent.state import CaseState
from mcprun.checks import grounding
from mcprun.checks.grounding import Source, SourceIndex
from mcprun.events import Prompt, ResultRead, ToolResult
from mcprun.store.reader import Reader
from mcprun.store.records import StoredCase

QUOTE_MARGIN = 40  # characters on each side of a figure that are quoted with it
_DIGIT = re.compile(r"\d")
MAX_SEARCHED = 50  # of the cases that a figure may have come from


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


class FigureTracer:
    """Finds the origins of the figures in a run's answers."""

    def __init__(self, reader: Reader, run: str) -> None:
        self._reader, self._run = reader, run
        self._read = lru_cache(2 * MAX_SEARCHED)(self._read_case)
        self._system = lru_cache(8)(reader.text)
        self._answers = lru_cache(8)(partial(reader.answers, run))

    def of_answer(
        self, case: StoredCase, state: CaseState, answer: str, *, links: bool
    ) -> Iterator[TracedFigure]:
        """Without `links`, it leaves out the figures that would lead into the case's own trace."""
        for figure in self._sources(state).trace(answer, links=links) if has_digits(answer) else ():
            if not links and figure.source and _is_in_a_result(state, figure.source):
                continue
            yield figure.start, figure.end, self._locate(case, state, answer, figure)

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
        needs = state.started.needs if state.started else ()
        answers = self._answers(tuple(needs), case.variant, case.repeat)
        figure = prompt[span.start : span.end]
        quoting = [one for one in answers if figure in one[2]]
        reach = max(map(len, map(itemgetter(2), quoting)), default=0)
        nearby = prompt[max(0, span.end - reach) : span.start + reach]
        # Where the prompt quotes an answer at this very position, that settles where the figure is from.
        quoted = [
            (id, key, answer, at)
            for id, key, answer in quoting
            if answer in nearby  # rules out most of a large task, at a fraction of the cost
            and (at := prompt.find(answer, max(0, span.end - len(answer)), span.start + len(answer))) >= 0
        ]
        for id, _, answer, at in sorted(quoted, key=lambda one: (-len(one[2]), one[1] != case.key)):
            one, its_state, sources = self._read(id)
            for each in sources.trace(answer):
                if each.start < span.end - at and span.start - at < each.end:
                    return self._locate(one, its_state, answer, each)
        # Or else a template may have taken it from an output or a result.
        likeliest = chain(sorted(quoting, key=lambda one: one[1] != case.key), answers)
        for id, _, _ in islice(likeliest, MAX_SEARCHED):
            one, its_state, sources = self._read(id)
            found = next((each.source for each in sources.trace(figure, weigh=False)), None)
            found = found or _in_truncated_results(its_state, figure)
            if found and (origin := self._origin(one, its_state, found)).kind == "result":
                return origin
        return None

    def _read_case(self, id: str) -> tuple[StoredCase, CaseState, SourceIndex]:
        state = CaseState.of(self._reader.events(self._run, id))
        return self._reader.case(self._run, id), state, self._sources(state)

    def _sources(self, state: CaseState) -> SourceIndex:
        return SourceIndex(state, self._system(state.started.system) if state.started else "")


def has_digits(answer: str) -> bool:
    return bool(_DIGIT.search(answer))


def _is_in_a_result(state: CaseState, source: Source) -> bool:
    return source.event is not None and isinstance(state.events[source.event], ToolResult)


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
    written = re.escape(figure)
    whole_number = re.compile(rf"{written}(?<!\d{written})(?<!\d[.,]{written})(?![.,]?\d)")
    for index, event in enumerate(state.events):
        if not isinstance(event, ToolResult) or event.failed or event.call.id not in state.truncated:
            continue
        if match := whole_number.search(event.text):
            return Source(index, *match.span())
    return None
