"""The rows of the `runs`, `cases` and `servers` tables."""

from dataclasses import dataclass

from mcprun.events import Status
from mcprun.job.plan import Case


@dataclass(frozen=True, slots=True)
class StoredRun:
    id: str
    job: str
    name: str
    kind: str
    narrowed: bool
    period: str | None
    tick: str | None
    status: str
    reason: str | None
    stopped_by: str | None
    exit_code: int | None
    started_at: str
    ended_at: str | None
    seconds: float
    report: str | None
    counts: dict[str, int]
    outputs: list[str]
    notes: list[str]

    @property
    def unfinished(self) -> bool:
        """A run that was killed after its last case has yet to write its outputs."""
        return self.status == "running" or self.stopped_by == "kill" or bool(self.counts.get("pending"))


@dataclass(frozen=True, slots=True)
class StoredCase:
    position: int
    id: str
    task: str
    key: str | None
    row: str | None
    variant: str | None
    repeat: int | None
    status: Status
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

    @property
    def case(self) -> Case:
        return Case(self.task, self.key, self.row, self.variant, self.repeat)

    @property
    def usable(self) -> bool:
        """Whether its answer is passed on: it is `ok`, or `once` carried it over."""
        return self.status == "ok" or (self.status == "skipped" and self.answer is not None)


@dataclass(frozen=True, slots=True)
class StoredServer:
    name: str
    protocol: str | None
    output: str
