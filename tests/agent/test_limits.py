"""Limits are exact, and what is not an answer is not a success."""

import asyncio

import pytest

from mcprun.agent.context import CaseClock
from support.endpoint import DRIP, Http, call, completion, results_in
from support.project import server


def test_reads_of_one_reply_run_at_once_and_answer_in_order(project, model):
    calls = [
        call("meet", value="first", delay=0.1),
        call("meet", value="second"),
        call("meet", value="third"),
    ]
    model.script(calls, "done")
    case = project.run().case
    assert (case["status"], case["tool_calls"], case["model_calls"]) == ("ok", 3, 2)
    assert results_in(model.requests[1]) == ["first", "second", "third"]


@pytest.mark.parametrize("groups", [[5], [1, 1, 1, 1], [2, 2], [3, 1]])
def test_no_more_calls_run_than_the_limit_however_they_are_grouped(project, model, groups):
    model.script(*([call("echo")] * size for size in groups), "What I have.")
    ran = project.run(limits={"tool_calls": 3})
    assert len(project.ledger) == 3
    assert (ran.code, ran.case["status"], ran.case["answer"], ran.case["tool_calls"]) == (
        1,
        "capped",
        "What I have.",
        3,
    )
    assert model.requests[-1]["tool_choice"] == "none" and model.requests[-1]["tools"]
    assert "limit on tool calls" in results_in(model.requests[-1])[-1]


def test_using_the_whole_limit_is_not_capped(project, model):
    model.script([call("echo")] * 3, "done")
    assert project.run(limits={"tool_calls": 3}).case["status"] == "ok"


def test_there_is_only_one_last_turn(project, model):
    model.script(call("echo"))
    case = project.run({"limits": {"tool_calls": 1}}, limits={"tool_calls": 9, "time": "1m"}).case
    assert (case["status"], case["model_calls"], len(project.ledger)) == ("capped", 3, 1)


@pytest.mark.parametrize(
    ("stall", "awaited"), [(DRIP, "the model"), ([call("echo"), call("hang")], "t.hang")]
)
def test_the_time_limit_says_what_was_awaited_and_keeps_the_trace(project, model, stall, awaited):
    model.script(call("echo", value="kept"), stall, on="stalls")
    ran = project.run({"each": ["stalls", "goes on"], "prompt": "{{ row }}"}, limits={"time": "1s"})
    assert ran.statuses == {"a/1": "capped", "a/2": "ok"}
    assert ran.cases["a/1"]["reason"] == f"the time limit of 1s ran out while waiting for {awaited}"
    assert ran.cases["a/1"]["seconds"] >= 1
    assert project.events("returned", "a/1")[0]["text"] == "kept"


@pytest.mark.parametrize(("limit", "spent"), [(0.05, 0), (1, 0.95)])
async def test_the_time_limit_interrupts_a_wait_that_would_end_just_after_it(limit, spent):
    # Timers fire in the order of their deadlines, so this holds however busy the machine is.
    with pytest.raises(TimeoutError):
        async with CaseClock(limit, spent).running():
            await asyncio.sleep(0.051)


def test_waiting_for_a_worker_or_a_rate_limit_does_not_count(project, model):
    model.script(Http(429, "later", {"Retry-After": "1.1"}), "done", on="first")
    ran = project.run(
        {"each": ["first", "second"], "prompt": "{{ row }}"}, concurrency=1, limits={"time": "1s"}
    )
    assert ran.statuses == {"a/1": "ok", "a/2": "ok"}


def test_a_read_past_its_time_is_a_failed_call_and_the_case_goes_on(project, model):
    model.script(call("hang"), call("echo"), "done")
    assert project.run(limits={"tool_time": "500ms"}).case["status"] == "ok"
    assert "no result within its tool_time of 0.5s" in results_in(model.requests[1])[0]
    assert project.called == ["hang", "echo"]


@pytest.mark.parametrize("blank", ["", " \n", None])
def test_a_blank_answer_is_an_error_unless_allowed(project, model, blank):
    model.script(completion(content=blank))
    ran = project.run()
    assert (ran.code, ran.case["status"], ran.case["reason"]) == (
        1,
        "error",
        "the model gave a blank answer 3 times",
    )
    assert project.run({"allow_empty": True}).case["status"] == "ok"


def test_a_blank_reply_is_asked_for_again_without_being_replayed(project, model):
    model.script("", "done")
    assert project.run().case["answer"] == "done"
    assert model.requests[0] == model.requests[1]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (completion("length", content="The total is"), "cut off"),
        (completion("length", content=None, tool_calls=[call("echo") | {"id": "1"}]), "cut off"),
        (completion("MAX_TOKENS", content="The total is"), "cut off"),
        (completion("content_filter: RECITATION", content="It was the best"), "filter"),
        (completion("model_length", content="The total is"), "cut off"),
        (completion("content_filter", content=""), "content filter"),
        (completion(content=None, refusal="I cannot."), "refused: I cannot."),
    ],
)
def test_an_unfinished_reply_is_an_error_and_none_of_its_calls_run(project, model, reply, reason):
    model.script(reply)
    case = project.run({"allow_empty": True}).case
    assert (case["status"], project.ledger) == ("error", [])
    assert reason in case["reason"]


def test_an_answer_after_nothing_but_failed_calls_is_failed(project, model):
    model.script([call("fail"), call("nothing")], "It is 42.")
    ran = project.run()
    assert (ran.code, ran.case["status"], ran.case["answer"]) == (1, "failed", "It is 42.")
    model.script([call("fail"), call("nothing")], "It is 42.")
    assert project.run({"allow_tool_errors": True}).case["status"] == "ok"


def test_a_pattern_that_would_stall_python_is_checked_in_no_time(project, model):
    schema = {"type": "object", "properties": {"title": {"pattern": r"^(\w+\s?)*$"}}}
    model.script(
        call("t", title="Quarterly revenue by product line and region!"), call("t", title="Fine"), "done"
    )
    assert project.run(servers={"t": server(faults={"tools": ["t"], "schema": schema})}).code == 0
    assert [entry["args"] for entry in project.ledger] == [{"title": "Fine"}]
