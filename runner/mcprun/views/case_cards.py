"""Each case as its card in the report, within the page's size. What needs attention comes first."""

import base64
import json
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from mcprun.agent.state import CaseState
from mcprun.events import (
    CaseStarted,
    CheckReport,
    Event,
    JudgeReply,
    ModelReply,
    Prompt,
    StoredFile,
    ToolResult,
)
from mcprun.store.reader import Reader
from mcprun.store.records import StoredCase, StoredRun
from mcprun.views import summary
from mcprun.views.overview import RunOverview
from mcprun.views.provenance import FigureTracer
from mcprun.views.trace import call_text, trace_steps
from mcprun_reports import case_card

# In bytes. Mail servers refuse much more than the first, and a browser labours.
MAX_PAGE_BYTES = 9_300_000
BRIEF_CASES = 3_500_000  # kept free, at most, for the cases that get no trace
OTHER_TRACES = 2_000_000  # those of the cases that need no attention
MAX_ANSWER_LENGTH = 100_000
_MARKUP_OF_A_CASE = 260
_MAX_MISFITS = 20

SHOWN_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")  # not SVG, which is a document
MAX_IMAGE_BYTES = 1_000_000  # bytes

Item = dict[str, Any]


class CaseCards:
    def __init__(self, reader: Reader, run: StoredRun, overview: RunOverview) -> None:
        self._reader, self._run, self._overview = reader, run, overview
        self._provenance = FigureTracer(reader, run.id)
        self._room = MAX_PAGE_BYTES
        self._for_traces = MAX_PAGE_BYTES - min(
            BRIEF_CASES, overview.text + _MARKUP_OF_A_CASE * sum(run.counts.values())
        )
        self._misfits = 0
        self._setups: dict[tuple[str, str, str], int] = {}
        self.doubted: list[int] = []  # the cases shown with a figure that has no source
        self.untraced = self.unchecked = self.left_out = 0

    def of(self, cases: Iterable[StoredCase], *, attention: bool) -> list[str]:
        if not attention:
            self._for_traces, self._misfits = min(self._for_traces, OTHER_TRACES), 0
        return [card for case in cases if (card := self._card(case, attention))]

    def _card(self, case: StoredCase, attention: bool) -> str | None:
        if self._room <= 0:
            self.left_out += 1
            return None
        facts, checked = self._facts(case), False
        if self._misfits < _MAX_MISFITS and (
            case.status != "pending" or case.reason or self._run.stopped_by == "kill"
        ):
            traced = self._trace(case, facts["answer"])
            if any(origin.kind == "none" for _, _, origin in traced["figures"]):
                self.doubted.append(case.position)
            card = case_card(facts | traced)
            if (size := len(card.encode())) <= min(self._for_traces, self._room):
                self._for_traces -= size
                self._room -= size
                return card
            facts["figures"], checked = traced["figures"], True
            self._misfits += 1
        if case.model_calls:
            self.untraced += 1
            self.unchecked += not checked and any(map(str.isdigit, facts["answer"]))
            facts["command"] = attention and shlex.join(["mcp-run", "show", self._run.id, case.id])
        self._room -= len((card := case_card(facts)).encode())
        return card

    def _facts(self, case: StoredCase) -> dict[str, Any]:
        task, tools = self._overview.numbers(case)
        calls = f"{case.tool_calls} call{'' if case.tool_calls == 1 else 's'}"
        spent = (calls, summary.format_seconds(case.seconds), case.cost and summary.format_cost(case.cost))
        answer = case.answer or ""
        return {
            "id": case.id,
            "position": case.position,
            "status": case.status,
            "task": task,
            "tools": tools,
            "spent": " · ".join(part for part in spent if isinstance(part, str)) if case.model_calls else "",
            "reason": case.reason,
            "answer": answer[:MAX_ANSWER_LENGTH],
            "is_json": case.output is not None,
            "shortened": len(answer) > MAX_ANSWER_LENGTH,
            "held": None,
            "figures": (),
            "checks": (),
            "trace": None,
            "command": None,
        }

    def _trace(self, case: StoredCase, answer: str) -> dict[str, Any]:
        events = self._reader.events(self._run.id, case.id)
        state = CaseState.of(events)
        checked = next(
            (event for event in reversed(state.events) if isinstance(event, CheckReport)), CheckReport(())
        )
        in_tools = sum(seconds or 0 for _, seconds, _ in json.loads(case.calls))
        tokens = (
            f"{case.input_tokens:,} tokens in ({case.cached_tokens:,} cached), {case.output_tokens:,} out"
        )
        return {
            "figures": list(self._provenance.of_answer(case, state, answer)),
            "held": state.blocked and call_text(state.blocked.call),
            "checks": checked.checks,
            "trace": timeline(events, self._reader.clocks(self._run.id, case.id))
            if len(events) > 1
            else None,
            "setup": state.started and self._setup(state.started),
            "where": f"model {summary.format_seconds(case.model_seconds)}, "
            f"tools {summary.format_seconds(in_tools)} · {tokens}",
        }

    def _setup(self, started: CaseStarted) -> int:
        key = started.model, started.system, started.tools
        if key not in self._setups:  # a system prompt may differ for every row
            new_tools = all(started.tools != tools for _, _, tools in self._setups)
            texts = (started.system, started.tools) if new_tools else (started.system,)
            size = 300 + sum(len(self._reader.text(name).encode()) * 3 // 2 for name in texts)
            self._room -= size
            self._for_traces -= size
        return self._setups.setdefault(key, len(self._setups) + 1)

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


def timeline(events: Sequence[Event], clocks: Sequence[float]) -> list[list[Item]]:
    rows: list[list[Item]] = []
    whole, beside = max(max(clocks, default=0), 0.001), False
    for seq, (event, clock) in enumerate(zip(events, clocks, strict=False)):
        read = isinstance(event, ToolResult) and not event.call.write
        for item in _items(event):
            item |= {"seq": seq, "bar": None}
            if isinstance(event, ModelReply | JudgeReply | ToolResult) and item["kind"] != "reasoning":
                start = max(0.0, clock - event.seconds)
                item["bar"] = round(100 * start / whole), round(100 * (clock - start) / whole)
            if read and beside:
                rows[-1].append(item)
            else:
                rows.append([item])
        beside = read
    return rows


def _items(event: Event) -> Iterator[Item]:
    if isinstance(event, CaseStarted | CheckReport):
        return
    for step in trace_steps([event]):
        item = step._asdict() | {"args": "", "cut": "", "files": []}
        if isinstance(event, Prompt | ToolResult):
            item |= {"body": event.text, "files": list(map(_file_item, event.files))}
        yield item | _result_item(event, step.title) if isinstance(event, ToolResult) else item


def _result_item(event: ToolResult, title: str) -> Item:
    call = event.call
    notes = [
        summary.format_seconds(event.seconds) if event.sent and not event.faked else "not sent",
        title != "Result" and title.removeprefix("Result: ").lower(),
        call.write and "a write",
        call.tool not in (None, call.name) and f"as {call.name}",
    ]
    return {
        "title": call.label,
        "note": " · ".join(note for note in notes if isinstance(note, str)),
        "args": json.dumps(call.args, ensure_ascii=False) if call.args else "",
        "cut": event.cut_from and f"Cut to its first {len(event.text):,} of {event.cut_from:,} characters.",
    }


def _file_item(file: StoredFile) -> dict[str, str | None]:
    data = None
    if file.mime_type in SHOWN_TYPES and file.size <= MAX_IMAGE_BYTES:
        with suppress(OSError):
            data = f"data:{file.mime_type};base64,{base64.b64encode(Path(file.path).read_bytes()).decode()}"
    return {"about": f"{file.mime_type}, {file.size:,} bytes: {file.path}", "image": data}
