"""A server that is down for a while costs time, and no case. Each outage lasts a number of requests."""

import signal
import threading
from collections import Counter

import pytest

from support.endpoint import call, results_in
from support.http_server import HANG_UP, Fault
from support.project import server, wait_until

ENDLESS = 10_000


def rows(count):
    return {"each": list(range(count)), "prompt": "row {{ row }}"}


def at(remote, **keys):
    return {"t": {"url": remote.url, "writes": "allow", **keys}}


def once(step, reply):
    """A reply that the model gives after `step`, which only the first request takes."""
    steps, lock = [step], threading.Lock()

    def give(_):
        with lock:
            if steps:
                steps.pop()()
        return reply

    return give


def go_down(remote, requests, status=502):
    return lambda: remote.outage.extend([Fault(status)] * requests)


@pytest.mark.parametrize(
    ("transport", "mode", "status"),
    [
        ("http", "auto", 502),
        ("http", "legacy", 503),
        ("http", "legacy", HANG_UP),
        ("sse", "legacy", 504),
    ],
)
def test_a_read_waits_for_the_server_and_only_probes_are_sent_meanwhile(
    project, model, serve, transport, mode, status
):
    remote = serve(transport)
    model.script(once(go_down(remote, 3, status), call("echo")), "done")
    assert project.run(servers=at(remote, mode=mode)).code == 0
    assert results_in(model.requests[-1]) == ["hello"]
    assert remote.turned_away == ["tools/call", "tools/list", "tools/list"]


def test_only_the_writes_that_were_under_way_need_a_person(project, model, serve):
    remote = serve()
    model.script(once(go_down(remote, 5), call("save")), "done")
    ran = project.run(rows(12), servers=at(remote), concurrency=3)
    lost = remote.turned_away.count("tools/call")
    assert 1 <= lost <= 3
    assert Counter(ran.statuses.values()) == {"waiting": lost, "ok": 12 - lost}
    assert remote.called == ["save"] * (12 - lost)


def test_a_write_is_held_back_even_if_the_case_that_met_the_outage_has_ended(project, model, serve):
    remote = serve()
    model.script(once(go_down(remote, 2), call("save")), "done")
    ran = project.run(rows(3), servers=at(remote), concurrency=1)
    assert list(ran.statuses.values()) == ["waiting", "ok", "ok"]


def test_the_clock_is_stopped_during_an_outage(project, model, serve):
    remote = serve()
    model.script(once(go_down(remote, 6), [call("echo"), call("echo")]), "done")
    case = project.run(servers=at(remote), limits={"time": "3s"}).case
    assert case["status"] == "ok"
    assert case["seconds"] > 3


def test_a_server_that_comes_back_without_the_session_gets_the_write_once(project, model, serve):
    remote = serve()
    model.script(once(remote.stop, call("save")), "done")
    runner = project.start(project.job(servers=at(remote, mode="legacy")), "--json")
    wait_until(lambda: model.requests and project.events("returned"))
    remote.start()
    assert (project.finish(runner).case["status"], remote.called) == ("ok", ["save"])


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_write_that_waits_for_the_server_needs_no_person_if_the_run_is_ended(project, model, serve, ending):
    remote = serve()
    model.script(once(remote.stop, call("save")), "done")
    runner = project.start(project.job(servers=at(remote)), "--json")
    wait_until(lambda: model.requests and project.events("returned"))
    runner.send_signal(ending)
    project.finish(runner, 30)
    remote.start()
    assert (project.command("resume", "--json").case["status"], remote.called) == ("ok", ["save"])


def test_a_long_outage_leaves_the_cases_pending_and_resume_finishes_them(project, model, serve):
    remote = serve()
    model.script(once(go_down(remote, ENDLESS), call("echo")), "done")
    ran = project.run(rows(4), servers=at(remote), concurrency=2, limits={"outage": "200ms"})
    assert (ran.code, set(ran.statuses.values())) == (3, {"pending"})
    assert "HTTP 502" in ran.json["reason"]
    remote.outage.clear()
    assert project.command("resume").code == 0
    assert remote.called == ["echo"] * 4


