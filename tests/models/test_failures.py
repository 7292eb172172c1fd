import ssl
import threading
import time
from email.utils import formatdate

import pytest

from mcprun.errors import CaseError, RetryableModelError, RunError
from mcprun.events import Prompt
from support.certificate import self_signed
from support.endpoint import DROP, Http
from support.provider import APIS, Provider, answer, answer_events, chunk, error, response, stream

GO = Prompt("Go.")
THROTTLE, RETRY, CASE, RUN = "throttle", "retry", "fail the case", "stop the run"
QUOTA = "You exceeded your current quota"


def http(status, message="", headers=None, **fields):
    return Http(status, error(message, **fields), headers or {})


def gemini(status, message, *details):
    return Http(status, [error(message, code=status, details=list(details))], {})


TABLE = [
    ("openrouter", http(402, "in flight", {"Retry-After": "1"}), THROTTLE),
    ("qwen", http(429, QUOTA, code="insufficient_quota"), THROTTLE),
    ("vllm", http(429, "Allocated quota exceeded", code="insufficient_quota"), THROTTLE),
    ("openai", http(429, QUOTA, type="insufficient_quota"), RUN),
    ("openai", http(429, code="project_spend_limit_exceeded"), RUN),
    ("deepseek", http(402, "Insufficient Balance"), RUN),
    ("anthropic", http(429, details={"error_code": "enforced_spend_limit_reached"}), RUN),
    ("anthropic", http(400, "Your credit balance is too low"), RUN),
    ("anthropic", http(400, "You have reached your specified API usage limits"), RUN),
    ("qwen", http(400, code="Arrearage"), RUN),
    ("gemini", gemini(429, QUOTA, {"violations": [{"quotaId": "RequestsPerDayPerProject"}]}), RUN),
    ("gemini", gemini(429, QUOTA, {"violations": [{"quotaId": "RequestsPerMinute"}]}), THROTTLE),
    ("azure", http(400, code="content_filter"), CASE),
    ("openai", http(403, code="misalignment_policy_violation"), CASE),
    ("openai", Http(200, response(status="failed", error={"code": "invalid_prompt"})), CASE),
    ("openai", Http(200, response(status="failed", error={"code": "bio_policy"})), CASE),
    ("qwen", Http(200, error(code="data_inspection_failed")), CASE),
    ("openrouter", http(403, "Your input was flagged by moderation"), CASE),
    ("openai", stream({"type": "error", "code": "context_length_exceeded", "message": "no"}), CASE),
    ("openrouter", Http(200, error("This endpoint's maximum context length is 8")), CASE),
    ("anthropic", stream({"type": "error", **error("prompt is too long")}), CASE),
    ("gemini", gemini(500, "The input token count (9) exceeds the maximum"), CASE),
    ("qwen", Http(200, error("Range of input length should be [1, 8]")), CASE),
    ("llamacpp", http(500, "the request exceeds the available context size"), CASE),
    ("anthropic", Http(413, "<html>too large</html>"), CASE),
    ("ollama", http(500, "no user query found in messages"), CASE),
    ("openai", http(429, "Request too large for m"), CASE),
    ("openai", http(401, "bad key"), RUN),
    ("anthropic", http(403, "not for you"), RUN),
    ("openrouter", http(404, "No endpoints match your guardrail restrictions"), RUN),
    ("openrouter", Http(200, error("no such user", code=401)), RUN),
    ("gemini", gemini(400, "Please pass a valid API key"), RUN),
    ("openai", http(429, code="slow_down"), THROTTLE),
    ("openai", stream({"type": "error", "code": "rate_limit_exceeded", "message": "later"}), THROTTLE),
    ("openrouter", stream({"choices": [error("later", code=429)]}), THROTTLE),
    *(("vllm", http(status), RETRY) for status in (408, 409, 500, 503)),
    ("anthropic", http(529, type="overloaded_error"), RETRY),
    ("anthropic", stream({"type": "error", **error(type="overloaded_error")}), RETRY),
    ("openai", stream({"type": "response.failed", "response": error(code="server_error")}), RETRY),
    ("openai", Http(200, response(status="cancelled")), RETRY),
    ("openrouter", stream(chunk(content="half"), chunk("error")), RETRY),
    ("vllm", DROP, RETRY),
    ("vllm", stream("not JSON"), RETRY),
    ("vllm", Http(200, "<html>Sign in</html>", {"Content-Type": "text/html"}), RETRY),
    *((name, Http(200, {"id": "1"}), RETRY) for name in ("vllm", "openai", "anthropic")),
    ("vllm", http(500, headers={"x-should-retry": "false"}), CASE),
    ("vllm", http(400, "unknown field costPerDay"), CASE),
    ("vllm", http(422), CASE),
    ("anthropic", stream({"type": "error", **error(type="invalid_request_error")}), CASE),
]


