"""A run's cases summed up in one pass: what went wrong and why, and where the time and money went."""

import json
import math
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from mcprun.job.spec.expect import Expect
from mcprun.store.records import StoredCase, StoredRun
from mcprun.views.summary import NEEDS_ATTENTION

MAX_CAUSES = 12  # of one status; the rest share a group

# What differs from case to case within one cause.
_VARYING_PARTS = re.compile(r"\{.*\}|(?<!HTTP )\b\w*\d[\w.,-]*")
_CHECK = re.compile(rf"(?:^|; )({'|'.join(Expect.model_fields)}): ")


@dataclass
class FailureGroup:
    """The cases that need attention for one cause."""

    status: str
    title: str
    cases: list[str] = field(default_factory=list)


@dataclass
class _ToolTotals:
    calls: int = 0
    errors: int = 0
    seconds: list[float] = field(default_factory=list)

    def percentile(self, share: float) -> float:
        return sorted(self.seconds)[math.ceil(share * len(self.seconds)) - 1]


@dataclass
class _TaskTotals:
    cases: int = 0
    ok: int = 0
    model_seconds: float = 0.0
    tool_seconds: float = 0.0
    tokens: int = 0
    cost: float = 0.0
    is_priced: bool = True  # every case is in `cost`


class RunOverview:
    """A run's totals by task and by tool, and its failures by cause."""

    def __init__(self, run: StoredRun, cases: Iterable[StoredCase]) -> None:
        self._run = run
        self.tools = defaultdict[str, _ToolTotals](_ToolTotals)
        self.tasks = defaultdict[str, _TaskTotals](_TaskTotals)
        self._causes: defaultdict[str, dict[str, FailureGroup]] = defaultdict(dict)
        self.text_length = 0  # of ids, reasons and answers
        for case in cases:
            self._add(case)

    def _add(self, case: StoredCase) -> None:
        self.text_length += len(case.id) + len(case.reason or "") + len(case.answer or "")
        task = self.tasks[case.task]
        task.cases += 1
        task.ok += case.status == "ok"
        task.model_seconds += case.model_seconds
        task.tokens += case.input_tokens + case.output_tokens
        if case.model_calls:
            task.cost += case.cost or 0.0
            task.is_priced &= case.cost is not None
        for label, seconds, ok in json.loads(case.calls):
            tool = self.tools[label]
            tool.calls += 1
            tool.errors += not ok
            if seconds is not None:
                tool.seconds.append(seconds)
                task.tool_seconds += seconds
        if case.status in NEEDS_ATTENTION:
            causes, (key, title) = self._causes[case.status], _cause(case)
            if key not in causes and len(causes) >= MAX_CAUSES:
                key, title = "", "Other causes"
            causes.setdefault(key, FailureGroup(case.status, title)).cases.append(case.id)

    def causes(self) -> Iterator[FailureGroup]:
        """The failure groups. What needs a person comes first, and within a status the commonest."""
        for status in ("waiting", "error", "capped", "failed"):
            yield from sorted(self._causes[status].values(), key=lambda group: -len(group.cases))

    def remedy(self, cause: FailureGroup) -> tuple[str, str]:
        run = self._run
        if run.kind == "run" and cause.status == "waiting":
            return "Decide", f"mcp-run approve {run.id}"
        if run.kind == "run" and cause.status == "error":
            return "Fix the cause, then", f"mcp-run resume {run.id} --errors"
        label = "Raise that limit, or see where it went" if cause.status == "capped" else "See why"
        return label, shlex.join(["mcp-run", "show", run.id, cause.cases[0]])


def _cause(case: StoredCase) -> tuple[str, str]:
    """What the cases of one cause have in common, and the title for it."""
    reason = case.reason or case.status
    if case.status == "failed" and _CHECK.match(reason):
        names = ", ".join(dict.fromkeys(_CHECK.findall(reason)))
        return f"{case.task} {names}", f"In {case.task}, an expectation did not hold: {names}"
    gist = re.split(r"; |(?<=succeed): |(?<=failed), ", reason[:1000])[0][:200]
    title = gist[:1].upper() + gist[1:] if gist.startswith(("the ", "it ", "every ")) else gist
    return _VARYING_PARTS.sub("", gist), title
