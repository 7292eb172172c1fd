"""Workers, the submitter and Temporal itself go away while cases write."""

import json
import os
import signal
import sys
import threading
from types import SimpleNamespace

import pytest

from mcprun.cluster.worker import CaseActivity
from support import audit
from support.audit import StoredRun, payments_in
from support.crash_harness import PAYMENT_SERVER, STEPS, TOOLS, payment_model
from support.endpoint import DROP, call
from support.project import is_running, server, wait_until
from support.temporal import Temporal

ORDERS = range(1, 201)


def gated(reply):
    """A reply that waits for the test. Returns it, and the events `asked` and `go`."""
    asked, go = threading.Event(), threading.Event()

    def wait(_):
        asked.set()
        go.wait(60)
        return reply

    return wait, asked, go


def test_200_orders_are_each_paid_once_whatever_is_killed(project, model, cluster, tmp_path):
    model.script(payment_model)
    model.handle_error = lambda *_: None  # a killed client leaves half a request
    project.job(
        {"id": "order", "each": [{"id": order} for order in ORDERS], "prompt": "Pay order {{ row.id }}"},
        servers={"payments": {"command": sys.executable, "args": ["-S", PAYMENT_SERVER], "writes": "allow"}},
        concurrency=12,
    )

    def ledger():
        return [json.loads(line) for line in project.read("payments.jsonl").split("\n")[:-1]]

    def reach(payments):
        wait_until(lambda: len(payments_in(ledger())) >= payments, 120)

    with Temporal(tmp_path) as own:
        cluster.option = ("--temporal", own.address)
        workers = cluster.workers(3)
        submitter = cluster.start()
        for payments in 15, 35:
            reach(payments)
            workers.pop(0).kill()
            workers.append(cluster.launch())
        reach(60)
        frozen = workers[0]
        frozen.send_signal(signal.SIGSTOP)
        wait_until(lambda: f"has lost worker {frozen.pid}@" in submitter.said(), 60)
        frozen.send_signal(signal.SIGCONT)
        reach(len(payments_in(ledger())) + 15)
        submitter.kill()
        submitter.wait()
        before = StoredRun.read(project, 0)
        assert before.with_status("ok") and before.with_status("pending")
        submitter = cluster.start()  # the same command goes on
        reach(len(payments_in(ledger())) + 15)
        own.kill()
        assert len(payments_in(ledger())) < 190
        own.start()
        ran = project.finish(submitter, 300)

        stored = StoredRun.read(project, 0)
        assert stored.run == before.run and set(ran.statuses.values()) <= {"ok", "waiting"}, ran.json
        audit.check_writes(ledger(), stored)
        audit.check_nothing_redone(before, stored, [], [])
        assert stored.with_status("waiting") == stored.in_doubt
        paid = stored.in_doubt & payments_in(ledger()).keys()
        print(f"{len(stored.in_doubt)} writes were in doubt, of which {len(paid)} had happened")
        for flag, orders in ("--happened", paid), ("--not-happened", stored.in_doubt - paid):
            if orders:
                cluster.run("approve", stored.run, *(f"order/{order}" for order in orders), flag)

    stored = StoredRun.read(project, 0)
    audit.check_writes(ledger(), stored)
    assert (stored.status, stored.with_status("ok")) == ("ok", set(ORDERS))
    assert payments_in(ledger()) == dict.fromkeys(ORDERS, 1)
    for order in ORDERS:
        assert sorted(stored.succeeded_tools(order)) == sorted(TOOLS)
        assert len(stored.events_of(order, "replied")) == len(STEPS) + 1
    assert frozen.poll() is None and project.sql("PRAGMA integrity_check") == [("ok",)]


def test_a_write_that_ends_after_the_submitter_was_killed_keeps_its_result(project, model, cluster):
    model.script(call("save", then="meet"), "done")
    project.job(
        {"each": [1, 2, 3], "prompt": "{{ row }}"}, servers={"t": server(writes="allow")}, concurrency=2
    )
    cluster.worker("job.yaml", "--concurrency", 3)
    submitter = cluster.start()
    wait_until(lambda: len(project.called) == 2)
    submitter.kill()
    submitter.wait()
    listed = project.command("approve", "last", "--json")  # nobody can tell yet
    assert listed.json["waiting"] == [] and "fetch it first: mcp-run resume" in listed.err
    ran = cluster.run("resume", "--concurrency", 3)  # the third call lets the other two end
    assert (ran.code, project.called, len(model.requests)) == (0, ["save"] * 3, 6)


