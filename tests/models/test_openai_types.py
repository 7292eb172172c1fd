"""The requests that a run sends fit the request types of the openai package."""

import base64
import copy
import json
import subprocess
import sys
from collections.abc import Iterator

import pytest
from openai.types.chat import completion_create_params as chat
from openai.types.responses import response_create_params as responses
from pydantic import TypeAdapter, ValidationError

from support.caching_provider import PROVIDERS, CachingProvider, blocks_of, instructions
from support.endpoint import Http, completion, raw_call
from support.provider import answer, answer_events, chunk, output_text, response, stream

# By wire format, and whether the request is streamed.
REQUEST_TYPES = {
    ("chat", False): TypeAdapter(chat.CompletionCreateParamsNonStreaming),
    ("chat", True): TypeAdapter(chat.CompletionCreateParamsStreaming),
    ("responses", False): TypeAdapter(responses.ResponseCreateParamsNonStreaming),
    ("responses", True): TypeAdapter(responses.ResponseCreateParamsStreaming),
}
PROMPT_IMAGE, PROMPT_PDF, RESULT_IMAGE = b"an attached image", b"%PDF an attached file", b"a returned image"
REMOVED = object()


def validate(request, api, streamed=False):
    """Raises `ValidationError` for a wrong type, a missing key or an unknown key, at any depth."""
    validated = REQUEST_TYPES[api, streamed].validate_python(request, strict=True, extra="forbid")
    assert consume(validated) == request


def consume(value):
    """Turns every iterator into a list. Pydantic checks an `Iterable` field's items only as they are read."""
    if isinstance(value, dict):
        return {key: consume(item) for key, item in value.items()}
    if isinstance(value, list | Iterator):
        return [consume(item) for item in value]
    return value


def encoded(data):
    return base64.b64encode(data).decode()


def reply_with_calls(api, streamed, **calls):
    """Returns a reply that calls these tools, with every field that OpenAI's own reply must have."""
    if api == "chat":
        tool_calls = [raw_call(name, json.dumps(args), id=f"call_{name}") for name, args in calls.items()]
        if not streamed:
            return completion("tool_calls", content=None, refusal=None, tool_calls=tool_calls)
        deltas = [chunk(tool_calls=[call | {"index": index}]) for index, call in enumerate(tool_calls)]
        return stream(chunk(role="assistant"), *deltas, chunk("tool_calls"), "[DONE]")
    reasoning = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "b3BhcXVl"}
    remark = output_text("I will look.", id="msg_1", status="completed", phase="commentary")
    remark["content"][0]["annotations"] = []
    items = [
        {"type": "function_call", "call_id": f"call_{name}", "name": name, "arguments": json.dumps(args)}
        for name, args in calls.items()
    ]
    body = response(reasoning, remark, *items)
    return stream({"type": "response.completed", "response": body}) if streamed else Http(200, body)


def record_requests(project, provider, api, streamed=False):
    """Runs one case and returns its three requests: the prompt, the tool results and the last turn."""
    project.write("photo.png", PROMPT_IMAGE)
    project.write("invoice.pdf", PROMPT_PDF)
    image = {"type": "image", "data": encoded(RESULT_IMAGE), "mimeType": "image/png"}
    image_result = {"reply": {"result": {"content": [image]}}}
    provider.play(
        reply_with_calls(api, streamed, add={"a": 1, "b": 2}, fail={}, raw=image_result),
        reply_with_calls(api, streamed, echo={}),
        stream(*answer_events(api, "done")) if streamed else answer(api),
    )
    ran = project.run(
        {"attach": ["photo.png", "invoice.pdf"]},
        model=provider.spec(api=api, stream=streamed),
        system="Be brief.",
        limits={"tool_calls": 3},
    )
    assert (ran.case["status"], ran.case["answer"]) == ("capped", "done")
    return provider.requests


def edited(request, path, value):
    """Returns a copy of the request with `value` at a dotted path."""
    request = parent = copy.deepcopy(request)
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    for step in steps:
        parent = parent[step]
    if value is REMOVED:
        del parent[last]
    else:
        parent[last] = value
    return request


@pytest.mark.parametrize(("api", "streamed"), REQUEST_TYPES)
def test_every_request_of_a_conversation_fits_openais_types(project, provider, api, streamed):
    first, with_results, last = record_requests(project, provider, api, streamed)

    for request in first, with_results, last:
        validate(request, api, streamed)

    # The requests hold everything that this test is meant to cover.
    assert first["tools"]
    assert first.get("stream", False) == streamed
    assert encoded(PROMPT_IMAGE) in json.dumps(first)
    assert encoded(PROMPT_PDF) in json.dumps(first)
    assert json.dumps('{"sum": 3}') in json.dumps(with_results)
    assert f"data:image/png;base64,{encoded(RESULT_IMAGE)}" in json.dumps(with_results)
    assert last["tool_choice"] == "none"


@pytest.mark.parametrize(
    ("api", "path", "value"),
    [
        ("chat", "tool_choise", "none"),
        ("chat", "tool_choice", "never"),
        ("chat", "temperature", "0.5"),
        ("chat", "stream", True),
        ("chat", "tools.0.function.name", REMOVED),
        ("chat", "tools.0.function.input_schema", {}),
        ("chat", "messages.1.content.0.image_url", "data:image/png;base64,"),
        ("chat", "messages.1.content.0.image_url.size", "large"),
        ("chat", "messages.2.tool_calls.0.index", 0),
        ("chat", "messages.2.tool_calls.0.function.arguments", {"a": 1}),
        ("chat", "messages.3.tool_call_id", REMOVED),
        ("responses", "messages", []),
        ("responses", "store", "false"),
        ("responses", "tools.0.name", REMOVED),
        ("responses", "tools.0.function", {}),
        ("responses", "input.0.content.0.type", "image_url"),
        ("responses", "input.0.content.0.size", "large"),
        ("responses", "input.3.arguments", {"a": 1}),
        ("responses", "input.6.output", REMOVED),
    ],
)
def test_a_malformed_request_is_caught(project, provider, api, path, value):
    request = record_requests(project, provider, api)[-1]
    validate(request, api)
    malformed = edited(request, path, value)

    with pytest.raises(ValidationError):
        validate(malformed, api)


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_a_run_does_not_import_the_openai_package(project, provider, api):
    provider.play(answer(api))
    job = project.job(model=provider.spec("openai:gpt-6-luna", api=api, api_key="made-up"))
    command = [sys.executable, "-X", "importtime", "-m", "mcprun", job]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "aiohttp" in imported
    assert "openai" not in imported


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_a_request_with_cache_breakpoints_fits(project, api):
    rules = instructions(2000)
    task = {"each": [{"n": 1}, {"n": 2}], "system": rules, "prompt": rules + "Look at {{ row.n }}."}
    with CachingProvider(PROVIDERS["openai"], latency=0) as provider:
        project.run(task, model=provider.model | {"api": api}, servers={})
    assert sum(bool(block.marks) for block in blocks_of(provider.requests[1])) == 2
    validate(provider.requests[1], api)
