"""Servers at a URL: both transports, their failures, and what a failure means for a write."""

import asyncio
import json
import subprocess
import sys
import threading

import pytest

from mcprun.tools.http import HttpTransport
from support.endpoint import call, results_in
from support.http_server import HANG_UP, Fault

KEY = "made-up-key-83b1f0c2"
each_kind = pytest.mark.parametrize(
    ("transport", "mode"), [("http", "auto"), ("http", "legacy"), ("sse", "legacy")]
)


def run(project, remote, task=None, *, limits=None, **keys):
    return project.run(
        task, servers={"t": {"url": remote.url, "writes": "allow", **keys}}, limits=limits or {}
    )


def after(step, reply):
    """A reply that the model gives once `step` has been taken."""
    return lambda _: (step(), reply)[1]


@pytest.mark.parametrize("transport", ["http", "sse"])
def test_a_url_is_a_whole_server_and_loopback_is_never_proxied(project, model, serve, monkeypatch, transport):
    for name in "HTTP_PROXY", "http_proxy", "ALL_PROXY":
        monkeypatch.setenv(name, model.url.removesuffix("/v1"))
    monkeypatch.setenv("https_proxy", "unusable://127.0.0.1")
    for name in "NO_PROXY", "no_proxy":
        monkeypatch.delenv(name, raising=False)
    model.script(call("echo", value="你好"), call("echo", value="x", times=2_000_000), "done")
    assert project.run({"allow_truncated": True}, servers={"t": {"url": serve(transport).url}}).code == 0
    assert results_in(model.requests[1]) == ["你好"]
    assert len(project.events("returned")[1]["text"]) == 2_000_000
    assert set(model.paths) == {"/v1/chat/completions"}


def test_any_other_host_is_reached_through_the_proxy(project, model, serve, monkeypatch):
    proxy = serve()
    proxy.faults["initialize"] = [Fault(407)]
    monkeypatch.setenv("http_proxy", proxy.origin)
    monkeypatch.setenv("https_proxy", "unusable://127.0.0.1")
    monkeypatch.setenv("no_proxy", "")
    reason = project.run(servers={"t": {"url": "http://mcp.invalid/mcp", "mode": "legacy"}}).case["reason"]
    assert "HTTP 407" in reason and "HTTP_PROXY" in reason


@pytest.mark.parametrize(
    ("keys", "name", "sent"),
    [
        ({"headers": {"X-Api-Key": "${MY_VALUE}"}}, "x-api-key", KEY),
        ({"headers": {"Authorization": f"Bearer {KEY}"}}, "authorization", f"Bearer {KEY}"),
        ({"auth": {"token": "${MY_VALUE}"}}, "authorization", f"Bearer {KEY}"),
    ],
)
def test_a_key_in_a_header_reaches_the_server_and_nothing_else(
    project, model, serve, monkeypatch, keys, name, sent
):
    monkeypatch.setenv("MY_VALUE", KEY)
    remote = serve()
    remote.faults["tools/call"] = [Fault(403, f"{'x' * 170} no access for {KEY}")]
    model.script(call("echo"), call("header", name=name), "done")
    ran = project.command(project.job(servers={"t": {"url": remote.url, **keys}}), "--verbose")
    assert remote.headers[-1][name] == sent
    assert [text.count("[redacted]") for text in results_in(model.requests[-1])] == [1, 1]
    files = [path.read_bytes().decode("latin-1") for path in project.home.rglob("*") if path.is_file()]
    assert KEY[:12] not in "".join(
        [*files, ran.out, ran.err, project.command("export").out, json.dumps(model.requests)]
    )


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (Fault(401), ["HTTP 401 Unauthorized", "`mcp-run login JOB t`"]),
        (Fault(403, "wrong tenant"), ["HTTP 403 Forbidden (wrong tenant)", "credentials"]),
        (Fault(404), ["HTTP 404", "path"]),
        (Fault(429), ["HTTP 429", "max_parallel"]),
        (Fault(503), ["HTTP 503", "try again"]),
        (Fault(200, "<p>Welcome", {"Content-Type": "text/html"}), ["text/html, which is not an MCP reply"]),
        (Fault(307, "", {"Location": "https://new.invalid/mcp"}), ["HTTP 307", "https://new.invalid/mcp is"]),
    ],
)
def test_a_failure_at_the_start_names_its_status_and_its_fix(project, model, serve, fault, words):
    remote = serve()
    remote.faults = {"server/discover": [fault] * 3, "initialize": [fault] * 3}
    ran = run(project, remote)
    assert (ran.code, model.requests) == (1, [])
    assert [word for word in ['server "t"', remote.url, *words] if word not in ran.case["reason"]] == []


