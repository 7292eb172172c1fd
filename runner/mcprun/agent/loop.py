"""The agent loop: ask the model, run the calls that it asks for, and go round until it answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from mcprun.agent import consent, failures, follow_ups, read_result, retry, stubs, text_calls, truncation
from mcprun.agent.context import CaseContext
from mcprun.agent.tool_executor import ToolExecutor
from mcprun.errors import CaseError, ContextOverflowError, ModelConfigError, OutageError
from mcprun.events import (
    CaseEnded,
    CaseStarted,
    Fallback,
    FollowUp,
    GaveUp,
    ModelReply,
    Prompt,
    RawToolCall,
    ScriptedCall,
    ToolResult,
    ToolsChanged,
    WriteDecision,
)
from mcprun.job.output_schema import OutputSchema
from mcprun.job.spec.job import Limits
from mcprun.models.client import Model
from mcprun.models.wires.wire import CONTEXT_FULL
from mcprun.tools.toolbox import Toolbox

NextCall = Callable[[Sequence[ToolResult]], RawToolCall]  # builds a scripted call from the results before it
Messages = Sequence[Prompt | FollowUp]
STOPPED = CaseEnded("pending", "the run was stopped")
_NOT_SENT = "Not sent: the task is choice_only."


@dataclass(frozen=True, slots=True)
class LoopConfig:
    """What one case's loop is to ask, and within which limits."""

    system: str
    prompts: Sequence[Sequence[Prompt]]  # turn by turn, the messages that the model is to answer
    limits: Limits
    allow_empty: bool = False
    output_schema: OutputSchema | None = None
    needs: tuple[str, ...] = ()
    is_accepted: failures.IsAccepted = lambda _: False
    expects_no_call: bool = False  # then giving up is a right answer
    script: Sequence[NextCall] = ()  # the calls to make first
    allow_truncated: bool = False
    choice_only: bool = False  # end at the model's first calls, and send none of them


