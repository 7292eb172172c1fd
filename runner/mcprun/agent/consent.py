"""Whether a write may be sent: the job's rules, what the case has sent before, and a person's decision."""

from mcprun.agent import failures
from mcprun.agent.context import CaseContext
from mcprun.agent.state import CaseState
from mcprun.events import CaseEnded, CaseRedone, Prompt, ToolCall, ToolResult, WriteBlocked, WriteDecision
from mcprun.tools.toolbox import Toolbox

_HAPPENED = "This call succeeded: its reply was lost, and a person has checked that it took effect."
_DUPLICATE = "Not sent: your reply holds this same call earlier, and it is made only once."


async def is_permitted(call: ToolCall, toolbox: Toolbox, case: CaseContext) -> bool:
    """Say whether to send this write now. If not, its result or the reason why it waits is recorded."""
    state, tool = case.state, toolbox.tools[call.name]
    permission, why = toolbox.permission(call)
    if permission == "deny":
        case.record(ToolResult(call, "refused", f"This write was refused: {why}."))
        return False
    same = None if toolbox.may_repeat(call.name) else _same_write(call, state)
    if same and same.call.id in state.round_results:
        case.record(ToolResult(call, "duplicate", _DUPLICATE))
        return False
    if warning := _repeat_warning(call, same, state, toolbox):
        why = f"{warning}; {toolbox.how_to_allow_repeats(call)}"
    elif state.redone and state.redone.writes and not (tool.repeatable or tool.sandboxed):
        why = warning = _redone_warning(state.redone)
    elif permission == "allow":
        return True
    if not state.decision or state.decision.call != call:
        with case.clock.paused():
            decision = await case.ask_approval(call, warning)
        if decision is None:
            case.record(WriteBlocked(call, "approval", f"{call.label} is a write and needs approval; {why}"))
            return False
        case.record(decision)
        apply_decision(case)
    return call.id in state.open_calls


def apply_decision(case: CaseContext) -> None:
    """Close the write that a person has refused or has found done, whatever the job says of it now."""
    if (decision := case.state.decision) and decision.answer == "happened":
        case.record(ToolResult(decision.call, "ok", _HAPPENED))
    elif decision and decision.answer == "no":
        case.record(ToolResult(decision.call, "refused", "This write was refused: the user said no."))


def check_redone(case: CaseContext) -> CaseEnded | None:
    """The ending of a redone case that has answered, where nobody has confirmed that its work is done."""
    redone = case.state.redone
    if not (redone and redone.in_doubt):
        return None
    decisions = [event for event in case.state.events if isinstance(event, WriteDecision)]
    if not decisions:
        reason = f"{_redone_warning(redone)}; the model has now made no write, so check whether it is done"
        case.record(WriteBlocked(redone.writes[-1], "changed", reason))
        return CaseEnded("waiting", reason)
    if decisions[-1].answer == "not_happened" and not case.state.writes:
        return CaseEnded("failed", f"the model made no write, and {decisions[-1].by} found its work not done")
    return None


def _redone_warning(redone: CaseRedone) -> str:
    sent = ", ".join(dict.fromkeys(write.signature for write in redone.writes[-3:]))
    return f"this case has already sent {sent}, and {redone.reason}"


def _same_write(call: ToolCall, state: CaseState) -> ToolResult | None:
    """The result of the latest write that this one repeats: a scripted one, or one for the same prompt.

    A job may script the same call twice, so a scripted call can only repeat an earlier attempt of its own.
    """
    is_same_prompt = call.id not in state.scripted
    for event in reversed(state.events) if state.writes or state.redone else ():
        if isinstance(event, Prompt) and not event.correction:
            is_same_prompt = False
        elif isinstance(event, ToolResult) and event.sent and call.is_same(event.call):
            is_scripted = event.call.id in state.scripted and call.id not in state.scripted
            if is_same_prompt or is_scripted or event.call.id == call.id:
                return event
    return None


def _repeat_warning(call: ToolCall, same: ToolResult | None, state: CaseState, toolbox: Toolbox) -> str:
    if same and same.failed:
        return f"{failures.describe(same)}; it may have taken effect, and this call repeats it"
    if same:
        return f"the write {call.signature} has succeeded already, and this call repeats it"
    if call.id not in state.scripted and (failed := failures.failed_write_before(call, state, toolbox)):
        return f"{failures.describe(failed)}; once approved, this call counts as its correction"
    return ""
