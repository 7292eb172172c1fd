"""The real loop, on a model, tools and a journal that live in memory."""

import asyncio
from dataclasses import dataclass

from hypothesis import given
from hypothesis import strategies as st

from mcprun.agent.clock import Clock
from mcprun.agent.loop import STOPPED, Brief, Loop
from mcprun.agent.state import State
from mcprun.events import Ask, Call, Decided, Prompted, Replied, Resumed, Returned, Usage
from mcprun.job.answers import Shape
from mcprun.job.errors import Place
from mcprun.job.spec.job import Limits
from mcprun.tools.results import Result
from support.properties import seeded

SHAPE = Shape({"type": "integer"}, Place("job.yaml"))
WRITES = {"write": "allow", "approved": "ask", "declined": "ask", "denied": "deny"}
CALLS = st.lists(st.sampled_from([*WRITES, "read", "slow_read", "unknown"]), min_size=1, max_size=4)


@dataclass
class Plot:
    turns: list  # how many messages each has
    replies: list  # a text, or the tools that are asked for
    tool_calls: int
    allow_empty: bool
    shaped: bool


PLOTS = st.builds(
    Plot,
    st.lists(st.integers(1, 2), min_size=1, max_size=2),
    st.lists(CALLS | st.sampled_from(["", "words", "1", "cut off"]), max_size=5),
    st.integers(1, 8),
    st.booleans(),
    st.booleans(),
)


class Life:
    """One process's go at a case. It is the journal, the supervisor and the toolbox."""

    listing, stopping, keep = "[]", False, None

    def __init__(self, plot, events=()):
        self.plot, self.state = plot, State.of(events)
        self.synced, self.writes = 0, []  # each with how many events were on disk when it left
        self.record, self.name = self.state.apply, str

    async def run(self):
        plot = self.plot
        script = [[Prompted(f"{turn}.{n}") for n in range(size)] for turn, size in enumerate(plot.turns)]
        limits, shape = Limits(tool_calls=plot.tool_calls), SHAPE if plot.shaped else None
        brief = Brief("", script, limits, Clock(600), plot.allow_empty, shape)
        self.record(await Loop(brief, Model(self), self, self, self).run())
        return self

    async def sync(self):
        self.synced = self.state.seq

    async def consent(self, call):
        return Decided(call, "yes" if call.name == "approved" else "no", "me", "now")

    def look_up(self, ask):
        return Call(ask.id, ask.name, write=ask.name in WRITES), "No such tool." * (ask.name == "unknown")

    def ruling(self, call):
        return WRITES[call.name], ""

    def faked(self, call):
        return None

    repeatable = slots = faked

    async def ready(self, call):
        pass

    async def send(self, call, timeout):
        if call.write:
            self.writes.append((call.id, self.synced))
        if call.name == "slow_read":
            await asyncio.sleep(0)
        return Result("done")

    @property
    def end(self):
        state = self.state
        turns = [(one.call, one.outcome) if isinstance(one, Returned) else one for one in state.turns]
        results = [result.call for result in state.results]
        return state.ended, state.answer, turns, results, state.tool_calls, state.model_calls, state.usage


class Model:
    name, fallback = "m", None

    def __init__(self, life):
        self.life = life

    async def turn(self):
        pass

    async def reply(self, system, turns, *, last, on_text):
        at, usage = self.life.state.model_calls, Usage(len(turns), 0, 1 + last)
        reply = [*self.life.plot.replies[at:], "1"][0]
        if isinstance(reply, str):
            return Replied(reply, fault=reply if reply == "cut off" else None, usage=usage)
        return Replied("", tuple(Ask(f"{at}.{n}", name, "") for n, name in enumerate(reply)), usage=usage)


async def resume_from_every_prefix(plot, stopped, arrived):
    whole = await Life(plot).run()
    for cut in range(len(whole.state.events)):
        if all(isinstance(event, Prompted) for event in whole.state.events[max(cut - 1, 0) : cut + 1]):
            continue  # the messages of one turn are stored in one transaction
        life = Life(plot, whole.state.events[:cut])
        # A write may have left once its journal had synced, and surely has if it has a result.
        returned = {event.call.id for event in life.state.events if isinstance(event, Returned)}
        sent = [id for id, synced in whole.writes if id in returned or (arrived and synced <= cut)]
        if stopped:
            life.record(STOPPED)
        life.record(Resumed())
        if hold := life.state.hold:
            life.record(hold)
            life.record(
                Decided(hold.call, "happened" if hold.call.id in sent else "not_happened", "me", "now")
            )
            life.record(Resumed())
        await life.run()
        assert sent + [id for id, _ in life.writes] == [id for id, _ in whole.writes], cut
        assert life.end == whole.end, cut


@seeded(80)
@given(PLOTS, st.booleans(), st.booleans())
def test_any_prefix_of_a_trace_resumes_to_the_same_end_and_sends_each_write_once(plot, stopped, arrived):
    asyncio.run(resume_from_every_prefix(plot, stopped, arrived))
