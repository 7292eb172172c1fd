"""Whether a write may be sent: the job's rules, what the case has sent before, and a person's decision."""

from mcprun.agent import failures
from mcprun.agent.context import CaseContext
from mcprun.events import ToolCall, ToolResult, WriteBlocked
from mcprun.tools.toolbox import Toolbox

_HAPPENED = "This call succeeded: its reply was lost, and a person has checked that it took effect."


async def is_permitted(call: ToolCall, toolbox: Toolbox, case: CaseContext) -> bool:
    """Say whether to send this write now. If not, its result or the reason why it waits is recorded."""
    state = case.state
    permission, why = toolbox.permission(call)
    if permission == "deny":
        case.record(ToolResult(call, "refused", f"This write was refused: {why}."))
        return False
    warning = ""
    if failed := failures.failed_write_before(call, state, toolbox):
        warning = f"{failures.describe(failed)}; once approved, this call counts as its correction"
        why = f"{warning}; {toolbox.how_to_allow_repeats(call)}"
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
