"""A write is sent at most once, and only with consent."""

import os
import pty
import signal
import sys

import pytest

from support.endpoint import call
from support.project import server, wait_until

ALLOWED = {"t": server(writes="allow")}


def test_with_nobody_to_ask_a_write_waits_and_other_cases_go_on(project, model):
    model.script([call("echo"), call("save"), call("add", a=1, b=2)], on="writes")
    ran = project.run({"each": ["writes", "reads"], "prompt": "{{ row }}"})
    assert (ran.code, ran.json["status"], ran.statuses) == (3, "waiting", {"a/1": "waiting", "a/2": "ok"})
    assert project.called == ["echo"]
    assert (
        "`writes: [save]`" in ran.cases["a/1"]["reason"]
        and "`read_only: [save]`" in ran.cases["a/1"]["reason"]
    )
    assert ran.err.startswith(
        "note: these tools write, so a call of one may need approval: t.save, t.refund\n"
    )


@pytest.mark.parametrize(
    ("keys", "asked", "status"),
    [
        ({"writes": "allow"}, call("save"), "ok"),
        ({"writes": "deny"}, call("save"), "failed"),
        ({"writes": ["sa*"]}, call("save"), "ok"),
        ({"writes": ["save"]}, call("refund"), "waiting"),
        ({"writes": {"refund": "args.amount <= 50"}}, call("refund", amount=50), "ok"),
        ({"writes": {"refund": "args.amount <= 50"}}, call("refund", amount=50.01), "waiting"),
        ({"writes": {"refund": "args.amount <= 50"}}, call("refund"), "waiting"),
        ({"writes": {"refund": "args.n | float <= 50"}}, call("refund", n="1,000"), "waiting"),
        ({"writes": {"*": True, "refund": "args.amount <= 50"}}, call("refund", amount=51), "waiting"),
        ({"read_only": ["save"]}, call("save"), "ok"),
        ({"read_only": ["*", "!echo"]}, call("echo"), "waiting"),
        ({"repeatable": ["save"]}, call("save"), "waiting"),
        ({"writes": "allow"}, call("save", note="key: [redacted]"), "failed"),
    ],
)
def test_the_job_says_which_writes_are_sent(project, model, keys, asked, status):
    model.script(asked, "done")
    assert project.run(servers={"t": server(**keys)}).case["status"] == status
    assert len(project.ledger) == (status == "ok")


def test_a_write_runs_alone_and_in_its_place(project, model):
    model.script([call("echo", delay=0.1), call("save", delay=0.1), call("refund"), call("echo")], "done")
    project.run(servers=ALLOWED)
    steps = [f"{event['type']} {event['call']['tool']}" for event in project.events() if "call" in event]
    assert steps == [
        *("returned echo", "intended save", "returned save"),
        *("intended refund", "returned refund", "returned echo"),
    ]


def test_a_failed_write_fails_the_case_and_a_second_attempt_waits(project, model):
    model.script(call("save", then="fail"), call("refund"), "Saved!")
    case = project.run(servers=ALLOWED).case
    assert (case["status"], project.called) == ("failed", ["save", "refund"])
    model.script(call("save", then="fail"), call("save"), "Saved!")
    assert project.run(servers=ALLOWED).case["status"] == "waiting"


@pytest.mark.parametrize(
    ("asked", "limits", "cause"),
    [
        (call("save", then="die"), {}, "exited with code 7"),
        (call("save", then="hang"), {"tool_time": "500ms"}, "no result within its tool_time"),
        (call("save", then="hang"), {"time": "1s"}, "the time limit ran out"),
        (call("save", then="raw", reply={"result": {"content": 5}}), {}, "could not be read"),
        (call("save", then="raw", reply={"result": None}), {}, "not valid JSON-RPC"),
        (
            call("save", then="raw", reply={"error": {"code": -32001, "message": "Timed out"}}),
            {},
            "Timed out",
        ),
    ],
)
def test_a_write_whose_reply_is_lost_is_not_sent_again(project, model, asked, limits, cause):
    model.script([asked, call("refund")])
    ran = project.run(servers=ALLOWED, limits=limits)
    assert (ran.code, ran.case["status"], project.called, len(model.requests)) == (3, "waiting", ["save"], 1)
    assert cause in ran.case["reason"]
    assert [event["why"] for event in project.events("held")] == ["unknown"]


def test_a_repeatable_write_is_sent_again(project, model):
    model.script(call("save", then="die_once"), "done")
    assert project.run(servers={"t": server(writes="allow", repeatable="save")}).case["status"] == "ok"
    assert project.called == ["save", "save"]


