"""Each case as its card in the report, within the page's size, or on the pages of `serve`."""

import base64
import json
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from mcprun import events
from mcprun.agent.state import CaseState
from mcprun.agent.truncation import partly_seen
from mcprun.events import CaseStarted, CheckReport, Event, JudgeReply, ModelReply, Prompt, ToolResult
from mcprun.store.reader import Reader
from mcprun.store.records import StoredCase, StoredRun
from mcprun.views.overview import FailureGroup, RunOverview
from mcprun.views.provenance import QUOTE_MARGIN, FigureOrigin, FigureTracer, TracedFigure, has_digits
from mcprun.views.summary import NEEDS_ATTENTION, format_cost, format_seconds
from mcprun.views.trace import call_duration, call_text, trace_steps
from mcprun.wording import plural
from mcprun_reports import case_card, shown_answer
from mcprun_reports.prose import readable

# In bytes. Mail servers refuse much more than the first, and a browser labours.
MAX_PAGE_BYTES = 9_300_000
UNTRACED_CASES = 3_500_000  # kept free, at most, for the cases that get no trace
OTHER_TRACES = 2_000_000  # those of the cases that need no attention
_MARKUP_OF_A_CASE = 260
MAX_SHARES = 5  # of results that the model saw in part, named on a card
_MAX_OVERSIZED = 20  # traces that do not fit, before no more are tried

SHOWN_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")  # not SVG, which is a document
MAX_IMAGE_BYTES = 1_000_000

Traced = dict[tuple[str, str | None], list[TracedFigure]]  # by id and answer, which may change in a live run
Item = dict[str, Any]
_PLAIN_ITEM: Item = {"bar": None, "args": "", "cut_from": None, "rest": "", "files": ()}


class _Cards:
    """What the cards of a report and those of `serve` have in common."""

    def __init__(self, reader: Reader, run: StoredRun) -> None:
        self._reader, self._run = reader, run
        self._provenance = FigureTracer(reader, run.id)
        self._setups: dict[tuple[str, str, str], int] = {}
        self.unsourced: list[int] = []  # the cases shown with a figure that has no source

    def _note_marks(self, case: StoredCase, figures: list[TracedFigure]) -> None:
        if any(origin.kind == "none" for _, _, origin in figures):
            self.unsourced.append(case.position)

    def _details(self, case: StoredCase, events: list[Event], state: CaseState) -> dict[str, Any]:
        in_tools = sum(seconds or 0 for _, seconds, _ in json.loads(case.calls))
        return _outcome(state) | {
            "trace": len(events) > 1 and _timeline(events, self._reader.clocks(self._run.id, case.id)),
            "setup": state.started and self._setup(state.started),
            "times": f"model {format_seconds(case.model_seconds)}, tools {format_seconds(in_tools)}",
        }

    def _setup(self, started: CaseStarted) -> int:
        return self._setups.setdefault((started.model, started.system, started.tools), len(self._setups) + 1)

    def setups(self) -> Iterator[dict[str, Any]]:
        """What the model was given in the traces shown. Each tool list is spelled out once."""
        first_with: dict[str, int] = {}
        for (model, system, tools), number in self._setups.items():
            first = first_with.setdefault(tools, number)
            yield {
                "number": number,
                "model": model,
                "system": self._reader.text(system),
                "tools": json.loads(self._reader.text(tools)) if first == number else [],
                "tools_as_in": None if first == number else first,
            }