async def action(provider, **keys):
    with pytest.raises((RetryableModelError, CaseError)) as raised:
        await provider.ask(GO, **keys)
    if isinstance(raised.value, RetryableModelError):
        return THROTTLE if raised.value.throttled else RETRY
    return RUN if isinstance(raised.value, RunError) else CASE


@pytest.mark.parametrize(("name", "reply", "expected"), TABLE)
async def test_each_error_is_retried_or_fails_the_case_or_stops_the_run(provider, name, reply, expected):
    provider.play(reply)
    assert await action(provider, name=f"{name}:m", stream=True) == expected
    if reply is DROP or reply.headers.get("Content-Type") != "text/event-stream":
        assert await action(provider, name=f"{name}:m") == expected


@pytest.mark.parametrize("api", APIS)
async def test_a_stream_that_ends_early_is_no_answer(provider, api):
    events = answer_events(api, "half")
    provider.play(stream(*events[: 1 if api == "chat" else -1]))
    assert await action(provider, api=api, stream=True) == RETRY


async def test_a_connection_lost_within_a_stream_is_tried_again(provider):
    reply = stream(chunk(content="half"))
    provider.play(Http(200, reply.body, reply.headers | {"Content-Length": "9999", "Connection": "close"}))
    assert await action(provider, stream=True) == RETRY


async def test_an_untrusted_certificate_stops_the_run(tmp_path):
    pem = tmp_path / "self-signed.pem"
    pem.write_bytes(self_signed())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    with Provider() as secure:
        secure.socket = context.wrap_socket(secure.socket, server_side=True)
        threading.Thread(target=secure.handle_request, daemon=True).start()
        with pytest.raises(RunError, match="is not trusted"):
            await secure.ask(GO, base_url=secure.url.replace("http", "https"))


@pytest.mark.parametrize(
    ("reply", "wait"),
    [
        (http(429, headers={"retry-after-ms": "1500", "retry-after": "9"}), 1.5),
        (http(429, headers={"retry-after": "2.5"}), 2.5),
        (gemini(429, QUOTA, {"retryDelay": "34.07s"}), 34.07),
        (http(429, headers={"retry-after": "soon"}), None),
    ],
)
async def test_the_providers_own_wait_is_read(provider, reply, wait):
    provider.play(reply)
    with pytest.raises(RetryableModelError) as raised:
        await provider.ask(GO)
    assert raised.value.wait == wait


async def test_a_wait_may_be_a_date(provider):
    provider.play(http(429, headers={"retry-after": formatdate(time.time() + 1000, usegmt=True)}))
    with pytest.raises(RetryableModelError) as raised:
        await provider.ask(GO)
    assert 900 < raised.value.wait <= 1000


@pytest.mark.parametrize("reply", [http(400, type="hunter2-hunter2"), stream(error(type="hunter2-hunter2"))])
async def test_a_secret_anywhere_in_an_error_is_redacted(provider, reply):
    provider.play(reply)
    with pytest.raises((RetryableModelError, CaseError), match=r'"type": "\[redacted\]"'):
        await provider.ask(GO, stream=True, secrets=["hunter2-hunter2"])


async def test_a_throttle_that_one_case_meets_holds_back_the_others(provider):
    provider.play(http(429, headers={"retry-after-ms": "300"}), answer("chat"))

    async with provider.model() as model:
        with pytest.raises(RetryableModelError):
            await model.reply("", [GO], last=False)
        await model.wait_for_rate_limit()
        await model.reply("", [Prompt("Another case.")], last=False)
    assert provider.times[1] - provider.times[0] >= 0.3