def test_no_write_is_sent_while_the_submitter_is_dead(project, model, cluster):
    reply, asked, go = gated(call("save"))
    model.script(reply, "done")
    project.job(servers={"t": server(writes="allow")})
    cluster.worker()
    submitter = cluster.start()
    assert asked.wait(60)
    submitter.kill()
    submitter.wait()
    go.set()
    (workflow,) = (event["to"] for event in project.events("handed"))
    wait_until(lambda: b'"unsent"' in cluster.temporal.history(workflow))
    assert project.called == []
    assert (cluster.run("resume").code, project.called, len(model.requests)) == (0, ["save"], 2)


def asking_to_write(project, model, cluster, **keys):
    """A worker that has asked for leave to write, and its submitter, which is frozen before it can answer."""
    reply, asked, go = gated(call("save"))
    model.script(reply, "done")
    project.job(servers={"t": server(writes="allow", **keys)})
    worker, submitter = cluster.worker(), cluster.start()
    assert asked.wait(60)
    wait_until(lambda: project.events("prompted"))
    submitter.send_signal(signal.SIGSTOP)
    go.set()
    (workflow,) = (event["to"] for event in project.events("handed"))
    wait_until(lambda: b'"sync"' in cluster.temporal.history(workflow))
    return worker, submitter, workflow


def test_a_worker_frozen_with_leave_to_write_does_not_write_when_it_comes_back(project, model, cluster):
    frozen, submitter, workflow = asking_to_write(project, model, cluster)
    frozen.send_signal(signal.SIGSTOP)
    submitter.send_signal(signal.SIGCONT)
    assert project.finish(submitter).case["status"] == "waiting"
    assert b'"granted"' in cluster.temporal.history(workflow)
    other = cluster.worker()
    assert (cluster.run("approve", "last", "--not-happened").code, project.called) == (0, ["save"])
    other.kill()
    frozen.send_signal(signal.SIGCONT)
    frozen.terminate()  # it first ends what it is at
    assert (frozen.wait(60), project.called) == (0, ["save"])


def test_a_worker_that_is_asked_to_stop_finishes_its_step_and_the_case_moves(project, model, cluster):
    reply, asked, go = gated(call("save"))
    model.script(reply, "done")
    project.job(servers={"t": server(writes="allow")})
    first, submitter = cluster.worker(apart=True), cluster.start()
    assert asked.wait(60)
    first.terminate()
    wait_until(lambda: "Stopping" in first.said())
    go.set()
    assert first.wait(60) == 0
    cluster.worker()
    assert (project.finish(submitter).code, project.called, len(model.requests)) == (0, ["save"], 2)
    assert not (first.folder / "ledger.jsonl").exists()


@pytest.mark.parametrize("whom", ["submitter", "worker"])
def test_a_second_signal_leaves_a_write_under_way_to_a_person(project, model, cluster, whom):
    model.script(call("save", then="hang"), "done")
    project.job(servers={"t": server(writes="allow")})
    processes = {"worker": cluster.worker(), "submitter": cluster.start()}
    wait_until(lambda: project.called)
    for number in signal.SIGTERM, signal.SIGINT:
        processes[whom].send_signal(number)
    ran = project.finish(processes["submitter"], 20)
    assert (ran.code, ran.case["status"], project.called) == (3, "waiting", ["save"])
    assert processes[whom].wait(20) == (0 if whom == "worker" else 3)


def test_both_ends_can_be_stopped_while_temporal_is_down(project, model, cluster, tmp_path):
    model.script(call("hang"))
    project.job()
    with Temporal(tmp_path) as own:
        cluster.option = ("--temporal", own.address)
        worker, submitter = cluster.worker(), cluster.start()
        wait_until(lambda: project.called)
    for number in signal.SIGTERM, signal.SIGINT:
        worker.send_signal(number)
    submitter.terminate()
    assert (project.finish(submitter, 20).case["status"], worker.wait(8)) == ("pending", 0)
    assert not any(map(is_running, project.pids))


