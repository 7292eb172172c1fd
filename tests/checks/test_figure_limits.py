"""Tracing neither raises nor takes long, however odd or large a result or an answer is."""

import pytest

from mcprun.agent.state import CaseState
from mcprun.checks.grounding import SourceIndex
from mcprun.events import ToolCall, ToolResult


def trace(answer, *results):
    events = [ToolResult(ToolCall(str(n), "t"), "ok", text) for n, text in enumerate(results)]
    return SourceIndex(CaseState(events=events)).trace(answer)


@pytest.mark.parametrize(
    ("result", "answer"),
    [
        (f"shop,cost,price\nTea,{10**30},{2 * 10**30}\nCake,1,2", f"Tea's total was {3 * 10**30}."),
        (f'{{"q{"1" * 5000}": 612, "other": 688}}', "It sold 612."),
    ],
    ids=["more digits than arithmetic keeps", "a name with thousands of digits"],
)
def test_very_long_numbers_do_not_raise(result, answer):
    assert len(trace(answer, result)) == 1
