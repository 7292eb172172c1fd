"""The real loop, on a model, tools and a store that live in memory."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from mcprun.agent.context import CaseClock
from mcprun.agent.loop import STOPPED, AgentLoop, LoopConfig
from mcprun.agent.state import CaseState
from mcprun.errors import SourceLocation
from mcprun.events import (
    CaseResumed,
    ModelReply,
    Prompt,
    RawToolCall,
    ToolCall,
    ToolResult,
    Usage,
    WriteDecision,
)
from mcprun.job.output_schema import OutputSchema
from mcprun.job.spec.job import Limits
from mcprun.outages import Outage
from mcprun.tools.results import ServerResult
from support.properties import seeded

SCHEMA = OutputSchema({"type": "integer"}, SourceLocation("job.yaml"))
WRITES = {"write": "allow", "approved": "ask", "declined": "ask", "denied": "deny"}
CALLS = st.lists(st.sampled_from([*WRITES, "read", "slow_read", "unknown"]), min_size=1, max_size=4)


@dataclass
class Scenario:
    turns: list  # how many messages each has
    replies: list  # a text, or the tools that are asked for
    tool_calls: int
    allow_empty: bool
    has_schema: bool


SCENARIOS = st.builds(
    Scenario,
    st.lists(st.integers(1, 2), min_size=1, max_size=2),
    st.lists(CALLS | st.sampled_from(["", "words", "1", "cut off", "yes", "<tool_call>{}"]), max_size=5),
    st.integers(1, 8),
    st.booleans(),
    st.booleans(),
)


class Process:
    """One process's go at a case. It is the case's context, its toolbox and its server's connection."""

    listing, stopping, store_blob, on_text, add_to_batch = "[]", False, None, None, None
    offered, give_up, read_result, may_have_changed, may_be_down = {}, None, None, False, False
    tools, slots = defaultdict(lambda: SimpleNamespace(faked=False, repeatable=False, sandboxed=False)), None

    def __init__(self, scenario, events=()):
        self.scenario, self.state = scenario, CaseState.of(events)
        self.synced, self.writes = 0, []  # each with how many events were on disk when it left
        self.record, self.store_text, self.clock = self.state.apply, str, CaseClock(600)

    async def run(self):
        scenario = self.scenario
        script = [[Prompt(f"{turn}.{n}") for n in range(size)] for turn, size in enumerate(scenario.turns)]
        limits, schema = Limits(tool_calls=scenario.tool_calls), SCHEMA if scenario.has_schema else None
        config = LoopConfig("", script, limits, scenario.allow_empty, schema)
        self.record(await AgentLoop(config, Model(self), self, self).run())
        return self

    async def sync(self):
        self.synced = self.state.seq

    async def before_request(self):
        pass

    async def ask_approval(self, call, warning):
        return WriteDecision(call, "yes" if call.name == "approved" else "no", "me", "now")

    def resolve(self, ask):
        call = ToolCall(ask.id, ask.name, "server", ask.name, {}, write=ask.name in WRITES)
        return call, "No such tool." * (ask.name == "unknown")

    def reason_to_give_up(self, calls):
        return None

    def may_repeat(self, name):
        return False

    def how_to_allow_repeats(self, call):
        return ""

    def permission(self, call):
        return WRITES[call.name], ""

    def connection(self, call):
        return self

    async def wait_until_up(self, waiter, on_down=None):
        pass

    async def send(self, call, timeout, waiter):
        if call.write:
            self.writes.append((call.id, self.synced))
        if call.name == "slow_read":
            await asyncio.sleep(0)
        return ServerResult("done")

    @property
    def end(self):
        state = self.state
        turns = [(one.call, one.outcome) if isinstance(one, ToolResult) else one for one in state.turns]
        results = [result.call for result in state.results]
        return state.ended, state.answer, turns, results, state.tool_calls, state.model_calls, state.usage


class Model:
    name, fallback, prompt_cache, is_batched, tools = "m", None, None, False, {}

    def __init__(self, process):
        self.process, self.outage = process, Outage()

    async def wait_for_rate_limit(self):
        pass

    async def reply(self, system, turns, *, last, on_text, on_data):
        at, usage = self.process.state.model_calls, Usage(len(turns), 0, 1 + last)
        reply = [*self.process.scenario.replies[at:], "1"][0]
        if isinstance(reply, str):
            return ModelReply(reply, fault=reply if reply == "cut off" else None, usage=usage)
        return ModelReply(
            "", tuple(RawToolCall(f"{at}.{n}", name, "") for n, name in enumerate(reply)), usage=usage
        )


async def resume_from_every_prefix(scenario, stopped, arrived):
    whole = await Process(scenario).run()
    for cut in range(len(whole.state.events)):
        if all(isinstance(event, Prompt) for event in whole.state.events[max(cut - 1, 0) : cut + 1]):
            continue  # the messages of one turn are stored in one transaction
        process = Process(scenario, whole.state.events[:cut])
        # A write may have left once its store had synced, and surely has if it has a result.
        returned = {event.call.id for event in process.state.events if isinstance(event, ToolResult)}
        sent = [id for id, synced in whole.writes if id in returned or (arrived and synced <= cut)]
        if stopped:
            process.record(STOPPED)
        process.record(CaseResumed())
        if pending := process.state.pending_write:
            process.record(pending)
            process.record(
                WriteDecision(
                    pending.call, "happened" if pending.call.id in sent else "not_happened", "me", "now"
                )
            )
            process.record(CaseResumed())
        await process.run()
        assert sent + [id for id, _ in process.writes] == [id for id, _ in whole.writes], cut
        assert process.end == whole.end, cut


@seeded(80)
@given(SCENARIOS, st.booleans(), st.booleans())
def test_any_prefix_of_a_trace_resumes_to_the_same_end_and_sends_each_write_once(scenario, stopped, arrived):
    asyncio.run(resume_from_every_prefix(scenario, stopped, arrived))
