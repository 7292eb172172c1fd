"""Where each figure of an answer came from, followed through `needs` back to a tool's result."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import Literal

from mcprun.agent.state import State
from mcprun.checks import grounding
from mcprun.checks.grounding import Source, Sources
from mcprun.events import Checked, Prompted, Returned
from mcprun.store.reader import Reader, StoredCase

AROUND = 40  # characters on each side of a figure that are quoted with it
MOST_SEARCHED = 50  # of the cases that a figure may have come from


@dataclass(frozen=True, slots=True)
class Origin:
    kind: Literal["result", "prompt", "given", "none"]
    about: str
    position: int = 0  # of the case that holds it
    seq: int = 0  # of the event
    span: tuple[int, int] = (0, 0)


NOWHERE = Origin("none", "No tool result or prompt holds this figure.")


class Provenance:
    def __init__(self, reader: Reader, run: str) -> None:
        self._reader, self._run = reader, run
        self._read = lru_cache(2 * MOST_SEARCHED)(self._read_case)
        self._cases = lru_cache(8)(self._cases_of)

    def of_answer(self, case: StoredCase, state: State, answer: str) -> Iterator[tuple[int, int, Origin]]:
        if not grounding.figures(answer):
            return
        # Where `grounded` has held, a figure with no source is one that the job allows.
        checks = (check for event in state.events if isinstance(event, Checked) for check in event.checks)
        allowed = any(check.name == "grounded" and check.held for check in checks)
        for figure in self._sources(state).trace(answer):
            if figure.source:
                origin = self._origin(case, state, figure.source)
            elif state.carried and not any(
                one in answer[figure.start : figure.end] for one in state.carried.unsourced
            ):
                origin = Origin("given", f"It had a source in run {state.carried.run}.")
            else:
                origin = Origin("given", "The job allows this figure.") if allowed else NOWHERE
            yield figure.start, figure.end, origin

    def _origin(self, case: StoredCase, state: State, source: Source) -> Origin:
        if source.event is None:
            return Origin("given", "From the system prompt.")
        event = state.events[source.event]
        assert isinstance(event, Prompted | Returned)
        quote = " ".join(event.text[max(0, source.start - AROUND) : source.end + AROUND].split())
        place = case.position, state.seq - len(state.events) + source.event, (source.start, source.end)
        if isinstance(event, Returned):
            return Origin("result", f"From {event.call.label} in {case.id}: {quote}", *place)
        earlier = self._upstream(case, state, event.text[source.start : source.end])
        return earlier or Origin("prompt", f"From the prompt of {case.id}: {quote}", *place)

    def _upstream(self, case: StoredCase, state: State, figure: str) -> Origin | None:
        """The cases whose answers have the figure are the likeliest, but a prompt may also quote a result."""
        cases = [
            one
            for task in (state.started.needs if state.started else ())
            for one in self._cases(task, case.variant, case.repeat)
        ]
        said = (one for one in cases if figure in (one.answer or ""))
        for one in islice(chain(sorted(said, key=lambda one: one.key != case.key), cases), MOST_SEARCHED):
            its_state, sources = self._read(one.id)
            # Within its answer, a figure keeps the "about" and the locale that it was matched by.
            answer = one.answer if one.answer and figure in one.answer else figure
            same = (each for each in sources.trace(answer) if figure in answer[each.start : each.end])
            found = next((each.source for each in sorted(same, key=lambda each: each.end - each.start)), None)
            if found and (origin := self._origin(one, its_state, found)).kind == "result":
                return origin
        return None

    def _cases_of(self, task: str, variant: str | None, repeat: int | None) -> list[StoredCase]:
        return [
            case for case in self._reader.cases_of(self._run, task, variant, repeat) if case.status == "ok"
        ]

    def _read_case(self, case: str) -> tuple[State, Sources]:
        state = State.of(self._reader.events(self._run, case))
        return state, self._sources(state)

    def _sources(self, state: State) -> Sources:
        return Sources(state, self._reader.text(state.started.system) if state.started else "")
