import asyncio
import socket
import socketserver
import threading
import time
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from mcprun.models.rate_limit import RateLimiter
from mcprun.network import proxy_for
from support.endpoint import DROP, Http, call, completion
from support.provider import error


def test_a_wrong_model_name_stops_the_run_and_says_why(project, model):
    model.script(Http(404, error("The model `m` does not exist")))
    ran = project.run({"each": [1, 2, 3]}, concurrency=1)
    assert (ran.code, list(ran.statuses.values()), len(model.requests)) == (
        1,
        ["error", "pending", "pending"],
        1,
    )
    for shown in ran.err, ran.report, ran.json["reason"], project.command("show").out:
        assert "HTTP 404: The model `m` does not exist" in shown


@pytest.mark.parametrize(
    "fault",
    [
        Http(503, "<html>busy</html>"),
        Http(429, error("slow down")),
        Http(200, "not JSON"),
        Http(200, {"choices": []}),
        Http(200, error("upstream", code=502)),
        completion("error", content="half an"),
        completion("insufficient_system_resource", content="half an"),
        completion("tool_calls", content="I will look it up."),
        DROP,
    ],
)
def test_a_transient_error_is_tried_again(project, model, fault):
    model.script(fault, "done")
    assert project.run().case["answer"] == "done"
    assert len(project.events("retried")) == 1


def test_retries_are_bounded(project, model):
    model.script(Http(500, error("broken")), on="bad")
    ran = project.run({"each": ["bad", "good"], "prompt": "{{ row }}"}, concurrency=1)
    assert (ran.statuses, model.prompts.count("bad")) == ({"a/1": "error", "a/2": "ok"}, 5)


def test_an_endpoint_that_is_down_stops_the_run_after_growing_waits(project):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, and not listening
        down = {"name": "m", "base_url": f"http://127.0.0.1:{ours.getsockname()[1]}"}
        ran = project.run({"each": [1, 2]}, model=down, concurrency=1)
    assert ran.statuses == {"a/1": "error", "a/2": "pending"}
    assert "cannot reach the model at 127.0.0.1" in ran.cases["a/1"]["reason"]
    waits = [event["wait"] for event in project.events("retried", "a/1")]
    assert len(waits) == 4 and waits == sorted(waits)


def test_a_reply_is_replayed_as_it_came_and_its_reasoning_is_shown(project, model):
    calls = [call("echo") | {"id": "1", "extra_content": {"signature": "s"}}]
    message = {"content": None, "reasoning_content": "I should look it up.", "tool_calls": calls}
    model.script(completion("stop", **message), "done")
    ran = project.run()
    assert model.requests[1]["messages"][1] == {"role": "assistant", **message}
    assert "I should look it up." in ran.report


def test_empty_and_repeated_call_ids_are_replaced(project, model):
    model.script([call("echo") | {"id": ""}, call("echo") | {"id": "x"}], call("echo") | {"id": "x"}, "done")
    assert (project.run().code, len(project.ledger)) == (0, 3)


def test_only_the_jobs_own_key_and_headers_are_sent(project, model, monkeypatch):
    for name in "OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID":
        monkeypatch.setenv(name, "from-the-environment")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: from-the-environment")
    project.run()
    project.run(
        model=project.model | {"api_key": "ours", "headers": {"X-Team": 7}, "base_url": f"{model.url}?v=1"}
    )
    project.run(model=project.model | {"headers": {"authorization": "Custom 1"}})
    assert [headers.get_all("Authorization") for headers in model.headers] == [
        None,
        ["Bearer ours"],
        ["Custom 1"],
    ]
    assert (model.headers[1]["X-Team"], model.paths[1]) == ("7", "/v1/chat/completions?v=1")
    assert not any("from-the-environment" in str(headers) for headers in model.headers)


