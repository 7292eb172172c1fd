"""Where there is a call for each subject, the arguments tell whose figures a result holds."""

import pytest

from mcprun.agent.state import CaseState
from mcprun.checks.grounding import reasons
from mcprun.events import ToolCall, ToolResult

FIRST, SECOND = '{"revenue": 48211, "orders": 312}', '{"revenue": 39150, "orders": 287}'


def called(*calls):
    results = (
        ToolResult(ToolCall(str(n), "sales", args=args), "ok", text) for n, (args, text) in enumerate(calls)
    )
    return CaseState(events=list(results))


def one_call_each(first, second, field="region"):
    return called(({field: first}, FIRST), ({field: second}, SECOND))


@pytest.mark.parametrize(
    "answer",
    [
        "South made $48,211.",
        "Revenue was $48,211 in the South.",
        "南区收入为$48,211。",
        "South took 287 orders, for $48,211.",
        "## South\nRevenue: $48,211",
        "| region | revenue |\n| --- | --- |\n| South | $48,211 |",
        "| | North | South |\n| --- | --- | --- |\n| revenue | n/a | $48,211 |",
    ],
)
def test_a_figure_from_the_call_for_another_region_is_marked(answer):
    assert reasons(answer, one_call_each("North", "South")) == {
        "$48,211": "the source gives it for North, not South"
    }


@pytest.mark.parametrize(
    "answer",
    [
        "North made $48,211 and South $39,150.",
        "North and South made $48,211 and $39,150.",
        "South made $39,150, against $48,211.",
        "Well ahead of South, at $48,211, it took 312 orders.",
        "北区收入为$48,211，比南区多$9,061。",
        "订单数不如北区（287对312）。",
        "## South\nRevenue: $39,150\nThe other region made $48,211.",
        "| | North | South |\n| --- | --- | --- |\n| revenue | $48,211 | $39,150 |",
    ],
)
def test_figures_from_their_own_calls_pass(answer):
    assert not reasons(answer, one_call_each("North", "South"))


def test_a_month_is_recognized_in_words_and_may_be_compared_with_another():
    state = one_call_each("2026-02", "2026-03", "month")
    assert reasons("March revenue was $48,211.", state)
    assert not reasons("March revenue fell from $48,211 to $39,150.", state)
    assert not reasons("March missed the $48,211 of the month before.", state)


def test_each_argument_is_compared_with_the_same_one_of_the_other_calls():
    state = called(
        ({"region": "North", "month": "2026-02"}, FIRST), ({"region": "North", "month": "2026-03"}, SECOND)
    )
    assert not reasons("North made $48,211 in February.", state)
    assert reasons("North made $48,211 in March.", state) == {
        "$48,211": "the source gives it for 2026-02, not 2026-03"
    }


@pytest.mark.parametrize(
    ("first", "second", "answer"),
    [
        ("all", "South", "South is part of a business that made $48,211."),
        ("orders", "revenue", "Revenue rested on 312 purchases."),
        ("how did sales go this month", "South", "South is part of a business that made $48,211."),
    ],
)
def test_an_argument_that_names_no_subject_raises_no_objection(first, second, answer):
    assert not reasons(answer, one_call_each(first, second))


def test_a_result_may_speak_of_another_calls_subject():
    state = called(({"query": "North"}, "North trails South, which made $48,211."), ({"query": "South"}, "-"))
    assert not reasons("South made $48,211.", state)
