"""Whether a case that answered is `ok`."""

from collections.abc import Sequence
from itertools import takewhile

from mcprun.agent.state import CaseState
from mcprun.events import CaseEnded, CheckResult, ToolResult


def case_verdict(state: CaseState, checks: Sequence[CheckResult], *, allow_tool_errors: bool) -> CaseEnded:
    problems = [] if allow_tool_errors else _tool_failures(state.results)
    problems += [f"{check.name}: {check.detail}" for check in checks if not check.passed]
    return CaseEnded("failed", "; ".join(problems)) if problems else CaseEnded("ok")


def _tool_failures(results: Sequence[ToolResult]) -> list[str]:
    last_writes = {result.call.name: result for result in results if result.call.write}
    if undone := [result for result in last_writes.values() if result.outcome != "ok"]:
        return [f"the write {result.call.label} did not succeed: {_gist(result)}" for result in undone]
    if results and not any(result.outcome == "ok" for result in results):
        return [f"every tool call failed, the last being {results[-1].call.label}: {_gist(results[-1])}"]
    # A tool that does not exist is not known to be read-only: the model may think that it has written.
    since_success = takewhile(lambda result: result.outcome != "ok", reversed(results))
    if unknown := next((result for result in since_success if result.call.tool is None), None):
        return [f"the call of {unknown.call.name} failed, and none succeeded after it: {_gist(unknown)}"]
    return []


def _gist(result: ToolResult) -> str:
    return " ".join(result.text[:300].split())