def test_a_case_does_not_go_on_without_its_own_instance_of_a_server(project, model, cluster):
    reply, asked, go = gated("done")
    model.script(call("echo"), reply)
    project.job(servers={"t": server(instances="per_case")})
    worker, submitter = cluster.worker(), cluster.start()
    assert asked.wait(60)
    wait_until(lambda: project.events("returned"))
    worker.kill()
    go.set()
    case = project.finish(submitter).case
    assert case["status"] == "error" and 'own instance of server "t" went with worker' in case["reason"]


def test_a_result_that_came_alone_counts_as_a_use_of_the_cases_own_instance(project, model, cluster):
    model.script([call("save"), call("hang")], "done")
    project.job(servers={"t": server(instances="per_case", writes="allow")})
    worker, submitter = cluster.worker(), cluster.start()
    wait_until(lambda: len(project.called) == 2 and project.events("returned"))
    for number in signal.SIGTERM, signal.SIGINT:
        worker.send_signal(number)
    assert "went with worker" in project.finish(submitter).case["reason"]


def test_a_worker_frozen_while_its_server_comes_back_asks_again_before_it_writes(project, model, cluster):
    frozen, submitter, _ = asking_to_write(project, model, cluster, faults={"gate": "shut"})
    project.write("shut", "")
    os.kill(project.pids[0], signal.SIGKILL)
    wait_until(lambda: not is_running(project.pids[0]))
    submitter.send_signal(signal.SIGCONT)
    wait_until(lambda: len(project.pids) == 2)
    frozen.send_signal(signal.SIGSTOP)
    (project.folder / "shut").unlink()
    assert project.finish(submitter).case["status"] == "waiting"
    assert project.command("approve", "last", "--not-happened", "--temporal", "off").code == 0
    frozen.send_signal(signal.SIGCONT)
    frozen.terminate()
    assert (frozen.wait(60), project.called) == (0, ["save"])


@pytest.mark.parametrize(("delays", "questions"), [([1], 1), ([60, 1], 2), ([-60, 60, 1], 3)])
async def test_leave_to_write_that_was_long_on_its_way_is_asked_for_again(time_machine, delays, questions):
    """After a thaw this races with noticing that the workflow has ended, so it is tried apart."""
    time_machine.move_to(0, tick=False)
    asked = []

    async def ask(question):
        time_machine.shift(delays[len(asked)])
        asked.append(question)

    record = SimpleNamespace(_ask=ask, _timeout=20)
    await CaseActivity.sync(record)
    assert len(asked) == questions


def test_a_case_that_kills_its_workers_is_given_up(project, model, cluster, monkeypatch):
    monkeypatch.setattr("mcprun.cluster.executor.MAX_LOSSES", 2)
    project.job()
    workers = cluster.workers(2)

    def kill(_):
        workflow = project.events("handed")[-1]["to"]
        wait_until(lambda: b'"taken"' in cluster.temporal.history(workflow))
        next(one for one in workers if "request to" in one.said() and one.poll() is None).kill()
        return DROP

    model.script(kill)
    ran = project.command("job.yaml", "--json", *cluster.option)
    assert (ran.case["status"], len(model.requests)) == ("error", 2)
    assert "2 workers in a row were lost" in ran.case["reason"]


def test_a_run_says_that_temporal_is_down_and_does_not_wait_for_ever(project, model, cluster, tmp_path):
    model.script(call("hang"))
    project.job()
    with Temporal(tmp_path) as own:
        cluster.option = ("--temporal", own.address)
        cluster.worker()
        submitter = cluster.start(env={"MCP_RUN_WORKER_WAIT": "8s"})
        wait_until(lambda: project.called and project.events("replied"))
    ran = project.finish(submitter)
    assert "waiting for Temporal" in ran.err and ran.code == 1 and "is out of reach" in ran.json["reason"]