class AgentLoop:
    """Runs one case's conversation. Every step is an event, and the next follows from the state alone."""

    def __init__(self, config: LoopConfig, model: Model | None, toolbox: Toolbox, case: CaseContext) -> None:
        """There is no `model` where there are no prompts."""
        for _ in range(case.state.fallbacks):
            model = model and (model.fallback or model)
        self._config, self._model = config, model
        self._case, self._state, self._clock = case, case.state, case.clock
        # Each turn, by the number of messages before it.
        self._turns = dict(zip(accumulate(map(len, config.prompts), initial=0), config.prompts, strict=False))
        self._tools: ToolExecutor
        self._offer(toolbox)

    def failed_calls(self) -> failures.FailedCalls:
        return failures.failed_calls(self._state, self._toolbox, self._config.is_accepted)

    async def run(self) -> CaseEnded:
        """Say how the conversation ended. Whether an `ok` answer is a good one is for the checks to say."""
        case, state = self._case, self._state
        system, tools = case.store_text(self._config.system), case.store_text(self._toolbox.listing)
        consent.apply_decision(case)
        started = CaseStarted(self._model.name if self._model else "", system, tools, self._config.needs)
        if not state.started or (started != replace(state.started, tools=state.tools) and not self._ending()):
            case.record(started)
        self._drop_reply_that_overflowed()  # one from a batch has been stored since the loop last ran
        try:
            async with self._clock.running():
                while not isinstance(decision := self._decide(), CaseEnded):
                    if case.stopping:
                        return STOPPED
                    if self._clock.expired:  # a write begun now would be cut off, with its outcome unknown
                        raise TimeoutError
                    await self._step(decision)
        except TimeoutError:
            if not self._clock.expired:
                raise
            return self._ending() or self._clock.timed_out(self._tools.awaited or "the model")
        return decision

    async def _step(self, messages: Messages) -> None:
        state = self._state
        if self._is_in_script():
            await self._step_script()
        elif messages:
            for message in messages:
                self._case.record(message)
        elif not state.open_calls:
            await self._take_turn()
        elif (reason := self._toolbox.reason_to_give_up(state.open_calls.values())) is not None:
            self._case.record(GaveUp(reason))
        elif self._config.choice_only:
            self._record_choice()
        else:
            await self._tools.run_next()

    def _record_choice(self) -> None:
        """Check the open calls against their tools, and send none. A scripted result may still be read."""
        for raw in list(self._state.open_calls.values()):
            call, problem = self._toolbox.resolve(raw)
            if raw.name == self._toolbox.read_result:
                self._case.record(read_result.read_result(call, problem, self._state, self._config.limits))
            else:
                self._case.record(ToolResult(call, "invalid" if problem else "chosen", problem or _NOT_SENT))

    async def _take_turn(self) -> None:
        """Get the model's next reply, or else make room for it."""
        preamble = self._config.system + self._toolbox.listing
        while stubbed := stubs.past_limit(self._state, self._config.limits.context, preamble):
            self._case.record(stubbed)
        await self._update_tools()
        await self._query_model()
        # A server may announce a change only after the result of the call that made it.
        if self._answered() and await self._update_tools():
            self._case.record(follow_ups.NEW_TOOLS)

    def _is_in_script(self) -> bool:
        state = self._state
        return not state.prompts and (
            bool(state.open_calls) or len(state.scripted) < len(self._config.script)
        )

    async def _step_script(self) -> None:
        state, for_model = self._state, self._tools
        if not state.open_calls:
            self._case.record(ScriptedCall(self._config.script[len(state.scripted)](state.results)))
        self._tools = ToolExecutor(self._toolbox.for_script(), self._config.limits, self._case)
        await self._tools.run_next()
        self._tools = for_model

    def _ending(self) -> CaseEnded | None:
        return decision if isinstance(decision := self._decide(), CaseEnded) else None

    def _decide(self) -> CaseEnded | Messages:
        """How the case has ended, or else the messages that are now due to the model, if any."""
        state, limits = self._state, self._config.limits
        if state.blocked and not state.ask_again:
            return CaseEnded("waiting", state.blocked.reason)
        if state.declined:
            return self._ending_after_declining(state.declined)
        if (last := state.last_scripted_result) and last.failed and not self._config.is_accepted(last):
            return CaseEnded("failed", failures.describe(last))
        if self._is_in_script():
            return ()
        if not self._config.prompts:
            return CaseEnded("ok")
        if state.had_last_turn and (extra := next((r for r in state.reads.values() if r.over_limit), None)):
            most = read_result.read_limit(limits)
            return CaseEnded("capped", f"the model called {extra.call.name} more than {most} times")
        has_chosen = self._config.choice_only and bool(state.model_results)
        if state.had_last_turn or (has_chosen and state.tool_calls > limits.tool_calls):
            return CaseEnded("capped", f"the model asked for more than {limits.tool_calls} tool calls")
        if has_chosen:
            return CaseEnded("ok")
        if state.reply and state.reply.fault:
            return CaseEnded("error", state.reply.fault)
        if state.blank_replies >= retry.BLANK_REPLIES:
            return CaseEnded("error", f"the model gave a blank answer {state.blank_replies} times")
        if state.gave_up:
            return self._ending_after_giving_up(state.gave_up.reason)
        if not state.prompts:
            return self._spending_limit() or self._turns[0]
        decision = self._after_answer() if self._answered() else ()
        return decision if isinstance(decision, CaseEnded) else self._spending_limit() or decision

    def _ending_after_declining(self, decision: WriteDecision) -> CaseEnded:
        reason = f"{decision.by} declined the write {decision.call.signature}"
        reason += f' with the note "{decision.note}"' if decision.note else ""
        sent = [intent.call for intent in self._state.writes if intent.call.id != decision.call.id]
        if sent:
            reason += f", after the case had sent {sent[-1].signature}; only --redo runs it again"
            return CaseEnded("failed", reason)
        return CaseEnded("declined", reason)

    def _ending_after_giving_up(self, reason: str) -> CaseEnded:
        config, state = self._config, self._state
        nothing_left = state.prompts not in self._turns and not config.output_schema
        if config.expects_no_call and nothing_left and state.reply and len(state.reply.asks) == 1:
            return CaseEnded("ok")
        return self._incomplete(f"the model gave up: {reason}")

    def _after_answer(self) -> CaseEnded | Messages:
        """Take the answer, reject it for good, or say what the model is to be told next."""
        state = self._state
        if self._is_text_call():
            if state.text_calls >= retry.CORRECTIONS:
                return CaseEnded("error", text_calls.LIKELY_CAUSE)
            return [follow_ups.TEXT_CALL]
        reply, answer = state.reply_text or "", state.answer_in_question
        if answer is not None and not follow_ups.confirms(reply, answer):
            return self._incomplete(f"the model did not confirm that the task was done: {reply}")
        if turn := self._turns.get(state.prompts):
            return turn
        if not self._config.allow_truncated and (unread := truncation.unread(state)):
            if ignored := [result for result in unread.values() if result.call.id in state.reminded_of]:
                return CaseEnded("failed", truncation.describe(ignored, state))
            return [follow_ups.about_truncated(unread, self._toolbox.with_read_result().read_result)]
        if error := self._schema_error():
            if state.corrections >= retry.CORRECTIONS:
                return CaseEnded("failed", f'the answer does not fit "output": {error}')
            text = f"That answer cannot be used: {error}. Give it again, as JSON alone."
            return [Prompt(text, correction=True)]
        return [question] if (question := self._question()) else CaseEnded("ok")

    def _incomplete(self, reason: str) -> CaseEnded:
        failed = self.failed_calls()
        causes = map(failures.describe, (failed.fatal + failed.reads)[:1])
        return CaseEnded("failed", "; ".join([" ".join(reason[:500].split()), *causes]))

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

    def _is_text_call(self) -> bool:
        schema = self._config.output_schema
        asked_for = schema.request if schema else ""
        return text_calls.is_text_call(self._state.reply_text or "", self._toolbox.offered, asked_for)

    def _question(self) -> FollowUp | None:
        """Ask about the failed reads, once for an answer. In a chat, the person has seen them fail."""
        failed = self.failed_calls()
        if (
            not failed.reads
            or failed.fatal
            or self._state.answer_in_question is not None
            or self._case.on_text
        ):
            return None
        return follow_ups.about_failed_reads(failed.reads, self._toolbox.give_up)

    def _offer(self, toolbox: Toolbox) -> None:
        self._toolbox, self._tools = toolbox, ToolExecutor(toolbox, self._config.limits, self._case)
        if self._model and self._model.tools != toolbox.offered:
            self._model = self._model.with_tools(toolbox.offered)

    async def _update_tools(self) -> bool:
        """Follow a server's changed list, and offer `read_result` once it is needed. Say if a tool is new."""
        state = self._state
        before = after = self._toolbox
        if before.may_have_changed:
            turns = (
                *state.history,
                *(failures.last_round(state.turns) if state.model_calls else state.turns),
            )
            after = await before.after_calls(turn.call for turn in turns if isinstance(turn, ToolResult))
        if read_result.is_needed(state):
            after = after.with_read_result()
        if after.listing == before.listing:
            return False
        added = tuple(name for name in after.offered if name not in before.offered)
        removed = tuple(name for name in before.offered if name not in after.offered)
        self._case.record(ToolsChanged(self._case.store_text(after.listing), added, removed))
        self._offer(after)
        return any(name in after.tools for name in added)

    async def _query_model(self) -> None:
        assert self._model
        # Once a model has replied, another could not take over its signed reasoning.
        fallback = None if self._state.has_model_replied else self._model.fallback
        try:
            reply = await self._request(self._model, leave_time=fallback is not None)
        except CaseError as error:
            if isinstance(error, ContextOverflowError) and self._make_room(error.reason):
                return
            if not fallback or isinstance(error, ModelConfigError):
                raise
            self._model = fallback
            self._case.record(Fallback(fallback.name, str(error)))
        else:
            if reply:
                self._case.record(reply)
                self._drop_reply_that_overflowed()

    def _drop_reply_that_overflowed(self) -> None:
        if (reply := self._state.reply) and reply.fault == CONTEXT_FULL:
            self._make_room(reply.fault)

    def _make_room(self, reason: str) -> bool:
        if stubbed := stubs.after_overflow(self._state, reason):
            self._case.record(stubbed)
        return stubbed is not None

    async def _request(self, model: Model, *, leave_time: bool) -> ModelReply | None:
        """With `leave_time`, a model that hangs leaves half of the remaining time to its fallback."""
        half = (self._config.limits.time - self._clock.spent) / 2
        deadline = self._clock.spent + half if leave_time else None
        try:
            is_first = not self._state.has_model_replied
            if model.prompt_cache and is_first and not retry.batch_for(model, self._case):
                with self._clock.paused():
                    await model.wait_for_prompt_cache(self._config.system, self._state.turns)
            return await retry.request_with_retries(
                model, self._config.system, self._case, self._config.limits.outage, deadline
            )
        except TimeoutError:
            if not leave_time:
                raise
            raise OutageError(f"the model gave no reply within {half:.3g}s, half of the time left") from None
        finally:
            if model.prompt_cache:
                model.prompt_cache.release()
