"""`once: true`: what a case leaves on its key for the job's other runs."""

from mcprun.agent.state import State
from mcprun.checks import grounding
from mcprun.events import Call, Carried, Decided, Held, Intended, Returned


def done(run: str, state: State, output: str | None, system: str) -> Carried:
    answer = state.answer or ""
    unsourced = (
        [] if grounding.has_held(state) else grounding.unsourced(f"{answer}\n{output or ''}", state, system)
    )
    return Carried(run, answer, output, tuple(unsourced))


def unfinished(run: str, state: State) -> Held | None:
    """None where the case neither waits nor has written, so that the next run may try again."""
    if state.held:
        return Held(state.held.call, "earlier", f"this key waits in run {run}; see: mcp-run approve {run}")
    if call := _last_write(state):
        reason = f"run {run} sent {call.label} for this key and did not end ok; check whether it is done"
        return Held(call, "earlier", reason)
    return None


def _last_write(state: State) -> Call | None:
    sent: dict[str, Call] = {}
    for event in state.events:
        match event:
            case Intended(call):
                sent[call.id] = call
            case Returned(call, outcome="unsent") | Decided(call, answer="not_happened"):
                sent.pop(call.id, None)
    return next(reversed(sent.values()), None)
