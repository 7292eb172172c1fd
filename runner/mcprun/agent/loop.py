"""The agent loop: ask the model, run the calls that it asks for, and go round until it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from mcprun.agent import retry
from mcprun.agent.context import CaseContext
from mcprun.agent.tool_executor import ToolExecutor
from mcprun.errors import CaseError, ModelConfigError, OutageError
from mcprun.events import CaseEnded, CaseStarted, Fallback, ModelReply, Prompt
from mcprun.job.output_schema import OutputSchema
from mcprun.job.spec.job import Limits
from mcprun.models.client import Model
from mcprun.tools.toolbox import Toolbox

STOPPED = CaseEnded("pending", "the run was stopped")


@dataclass(frozen=True, slots=True)
class LoopConfig:
    """What one case's loop is to ask, and within which limits."""

    system: str
    prompts: Sequence[Sequence[Prompt]]  # turn by turn, the messages that the model is to answer
    limits: Limits
    allow_empty: bool = False
    output_schema: OutputSchema | None = None
    needs: tuple[str, ...] = ()


class AgentLoop:
    """Runs one case's conversation. Every step is an event, and the next follows from the state alone."""

    def __init__(self, config: LoopConfig, model: Model, toolbox: Toolbox, case: CaseContext) -> None:
        for _ in range(case.state.fallbacks):
            model = model.fallback or model
        self._config, self._model, self._toolbox = config, model, toolbox
        self._case, self._state, self._clock = case, case.state, case.clock
        # Each turn, by the number of messages before it.
        self._turns = dict(zip(accumulate(map(len, config.prompts), initial=0), config.prompts, strict=False))
        self._tools = ToolExecutor(toolbox, config.limits, case)

    async def run(self) -> CaseEnded:
        """Say how the conversation ended. Whether an `ok` answer is a good one is for the checks to say."""
        case, state = self._case, self._state
        system, tools = case.store_text(self._config.system), case.store_text(self._toolbox.listing)
        if (started := CaseStarted(self._model.name, system, tools, self._config.needs)) != state.started:
            case.record(started)
        self._tools.apply_decision()
        try:
            async with self._clock.running():
                while not (ending := self._ending()):
                    if case.stopping:
                        return STOPPED
                    if self._clock.expired:  # a write begun now would be cut off, with its outcome unknown
                        raise TimeoutError
                    if state.open_calls:
                        await self._tools.run_next()
                    elif not state.turns or self._answered():
                        self._add_prompt()
                    else:
                        await self._query_model()
        except TimeoutError:
            if not self._clock.expired:
                raise
            return self._ending() or self._clock.timed_out(self._tools.awaited or "the model")
        return ending

    def _ending(self) -> CaseEnded | None:
        state, limits = self._state, self._config.limits
        if state.blocked and not state.ask_again:
            return CaseEnded("waiting", state.blocked.reason)
        if state.had_last_turn:
            return CaseEnded("capped", f"the model asked for more than {limits.tool_calls} tool calls")
        if state.reply and state.reply.fault:
            return CaseEnded("error", state.reply.fault)
        if state.blank_replies >= retry.BLANK_REPLIES:
            return CaseEnded("error", f"the model gave a blank answer {state.blank_replies} times")
        if self._answered() and state.prompts not in self._turns:
            if not (error := self._schema_error()):
                return CaseEnded("ok")
            if state.corrections >= retry.CORRECTIONS:
                return CaseEnded("failed", f'the answer does not fit "output": {error}')
        return self._spending_limit()

    def _spending_limit(self) -> CaseEnded | None:
        """Keep the limits on tokens and cost. Only a request that is already under way can pass them."""
        limits, tokens, cost = self._config.limits, self._state.usage.tokens, self._state.usage.cost
        if (self._state.usage_unknown and (limits.tokens or limits.cost)) or (limits.cost and cost is None):
            return CaseEnded(
                "error", "the provider did not say what its reply used, so the limit cannot be kept"
            )
        if limits.tokens and tokens >= limits.tokens:
            return CaseEnded("capped", f"it used {tokens:,} tokens, and its limit is {limits.tokens:,}")
        if limits.cost and cost is not None and cost >= limits.cost:
            return CaseEnded("capped", f"it cost ${cost:.4g}, and its limit is ${limits.cost:g}")
        return None

    def _answered(self) -> bool:
        return self._config.allow_empty if self._state.blank_replies else self._state.answer is not None

    def _schema_error(self) -> str | None:
        schema = self._config.output_schema
        return schema.validation_error(self._state.answer or "") if schema else None

    def _add_prompt(self) -> None:
        if turn := self._turns.get(self._state.prompts):
            for message in turn:
                self._case.record(message)
        else:
            text = f"That answer cannot be used: {self._schema_error()}. Give it again, as JSON alone."
            self._case.record(Prompt(text, correction=True))

    async def _query_model(self) -> None:
        # Once a model has replied, another could not take over its signed reasoning.
        fallback = None if self._state.model_calls or self._state.history else self._model.fallback
        try:
            reply = await self._request(leave_time=fallback is not None)
        except CaseError as error:
            if not fallback or isinstance(error, ModelConfigError):
                raise
            self._model = fallback
            self._case.record(Fallback(fallback.name, str(error)))
        else:
            if reply:
                self._case.record(reply)

    async def _request(self, *, leave_time: bool) -> ModelReply | None:
        """With `leave_time`, a model that hangs leaves half of the remaining time to its fallback."""
        half = (self._config.limits.time - self._clock.spent) / 2
        deadline = self._clock.spent + half if leave_time else None
        try:
            return await retry.request_with_retries(self._model, self._config.system, self._case, deadline)
        except TimeoutError:
            if not leave_time:
                raise
            raise OutageError(f"the model gave no reply within {half:.3g}s, half of the time left") from None
