"""A server that takes its calls one at a time, and the near misses: parallel servers and calls that hang."""

import pytest

from support.endpoint import call, results_in
from support.project import server, wait_until


def rows(count):
    return {"each": list(range(count)), "prompt": "row {{ row }}"}


@pytest.mark.parametrize(("tool", "limit"), [("echo", "tool_time"), ("save", "tool_time"), ("save", "time")])
def test_the_wait_behind_other_calls_counts_against_no_limit(project, model, tool, limit):
    model.script(call(tool, delay=0.1), "done")
    servers = {"t": server(faults={"serial": True}, writes="allow")}
    ran = project.run(rows(32), servers=servers, concurrency=32, limits={limit: "2500ms"})
    assert set(ran.statuses.values()) == {"ok"}
    assert project.called == [tool] * 32


def test_a_parallel_server_gets_its_calls_at_once(project, model):
    model.script(call("meet"), "done")
    assert set(project.run(rows(3)).statuses.values()) == {"ok"}


def test_a_call_that_hangs_times_out_while_the_server_answers_others(project, model):
    timed_out = []

    def keep_calling(_):
        wait_until(lambda: "hang" in project.called)
        return "done" if timed_out else call("echo", delay=0.05)

    model.script(call("hang"), lambda request: timed_out.extend(results_in(request)) or "done", on="row 0")
    model.script(keep_calling, on="row 1")
    ran = project.run(rows(2), limits={"tool_time": "1s", "tool_calls": 1000})
    assert ran.statuses == {"a/1": "failed", "a/2": "ok"}
    assert "no result within its tool_time of 1s" in timed_out[0]


def test_cases_whose_calls_all_hang_are_all_capped(project, model):
    model.script(call("hang"))
    assert set(project.run(rows(4), limits={"time": "500ms"}).statuses.values()) == {"capped"}
