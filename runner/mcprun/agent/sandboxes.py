"""Bringing a resumed or adopted case's new copies of its sandboxes to where the old ones were."""

from dataclasses import replace

from mcprun.agent.context import CaseContext
from mcprun.errors import CaseError
from mcprun.events import ToolResult
from mcprun.job.spec.job import Limits
from mcprun.tools.results import CallRefusedError, NoResultError, ServerResult
from mcprun.tools.toolbox import Toolbox


async def restore_sandboxes(toolbox: Toolbox, limits: Limits, case: CaseContext) -> None:
    """Make a resumed or adopted case's writes again on its new copies. Raises `CaseError` if one differs."""
    every_tool = toolbox.for_script()
    for result in [event for event in case.state.events if isinstance(event, ToolResult)]:
        call = replace(result.call, name=result.call.label)
        if not call.write or result.faked or result.outcome not in ("ok", "error"):
            continue
        tool, connection = every_tool.tools.get(call.name), toolbox.connections.get(str(call.server))
        was_real = any(intent.call.id == call.id for intent in case.state.writes)
        if was_real or not (connection and connection.server.sandbox):
            continue
        problem = "the job no longer lets it be sent"
        if tool and tool.sandboxed and every_tool.permission(call)[0] != "deny":
            try:
                again = await every_tool.send(call, limits.tool_time, toolbox.waiter)
            except CallRefusedError as refusal:
                again = ServerResult(str(refusal), failed=True)
            except NoResultError as error:
                raise CaseError(f"its sandbox could not be restored: {error}") from None
            if again.failed == result.failed:
                continue
            problem = f"it now {'fails' if again.failed else 'succeeds'}: {again.text[:300]}"
        fix = "start the case anew with --redo"
        raise CaseError(f"its sandbox could not be restored with {call.signature}, since {problem}; {fix}")
