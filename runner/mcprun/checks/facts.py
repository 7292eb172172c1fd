"""What templates and conditions see of a case's calls."""

from typing import Any

from mcprun.agent.state import State
from mcprun.job.scalars import from_json


def calls_of(state: State) -> list[dict[str, Any]]:
    """The calls that reached a server. `data` is there where the whole result is JSON."""
    calls = []
    for result in state.results:
        if result.sent:
            call = result.call
            facts = {
                "server": call.server,
                "tool": call.tool,
                "args": call.args,
                "ok": result.outcome == "ok",
            }
            calls.append(facts | {"result": result.shown} | _data(result.shown))
    return calls


def _data(text: str) -> dict[str, Any]:
    try:
        return {"data": from_json(text)}
    except (ValueError, RecursionError):
        return {}
