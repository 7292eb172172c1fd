"""The rows of the store's tables, and events as the JSON in which they are stored."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, TypeAdapter

from mcprun.events import ApprovalAnswer, CaseEnded, CaseStatus, Event, ResultReused, WriteBlocked
from mcprun.job.plan import Case
from mcprun.store.database import now

# What a `once` key holds: it is done, its write was declined, it is unfinished, or it is free.
KeyEvent = ResultReused | CaseEnded | WriteBlocked | None
FAILED_STATUSES: tuple[CaseStatus, ...] = ("failed", "capped", "error")
WAITING_FOR_BATCH = CaseEnded("pending", "it waits for a batch")  # is only in a case's row, never an event

_EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="type")])
_DECODE: Callable[[str | bytes], Event] = _EVENT.validator.validate_json  # the adapter adds a seventh
_ROWS_A_TASK, _POSITIONS_A_TRIAL = 10**8, 10**13


@dataclass(frozen=True, slots=True)
class Trial:
    """One pass through a job. A run has one, and `test` and `tune` have many."""

    number: int = 0
    variant: str | None = None
    repeat: int | None = None


def case_position(trial: int, task: int = 0, row: int = 0) -> int:
    """The key that sorts cases by trial, task and row, though a task's rows may be stored late.

    Outside the store it is only a sort key: nothing is read back from it.
    """
    return trial * _POSITIONS_A_TRIAL + task * _ROWS_A_TASK + row


@dataclass(frozen=True, slots=True)
class StoredRun:
    """A row of `runs`. The defaults are those of a new run."""

    id: str = field(default_factory=lambda: secrets.token_hex(5), kw_only=True)
    job: str
    name: str
    kind: str = "run"
    narrowed: bool = False
    period: str | None = None
    tick: str | None = None
    status: str = "running"
    reason: str | None = None
    stopped_by: str | None = None
    exit_code: int | None = None
    started_at: str = field(default_factory=now)
    ended_at: str | None = None
    seconds: float = 0.0
    report: str | None = None
    counts: dict[str, int] = field(default_factory=dict)
    outputs: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def unfinished(self) -> bool:
        """Whether it has work left. One that was killed after its last case has yet to write its outputs."""
        return self.status == "running" or self.stopped_by == "kill" or bool(self.counts.get("pending"))


@dataclass(frozen=True, slots=True)
class StoredCase:
    """A row of `cases`."""

    position: int
    id: str
    task: str
    key: str | None
    row: str | None
    variant: str | None
    repeat: int | None
    status: CaseStatus
    reason: str | None
    answer: str | None
    output: str | None
    tool_calls: int
    model_calls: int
    input_tokens: int
    cached_tokens: int
    output_tokens: int
    cost: float | None
    seconds: float
    model_seconds: float
    calls: str
    adopted_from: str | None
    decimal_marks: str | None

    @property
    def case(self) -> Case:
        return Case(self.task, self.key, self.row, self.variant, self.repeat, self.decimal_marks)

    @property
    def usable(self) -> bool:
        """Whether its answer is passed on: it is `ok`, or `once` reused an earlier one."""
        return self.status == "ok" or (self.status == "skipped" and self.answer is not None)


class CaseOutline(NamedTuple):
    """What is needed of a row of `cases` to compare two runs."""

    position: int
    id: str
    key: str | None
    row: str | None
    status: CaseStatus


class KeptDecision(NamedTuple):
    """A row of `decisions`, without its run and write."""

    answer: ApprovalAnswer
    by: str
    at: str
    note: str | None


class StoredEvent(NamedTuple):
    """A row of `events`, without its case and number."""

    at: str
    clock: float
    type: str
    data: str


@dataclass(frozen=True, slots=True)
class StoredCost:
    """The rows of `costs` for one month, job and model, added up."""

    month: str
    job: str
    model: str
    tokens: int
    cost: float
    unpriced: bool


@dataclass(frozen=True, slots=True)
class StoredServer:
    """A row of `servers`."""

    name: str
    protocol: str | None
    output: str


@dataclass(frozen=True, slots=True)
class StoredBatch:
    """A row of `batches`."""

    id: str
    run_id: str
    task: str
    requests: int
    tokens: int
    cost: float
    state: Literal["open", "collected", "closed"] = "open"
    input_file: str | None = None
    attempted_at: str | None = None
    remote_id: str | None = None

    @property
    def file_name(self) -> str:
        return f"mcp-run-{self.run_id}-{self.id}.jsonl"


def encode_event(event: Event) -> str:
    return _EVENT.dump_json(event, by_alias=True).decode()


def event_data(event: Event) -> Any:
    return _EVENT.dump_python(event, mode="json", by_alias=True)


def decode_event(data: str | bytes) -> Event:
    return _DECODE(data)
