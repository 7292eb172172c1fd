"""Where a case stands. This is a fold over its events, and nothing else changes it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Self

from mcprun.events import (
    Ask,
    Carried,
    Decided,
    Ended,
    Event,
    FellBack,
    Handed,
    Held,
    Intended,
    Judged,
    Prompted,
    Replied,
    Resumed,
    Returned,
    Started,
    Turn,
    Usage,
)


@dataclass(slots=True)
class State:
    events: list[Event] = field(default_factory=list)  # since it last began anew
    seq: int = 0  # the number that its next event gets
    started: Started | None = None
    turns: list[Turn] = field(default_factory=list)  # the conversation, as the model is shown it
    results: list[Returned] = field(default_factory=list)  # in the order that they were asked for
    reply: Replied | None = None  # the latest that was not blank
    open: dict[str, Ask] = field(default_factory=dict)  # its calls that have no result yet
    in_flight: Intended | None = None  # a write with an intent and no result
    held: Held | None = None
    lifted: bool = False  # `held` stands, but the job and the terminal are to be asked again
    decision: Decided | None = None  # about the write that is next among the open calls
    carried: Carried | None = None
    handed: Handed | None = None  # it may have taken more steps than these
    prompts: int = 0  # how many of the script's messages have been said
    corrections: int = 0
    blanks: int = 0  # blank replies in a row
    over_limit: bool = False
    had_last_turn: bool = False
    tool_calls: int = 0
    model_calls: int = 0
    usage: Usage = field(default_factory=Usage)
    uncounted: bool = False  # some reply did not say what it used
    fallbacks: int = 0
    ended: Ended | None = None
    _arrived: dict[str, Returned] = field(default_factory=dict)

    @classmethod
    def of(cls, events: Iterable[Event]) -> Self:
        state = cls()
        for event in events:
            state.apply(event)
        return state

    @property
    def answer(self) -> str | None:
        if self.carried:
            return self.carried.answer
        if self.blanks:
            return ""
        final = self.reply and (self.had_last_turn or not self.reply.asks)
        return self.reply.text.strip() if self.reply and final else None

    @property
    def hold(self) -> Held | None:
        """What needs a person, in a case that is not running. A kill leaves an intent with no result."""
        if self.in_flight and not self.in_flight.repeatable:
            return Held.unknown(self.in_flight.call, "the run ended before it had stored the result")
        return self.held

    def apply(self, event: Event) -> None:
        self.events.append(event)
        self.seq += 1
        match event:
            case Started():
                self.started = event
            case Prompted():
                self.turns.append(event)
                self.reply, self.blanks = None, 0
                self.corrections += event.correction
                self.prompts += not event.correction
            case FellBack():
                self.fallbacks += 1
            case Judged():
                self._spend(event.usage)
            case Replied():
                self._replied(event)
            case Intended():
                self.in_flight, self.held = event, None
            case Held():
                self.held, self.lifted, self.in_flight = event, False, None
            case Decided():
                # Another run's call may have the same id as one of these.
                self.decision = None if self.held and self.held.why == "earlier" else event
                self.held = self.in_flight = None
            case Returned():
                self._returned(event)
            case Carried():
                self.carried, self.held = event, None
            case Handed():
                self.handed = event
            case Resumed(anew=True):
                blank = State(seq=self.seq, usage=self.usage)
                for each in fields(self):
                    setattr(self, each.name, getattr(blank, each.name))
            case Resumed():
                self._resumed()
            case Ended():
                self.ended, self.handed = event, None
                self.results += self._arrived.values()

    def _spend(self, usage: Usage) -> None:
        self.usage += usage
        self.uncounted |= not (usage.input_tokens or usage.output_tokens)

    def _replied(self, reply: Replied) -> None:
        self.model_calls += 1
        self._spend(reply.usage)
        self.had_last_turn = self.over_limit
        if reply.blank and not reply.fault:  # it is asked for again, as if it had not come
            self.blanks += 1
            return
        self.reply, self.blanks = reply, 0
        self.turns.append(reply)
        if not reply.fault and not self.had_last_turn:
            self.open = {ask.id: ask for ask in reply.asks}

    def _returned(self, result: Returned) -> None:
        assert self.reply
        self.in_flight = None
        if result.outcome in ("unsent", "lost"):
            return
        if self.held and self.held.call.id == result.call.id:
            self.held = None
        if self.decision and self.decision.call.id == result.call.id:
            self.decision = None
        self.over_limit |= result.outcome == "over_limit"
        self.tool_calls += result.outcome != "over_limit"
        self._arrived[result.call.id] = result
        del self.open[result.call.id]
        if not self.open:
            in_order = [self._arrived.pop(ask.id) for ask in self.reply.asks]
            self.turns += in_order
            self.results += in_order

    def _resumed(self) -> None:
        """Undo the ending. Only a person can release a write that may have happened."""
        if self.held and self.held.why == "earlier":
            self.held = None
        self.lifted = bool(self.held and self.held.why == "approval")
        if not self.model_calls:
            self.fallbacks = 0
        if self.ended:
            del self.results[len(self.results) - len(self._arrived) :]
        if self.ended and self.ended.status == "error":
            self.blanks = 0
            if self.reply and self.reply.fault:
                self.turns.pop()
                self.reply = None
        self.ended = self.handed = None
