"""Where a case stands. This is a fold over its events, and nothing else changes it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Self

from mcprun.events import (
    CaseDispatched,
    CaseEnded,
    CaseResumed,
    CaseStarted,
    Event,
    Fallback,
    FollowUp,
    GaveUp,
    JudgeReply,
    ModelReply,
    ProbeReply,
    Prompt,
    RawToolCall,
    ResultReused,
    ToolResult,
    ToolsChanged,
    Turn,
    Usage,
    WriteBlocked,
    WriteDecision,
    WriteIntent,
)
from mcprun.models.conversation import without_signed_reasoning


@dataclass(slots=True)
class CaseState:
    """All that is known of a case. Only `apply` changes it."""

    events: list[Event] = field(default_factory=list)  # since its last restart
    seq: int = 0  # the number that its next event gets
    started: CaseStarted | None = None
    tools: str = ""  # the hash of the list that the model is offered
    history: Sequence[Turn] = ()  # in a chat, what was said before this case
    turns: list[Turn] = field(default_factory=list)  # the conversation, as the model is shown it
    results: list[ToolResult] = field(default_factory=list)  # in the order that they were asked for
    reply: ModelReply | None = None  # the latest that was not blank
    open_calls: dict[str, RawToolCall] = field(default_factory=dict)  # its calls that have no result yet
    round_results: dict[str, ToolResult] = field(default_factory=dict)  # of its others, until all have one
    in_flight: WriteIntent | None = None  # a write with an intent and no result
    blocked: WriteBlocked | None = None
    ask_again: bool = False  # `blocked` stands, but the job and the terminal are to be asked again
    decision: WriteDecision | None = None  # about the write that is next among the open calls
    reused: ResultReused | None = None
    dispatched: CaseDispatched | None = None  # it may have taken more steps than these
    prompts: int = 0  # how many of the task's prompt messages have been sent
    corrections: int = 0
    blank_replies: int = 0  # blank replies in a row
    text_calls: int = 0  # replies in a row that were tool calls written as text, and were asked for again
    answer_in_question: str | None = (
        None  # the model has been asked whether this did without its failed reads
    )
    gave_up: GaveUp | None = None
    over_limit: bool = False
    had_last_turn: bool = False
    tool_calls: int = 0
    failed_calls: int = 0
    model_calls: int = 0
    usage: Usage = field(default_factory=Usage)
    usage_unknown: bool = False  # some reply did not say what it used
    fallbacks: int = 0
    ended: CaseEnded | None = None

    @classmethod
    def of(cls, events: Iterable[Event]) -> Self:
        state = cls()
        for event in events:
            state.apply(event)
        return state

    @property
    def answer(self) -> str | None:
        if self.reused:
            return self.reused.answer
        if self.gave_up:
            return self.gave_up.reason
        if self.answer_in_question is not None and self.reply_text is not None:
            return self.answer_in_question
        return self.reply_text

    @property
    def reply_text(self) -> str | None:
        """What the latest reply says, unless it asks for calls."""
        if self.blank_replies:
            return ""
        final = self.reply and (self.had_last_turn or not self.reply.asks)
        return self.reply.text.strip() if self.reply and final else None

    @property
    def pending_write(self) -> WriteBlocked | None:
        """The write that needs a person, once the case has stopped. A kill leaves a bare intent."""
        if self.in_flight and not self.in_flight.repeatable:
            return WriteBlocked.unknown(self.in_flight.call, "the run ended before it had stored the result")
        return self.blocked

    def apply(self, event: Event) -> None:
        self.events.append(event)
        self.seq += 1
        match event:
            case CaseStarted():
                self.started, self.tools = event, event.tools
            case ToolsChanged():
                self.tools = event.tools
                self.history = without_signed_reasoning(self.history)
                self.turns = without_signed_reasoning(self.turns)
            case Prompt():
                self._apply_prompt(event)
                self.answer_in_question = None
                self.corrections += event.correction
                self.prompts += not event.correction
            case FollowUp():
                if event.about != "text_call":
                    self.answer_in_question = self.answer if event.about == "failed_reads" else None
                self._apply_prompt(Prompt(event.text, correction=True))
                self.text_calls += event.about == "text_call"
            case GaveUp():
                self.gave_up, self.open_calls = event, {}
            case Fallback():
                self.fallbacks += 1
            case JudgeReply() | ProbeReply():
                self._spend(event.usage)
            case ModelReply():
                self._apply_reply(event)
            case WriteIntent():
                self.in_flight, self.blocked = event, None
            case WriteBlocked():
                self.blocked, self.ask_again, self.in_flight = event, False, None
            case WriteDecision():
                # Another run's call may have the same id as one of these.
                self.decision = None if self.blocked and self.blocked.why == "earlier" else event
                self.blocked = self.in_flight = None
            case ToolResult():
                self._apply_result(event)
            case ResultReused():
                self.reused, self.blocked = event, None
            case CaseDispatched():
                self.dispatched = event
            case CaseResumed(anew=True):
                blank = CaseState(seq=self.seq, usage=self.usage)
                for each in fields(self):
                    setattr(self, each.name, getattr(blank, each.name))
            case CaseResumed():
                self._apply_resume()
            case CaseEnded():
                self.ended, self.dispatched = event, None
                self.results += self.round_results.values()

    def _spend(self, usage: Usage) -> None:
        self.usage += usage
        self.usage_unknown |= not (usage.input_tokens or usage.output_tokens)

    def _apply_prompt(self, prompt: Prompt) -> None:
        self.turns.append(prompt)
        self.reply, self.blank_replies = None, 0

    def _apply_reply(self, reply: ModelReply) -> None:
        self.model_calls += 1
        self._spend(reply.usage)
        self.had_last_turn = self.over_limit
        if reply.blank and not reply.fault:  # it is asked for again, as if it had not come
            self.blank_replies += 1
            return
        self.reply, self.blank_replies = reply, 0
        self.turns.append(reply)
        if reply.asks:
            self.answer_in_question, self.text_calls = None, 0
        if not reply.fault and not self.had_last_turn:
            self.open_calls = {call.id: call for call in reply.asks}

    def _apply_result(self, result: ToolResult) -> None:
        assert self.reply
        self.in_flight = None
        if result.outcome in ("unsent", "lost"):
            return
        if self.blocked and self.blocked.call.id == result.call.id:
            self.blocked = None
        if self.decision and self.decision.call.id == result.call.id:
            self.decision = None
        self.over_limit |= result.outcome == "over_limit"
        self.tool_calls += result.outcome != "over_limit"
        self.failed_calls += result.outcome != "ok"
        self.round_results[result.call.id] = result
        del self.open_calls[result.call.id]
        if not self.open_calls:
            in_order = [self.round_results.pop(call.id) for call in self.reply.asks]
            self.turns += in_order
            self.results += in_order

    def _apply_resume(self) -> None:
        """Undo the ending. Only a person can release a write that may have happened."""
        if self.blocked and self.blocked.why == "earlier":
            self.blocked = None
        self.ask_again = bool(self.blocked and self.blocked.why == "approval")
        if not self.model_calls:
            self.fallbacks = 0
        if self.ended:
            del self.results[len(self.results) - len(self.round_results) :]
        if self.ended and self.ended.status == "error":
            self.blank_replies = self.text_calls = 0
            if self.reply and self.reply.fault:
                self.turns.pop()
                self.reply = None
        self.ended = self.dispatched = None
