"""A case's record on a worker. The real one is the submitter's, which has the last word on each write."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mcprun.agent.clock import Clock
from mcprun.agent.state import State
from mcprun.batch.equipment import Kit
from mcprun.cluster.line import Halt, Line
from mcprun.cluster.messages import Consent, Granted, Message, Named, Order, Permit, Question, Step, Sync
from mcprun.cluster.parcels import Files
from mcprun.cluster.service import Gone, OutOfReach
from mcprun.events import Blob, Call, Decided, Event, File, Replied, Turn
from mcprun.models.protocol import Model, OnText
from mcprun.store.blobs import keep
from mcprun.store.recording import name_of


class Unanswered(Exception):
    """The submitter has stopped the stretch, or has gone."""


class Answers:
    """What comes back from the submitter once the order has been given."""

    def __init__(self, line: Line, silence: float) -> None:
        self._line, self.silence = line, silence
        self._heard = asyncio.Queue[Message | Halt]()
        self.stopped = False

    def hear(self, message: Message | Halt) -> None:
        self.stopped |= isinstance(message, Halt)
        self._heard.put_nowait(message)

    async def ask(self, question: Question) -> Granted:
        try:
            if not self.stopped:
                await self._line.send(question)
        except (Gone, OutOfReach):
            self.stopped = True
        while not self.stopped:
            try:
                heard = await asyncio.wait_for(self._heard.get(), 3 * self.silence)
            except TimeoutError:
                self.stopped = True
            else:
                if isinstance(heard, Granted):
                    return heard
        raise Unanswered


class RemoteRecord:
    def __init__(
        self,
        order: Order,
        line: Line,
        answers: Answers,
        files: Files,
        home: Path,
        clock: Clock,
        leaving: asyncio.Event,
    ) -> None:
        self._line, self._answers, self._files, self._leaving = line, answers, files, leaving
        self._named, self._metered = set(order.named), order.metered
        self.home, self.clock = home, clock
        self.state = State.of(map(files.adopt, order.events))
        self.state.seq, self.state.usage = order.seq, order.usage

    def record(self, event: Event) -> None:
        self._files.enclose_all(event)
        self._line.post(Step(self.state.seq, self.clock.spent, event))
        self.state.apply(event)

    def name(self, text: str) -> str:
        if (name := name_of(text)) not in self._named:
            self._line.post(Named(text))
            self._named.add(name)
        return name

    def keep(self, blob: Blob) -> File:
        return keep(self.home, blob)

    async def sync(self) -> None:
        """An answer that was long on its way proves too little, so the question is put again.

        This process may have been frozen meanwhile, and a person may have found the write not done.
        """
        while True:
            asked = time.time()  # the monotonic clock stands still while a machine sleeps
            await self._answers.ask(Sync())
            if abs(time.time() - asked) < self._answers.silence / 2:
                return

    @property
    def stopping(self) -> bool:
        return self._answers.stopped or self._leaving.is_set()

    async def consent(self, call: Call) -> Decided | None:
        return (await self._answers.ask(Consent(call))).decision

    def metering(self, kit: Kit) -> Kit:
        if not self._metered:
            return kit
        judge = kit.judge and self.metering(kit.judge)
        return replace(kit, model=_Metered(kit.model, self._answers), judge=judge)


@dataclass(frozen=True, slots=True)
class _Metered:
    """A model whose every request waits for the submitter, who keeps the rate and the budget of the run."""

    model: Model
    answers: Answers
    fallbacks: int = 0

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def fallback(self) -> Model | None:
        return self.model.fallback and _Metered(self.model.fallback, self.answers, self.fallbacks + 1)

    async def turn(self) -> None:
        await self.model.turn()
        await self.answers.ask(Permit(self.fallbacks))

    async def reply(
        self, system: str, turns: Sequence[Turn], *, last: bool, on_text: OnText = None
    ) -> Replied:
        return await self.model.reply(system, turns, last=last, on_text=on_text)
