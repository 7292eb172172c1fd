"""A run's budget for tokens, cost and time. Only requests that are already under way can exceed it."""

import asyncio
import time
from collections.abc import Callable
from datetime import datetime, timedelta

from mcprun.events import Usage
from mcprun.job.plan import Job
from mcprun.store.reader import Reader
from mcprun.store.recorder import RunRecorder
from mcprun.store.records import StoredBatch
from mcprun.views.summary import format_cost

_POLL_SECONDS = 0.2
_BATCH_WINDOW = timedelta(hours=24)


class Budget:
    """Counts what a run and its job's month have spent, and what their batches may yet spend."""

    def __init__(self, job: Job, recorder: RunRecorder, reader: Reader) -> None:
        self._spec, self._zone, self._recorder = job.budget, job.scope["now"].tzinfo, recorder
        self._tokens, self._cost, seconds = reader.spent(recorder.id)
        self._began = time.monotonic() - max(seconds, recorder.run.seconds)
        self._month = self._this_month()
        self._month_cost = reader.month_cost(recorder.run.job, self._month)
        self._exhausted = self._money_or_tokens()
        batches = reader.open_batches(recorder.run.job)
        self._reserved = {one.id: (one.tokens, one.cost) for one in batches if one.run_id == recorder.id}
        others = (one for one in batches if one.run_id != recorder.id)
        self._reserved_by_other_runs = sum(one.cost for one in others if self._may_be_billed_this_month(one))
        self.problem: str | None = None

    @property
    def seconds(self) -> float:
        return round(time.monotonic() - self._began, 3)

    @property
    def time_left(self) -> float | None:
        return self._spec.time and self._spec.time - self.seconds

    @property
    def is_out_of_time(self) -> bool:
        return bool(self._spec.time and self.seconds >= self._spec.time)

    @property
    def limits_spending(self) -> bool:
        return bool(self._spec.tokens or self._spec.cost or self._spec.monthly_cost)

    @property
    def exhausted(self) -> str | None:
        """Why nothing more may be sent, if that is so."""
        if not self._exhausted and self.is_out_of_time:
            self._exhausted = f"the run has taken all of budget.time, {self._spec.time:g}s; raise it to go on"
        return self._exhausted

    def spend(self, model: str, usage: Usage) -> None:
        spec, tokens, cost = self._spec, usage.tokens, usage.cost or 0.0
        if (month := self._this_month()) != self._month:
            self._month, self._month_cost = month, 0.0
        self._tokens += tokens
        self._cost += cost
        self._month_cost += cost
        self._recorder.add_spending(month, model, usage, self.seconds)
        if (spec.tokens and not tokens) or ((spec.cost or spec.monthly_cost) and usage.cost is None):
            self.problem = "the provider did not say what its reply used, so the budget cannot be kept"
        self._exhausted = self._exhausted or self.problem or self._money_or_tokens()
        if self._reserved and not self._exhausted and (limit := self._exceeded_with(0, 0)):
            self._exhausted = f"what is left of {limit} is reserved for batches; resume, or raise it"

    def has_room(self, tokens: int, cost: float) -> bool:
        """Whether so much more may be reserved."""
        return not self._exceeded_with(tokens, cost)

    def reserve(self, batch: str, tokens: int, cost: float) -> None:
        """Set a batch's worst case aside, in place of what it had."""
        self._reserved[batch] = tokens, cost

    def release(self, batch: str) -> None:
        self._reserved.pop(batch, None)

    async def wait_for_room(self, tokens: int, cost: float, stopping: Callable[[], object]) -> None:
        """Wait until other batches have left room for a request. If none can, the budget is exhausted."""
        while (limit := self._exceeded_with(tokens, cost)) and not stopping():
            if not self._reserved:
                worst = f"{tokens:,} tokens" if limit == "budget.tokens" else format_cost(cost)
                fix = "raise it, or cap the replies' tokens in the model's params"
                self._exhausted = (
                    f"a request in a batch may take {worst}, more than is left of {limit}; {fix}"
                )
                return
            await asyncio.sleep(_POLL_SECONDS)

    def _exceeded_with(self, tokens: int, cost: float) -> str | None:
        """The limit that would be exceeded if every batch met its worst case, and so much more was spent."""
        spec = self._spec
        tokens += sum(reserved for reserved, _ in self._reserved.values())
        cost += sum(reserved for _, reserved in self._reserved.values())
        totals = {
            "budget.tokens": (spec.tokens, self._tokens + tokens),
            "budget.cost": (spec.cost, self._cost + cost),
            "budget.monthly_cost": (
                spec.monthly_cost,
                self._month_cost + self._reserved_by_other_runs + cost,
            ),
        }
        return next(
            (name for name, (limit, total) in totals.items() if limit and round(total, 9) > limit), None
        )

    def _money_or_tokens(self) -> str | None:
        spec = self._spec
        if spec.tokens and self._tokens >= spec.tokens:
            spent = f"the run has used {self._tokens:,} tokens, and budget.tokens is {spec.tokens:,}"
        elif spec.cost and round(self._cost, 9) >= spec.cost:
            spent = f"the run has cost {format_cost(self._cost)}, and budget.cost is ${spec.cost:g}"
        elif spec.monthly_cost and round(self._month_cost, 9) >= spec.monthly_cost:
            spent = f"the job has cost {format_cost(self._month_cost)} in {self._month}"
            spent += f", and budget.monthly_cost is ${spec.monthly_cost:g}"
        else:
            return None
        return f"{spent}; raise it to go on"

    def _may_be_billed_this_month(self, batch: StoredBatch) -> bool:
        """Whether an open batch counts this month. One that `--fresh` has left stays open for ever."""
        end = batch.attempted_at and datetime.fromisoformat(batch.attempted_at) + _BATCH_WINDOW
        return bool(end and end.astimezone(self._zone).isoformat()[:7] >= self._month)

    def _this_month(self) -> str:
        return datetime.now(self._zone).isoformat()[:7]