def test_loopback_goes_through_no_proxy(project, model, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", model.url.removesuffix("/v1"))
    monkeypatch.delenv("NO_PROXY", raising=False)
    project.run()
    assert model.paths == ["/v1/chat/completions"]  # a proxy would be sent the whole URL


def test_a_task_has_its_own_model_unless_the_option_names_one(project, model):
    tasks = [
        {"id": "a", "prompt": "Go."},
        {"id": "b", "prompt": "Go.", "model": project.model | {"name": "big"}},
    ]
    project.run(tasks=tasks, concurrency=1)
    project.run(None, "--model", "other", tasks=tasks)
    assert [request["model"] for request in model.requests] == ["m", "big", "other", "other"]


def test_a_job_whose_every_request_is_refused_alike_is_stopped(project, model):
    model.script(Http(400, error("unknown parameter")))
    ran = project.run({"each": list(range(50))}, concurrency=1)
    assert ran.json["counts"] == {"error": 20, "pending": 30}


def test_a_password_in_the_url_is_sent_as_basic_and_kept_secret(project, model):
    model.script(lambda _: model.headers[0]["Authorization"])
    ran = project.run(model=project.model | {"base_url": model.url.replace("//", "//bob:hunter2@")})
    assert (model.headers[0]["Authorization"], ran.case["answer"]) == (
        "Basic Ym9iOmh1bnRlcjI=",
        "Basic [redacted]",
    )


def test_a_broken_http_setting_is_a_clear_error(project, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "missing.pem")
    ran = project.run(model=project.model | {"base_url": project.endpoint.url.replace("http", "https")})
    assert (ran.code, "SSL_CERT_FILE" in ran.json["reason"]) == (1, True)


def test_another_host_is_reached_through_the_proxy(project, model, monkeypatch):
    for name in "NO_PROXY", "no_proxy", "http_proxy":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HTTP_PROXY", f"bob:hunter2@127.0.0.1:{model.server_port}")
    assert project.run(model={"name": "m", "base_url": "http://model.invalid/v1"}).code == 0
    assert model.paths == ["http://model.invalid/v1/chat/completions"]
    assert model.headers[0]["Proxy-Authorization"] == "Basic Ym9iOmh1bnRlcjI="


def test_a_throttled_case_keeps_trying_while_others_get_replies_and_not_otherwise(project, model):
    model.script(*[Http(429, headers={"retry-after-ms": "10"})] * 14, "done", on="Row 0")
    model.script(lambda _: time.sleep(0.005) or "done")
    ran = project.run({"each": list(range(60)), "prompt": "Row {{ row }}."}, concurrency=2, servers={})
    assert ran.code == 0
    model.script(Http(429), on="Go.")
    assert "(12 attempts)" in project.run(servers={}).case["reason"]


@pytest.fixture
def proxy(monkeypatch):
    """The first thing that each client says to it."""
    heard = []

    class Refusing(socketserver.BaseRequestHandler):
        def handle(self):
            heard.append(self.request.recv(65536).decode())
            self.request.sendall(b"HTTP/1.1 403 No\r\nContent-Length: 0\r\n\r\n")

    with socketserver.TCPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for name in "NO_PROXY", "no_proxy", "https_proxy":
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{server.server_address[1]}")
        yield heard
        server.shutdown()


def test_a_proxy_is_told_neither_the_key_nor_the_jobs_headers(project, proxy):
    secrets = {"api_key": "the-key", "headers": {"X-Tenant": "the-header"}}
    ran = project.command(
        "check", project.job(model={"name": "m", "base_url": "https://model.invalid", **secrets})
    )
    (heard,) = proxy
    assert heard.startswith("CONNECT model.invalid:443") and "the-" not in heard
    assert "the proxy answered HTTP 403" in ran.out


@pytest.mark.parametrize(
    "direct", ["*.corp.invalid", ".corp.invalid", "other.invalid,*", "https://m.corp.invalid"]
)
def test_each_form_of_no_proxy_is_known(proxy, monkeypatch, direct):
    url = urlsplit("https://m.corp.invalid/v1")
    assert proxy_for(url)
    monkeypatch.setenv("NO_PROXY", direct)
    assert proxy_for(url) is None


@pytest.mark.parametrize(
    ("rule", "host", "direct"),
    [
        ("corp.invalid", "corp.invalid", True),
        ("a.invalid, CORP.invalid", "m.corp.invalid", True),
        ("corp.invalid", "notcorp.invalid", False),
        (".corp.invalid", "corp.invalid", False),
        ("corp.invalid:8443", "corp.invalid:8443", True),
        ("corp.invalid:8443", "corp.invalid", False),
        ("http://corp.invalid", "corp.invalid", False),
        ("192.0.2.0/24", "192.0.2.7", True),
        ("192.0.2.0/30", "192.0.2.7", False),
        ("2001:db8::/32", "[2001:db8::1]", True),
        ("[2001:db8::1]", "[2001:db8::1]", True),
        ("::1,[,a:b,", "corp.invalid.", False),
    ],
)
def test_no_proxy_exempts_only_what_it_names(monkeypatch, rule, host, direct):
    monkeypatch.setenv("https_proxy", "proxy.invalid:3128")
    monkeypatch.setenv("no_proxy", rule)
    assert proxy_for(urlsplit(f"https://{host}/v1")) == (None if direct else "http://proxy.invalid:3128")


def test_a_query_keeps_its_escapes_and_a_long_header_is_read(project, model):
    model.script(replace(completion(content="done"), headers={"Set-Cookie": "x" * 20_000}))
    assert project.run(model=project.model | {"base_url": model.url + "?sig=a%2Fb%3A"}).code == 0
    assert model.paths == ["/v1/chat/completions?sig=a%2Fb%3A"]


async def test_slots_that_fall_due_while_the_process_is_busy_do_not_leave_together():
    pace, left = RateLimiter(0.05), []

    async def request():
        await pace.acquire()
        left.append(time.monotonic())

    asyncio.get_running_loop().call_later(0.01, time.sleep, 0.5)
    await asyncio.gather(*(request() for _ in range(8)))
    assert left[-1] - left[1] > 0.2