def test_a_server_that_is_down_or_on_the_other_transport_is_explained(project, serve):
    remote = serve("sse")
    assert "HTTP 405" in (reason := run(project, remote, transport="http").case["reason"])
    assert "try `transport: sse`" in reason
    remote.stop()
    reason = run(project, remote, url=f"{remote.url}?token=abc").case["reason"]
    assert f"cannot reach {remote.url} (" in reason and "check that the server is running" in reason


def test_an_older_server_that_fails_on_the_probe_and_a_redirect_on_its_origin_are_no_obstacle(project, serve):
    remote = serve()
    remote.faults = {"server/discover": [Fault(500)], "initialize": [Fault(503)]}
    assert run(project, remote, url=remote.url + "/").code == 0


@each_kind
def test_a_write_reaches_a_restarted_server_once(project, model, serve, transport, mode):
    remote = serve(transport)
    model.script(after(remote.restart, call("save")), after(remote.restart, call("echo")), "done")
    assert run(project, remote, mode=mode).case["status"] == "ok"
    assert remote.called == ["save", "echo"]
    assert [event["outcome"] for event in project.events("returned")] == ["ok", "ok"]


def test_a_write_that_never_left_waits_for_the_server_to_come_back(project, model, serve):
    remote = serve()
    later = threading.Timer(1, remote.start)
    model.script(after(lambda: (remote.stop(), later.start()), call("save", region="north")), "done")
    assert (run(project, remote).case["status"], remote.called) == ("ok", ["save"])
    assert "cannot reach" in project.events("retried")[0]["reason"]
    assert remote.headers[0]["mcp-param-region"] == "north"


def test_a_session_that_has_ended_may_be_reported_with_a_400(project, model, serve):
    remote = serve()
    remote.faults["tools/call"] = [Fault(400, "Bad Request: No valid session ID provided")]
    model.script(call("save"), "done")
    assert (run(project, remote, mode="legacy").case["status"], remote.called) == ("ok", ["save"])
    assert len({headers["mcp-session-id"] for headers in remote.headers}) == 2


def test_a_server_that_stays_down_stops_the_run_with_the_write_unsent(project, model, serve):
    remote = serve()
    model.script(after(remote.stop, call("save")))
    spec = {"url": remote.url, "writes": "allow"}
    ran = project.run({"each": [1, 2]}, servers={"t": spec}, concurrency=1, limits={"outage": "100ms"})
    assert ran.statuses == {"a/1": "pending", "a/2": "pending"}
    assert "did not come back: cannot reach" in ran.cases["a/1"]["reason"]
    assert [event["outcome"] for event in project.events("returned", "a/1")] == ["unsent"]


@each_kind
def test_a_write_whose_connection_breaks_is_not_sent_again(project, model, serve, transport, mode):
    remote = serve(transport)
    model.script(call("save", then="hang up"), "done")
    case = run(project, remote, mode=mode).case
    assert (case["status"], remote.called) == ("waiting", ["save"])
    assert "connection" in case["reason"]


@pytest.mark.parametrize(
    "fault",
    [
        Fault(502, forwarded=True),
        Fault(
            500,
            '{"jsonrpc": "2.0", "id": null, "error": {"code": -32603, "message": "Oops"}}',
            forwarded=True,
        ),
        Fault(202, forwarded=True),
        Fault(200, "Done", {"Content-Type": "text/html"}, forwarded=True),
        Fault(200, "{", {"Content-Type": "application/json"}, forwarded=True),
        Fault(303, "", {"Location": "/mcp"}, forwarded=True),
    ],
    ids=lambda fault: str(fault.status),
)
def test_a_write_that_a_gateway_answers_for_has_an_unknown_outcome(project, model, serve, fault):
    remote = serve()
    remote.faults["tools/call"] = [fault]
    model.script(call("save"), call("save"), "done")
    assert (run(project, remote).case["status"], remote.called) == ("waiting", ["save"])


