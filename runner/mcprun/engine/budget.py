"""A run's budget for tokens, cost and time. Only requests that are already under way can exceed it."""

import time
from datetime import datetime

from mcprun.events import Usage
from mcprun.job.plan import Job
from mcprun.store.reader import Reader
from mcprun.store.recorder import RunRecorder
from mcprun.views.summary import format_cost


class Budget:
    """Counts what a run and its job's month have spent."""

    def __init__(self, job: Job, recorder: RunRecorder, reader: Reader) -> None:
        self._spec, self._zone, self._recorder = job.budget, job.scope["now"].tzinfo, recorder
        self._tokens, self._cost, seconds = reader.spent(recorder.id)
        self._began = time.monotonic() - max(seconds, recorder.run.seconds)
        self._month = self._this_month()
        self._month_cost = reader.month_cost(recorder.run.job, self._month)
        self._exhausted = self._money_or_tokens()
        self.problem: str | None = None

    @property
    def seconds(self) -> float:
        return round(time.monotonic() - self._began, 3)

    @property
    def time_left(self) -> float | None:
        return self._spec.time and self._spec.time - self.seconds

    @property
    def exhausted(self) -> str | None:
        """Why nothing more may be sent, if that is so."""
        if not self._exhausted and self._spec.time and self.seconds >= self._spec.time:
            self._exhausted = f"the run has taken all of budget.time, {self._spec.time:g}s; raise it to go on"
        return self._exhausted

    def spend(self, usage: Usage) -> None:
        spec, tokens, cost = self._spec, usage.tokens, usage.cost or 0.0
        if (month := self._this_month()) != self._month:
            self._month, self._month_cost = month, 0.0
        self._tokens += tokens
        self._cost += cost
        self._month_cost += cost
        self._recorder.add_spending(month, tokens, cost, self.seconds)
        if (spec.tokens and not tokens) or ((spec.cost or spec.monthly_cost) and usage.cost is None):
            self.problem = "the provider did not say what its reply used, so the budget cannot be kept"
        self._exhausted = self._exhausted or self.problem or self._money_or_tokens()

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

    def _this_month(self) -> str:
        return datetime.now(self._zone).isoformat()[:7]
