"""A chat is a run whose cases arrive one at a time, each after all that has been said."""

from mcprun.batch.pool import Pool
from mcprun.events import Replied
from mcprun.job.plan import Case, Job
from mcprun.job.scalars import to_json
from mcprun.job.targets import CHAT
from mcprun.models.protocol import Turn


class Conversation:
    def __init__(self, job: Job, pool: Pool) -> None:
        self._job, self._pool = job, pool
        self._history: list[Turn] = []

    async def say(self, text: str) -> None:
        number = self._pool.counts.total() + 1
        case = Case(CHAT, str(number), to_json(self._job.redactor.text(text)))
        turns = (await self._pool.run_one(case, self._history)).turns
        # Providers refuse a conversation in which a call has no result.
        if turns and isinstance(last := turns[-1], Replied) and (last.asks or last.fault):
            turns = turns[:-1]
        if any(isinstance(turn, Replied) for turn in turns):
            self._history = [*self._history, *turns]

    def reset(self) -> None:
        self._history = []
