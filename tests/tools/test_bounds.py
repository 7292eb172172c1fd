"""The limits on what a server may send."""

import gzip
import json

import pytest

from mcprun import network
from mcprun.tools import session
from support.endpoint import call, results_in
from support.http_server import Fault
from support.project import server


def tools(count, schema=None, **more):
    return [{"name": f"t{n}", "inputSchema": schema or {}, **more} for n in range(count)]


def run_listing(project, listed, cursor=None):
    page = {"result": {"tools": listed, "nextCursor": cursor}}
    project.write("pages.json", json.dumps({"first": page, "on": page}))
    return project.run(servers={"t": server(faults={"pages": "pages.json"})})


def test_a_list_of_too_many_tools_or_bytes_is_refused_over_all_its_pages(project, model, monkeypatch):
    assert "over 10,000 tools" in run_listing(project, tools(5001), "on").case["reason"]
    monkeypatch.setattr(session, "MAX_LIST_BYTES", 1 << 20)
    assert "over 1 MB" in run_listing(project, tools(1, description="x" * 400_000), "on").case["reason"]
    assert model.requests == []


def test_a_schema_that_is_too_deep_is_named(project):
    schema = {}
    for _ in range(99):
        schema = {"items": schema}
    assert run_listing(project, tools(1, schema)).code == 0
    assert '"t0" is nested over 100 deep' in run_listing(project, tools(1, {"items": schema})).case["reason"]


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setattr(network, "MAX_MESSAGE_BYTES", 1 << 20)
    monkeypatch.setattr("mcprun.network.backoff", lambda *_: 0)


def test_too_long_a_message_over_stdio_is_named(project, model, small):
    model.script(call("big", size=2_000_000), "done")
    assert "a message of over 1 MB" in project.run().case["reason"]


def test_too_deep_a_message_over_stdio_is_not_waited_for(project):
    project.write("deep.py", "input(); print('[' * 100_000, flush=True); input()")
    assert "a message of too many levels" in project.run(servers={"t": {"script": "deep.py"}}).case["reason"]


@pytest.mark.parametrize("text", [",[{" * 9, '\\", ' * 9, ",\\" * 9])
def test_values_are_counted_and_what_is_within_text_is_not(monkeypatch, text):
    monkeypatch.setattr(network, "MAX_VALUES", 100)
    monkeypatch.setattr(network, "_SLICE", 7)
    found = [network.exceeded_size_limit(json.dumps([text] * count).encode()) for count in (100, 101)]
    assert found == [None, "over 100 values"]


@pytest.mark.parametrize(("transport", "mode"), [("http", "auto"), ("http", "legacy"), ("sse", "legacy")])
def test_too_long_a_message_over_http_is_named(project, model, serve, small, transport, mode):
    model.script(call("echo", value="x", times=1_100_000), "done")
    project.run(servers={"t": {"url": serve(transport).url, "mode": mode}})
    assert "a message of over 1 MB" in project.events("returned")[0]["text"]


def test_zipped_json_is_read_and_counts_at_its_full_size(project, model, serve, small):
    def zipped(text):
        body = {"jsonrpc": "2.0", "id": None, "error": {"code": 1, "message": text}}
        headers = {"Content-Type": "application/json", "Content-Encoding": "gzip"}
        return Fault(200, gzip.compress(json.dumps(body).encode()), headers)

    remote = serve()
    remote.faults["tools/call"] = [zipped("x" * 2_000_000), zipped("short")]
    model.script(call("echo"), call("echo"), "done")
    project.run(servers={"t": {"url": remote.url}})
    long, short = results_in(model.requests[-1])
    assert "a message of over" in long and short == "Error 1: short"


def test_a_result_of_too_many_files_or_blocks_is_a_failed_call(project, model, monkeypatch):
    monkeypatch.setattr(session, "MAX_BLOCKS", 2000)
    content = [{"type": "image", "data": "AAAA", "mimeType": "image/png"}] * 1001
    project.write("many.json", json.dumps({"result": {"content": content}}))
    project.write("more.json", json.dumps({"result": {"content": content * 2}}))
    model.script([call("raw", file="many.json"), call("raw", file="more.json")], "done")
    assert project.run().case["status"] == "failed"
    files, blocks = results_in(model.requests[1])
    assert "over 1000 files" in files and "over 2,000 blocks" in blocks
