"""The limits on what a model may send, and on how long it may keep its fallback waiting."""

import asyncio
import json
from contextlib import aclosing

import pytest

from mcprun.errors import CaseError, RetryableModelError
from mcprun.events import Prompt
from mcprun.job.spec.model import ModelSpec
from mcprun.models import endpoint
from mcprun.models.client import ModelRegistry
from mcprun.models.endpoint import _next_chunk
from mcprun.secrets import Redactor
from support.endpoint import DRIP, Http, call, completion
from support.project import server
from support.provider import answer, chunk, error, message, stream

GO = Prompt("Go.")
DEEP = json.loads('{"a":' * 220 + "1" + "}" * 220)
CALLS = [call("echo") | {"id": str(n), "index": n} for n in range(1001)]


@pytest.mark.parametrize(
    ("api", "reply", "words"),
    [
        ("chat", answer("chat", "x" * (1 << 20)), "over 1 MB"),
        ("chat", stream(*[chunk(content="x" * 2000)] * 600, chunk("stop")), "over 1 MB"),
        ("chat", completion(tool_calls=CALLS), "over 1000 calls"),
        ("chat", stream(chunk(tool_calls=CALLS)), "over 1000 calls"),
        ("anthropic", Http(200, message({"type": "tool_use", "name": "a", "input": DEEP})), "over 150 deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_reply_past_a_limit_fails_its_case(provider, monkeypatch, api, reply, words):
    monkeypatch.setattr(endpoint, "MAX_REPLY_BYTES", 1 << 20)
    provider.play(reply)
    with pytest.raises(CaseError, match=words):
        await provider.ask(GO, api=api, stream=True)


@pytest.mark.parametrize("streamed", [False, True])
async def test_a_malformed_chunk_in_the_middle_of_a_body_is_tried_again(monkeypatch, streamed):
    waiting, next_chunk = asyncio.Event(), _next_chunk
    monkeypatch.setattr(endpoint, "_next_chunk", lambda response: waiting.set() or next_chunk(response))

    async def garble(reader, writer):
        await reader.readuntil(b"}]}")
        writer.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n:\r\n")
        await waiting.wait()
        writer.write(b"no size\r\n")
        writer.close()

    listening = await asyncio.start_server(garble, "127.0.0.1", 0)
    url = f"http://127.0.0.1:{listening.sockets[0].getsockname()[1]}"
    async with listening, aclosing(ModelRegistry(show_progress=False)) as sources, asyncio.timeout(20):
        model = await sources.start(ModelSpec(name="m", base_url=url, stream=streamed), Redactor())
        with pytest.raises(RetryableModelError, match="not valid HTTP"):
            await model({}).reply("", [GO], last=False)


@pytest.mark.parametrize("stall", [DRIP, Http(503, headers={"Retry-After": "50"})], ids=["hangs", "puts off"])
def test_a_model_that_stalls_leaves_half_the_time_to_its_fallback(project, model, stall):
    model.script(lambda request: stall if request["model"] == "m" else "From the spare.")
    spare = project.model | {"fallback": project.model | {"name": "spare"}}
    assert project.run(model=spare, servers={}, limits={"time": "2s"}).case["answer"] == "From the spare."
    assert "half of the time left" in project.events("fell_back")[0]["reason"]


def test_more_tools_than_a_provider_takes_are_pointed_out_before_and_after(project, provider):
    provider.play(Http(400, error("Invalid 'tools': array too long.")))
    keys = {
        "model": provider.spec("openai:m", api_key=""),
        "servers": {"t": server(faults={"tools": [f"t{n}" for n in range(129)]})},
    }
    ran = project.run(**keys)
    assert 'task "a" offers 129 tools, and openai may refuse more than 128' in ran.err
    assert 'narrow them with "tools"' in ran.case["reason"]
    assert "may refuse" not in project.run({"tools": ["t1*"]}, **keys).err
