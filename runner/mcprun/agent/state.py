"""Where a case stands. This is a fold over its events, and nothing else changes it."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Self

from mcprun.events import (
    BatchFailure,
    BatchRequest,
    CaseAdopted,
    CaseDispatched,
    CaseEnded,
    CaseRedone,
    CaseResumed,
    CaseRetried,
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
    ResultRead,
    ResultReused,
    ResultsStubbed,
    ScriptedCall,
    ToolCall,
    ToolResult,
    ToolsChanged,
    Turn,
    Usage,
    WriteBlocked,
    WriteDecision,
    WriteIntent,
)
from mcprun.models.conversation import of_another_model, without_signed_reasoning


@dataclass(slots=True)
class CaseState:
    """All that is known of a case. Only `apply` changes it."""

    events: list[Event] = field(default_factory=list)  # without those that a restart or a retry has undone
    seqs: list[int] = field(default_factory=list)  # their numbers
    seq: int = 0  # the number that its next event gets
    begun: bool = False  # it has been started or adopted, even if that has been undone since
    adopted: CaseAdopted | None = None
    first_own: int = 0  # the number of its first event after those that it has adopted
    redone: CaseRedone | None = None
    started: CaseStarted | None = None
    tools: str = ""  # the hash of the list that the model is offered
    history: Sequence[Turn] = ()  # in a chat, what was said before this case
    scripted: dict[str, RawToolCall] = field(default_factory=dict)  # the job's own calls so far, by id
    turns: list[Turn] = field(default_factory=list)  # the conversation, as the model is shown it
    results: list[ToolResult] = field(default_factory=list)  # in the order that they were asked for
    reply: ModelReply | None = None  # the latest that was not blank
    open_calls: dict[str, RawToolCall] = field(default_factory=dict)  # its calls that have no result yet
    round_results: dict[str, ToolResult] = field(default_factory=dict)  # of its others, until all have one
    reads: dict[str, ResultRead] = field(default_factory=dict)  # the calls of `read_result`, by id
    unseen: set[str] = field(default_factory=set)  # the ids of the results that no reply has followed
    truncated: dict[str, int] = field(default_factory=dict)  # by id, the characters that were first shown
    reminded_of: set[str] = field(default_factory=set)  # those that there were at the last reminder
    page_chars: int | None = None  # the size to which a result last had to be cut to fit the context
    context_tokens: int = 0  # of the latest request and its reply; 0 if results have been stubbed since
    writes: list[WriteIntent] = field(default_factory=list)  # those that may have happened
    in_flight: WriteIntent | None = None  # a write with an intent and no result
    blocked: WriteBlocked | None = None
    ask_again: bool = False  # `blocked` stands, but the job and the terminal are to be asked again
    decision: WriteDecision | None = None  # about the write that is next among the open calls
    declined: WriteDecision | None = None
    reused: ResultReused | None = None
    dispatched: CaseDispatched | None = None  # it may have taken more steps than these
    prompts: int = 0  # how many of the task's prompt messages have been sent
    corrections: int = 0
    blank_replies: int = 0  # blank replies in a row
    text_calls: int = 0  # replies in a row that were tool calls written as text, and were asked for again
    answer_in_question: str | None = None  # the model has been asked if it did without its failed reads
    gave_up: GaveUp | None = None
    over_limit: bool = False
    had_last_turn: bool = False
    tool_calls: int = 0
    failed_calls: int = 0
    model_calls: int = 0
    usage: Usage = field(default_factory=Usage)
    usage_unknown: bool = False  # some reply did not say what it used
    fallbacks: int = 0
    batch_failure: BatchFailure | None = None  # of the latest request, until the loop has acted on it
    batch_failures: int = 0  # in a row, of those that may pass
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
        if self.is_only_scripted and (last := self.last_scripted_result):
            return None if last.failed else last.text
        return self.reply_text

    @property
    def last_scripted_result(self) -> ToolResult | None:
        """The result of the latest scripted call, once it has one. Their results come first."""
        return next(iter(self.results[len(self.scripted) - 1 : len(self.scripted)]), None)

    @property
    def model_results(self) -> list[ToolResult]:
        """The results of the calls that the model chose, which follow those of the scripted ones."""
        return self.results[len(self.scripted) :]

    @property
    def shown_results(self) -> list[ToolResult]:
        """The results in the conversation, as the model is shown them. It knows them as 1, 2, and so on."""
        return [turn for turn in (*self.history, *self.turns) if isinstance(turn, ToolResult)]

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

    @property
    def sent_writes(self) -> tuple[ToolCall, ...]:
        """The writes that may have happened and are not safe to repeat, also before the case was redone."""
        own = (intent.call for intent in self.writes if not intent.repeatable)
        return (*(self.redone.writes if self.redone else ()), *own)

    @property
    def is_only_scripted(self) -> bool:
        """Whether it has made its calls with no model, so that no model wrote its answer."""
        return bool(self.scripted) and not self.prompts

    @property
    def has_model_replied(self) -> bool:
        """In this case, or in the chat before it."""
        return bool(self.model_calls or self.history)

    @property
    def own_events(self) -> list[Event]:
        """Those that it has not adopted."""
        return self.events[bisect_left(self.seqs, self.first_own) :]

    def apply(self, event: Event) -> None:
        if isinstance(event, CaseRedone):
            self._rewind(0)
        elif isinstance(event, CaseRetried):
            self._rewind(self._end_of_last_write())
        self.events.append(event)
        self.seqs.append(self.seq)
        self.seq += 1
        match event:  # the commonest come first
            case ModelReply():
                self._apply_reply(event)
            case ToolResult():
                self._apply_result(event)
            case CaseStarted():
                self.started, self.tools, self.begun = event, event.tools, True
            case ToolsChanged():
                self.tools = event.tools
                self._drop_signed_reasoning()
            case ResultsStubbed():
                self._apply_stubs(event)
            case ResultRead():
                self._apply_read(event)
            case Prompt():
                self._apply_prompt(event)
                self.answer_in_question = None
                self.corrections += event.correction
                self.prompts += not event.correction
            case ScriptedCall(ask):  # it is a round of calls, as if another model had asked for it
                self.scripted[ask.id], self.open_calls = ask, {ask.id: ask}
                self.reply = ModelReply("", (ask,))
                self.turns.append(self.reply)
            case FollowUp():
                self._apply_follow_up(event)
            case GaveUp():
                self.gave_up, self.open_calls = event, {}
            case Fallback():
                self.fallbacks += 1
                self.batch_failure, self.batch_failures = None, 0
            case BatchRequest():
                self.batch_failure = None
            case BatchFailure():
                self.batch_failure = event
                self.batch_failures += event.why == "retryable"
            case JudgeReply() | ProbeReply():
                self._spend(event.usage)
            case WriteIntent():
                self.in_flight, self.blocked = event, None
                self.writes.append(event)
            case WriteBlocked():
                self.blocked, self.ask_again, self.in_flight = event, False, None
            case WriteDecision():
                self._apply_decision(event)
            case ResultReused():
                self.reused, self.blocked = event, None
            case CaseDispatched():
                self.dispatched = event
            case CaseResumed(anew=True):
                self._rewind(0)
            case CaseResumed():
                self._apply_resume()
            case CaseRetried():
                self._apply_resume()
                self._reopen_failed_calls()
            case CaseAdopted():
                self._apply_adoption(event)
            case CaseRedone():
                self.redone = event
            case CaseEnded():
                self.ended, self.dispatched = event, None
                self.results += self._unfinished_round()

    def _spend(self, usage: Usage) -> None:
        self.usage += usage
        self.usage_unknown |= not (usage.input_tokens or usage.output_tokens)

    def _apply_prompt(self, prompt: Prompt) -> None:
        self.turns.append(prompt)
        self.reply, self.blank_replies = None, 0

    def _apply_follow_up(self, follow_up: FollowUp) -> None:
        if follow_up.about != "text_call":
            self.answer_in_question = self.answer if follow_up.about == "failed_reads" else None
        if follow_up.about == "truncated":
            self.reminded_of = set(self.truncated)
        self._apply_prompt(Prompt(follow_up.text, correction=True))
        self.text_calls += follow_up.about == "text_call"

    def _apply_reply(self, reply: ModelReply) -> None:
        self.model_calls += 1
        self.batch_failure, self.batch_failures = None, 0
        self._spend(reply.usage)
        self.had_last_turn = self.over_limit
        if reply.blank and not reply.fault:  # it is asked for again, as if it had not come
            self.blank_replies += 1
            return
        self.reply, self.blank_replies = reply, 0
        self.turns.append(reply)
        if not reply.fault:
            self.unseen, self.context_tokens = set(), reply.usage.tokens
        if reply.asks:
            self.answer_in_question, self.text_calls = None, 0
        if not reply.fault and not self.had_last_turn:
            self.open_calls = {call.id: call for call in reply.asks}

    def _apply_decision(self, decision: WriteDecision) -> None:
        # An earlier attempt's call may have the same id as one of these.
        self.decision = None if self.blocked and self.blocked.why in ("earlier", "changed") else decision
        self.blocked = self.in_flight = None
        if self.decision and decision.answer == "no":
            self.declined = decision
        elif self.decision and decision.answer == "not_happened":
            del self.writes[-1:]

    def _apply_result(self, result: ToolResult) -> None:
        assert self.reply
        if self.in_flight and result.outcome == "unsent":
            self.writes.pop()
        self.in_flight = None
        if result.outcome in ("unsent", "lost"):
            return
        if self.blocked and self.blocked.call.id == result.call.id:
            self.blocked = None
        if self.decision and self.decision.call.id == result.call.id:
            self.decision = None
        self.over_limit |= result.outcome == "over_limit"
        self.tool_calls += result.outcome != "over_limit"
        self.failed_calls += result.failed
        if result.shown is not None:
            self.truncated[result.call.id] = result.shown
        self._close_call(result)

    def _apply_read(self, read: ResultRead) -> None:
        self.reads[read.call.id] = read
        self.over_limit |= read.over_limit
        opened = {
            excerpt.result for excerpt in read.excerpts if excerpt.start == 0 == excerpt.at < excerpt.end
        }
        stubs = (result for result in self.shown_results if result.is_stub and result.call.id in opened)
        files = tuple(file for result in stubs for file in result.files)  # they come with the first page
        self._close_call(ToolResult(read.call, "read", read.text, files=files))

    def _apply_stubs(self, event: ResultsStubbed) -> None:
        def shortened(turn: Turn) -> Turn:
            if isinstance(turn, ToolResult) and turn.call.id in event.shown:
                return replace(turn, shown=event.shown[turn.call.id])
            return turn

        self._drop_faulty_reply()
        self.batch_failure = None
        self.history, self.turns = list(map(shortened, self.history)), list(map(shortened, self.turns))
        self._drop_signed_reasoning()
        self.truncated |= {id: shown for id, shown in event.shown.items() if id in self.unseen}
        self.page_chars, self.context_tokens = max(event.shown.values()) or self.page_chars, 0

    def _drop_signed_reasoning(self) -> None:
        self.history = without_signed_reasoning(self.history)
        self.turns = without_signed_reasoning(self.turns)

    def _drop_faulty_reply(self) -> None:
        if self.reply and self.reply.fault:
            self.turns.pop()
            self.reply = None

    def _unfinished_round(self) -> list[ToolResult]:
        return [result for result in self.round_results.values() if result.outcome != "read"]

    def _close_call(self, result: ToolResult) -> None:
        self.unseen.add(result.call.id)
        self.round_results[result.call.id] = result
        del self.open_calls[result.call.id]
        self._close_round()

    def _close_round(self) -> None:
        if self.reply and not self.open_calls:
            in_order = [self.round_results.pop(call.id) for call in self.reply.asks]
            self.turns += in_order
            self.results += (result for result in in_order if result.is_call)

    def _apply_resume(self) -> None:
        """Undo the ending. Only a person can release a write that may have happened."""
        if self.blocked and self.blocked.why == "earlier":
            self.blocked = None
        self.ask_again = bool(self.blocked and self.blocked.why == "approval")
        if not self.model_calls:
            self.fallbacks = 0
        if self.ended:
            del self.results[len(self.results) - len(self._unfinished_round()) :]
        if self.ended and self.ended.status == "error":
            self.blank_replies = self.text_calls = self.batch_failures = 0
            self.batch_failure = None
            self._drop_faulty_reply()
        self.ended = self.dispatched = None

    def _apply_adoption(self, event: CaseAdopted) -> None:
        self._apply_resume()
        self.adopted, self.first_own, self.begun = event, self.seq, True
        self.usage, self.usage_unknown = Usage(), False
        self._apply_model_change()

    def _apply_model_change(self) -> None:
        if self.adopted and "model" in self.adopted.changed:
            self.turns, self.fallbacks = of_another_model(self.turns), 0

    def _rewind(self, keep: int) -> None:
        """Undo all but the first so many events. What the case has spent, and where it came from, stay."""
        earlier = CaseState.of(self.events[:keep])
        earlier.seqs = self.seqs[:keep]
        for each in fields(self):
            if each.name not in ("seq", "usage", "begun", "adopted", "first_own", "redone"):
                setattr(self, each.name, getattr(earlier, each.name))
        self._apply_model_change()

    def _end_of_last_write(self) -> int:
        """How many events lead up to the end of the last round of calls that sent a write."""
        end, is_in_round = 0, False
        for count, event in enumerate(self.events, 1):
            if isinstance(event, Prompt | ModelReply | ScriptedCall | FollowUp):
                is_in_round = False
            elif isinstance(event, WriteIntent) or (
                isinstance(event, ToolResult) and event.call.write and event.sent
            ):
                is_in_round = True
            if is_in_round or isinstance(event, CaseRedone):
                end = count
        return end

    def _reopen_failed_calls(self) -> None:
        """Make the failed calls of the latest reply open again. A write among them will need approval."""
        if not self.reply:
            return
        asked = {call.id: call for call in self.reply.asks}
        while isinstance(last := self.turns[-1], ToolResult):
            self.round_results[last.call.id] = last
            self.turns.pop()
        self.results = [result for result in self.results if result.call.id not in asked]
        for result in [result for result in self.round_results.values() if result.failed]:
            del self.round_results[result.call.id]
            self.truncated.pop(result.call.id, None)
            self.failed_calls -= 1
            self.tool_calls -= result.outcome != "over_limit"
        self.over_limit = False
        self.open_calls = {id: call for id, call in asked.items() if id not in self.round_results}
        self._close_round()