def test_the_intent_is_on_disk_when_the_runner_is_killed_just_after_the_write(project, model):
    model.script(call("save", then="hang"))
    runner = project.start(project.job(servers=ALLOWED))
    wait_until(lambda: project.called)
    runner.kill()
    project.finish(runner)
    assert [event["type"] for event in project.events()] == ["started", "prompted", "replied", "intended"]


def test_a_signal_during_a_write_leaves_it_waiting_and_the_rest_pending(project, model):
    model.script(call("save", then="hang"))
    runner = project.start(project.job({"each": [1, 2]}, servers=ALLOWED, concurrency=1), "--json")
    wait_until(lambda: project.called)
    runner.send_signal(signal.SIGINT)
    runner.send_signal(signal.SIGTERM)
    ran = project.finish(runner)
    assert (ran.code, ran.statuses, project.called) == (3, {"a/1": "waiting", "a/2": "pending"}, ["save"])


def answered_at_a_terminal(project, job, *answers):
    ours, theirs = pty.openpty()
    runner = project.spawn(job, "--json", stdin=theirs, stderr=theirs)
    screen = b""
    for number, answer in enumerate(answers, 1):
        while screen.count(b"Allow it?") < number:
            screen += os.read(ours, 4096)
        os.write(ours, answer + b"\n")
    ran = project.finish(runner)
    os.close(ours)
    os.close(theirs)
    return ran, screen


def test_a_terminal_asks_yes_no_or_always(project, model):
    for n in range(4):
        model.script(call("save", n=n, text="\x1b[2J"), "done", on=str(n))
    job = project.job({"each": [0, 1, 2, 3], "prompt": "{{ row }}"}, concurrency=1)
    ran, screen = answered_at_a_terminal(project, job, b"y", b"what", b"no", b"a")
    assert (ran.code, [entry["args"]["n"] for entry in project.ledger]) == (0, [0, 2, 3])
    assert ran.statuses["a/2"] == "declined"
    assert b"t.save" in screen and b"\x1b[2J" not in screen


def test_always_at_the_terminal_does_not_cover_a_repeat(project, model):
    model.script(call("save", n=1), call("save", n=2), call("save", n=1), "done")
    ran, screen = answered_at_a_terminal(project, project.job(), b"a", b"n")
    assert (ran.case["status"], [entry["args"]["n"] for entry in project.ledger]) == ("failed", [1, 2])
    assert b"has succeeded already" in screen


@pytest.mark.usefixtures("forked_python")
def test_a_write_that_asks_to_be_sent_again_is_not(project, model):
    script = project.write(
        "again.py",
        """
from mcp.server import MCPServer
from mcp.types import InputRequiredResult

server = MCPServer()

@server.tool(structured_output=False)
def save() -> InputRequiredResult:
    print("sent", file=open("sent.txt", "a"), flush=True)
    return InputRequiredResult(request_state="again")

server.run()
""",
    )
    model.script(call("save"))
    case = project.run(
        servers={"t": {"command": sys.executable, "args": [str(script)], "writes": "allow"}}
    ).case
    assert (case["status"], project.read("sent.txt")) == ("waiting", "sent\n")


def test_a_write_under_a_wrong_name_is_no_success(project, model):
    model.script(call("echo"), call("t.save"), "Saved.")
    assert project.run(servers=ALLOWED).case["status"] == "failed"


def test_the_line_that_would_allow_a_write_keeps_the_rules_already_there(project, model):
    model.script(call("save"))
    reason = project.run(servers={"t": server(writes={"refund": "args.amount < 5"})}).case["reason"]
    assert '`writes: {refund: "args.amount < 5", save: true}`' in reason


def test_no_write_begins_after_a_signal(project, model):
    def signal_then_ask(_):
        project.processes[0].terminate()
        wait_until(lambda: "Stopping" in project.processes[0].said())
        return call("save")

    model.script(signal_then_ask)
    runner = project.start(project.job(servers=ALLOWED), "--json")
    runner.wait(60)
    ran = project.finish(runner)
    assert (ran.code, ran.case["status"], ran.case["model_calls"], project.called) == (3, "pending", 1, [])


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ({"result": {"content": [{"type": "text", "text": "saved"}]}}, "ok"),
        ({"error": {"code": -32602, "message": "No such task"}}, "waiting"),
    ],
)
def test_a_write_that_runs_as_a_task_is_done_only_with_that_tasks_result(project, model, reply, status):
    faults = {
        "protocol": "2025-11-25",
        "tools": ["save"],
        "marks": {"execution": {"taskSupport": "required"}},
        "offers": {"tasks": {"requests": {"tools": {"call": {}}}}},
        "replies": {"tasks/result": reply},
    }
    model.script(call("save"), "done")
    case = project.run(servers={"t": server(faults=faults, writes="allow")}).case
    assert (case["status"], project.called) == (status, ["save"])
    assert [event["text"] for event in project.events("returned")] == ["saved"] * (status == "ok")