@pytest.mark.parametrize(("status", "ending"), [(429, "failed"), (403, "failed"), (401, "error")])
def test_a_write_that_is_turned_down_is_neither_repeated_nor_a_success(project, model, serve, status, ending):
    remote = serve()
    remote.faults["tools/call"] = [Fault(status)]
    model.script(call("save"), "Saved.")
    assert (run(project, remote).case["status"], len(remote.headers)) == (ending, 1)
    assert f"HTTP {status}" in project.events("returned")[0]["text"]


@each_kind
def test_a_read_is_sent_again_after_a_transient_failure(project, model, serve, transport, mode):
    remote = serve(transport)
    remote.faults["tools/call"] = [Fault(503), Fault(HANG_UP)]
    model.script(call("echo"), "done")
    assert run(project, remote, mode=mode).code == 0
    assert (results_in(model.requests[1]), len(project.events("retried"))) == (["hello"], 2)


def test_the_wait_that_a_429_asks_for_is_kept_and_is_off_the_clock(project, model, serve):
    remote = serve()
    remote.faults["tools/call"] = [Fault(429, headers={"Retry-After": "2"})]
    model.script(call("echo"), "done")
    case = run(project, remote, limits={"time": "2s"}).case
    assert case["status"] == "ok" and case["seconds"] > 2


def test_an_attachment_is_asked_for_again_only_after_the_wait_that_a_429_asks_for(project, model, serve):
    remote = serve()
    remote.faults["resources/read"] = [Fault(429, headers={"Retry-After": "1"})]
    model.script("done")
    job = {"servers": {"t": {"url": remote.url}}, "limits": {"time": "1s"}}
    case = project.run({"attach": [{"server": "t", "uri": "notes://today"}]}, **job).case
    assert case["status"] == "ok" and case["seconds"] > 1


def test_a_server_that_freezes_delays_no_time_limit(project, model, serve, monkeypatch):
    send, steps = HttpTransport.send, []

    async def traced_send(transport, item):
        if getattr(item.message, "method", None) != "notifications/cancelled":
            await send(transport, item)
            return
        waited = asyncio.get_running_loop().call_soon(steps.append, "waited")
        await send(transport, item)
        waited.cancel()
        steps.append("cancelled")

    monkeypatch.setattr(HttpTransport, "send", traced_send)
    remote = serve()
    model.script(after(lambda: setattr(remote, "frozen", True), [call("echo")] * 4))
    case = run(project, remote, mode="legacy", limits={"time": "1s", "tool_time": "2s"}).case
    assert case["status"] == "capped"
    assert project.events("returned") == []  # the case's limit came before the calls' own
    assert steps == ["cancelled"] * 4  # and no cancellation waited for the server


def test_a_stdio_job_imports_neither_http_nor_oauth_code_of_ours():
    code = (
        "import sys, mcprun.engine.run; print({'mcprun.tools.http', 'mcprun.tools.oauth'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize(
    ("status", "words"), [(400, "Saved, but the mailer is not initialized"), (404, "No customer 7")]
)
def test_a_tools_own_error_is_not_taken_for_a_lost_session(project, model, serve, status, words):
    remote = serve()
    body = f'{{"jsonrpc": "2.0", "id": null, "error": {{"code": -32602, "message": "{words}"}}}}'
    remote.faults["tools/call"] = [Fault(status, body, forwarded=True)]
    model.script(call("save"), "done")
    assert (run(project, remote, mode="legacy").case["status"], remote.called) == ("failed", ["save"])


@pytest.mark.parametrize(("status", "code"), [(401, 1), (403, 1), (502, 3)])
def test_call_says_that_a_writes_outcome_is_unknown_only_where_a_run_would(project, serve, status, code):
    remote = serve()
    remote.faults["tools/call"] = [Fault(status)]
    ran = project.command("call", remote.url, "save")
    assert (ran.code, "whether the write happened" in ran.err) == (code, code == 3)
