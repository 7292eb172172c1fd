"""Servers that are strict about the handshake, write another encoding, ask for input or run tasks."""

import threading
from pathlib import Path

import pytest

from support.endpoint import call, results_in
from support.project import SERVER, server
from support.scripted_server import ScriptedServer

BANK = {"script": str(Path(SERVER).with_name("confirming_server.py"))}
CONFIRM = {"properties": {"confirm": {"type": "boolean", "default": True}}, "required": ["confirm"]}
NO_DEFAULT = {"properties": {"pin": {"type": "string"}}, "required": ["pin"]}


@pytest.fixture
def remote():
    with ScriptedServer() as scripted:
        threading.Thread(target=scripted.serve_forever, args=[0.01], daemon=True).start()
        yield scripted
        scripted.shutdown()


@pytest.fixture
def run(project, model, remote):
    """Runs a case in which the model calls one tool of the scripted server."""

    def run_case(tool, tool_time="20s", **keys):
        model.script(call(tool), "done")
        servers = {"t": {"url": remote.url, "writes": "allow", **keys}}
        return project.run(servers=servers, limits={"tool_time": tool_time}).case

    return run_case


def text(value):
    return {"content": [{"type": "text", "text": value}]}


def form(schema):
    params = {"mode": "form", "message": "Really pay?", "requestedSchema": {"type": "object", **schema}}
    return {"sure": {"method": "elicitation/create", "params": params}}


def asks(schema, **more):
    return {"resultType": "input_required", "inputRequests": form(schema), **more}


def task(status, **more):
    times = dict.fromkeys(("createdAt", "lastUpdatedAt"), "2026-01-01T00:00:00Z")
    return {"taskId": "t1", "status": status, "ttlMs": None, "pollIntervalMs": 10, **times, **more}


def start_task(remote, *polls):
    remote.replies |= {"tools/call": [task("working", resultType="task")], "tasks/get": list(polls)}


def only_result(project):
    (result,) = project.events("returned")
    return result


def test_a_stdio_reply_that_is_not_utf8_fails_its_call_and_such_a_log_line_does_not(project, model):
    model.script([call("echo", value="café"), call("echo", value="tea")], "done")
    project.run(servers={"t": server(faults={"encoding": "latin-1"})})
    unreadable, plain = results_in(model.requests[1])
    assert "not UTF-8, at a byte 0xe9" in unreadable
    assert plain == "tea"


def test_a_write_whose_reply_is_not_utf8_waits_and_is_not_sent_again(project, model):
    model.script(call("save", value="café"), "done")
    case = project.run(servers={"t": server(faults={"encoding": "latin-1"}, writes="allow")}).case
    assert case["status"] == "waiting"
    assert "not UTF-8" in case["reason"]
    assert project.called == ["save"]


@pytest.mark.parametrize("streams", [False, True])
def test_an_http_reply_that_is_not_utf8_fails_its_call(project, remote, run, streams):
    remote.encoding, remote.streams, remote.replies["tools/call"] = "latin-1", streams, [text("café")]
    run("look")
    assert only_result(project)["outcome"] == "error"
    assert "not UTF-8, at a byte 0xe9" in only_result(project)["text"]


@pytest.mark.parametrize(("encoding", "value"), [("latin-1", "tea"), ("utf-8", "caf\ufffd 你好")])
def test_a_readable_reply_in_a_stream_is_kept_whatever_is_logged_before_it(
    project, remote, run, encoding, value
):
    remote.encoding, remote.streams, remote.replies["tools/call"] = encoding, True, [text(value)]
    assert run("look")["status"] == "ok"
    assert only_result(project)["text"] == value


@pytest.mark.parametrize("transport", ["http", "sse"])
def test_an_older_http_session_goes_on_after_a_reply_that_is_not_utf8(project, model, serve, transport):
    older = serve(transport)
    older.substitute = b"cafe", b"caf\xe9"
    model.script(call("echo", value="cafe"), call("echo", value="tea"), "done")
    project.run(servers={"t": {"url": older.url, "mode": "legacy"}})
    unreadable, plain = results_in(model.requests[2])
    assert "not UTF-8" in unreadable
    assert plain == "tea"


def test_a_server_that_registers_its_first_tool_after_the_handshake_is_waited_for(project, model):
    late = {"tools": [], "registers": "echo", "offers": {"tools": {"listChanged": True}}}
    assert project.run(servers={"t": server(faults=late)}).code == 0
    assert model.requests[0]["tools"][0]["function"]["name"] == "echo"


def test_a_server_that_exits_on_the_probe_is_probed_once_though_it_restarts(project, model):
    model.script(call("die_once"), "done")
    assert project.run(servers={"t": server(faults={"initialize_first": True})}).code == 0
    assert len(project.pids) == 3


