"""A chat is a run whose cases arrive one at a time, each after all that has been said."""

from mcprun.agent.state import State
from mcprun.batch.case import Upstream
from mcprun.batch.pool import Pool
from mcprun.events import Ask, Call, Returned
from mcprun.job.plan import Case, Job
from mcprun.job.scalars import to_json
from mcprun.job.targets import CHAT


class Conversation:
    def __init__(self, job: Job, pool: Pool) -> None:
        self._job, self._pool = job, pool
        self._before = Upstream()

    async def say(self, text: str) -> None:
        case = Case(CHAT, str(self._pool.counts.total() + 1), to_json(self._job.redactor.text(text)))
        before, state = self._before, await self._pool.run_one(case, self._before)
        if state.model_calls:
            # A model that forgot a write which was under way would ask for it again.
            unfinished = (
                [_result(ask, state) for ask in state.reply.asks] if state.open and state.reply else []
            )
            history = [*before.history, *state.turns, *unfinished]
            self._before = Upstream(history=history, fallbacks=before.fallbacks + state.fallbacks)

    def reset(self) -> None:
        self._before = Upstream()


def _result(ask: Ask, state: State) -> Returned:
    if ask.id not in state.open:
        return next(result for result in state.results if result.call.id == ask.id)
    lost = state.held and state.held.why == "unknown" and state.held.call.id == ask.id
    text = "It was sent, and may have happened. Do not repeat it unless the user has checked."
    return Returned(Call(ask.id, ask.name), "error", text if lost else "This call did not finish.")
