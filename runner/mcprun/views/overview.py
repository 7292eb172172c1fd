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
MAX_TITLE = 300

# Numbers and ids differ from case to case within one cause. A status code tells two causes apart.
_NUMBER = re.compile(
    r"(\b(?:HTTP|status|code|error)\W{1,3}[1-5]\d\d\b)|\b\w*\d(?:[\w.,:-]*\w)?", re.ASCII | re.IGNORECASE
)
_ARGUMENTS = re.compile(
    r"(?:(?<=the call )|(?<=the write ))(\S+) \{.*?(?= did not succeed: | has succeeded |$)"
)
_FAILED_CALL = re.compile(r"the (?:call|write) \S+ did not succeed: ", re.IGNORECASE)
_JSON_TEXT = re.compile(r'"((?:[^"\\]|\\.)*)"(:?)')
_CONDITION = re.compile(r"(?:^|; )that: (.*?) (?:is false|could not be worked out)")
_CHECK = re.compile(rf"(?:^|; )({'|'.join(Expect.model_fields)}): ")
_NEXT_PROBLEM = re.compile(rf"; the (?:call|write) |{_CHECK.pattern}")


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
    refused: int = 0  # failed without being sent, which is no fault of the tool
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
            if seconds is None:
                tool.refused += not ok
            else:
                tool.errors += not ok
                tool.seconds.append(seconds)
                task.tool_seconds += seconds
        if case.status in NEEDS_ATTENTION:
            common, title = _cause(case)
            group = self._causes[case.status].setdefault(common, FailureGroup(case.status, title))
            group.cases.append(case.id)
            if title != group.title:
                group.title = common

    def causes(self) -> Iterator[FailureGroup]:
        """The failure groups. What needs a person comes first, and within a status the commonest."""
        for status in ("waiting", "error", "capped", "failed"):
            groups = sorted(self._causes[status].values(), key=lambda group: -len(group.cases))
            yield from groups[:MAX_CAUSES]
            if rest := [case for group in groups[MAX_CAUSES:] for case in group.cases]:
                yield FailureGroup(status, "Other causes", rest)

    def remedy(self, cause: FailureGroup) -> tuple[str, str]:
        run = self._run
        if run.kind == "run" and cause.status == "waiting":
            return "Decide", f"mcp-run approve {run.id}"
        if run.kind == "run" and cause.status == "error":
            return "Fix the cause, then", f"mcp-run resume {run.id} --errors"
        label = "Raise that limit, or see where it went" if cause.status == "capped" else "See why"
        return label, shlex.join(["mcp-run", "show", run.id, cause.cases[0]])


def _cause(case: StoredCase) -> tuple[str, str]:
    """A case's cause: first with "…" for what is the case's own, which groups it, and then in full."""
    reason = (case.reason or case.status)[:1000]
    if case.status == "failed" and _CHECK.match(reason):
        names = [name for name in _CHECK.findall(reason) if name != "that"] + _CONDITION.findall(reason)
        title = f"In {case.task}, an expectation did not hold: {', '.join(dict.fromkeys(names)) or 'that'}"
        return title, title
    own = " ".join([case.row or "", *(call[0] for call in _ARGUMENTS.finditer(reason))])
    gist = _ARGUMENTS.sub(r"\1", reason)
    # Advice follows a semicolon, but a failed call ends in the tool's own words, which may hold one.
    quotes_a_tool = case.status == "failed" and _FAILED_CALL.match(gist)
    gist = _NEXT_PROBLEM.split(gist)[0] if quotes_a_tool else gist.partition("; ")[0]
    gist = gist[:1].upper() + gist[1:] if gist.startswith(("the ", "it ", "every ")) else gist
    head, colon, detail = gist.partition(": ")
    values = {text for text, is_name in _JSON_TEXT.findall(own) if not is_name and text and text != detail}
    for value in sorted(
        (value for value in values if value in detail), key=lambda value: (-len(value), value)
    ):
        detail = re.sub(rf"(?<![A-Za-z]){re.escape(value)}(?![A-Za-z])", "…", detail)
    if not _FAILED_CALL.match(gist):  # where it is one, a digit is part of a tool's name
        head = _without_numbers(head)
    return (head + colon + _without_numbers(detail))[:MAX_TITLE], gist[:MAX_TITLE]


def _without_numbers(text: str) -> str:
    return _NUMBER.sub(lambda number: number[1] or "…", text)