def test_later_instances_of_such_a_server_are_not_probed(project, model):
    model.script(call("echo"), "done")
    strict = server(faults={"initialize_first": True}, instances="per_case")
    tasks = [{"id": name, "prompt": f"Do {name}."} for name in "abc"]
    assert project.run(servers={"t": strict}, tasks=tasks).code == 0
    assert len(project.pids) == 4


@pytest.mark.usefixtures("forked_python")
def test_a_write_on_the_sdks_server_is_confirmed_with_defaults_and_runs_once(project, model):
    model.script(call("pay"), "done")
    assert project.run(servers={"t": BANK | {"writes": "allow", "elicitation": "defaults"}}).code == 0
    assert project.read("payments.txt") == "True\n"


@pytest.mark.usefixtures("forked_python")
def test_a_write_on_the_sdks_server_fails_with_the_way_out_where_forms_are_refused(project, model):
    model.script(call("pay"), "done")
    project.run(servers={"t": BANK | {"writes": "allow"}})
    assert only_result(project)["outcome"] == "error"
    assert "elicitation: defaults" in only_result(project)["text"]
    assert project.read("payments.txt") == ""


@pytest.mark.parametrize(("schema", "content"), [(CONFIRM, {"confirm": True}), ({"properties": {}}, {})])
def test_a_write_is_continued_with_the_answers_and_the_latest_state(remote, run, schema, content):
    busy = {"resultType": "input_required", "requestState": "two"}
    remote.replies["tools/call"] = [asks(schema, requestState="one"), busy, text("paid")]
    assert run("pay", elicitation="defaults")["status"] == "ok"
    assert [
        (each.get("requestState"), each.get("inputResponses")) for each in remote.received("tools/call")
    ] == [
        (None, None),
        ("one", {"sure": {"action": "accept", "content": content}}),
        ("two", None),
    ]


@pytest.mark.parametrize(("elicitation", "schema"), [("refuse", CONFIRM), ("defaults", NO_DEFAULT)])
def test_a_write_whose_form_needs_a_person_is_a_failed_call(project, remote, run, elicitation, schema):
    remote.replies["tools/call"] = [asks(schema), text("Nothing was paid.")]
    run("pay", elicitation=elicitation)
    assert only_result(project)["outcome"] == "error"
    assert '"Really pay?", which needs a person' in only_result(project)["text"]
    assert len(remote.received("tools/call")) == 1


@pytest.mark.parametrize("second", [429, 503, asks(NO_DEFAULT), {"resultType": "input_required"}])
def test_a_write_that_stops_after_its_confirmation_waits_and_is_not_started_again(remote, run, second):
    remote.replies["tools/call"] = [asks(CONFIRM), second, text("paid")]
    assert run("pay", elicitation="defaults")["status"] == "waiting"
    assert len(remote.received("tools/call")) == 2


def test_a_task_is_polled_to_its_result_through_a_failed_poll(project, remote, run):
    start_task(remote, task("working"), 503, task("completed", result=text("paid")))
    assert run("pay")["status"] == "ok"
    assert only_result(project)["text"] == "paid"
    (sent,) = remote.received("tools/call")
    declared = sent["_meta"]["io.modelcontextprotocol/clientCapabilities"]
    assert "io.modelcontextprotocol/tasks" in declared["extensions"]
    assert [poll["header"] for poll in remote.received("tasks/get")] == ["t1"] * 3


def test_a_tasks_form_is_answered_once(remote, run):
    asking = task("input_required", inputRequests=form(CONFIRM))
    start_task(remote, asking, asking, task("completed", result={"structuredContent": {"paid": 1}}))
    assert run("pay", elicitation="defaults")["status"] == "ok"
    (update,) = remote.received("tasks/update")
    assert update["inputResponses"] == {"sure": {"action": "accept", "content": {"confirm": True}}}


@pytest.mark.parametrize(
    "end",
    [
        task("failed", error={"code": -32603, "message": "no funds"}),
        task("completed", result=text("no funds") | {"isError": True}),
    ],
)
def test_a_failed_task_is_a_failed_call(project, remote, run, end):
    start_task(remote, end)
    run("pay")
    assert only_result(project)["outcome"] == "error"
    assert "no funds" in only_result(project)["text"]


@pytest.mark.parametrize(
    ("poll", "reason", "cancelled"),
    [
        (task("working"), "within its tool_time", ["t1"]),
        (task("input_required", inputRequests=form(CONFIRM)), "needs a person", ["t1"]),
        (403, "its task began", ["t1"]),
        (task("cancelled", statusMessage="by an operator"), "cancelled (by an operator)", []),
    ],
)
def test_a_write_whose_task_gives_no_result_waits(remote, run, poll, reason, cancelled):
    start_task(remote, poll)
    case = run("pay", tool_time="1s")
    assert case["status"] == "waiting"
    assert reason in case["reason"]
    assert [each["taskId"] for each in remote.received("tasks/cancel")] == cancelled
    assert len(remote.received("tools/call")) == 1
