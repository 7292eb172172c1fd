"""A run in brief: the line that `--json` prints, and how counts, costs and times are written."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from datetime import datetime
from typing import Any

from mcprun.events import Usage
from mcprun.store.reader import Reader
from mcprun.store.records import FAILED_STATUSES, StoredCase, StoredRun, event_data

WORST_FIRST = ("error", "failed", "capped", "waiting", "pending", "declined", "skipped", "ok")
NEEDS_ATTENTION = ("error", "failed", "capped", "waiting")
SPENDING = ("tool_calls", "model_calls", "input_tokens", "cached_tokens", "output_tokens", "cost", "seconds")
_CASE_FIELDS = ("id", "task", "status", "reason", "answer", *SPENDING)


def run_data(run: StoredRun) -> dict[str, Any]:
    facts = asdict(run)
    return {"run": facts.pop("id"), **facts}


def case_data(case: StoredCase) -> dict[str, Any]:
    output = {"output": json.loads(case.output)} if case.output else {}
    trial = {"variant": case.variant, "repeat": case.repeat} if case.variant else {}
    adopted = {"adopted_from": case.adopted_from} if case.adopted_from else {}
    return {name: getattr(case, name) for name in _CASE_FIELDS} | output | trial | adopted


def json_line(
    reader: Reader, run: StoredRun, only: StoredCase | None = None, **more: object
) -> Iterator[str]:
    """The run as JSON, in pieces so that a large one takes no more memory. `only` gives one case's trace."""
    head = run_data(run) | {"usage": asdict(reader.usage(run.id))} | reader.findings(run.id) | more
    head.pop("kept", None)  # every tool's schema, for --baseline
    yield json.dumps(head, ensure_ascii=False)[:-1] + ', "cases": ['
    for number, case in enumerate([only] if only else reader.cases(run.id)):
        trace = {"events": list(map(event_data, reader.events(run.id, case.id)))} if only else {}
        yield (", " if number else "") + json.dumps(case_data(case) | trace, ensure_ascii=False)
    yield "]}\n"


def ordered(counts: Mapping[str, int]) -> dict[str, int]:
    return {status: counts[status] for status in WORST_FIRST if counts.get(status)}


def format_counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {status}" for status, count in ordered(counts).items()) or "no cases"


def format_cost(cost: float, *, whole: bool = True) -> str:
    """A cost in dollars. It is not `whole` if some replies had no price."""
    if not whole:
        return f"at least {format_cost(cost)}" if cost else "unknown"
    cost = round(cost, 9)  # or the order in which it was added up could decide its last digit
    return f"${cost:,.2f}" if cost >= 1 or not cost else f"${cost:.4f}" if cost >= 0.001 else f"${cost:.6f}"


def cache_hit_rate(usage: Usage) -> str:
    """The share of input tokens that were read from the provider's cache. Only all of them are 100%."""
    return f"{100 * usage.cached_tokens // max(1, usage.input_tokens, usage.cached_tokens)}%"


def local_time(stored: str) -> str:
    return datetime.fromisoformat(stored).astimezone().strftime("%Y-%m-%d %H:%M:%S %Z")


def duration(run: StoredRun) -> str:
    return format_seconds(run.seconds) if run.seconds else ""


def format_seconds(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds * 1000:.0f}ms" if seconds < 0.1 else f"{seconds:.1f}s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}m {rest:02}s" if minutes < 60 else f"{minutes // 60}h {minutes % 60:02}m"


def next_steps(run: StoredRun) -> list[tuple[str, str]]:
    """What a person can do about a run, and the command for each."""
    steps: list[tuple[str, str]] = []
    if run.kind != "run":
        return steps
    if run.counts.get("waiting"):
        steps.append(("See what waits", f"mcp-run approve {run.id}"))
    if any(run.counts.get(status) for status in FAILED_STATUSES):
        steps.append(("Try the failures again", f"mcp-run resume {run.id} --errors"))
    elif run.stopped_by and run.counts:
        steps.append(("Go on", f"mcp-run resume {run.id}"))
    return steps
