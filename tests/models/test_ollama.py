"""Ollama's own format, in which a full context is an error."""

import json

import pytest

from mcprun.errors import CaseError, RetryableModelError
from mcprun.events import ModelReply, Prompt, RawToolCall, StoredFile, ToolCall, ToolResult
from mcprun.job.spec.model import ModelSpec
from support.endpoint import Http
from support.provider import answer

GO = Prompt("Go.")
ADD = {"function": {"index": 0, "name": "add", "arguments": {"a": 1, "b": 2}}}


def said(reason="stop", **message):
    counts = {"prompt_eval_count": 100, "eval_count": 7}
    ending = {"done": True, "done_reason": reason, **counts} if reason else {"done": False}
    return {"message": {"role": "assistant", "content": "", **message}, **ending}


def lines(*parts):
    body = "".join(json.dumps(part) + "\n" for part in parts)
    return Http(200, body, {"Content-Type": "application/x-ndjson"})


@pytest.fixture
def native(provider):
    return provider.spec("ollama:m", base_url=provider.url.removesuffix("/v1"))


@pytest.mark.parametrize(
    ("keys", "wire", "url"),
    [
        ({}, "ollama", "http://localhost:11434"),
        ({"api": "chat"}, "chat", "http://localhost:11434/v1"),
        ({"base_url": "http://box/v1/"}, "chat", "http://box/v1/"),
        ({"base_url": "http://box/v1", "api": "ollama"}, "ollama", "http://box"),
    ],
)
def test_it_is_the_default_unless_the_job_asks_for_v1(keys, wire, url):
    spec = ModelSpec(name="ollama:m", **keys)
    assert (spec.wire, spec.url) == (wire, url)


def test_a_job_that_asks_for_v1_is_told_what_it_risks(project, provider):
    provider.play(answer("chat"))
    assert "set `api: ollama`" in project.run(model=provider.spec("ollama:m"), servers={}).err


def test_a_call_goes_round_and_no_request_may_be_truncated(project, provider, native):
    provider.play(Http(200, said(thinking="Hm.", tool_calls=[ADD])), Http(200, said(content="3")))
    ran = project.run(model=native)
    assert (ran.case["answer"], ran.json["usage"]["input_tokens"]) == ("3", 200)
    assert provider.paths == ["/api/chat"] * 2 and "api: ollama" not in ran.err
    assert {(one["truncate"], one["shift"], one["stream"]) for one in provider.requests} == {(False,) * 3}
    _, asked, result = provider.requests[1]["messages"]
    assert (asked["thinking"], asked["tool_calls"][0]["function"]) == ("Hm.", ADD["function"])
    of_call = {"tool_call_id": asked["tool_calls"][0]["id"], "tool_name": "add"}
    assert result == {"role": "tool", "content": '{"sum": 3}', **of_call}


def test_a_full_context_is_an_error_that_says_how_to_enlarge_it(project, provider, native):
    provider.play(Http(400, {"error": "request (351 tokens) exceeds the available context size"}))
    case = project.run(model=native, servers={}).case
    assert case["status"] == "error" and "raise `num_ctx`" in case["reason"]


async def test_a_reply_that_reaches_the_length_limit_is_cut_off(provider, native):
    provider.play(Http(200, said("length", content="Half")))
    assert "cut off" in (await provider.ask(GO, **native)).fault


async def test_each_setting_goes_where_ollama_reads_it(provider, native):
    provider.play(Http(200, said(content="done")))
    chat = {
        "max_tokens": 9,
        "stop": "x",
        "reasoning_effort": "none",
        "response_format": {"type": "json_object"},
    }
    await provider.ask(
        GO, **native, params=chat | {"num_ctx": 99, "keep_alive": "1h", "options": {"seed": 1}}
    )
    sent = provider.requests[0]
    assert sent["options"] == {"num_predict": 9, "stop": ["x"], "num_ctx": 99, "seed": 1}
    assert (sent["think"], sent["format"], sent["keep_alive"]) == (False, "json", "1h")


async def test_an_image_is_sent_and_a_pdf_is_never_dropped_in_silence(provider, native, tmp_path):
    (path := tmp_path / "file").write_bytes(b"abc")
    files = (
        StoredFile(str(path), "image/png", "a.png", 3),
        StoredFile(str(path), "application/pdf", "b.pdf", 3),
    )
    provider.play(Http(200, said(content="done")))
    asked = ModelReply("", (RawToolCall("1", "get", "{}"),), message={"role": "assistant"})
    await provider.ask(GO, asked, ToolResult(ToolCall("1", "get"), "ok", "Two.", files=files), **native)
    result = provider.requests[0]["messages"][-1]
    assert (result["content"], result["images"]) == ("Two.\n[You cannot be shown: b.pdf]", ["YWJj"])
    with pytest.raises(CaseError, match=r"attach the text of b\.pdf"):
        await provider.ask(Prompt("Read it.", files=files), **native)


async def test_a_stream_is_joined_and_must_end(provider, native):
    parts = [
        said(None, thinking="Hm."),
        said(None, content="Hel"),
        said(None, content="lo", tool_calls=[ADD]),
    ]
    provider.play(lines(*parts, said()), lines(*parts))
    shown = []
    reply = await provider.ask(GO, on_text=shown.append, **native)
    assert (shown, reply.text, reply.reasoning) == (["Hel", "lo"], "Hello", "Hm.")
    assert ([ask.name for ask in reply.asks], reply.usage.output_tokens) == (["add"], 7)
    with pytest.raises(RetryableModelError, match="ended before"):
        await provider.ask(GO, stream=True, **native)
