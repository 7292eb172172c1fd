import json

import pytest

from mcprun.agent.state import State
from mcprun.checks.grounding import unsourced
from mcprun.events import Ask, Call, Prompted, Replied, Returned
from support.endpoint import call

GROUNDED = {"expect": {"grounded": True}}


@pytest.mark.parametrize(
    ("result", "answer", "invented"),
    [
        ("1234.567", "About 1,235, or 1234.6, or 1,234.57.", []),
        ("1234.567", "1234.58 or 1233 or 234 or 12345", ["1234.58", "1233", "234", "12345"]),
        ('{"a":[12,345]}', "12 and 345", []),
        ("-3.20", "Down 3.2% in December 2026.", []),
        ("81", "1. Tea: 81\n2) Milk: 82\n3、茶", ["82"]),
        ("81", "42.", ["42"]),
        ("81", "收入为81元，增长了５％。", ["５"]),
        ("81", "**42.**\n43. That is all.\n(999) units", ["42", "43", "999"]),
        ('"$1,234,567"', "234 orders", ["234"]),
        (json.dumps("共128件，中文"), "共128件，6587元", ["6587"]),
        ("1.2e-05", "0.000012", []),
        ("0.5", "It is .5, not .7", [".7"]),
    ],
)
def test_a_figure_needs_a_source_that_rounds_to_it(result, answer, invented):
    turns = [
        Prompted("Sales in 2026-12?"),
        Replied("", (Ask("1", "t", "{}"),)),
        Returned(Call("1", "t"), "ok", result),
    ]
    assert unsourced(answer, State.of(turns)) == invented


def test_a_failed_call_is_no_source_and_allow_needs_none(project, model):
    model.script([call("fail", value="55"), call("echo", value="7")], "7 of 100, or 55")
    assert (
        project.run({"expect": {"grounded": {"allow": [100]}}}).case["reason"] == "grounded: no source for 55"
    )


def test_an_invented_figure_does_not_become_sourced_by_passing_through_tasks(project, model):
    model.script(call("echo", value="500", guess=77), "We sold 500 and lost 77.", on="Count")
    model.script("Sold 500, lost 77.", on="Repeat")
    tasks = [
        {"id": "a", "prompt": "Count."},
        {"id": "b", "needs": "a", "prompt": "Repeat {{ tasks.a.answer }}"},
        {"id": "c", "needs": "b", "prompt": "Repeat this: {{ tasks.b.answer }}", **GROUNDED},
        {"id": "d", "needs": "a", "prompt": "Repeat.", "system": "{{ tasks.a.answer }}", **GROUNDED},
        {"id": "e", "needs": "a", "prompt": "Repeat {{ tasks.a.answer }} We expected 77.", **GROUNDED},
        {"id": "f", "needs": "a", "prompt": "Repeat {{ tasks.a.calls }} ", **GROUNDED},
    ]
    ran = project.run(tasks=tasks)
    assert ran.statuses == {"a": "ok", "b": "ok", "c": "failed", "d": "failed", "e": "ok", "f": "failed"}
    assert ran.cases["c"]["reason"] == ran.cases["d"]["reason"] == "grounded: no source for 77"