class CaseCards(_Cards):
    """Renders cards while the page has room, and counts what it leaves out. Failures come first."""

    def __init__(self, reader: Reader, run: StoredRun, overview: RunOverview, traced: Traced) -> None:
        super().__init__(reader, run)
        self._tasks, self._traced = overview.tasks, traced
        self._task_numbers = {name: number for number, name in enumerate(overview.tasks)}
        self._tool_numbers = {label: number for number, label in enumerate(overview.tools)}
        self._room = MAX_PAGE_BYTES
        without_traces = overview.text_length + _MARKUP_OF_A_CASE * sum(run.counts.values())
        self._for_traces = MAX_PAGE_BYTES - min(UNTRACED_CASES, without_traces)
        self._oversized = 0
        self.untraced = self.unchecked = self.left_out = 0

    def of_cause(self, cause: FailureGroup) -> list[str]:
        cases = (self._reader.case(self._run.id, case) for case in cause.cases)
        return [card for case in cases if (card := self._card(case))]

    def of_the_rest(self) -> list[str]:
        """The cases that need no attention. Small tasks get room first, so that a summary keeps its trace."""
        self._for_traces, self._oversized = min(self._for_traces, OTHER_TRACES), 0
        cards = {
            case.position: card
            for task in sorted(self._tasks, key=lambda task: self._tasks[task].cases)
            for case in self._reader.cases(self._run.id, task=task)
            if case.status not in NEEDS_ATTENTION and (card := self._card(case))
        }
        return [cards[position] for position in sorted(cards)]

    def _card(self, case: StoredCase) -> str | None:
        if self._room <= 0:
            self.left_out += 1
            self.unchecked += has_digits(shown_answer(case))
            return None
        begun = case.status != "pending" or case.reason or self._run.stopped_by == "kill"
        may_fit = begun and self._oversized < _MAX_OVERSIZED
        card = (may_fit and self._with_trace(case)) or self._without_trace(case)
        self._room -= len(card.encode())
        return card

    def _with_trace(self, case: StoredCase) -> str | None:
        """The case's card, if its trace fits."""
        events = self._reader.events(self._run.id, case.id)
        state = CaseState.of(events)
        figures, details = self._provenance.with_links(case, state), self._details(case, events, state)
        card = case_card(case, self._filters(case), _spent(case), figures, **details)
        if (size := len(card.encode())) > min(self._for_traces, self._room):
            self._oversized += 1
            return None
        self._for_traces -= size
        self._note_marks(case, figures)
        return card

    def _without_trace(self, case: StoredCase) -> str:
        figures, command = self._traced.get((case.id, case.answer)), None
        if figures is None:
            figures = self._provenance.without_links(case)
        self._note_marks(case, figures)
        if case.model_calls or case.tool_calls or case.adopted_from:
            self.untraced += 1
            if case.status in NEEDS_ATTENTION:
                command = shlex.join(["mcp-run", "show", self._run.id, case.id])
        return case_card(case, self._filters(case), _spent(case), figures, command=command)

    def _filters(self, case: StoredCase) -> str:
        """The numbers of its task and tools in the filters. A live run may have new ones by now."""
        labels = {label for label, _, _ in json.loads(case.calls)} & self._tool_numbers.keys()
        tools = sorted(self._tool_numbers[one] for one in labels)
        return " ".join(map(str, [self._task_numbers.get(case.task, -1), *tools]))

    def _setup(self, started: CaseStarted) -> int:
        key = started.model, started.system, started.tools
        if key not in self._setups:  # a system prompt may differ for every row
            new_tools = all(started.tools != tools for _, _, tools in self._setups)
            texts = (started.system, started.tools) if new_tools else (started.system,)
            size = 300 + sum(len(self._reader.text(name).encode()) * 3 // 2 for name in texts)
            self._room -= size
            self._for_traces -= size
        return super()._setup(started)


class LiveCards(_Cards):
    """Renders cards for `serve`, where each case has a page, at its position within the address `folder`."""

    def __init__(self, reader: Reader, run: StoredRun, folder: str) -> None:
        super().__init__(reader, run)
        self._folder = folder

    def brief(self, case: StoredCase, words: Sequence[str], only_marked: bool) -> str | None:
        """A card with a link in place of its trace. It quotes a searched word that only the trace has."""
        if only_marked and not has_digits(shown_answer(case)):
            return None
        events = self._reader.events(self._run.id, case.id)
        state = CaseState.of(events)
        self._note_marks(case, figures := self._provenance.with_links(case, state))
        if only_marked and case.position not in self.unsourced:
            return None
        on_card = readable(f"{case.id} {case.reason or ''} {shown_answer(case)}").lower()
        word = next((word for word in words if word.lower() not in on_card), None)
        link = f"{self._folder}{case.position}{'?' + urlencode({'find': word}) if word else ''}"
        details = _outcome(state) | {"link": link, "hit": word and _excerpt(events, word)}
        return case_card(case, "", _spent(case), figures, self._page_of, **details)

    def whole(self, case: StoredCase) -> str:
        events = self._reader.events(self._run.id, case.id)
        state = CaseState.of(events)

        def page_of(origin: FigureOrigin) -> str:
            return "" if origin.position == case.position else self._page_of(origin)

        figures, details = self._provenance.with_links(case, state), self._details(case, events, state)
        self._note_marks(case, figures)
        return case_card(case, "", _spent(case), figures, page_of, whole=True, **details)

    def _page_of(self, origin: FigureOrigin) -> str:
        return f"{self._folder}{origin.position}?span={origin.span[0]}+{origin.span[1]}"


def with_room(cases: Iterable[StoredCase]) -> Iterator[StoredCase]:
    """About as many of these cases as a report can show."""
    room = MAX_PAGE_BYTES
    for case in cases:
        yield case
        if (room := room - _MARKUP_OF_A_CASE - len(shown_answer(case))) <= 0:
            return


def _outcome(state: CaseState) -> dict[str, Any]:
    reports = (event.checks for event in reversed(state.events) if isinstance(event, CheckReport))
    blocked = state.blocked and call_text(state.blocked.call)
    return {"blocked": blocked, "checks": next(reports, ()), "shares": _shares(state)}


def _excerpt(events: Sequence[Event], word: str) -> tuple[str, str, str] | None:
    """The first place in a trace that has this word: what comes before it, the word, and what follows."""
    for row in _timeline(events, [0.0] * len(events)):
        for item in row:
            text = readable(f"{item['title']} {item['args']} {item['body']}{item['rest']}")
            if found := re.search(re.escape(word), text, re.IGNORECASE):
                start, end = max(0, found.start() - QUOTE_MARGIN), found.end() + QUOTE_MARGIN
                before, after = text[start : found.start()], text[found.end() : end]
                return "…" * bool(start) + before, found[0], after + "…" * (end < len(text))
    return None


def _spent(case: StoredCase) -> str:
    calls = plural(case.tool_calls, "call")
    cost = f" · {format_cost(case.cost)}" if case.cost else ""
    own = f"{calls} · {format_seconds(case.seconds)}{cost}" if case.model_calls or case.tool_calls else ""
    return " · ".join(filter(None, [case.adopted_from and f"adopted from run {case.adopted_from}", own]))


def _shares(state: CaseState) -> list[str]:
    """How much the model saw of each result that it did not see whole."""
    shares = partly_seen(state) if state.model_calls else {}
    calls = [result.call for result in state.results if result.call.id in shares]
    lines = [f"The model saw {shares[call.id]} of {call.signature}." for call in calls[:MAX_SHARES]]
    if more := len(calls[MAX_SHARES:]):
        lines.append(f"It saw only a part of {more} more.")
    return lines


def _timeline(events: Sequence[Event], clocks: Sequence[float]) -> list[list[Item]]:
    """The steps of a trace in rows. Reads that follow one another share a row."""
    rows: list[list[Item]] = []
    whole, after_read = max(max(clocks, default=0), 0.001), False
    for seq, (event, clock) in enumerate(zip(events, clocks, strict=False)):
        read = isinstance(event, ToolResult) and not event.call.write
        for step in () if isinstance(event, CaseStarted | CheckReport) else trace_steps([event]):
            item: Item = step._asdict() | _PLAIN_ITEM | {"seq": seq}
            if isinstance(event, Prompt | ToolResult):
                item |= {"body": event.text, "files": [(file, _image_url(file)) for file in event.files]}
            if isinstance(event, ToolResult):
                item |= _result_item(event, step.title)
            if isinstance(event, ModelReply | JudgeReply | ToolResult) and step.kind != "reasoning":
                start = max(0.0, clock - event.seconds)
                item["bar"] = round(100 * start / whole), round(100 * (clock - start) / whole)
            if read and after_read:
                rows[-1].append(item)
            else:
                rows.append([item])
        after_read = read
    return rows


def _result_item(event: ToolResult, title: str) -> Item:
    call = event.call
    notes = [
        call_duration(event),
        title != "Result" and title.removeprefix("Result: ").lower(),
        call.write and "a write",
        call.name not in (call.tool, call.label) and f"as {call.name}",
    ]
    note = " · ".join(note for note in notes if isinstance(note, str))
    args = json.dumps(call.args, ensure_ascii=False) if call.args else ""
    body, size = event.text[: event.shown], event.cut_from or len(event.text)
    cut_from = size if len(body) < size else None
    text = {"body": body, "cut_from": cut_from, "rest": event.text[len(body) :]}
    return {"title": call.label, "note": note, "args": args, **text}


def _image_url(file: events.StoredFile) -> str | None:
    if file.mime_type in SHOWN_TYPES and file.size <= MAX_IMAGE_BYTES:
        with suppress(OSError):
            return f"data:{file.mime_type};base64,{base64.b64encode(Path(file.path).read_bytes()).decode()}"
    return None
