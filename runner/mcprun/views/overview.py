"""A run's cases summed up in one pass: what went wrong and why, and where the time and money went."""

import json
import math
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from mcprun.job.spec.expect import Expect
from mcprun.store.records import StoredCase, StoredRun
from mcprun.views import summary

MAX_CAUSES = 12  # of one status; the rest share a group

# What differs from case to case within one cause.
_PARTICULARS = re.compile(r"\{.*\}|(?<!HTTP )\b\w*\d[\w.,-]*")
_CHECK = re.compile(rf"(?:^|; )({'|'.join(Expect.model_fields)}): ")


@dataclass
class FailureGroup:
    status: str
    title: str
    cases: list[str] = field(default_factory=list)


@dataclass
class _Tool:
    number: int
    calls: int = 0
    errors: int = 0
    seconds: list[float] = field(default_factory=list)


@dataclass
class _Task:
    number: int
    cases: int = 0
    ok: int = 0
    model: float = 0.0
    tools: float = 0.0
    tokens: int = 0
    cost: float | None = 0.0


class RunOverview:
    def __init__(self, run: StoredRun, cases: Iterable[StoredCase]) -> None:
        self._run = run
        self._tools: dict[str, _Tool] = {}
        self._tasks: dict[str, _Task] = {}
        self._causes: defaultdict[str, dict[str, FailureGroup]] = defaultdict(dict)
        self.text = 0  # characters of ids, reasons and answers
        for case in cases:
            self._add(case)

    def _add(self, case: StoredCase) -> None:
        self.text += len(case.id) + len(case.reason or "") + len(case.answer or "")
        task = self._tasks.get(case.task) or self._tasks.setdefault(case.task, _Task(len(self._tasks)))
        task.cases += 1
        task.ok += case.status == "ok"
        task.model += case.model_seconds
        task.tokens += case.input_tokens + case.output_tokens
        if case.model_calls:
            task.cost = None if task.cost is None or case.cost is None else task.cost + case.cost
        for label, seconds, ok in json.loads(case.calls):
            tool = self._tools.get(label) or self._tools.setdefault(label, _Tool(len(self._tools)))
            tool.calls += 1
            tool.errors += not ok
            if seconds is not None:
                tool.seconds.append(seconds)
                task.tools += seconds
        if case.status in summary.NEEDS_ATTENTION:
            causes, (key, title) = self._causes[case.status], _cause(case)
            if key not in causes and len(causes) >= MAX_CAUSES:
                key, title = "", "Other causes"
            causes.setdefault(key, FailureGroup(case.status, title)).cases.append(case.id)

    def numbers(self, case: StoredCase) -> tuple[int, list[int]]:
        """Its task's and its tools' places in the filters. A case of a live run may have ended since."""
        labels = (label for label, _, _ in json.loads(case.calls))
        task = self._tasks.get(case.task)
        return task.number if task else -1, sorted(
            {self._tools[one].number for one in labels if one in self._tools}
        )

    def causes(self) -> list[FailureGroup]:
        """What needs a person comes first, and within a status the commonest."""
        order = ("waiting", "error", "capped", "failed")
        return [
            cause
            for status in order
            for cause in sorted(self._causes[status].values(), key=lambda one: -len(one.cases))
        ]

    def remedy(self, cause: FailureGroup) -> tuple[str, str]:
        run = self._run
        if run.kind == "run" and cause.status == "waiting":
            return "Decide", f"mcp-run approve {run.id}"
        if run.kind == "run" and cause.status == "error":
            return "Mend the cause, then", f"mcp-run resume {run.id} --errors"
        label = "Raise that limit, or see where it went" if cause.status == "capped" else "See why"
        return label, shlex.join(["mcp-run", "show", run.id, cause.cases[0]])

    def tools(self) -> list[dict[str, Any]]:
        def rank(seconds: list[float], share: float) -> str:
            return summary.format_seconds(seconds[math.ceil(share * len(seconds)) - 1]) if seconds else ""

        return [
            {
                "name": name,
                "calls": tool.calls,
                "errors": tool.errors,
                "median": rank(times, 0.5),
                "p95": rank(times, 0.95),
            }
            for name, tool in self._tools.items()
            for times in [sorted(tool.seconds)]
        ]

    def tasks(self) -> list[dict[str, Any]]:
        return [
            vars(task)
            | {
                "name": name,
                "model": summary.format_seconds(task.model),
                "tools": summary.format_seconds(task.tools),
            }
            | {"cost": summary.format_cost(task.cost) if task.cost else ""}
            for name, task in self._tasks.items()
        ]


def _cause(case: StoredCase) -> tuple[str, str]:
    """What the cases of one cause have in common, and the words for it."""
    reason = case.reason or case.status
    if case.status == "failed" and _CHECK.match(reason):
        names = ", ".join(dict.fromkeys(_CHECK.findall(reason)))
        return f"{case.task} {names}", f"In {case.task}, an expectation did not hold: {names}"
    gist = re.split(r"; |(?<=succeed): |(?<=failed), ", reason[:1000])[0][:200]
    return _PARTICULARS.sub("", gist), gist[:1].upper() + gist[1:] if gist.startswith(
        ("the ", "it ", "every ")
    ) else gist