def test_a_call_that_fails_while_the_probe_succeeds_fails_after_its_attempts(project, model, serve):
    remote = serve()
    remote.faults["tools/call"] = [Fault(502)] * ENDLESS
    model.script(call("echo"), "done")
    assert project.run(servers=at(remote)).case["status"] == "failed"
    assert remote.turned_away == ["tools/call"] * 3


def test_calls_take_turns_while_a_gateway_answers_the_probe_and_turns_them_away(
    project, model, serve, monkeypatch
):
    monkeypatch.setattr("mcprun.tools.health.FIRST_PROBE_INTERVAL", 3600)
    monkeypatch.setattr("mcprun.tools.health.MAX_PROBE_INTERVAL", 3600)
    remote = serve()
    remote.faults["tools/call"] = [Fault(502)] * ENDLESS
    model.script(call("save"), "done")
    ran = project.run(rows(6), servers=at(remote), concurrency=1, limits={"outage": "200ms"})
    assert (ran.code, Counter(ran.statuses.values())) == (3, {"waiting": 2, "pending": 4})
    remote.faults.clear()
    project.command("resume")
    assert remote.called == ["save"] * 4


def test_the_turns_end_with_the_first_call_that_gets_a_result(project, model, serve, monkeypatch):
    monkeypatch.setattr("mcprun.tools.health.FIRST_PROBE_INTERVAL", 3600)
    monkeypatch.setattr("mcprun.tools.health.MAX_PROBE_INTERVAL", 3600)
    remote = serve()
    remote.faults["tools/call"] = [Fault(502)]
    model.script(call("echo"), "done")
    assert project.run(rows(6), servers=at(remote), concurrency=1, limits={"outage": "200ms"}).code == 0


def test_a_key_that_is_refused_after_an_outage_stops_the_run_at_once(project, model, serve):
    remote = serve()
    faults = [Fault(502)] * 2 + [Fault(401)] * ENDLESS
    model.script(once(lambda: remote.outage.extend(faults), call("echo")), "done")
    ran = project.run(servers=at(remote))
    assert (ran.code, ran.case["status"]) == (1, "error")
    assert "HTTP 401" in ran.case["reason"]


@pytest.mark.parametrize(
    ("task", "text"),
    [
        ({"prompt": {"from": "t.greet"}}, "Say hello."),
        ({"attach": [{"server": "t", "uri": "notes://today"}]}, "It rained."),
    ],
    ids=["prompt", "resource"],
)
def test_a_prompt_or_a_resource_waits_for_the_server(project, model, serve, task, text):
    remote = serve()
    model.script(once(go_down(remote, 3), "done"))
    tasks = [{"id": "a", "prompt": "Go."}, {"id": "b", "prompt": "Go.", "needs": "a", **task}]
    assert project.run(servers=at(remote), tasks=tasks).code == 0
    assert text in model.prompts[-1]


def test_a_cases_own_session_is_opened_once_the_server_is_back(project, model, serve):
    remote = serve()
    model.script(once(go_down(remote, 3), "done"), on="row 0")
    model.script(call("save"), "done", on="row 1")
    ran = project.run(rows(2), servers=at(remote, instances="per_case", mode="legacy"), concurrency=1)
    assert (ran.code, remote.called) == (0, ["save"])


def test_a_process_that_cannot_be_restarted_for_a_while_is_waited_for(project, model):
    model.script(call("die_once"), call("save"), "done")
    ran = project.run(rows(1), servers={"t": server(faults={"failed_starts": 2}, writes="allow")})
    assert (ran.code, project.called) == (0, ["die_once", "die_once", "save"])
    assert len(project.pids) == 4
