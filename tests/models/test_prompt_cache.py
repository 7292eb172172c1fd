"""The rows of a task read their shared prefix from the provider's cache."""

import json
import threading
from dataclasses import replace

import pytest

from mcprun.job.spec import presets
from support.caching_provider import PROVIDERS, CachingProvider, blocks_of, instructions
from support.endpoint import Http
from support.project import server, wait_until
from support.scripted_server import ScriptedServer

ROWS, PREFIX = 8, 10_000
LONG = instructions(PREFIX)
QUESTION = "Look at order {{ row.n }}."
LAYOUTS = {
    "system": {"system": LONG, "prompt": QUESTION},
    "prompt": {"prompt": LONG + QUESTION},
    "system with the row in it": {"system": LONG + QUESTION, "prompt": "Go."},
    "attachment": {"attach": ["rules.txt"], "prompt": QUESTION},
}


def run(project, provider, task, rows=ROWS, model=None, **keys):
    project.write("rules.txt", LONG)
    task = {"each": [{"n": n} for n in range(rows)], **task}
    result = project.run(task, **{"servers": {}, "model": provider.model | (model or {}), **keys})
    assert result.code == 0, result.out + result.err
    return result


@pytest.fixture
def long_tools():
    """A server whose tools are as long as the prefix."""
    tool = {"description": instructions(PREFIX // 50), "inputSchema": {"type": "object"}}
    with ScriptedServer() as scripted:
        scripted.replies["tools/list"][0]["tools"] = [{"name": f"look_{n}", **tool} for n in range(50)]
        threading.Thread(target=scripted.serve_forever, args=[0.01], daemon=True).start()
        yield {"url": scripted.url}
        scripted.shutdown()


def misses(provider, prefix=PREFIX):
    return sum(bill.read < 0.95 * prefix for bill in provider.bills)


def has_marks(request):
    return any(block.marks for block in blocks_of(request))


@pytest.mark.parametrize("name", PROVIDERS)
def test_only_the_first_row_pays_for_the_system_prompt(project, name):
    with CachingProvider(PROVIDERS[name]) as provider:
        result = run(project, provider, LAYOUTS["system"])
    assert (misses(provider), provider.refused) == (1, 0)
    assert result.json["usage"]["cost"] == (None if name == "qwen" else pytest.approx(provider.dollars))


@pytest.mark.parametrize("name", ["anthropic", "openai", "openrouter", "qwen"])
@pytest.mark.parametrize("layout", list(LAYOUTS)[1:])
def test_a_prefix_that_ends_within_a_text_is_found_from_two_rows(project, name, layout):
    with CachingProvider(PROVIDERS[name], latency=0.02) as provider:
        run(project, provider, LAYOUTS[layout])
    assert misses(provider) <= 2
    texts = ["".join(block.text for block in blocks_of(request)) for request in provider.requests]
    assert all(sum(f"order {n}." in text and LONG in text for text in texts) == 1 for n in range(ROWS))


def test_the_result_of_a_call_that_every_row_makes_is_part_of_the_prefix(project):
    task = {"call": {"tool": "t.echo", "args": {"value": LONG[:8000]}}, "prompt": QUESTION, "tools": []}
    with CachingProvider(PROVIDERS["anthropic"]) as provider:
        run(project, provider, task, servers={"t": server()})
    assert misses(provider, 4000) <= 2


@pytest.mark.parametrize("name", ["anthropic", "openai", "openrouter"])
@pytest.mark.parametrize("system", ["", "You help customer {{ row.n }}."])
def test_long_tools_are_cached_whatever_the_system_prompt(project, long_tools, name, system):
    with CachingProvider(PROVIDERS[name]) as provider:
        task = {"system": system, "prompt": "{{ row.n }}"}
        run(project, provider, task, servers={"t": long_tools})
    assert misses(provider) <= 1 + bool(system)


def test_rows_of_two_kinds_each_have_their_prefix(project):
    prompt = "Kind {{ row.n % 2 }}\n" + LONG + QUESTION
    with CachingProvider(PROVIDERS["anthropic"], latency=0) as provider:
        run(project, provider, {"prompt": prompt}, rows=12, concurrency=1)
    assert misses(provider) == 4


def test_a_case_keeps_the_blocks_that_its_thinking_is_signed_over(project):
    with CachingProvider(PROVIDERS["anthropic"], calls=["echo"]) as provider:
        task = LAYOUTS["prompt"] | {"allow_tool_errors": True}
        run(project, provider, task, rows=3, servers={"t": server()})
    openings = {json.dumps(request["messages"][0]) for request in provider.requests}
    assert (len(provider.requests), len(openings)) == (6, 3)


def test_a_long_case_reads_its_own_conversation_from_the_cache(project):
    with CachingProvider(PROVIDERS["openrouter"], latency=0, calls=["echo"] * 3) as provider:
        task = LAYOUTS["system"] | {"allow_tool_errors": True}
        run(project, provider, task, rows=1, servers={"t": server()})
    assert provider.bills[3].read == provider.bills[2].tokens


def test_a_short_prefix_is_not_marked_and_holds_no_case_back(project):
    together = threading.Barrier(4, timeout=5)
    with CachingProvider(PROVIDERS["openai"], latency=0) as provider:
        answer = provider.reply_to
        provider.reply_to = lambda request: (together.wait(), answer(request))[1]
        run(project, provider, {"system": "Be brief.", "prompt": QUESTION}, rows=4, concurrency=4)
    assert [request["instructions"] for request in provider.requests] == ["Be brief."] * 4
    assert not any("prompt_cache_key" in request for request in provider.requests)


def test_an_endpoint_of_no_known_provider_gets_no_marks(project):
    with CachingProvider(PROVIDERS["gemini"], latency=0) as provider:
        run(project, provider, LAYOUTS["system"], rows=2, model={"name": "m"})
    assert [request.keys() - {"tools"} for request in provider.requests] == [{"model", "messages"}] * 2
    assert not any(map(has_marks, provider.requests))


def test_a_deployment_that_refuses_marks_is_sent_them_once(project):
    with CachingProvider(PROVIDERS["openai before 5.6"]) as provider:
        run(project, provider, LAYOUTS["system"], model={"name": "azure:our-deployment"})
    assert (provider.refused, misses(provider)) == (1, 1)


def test_the_jobs_own_lifetime_is_on_every_mark(project):
    hour = {"type": "ephemeral", "ttl": "1h"}
    with CachingProvider(PROVIDERS["anthropic"], latency=0) as provider:
        run(project, provider, LAYOUTS["system"], rows=1, model={"params": {"cache_control": hour}})
    assert provider.requests[0]["system"][0]["cache_control"] == hour


def test_the_jobs_own_cache_key_is_kept(project):
    with CachingProvider(PROVIDERS["openai"], latency=0) as provider:
        run(project, provider, LAYOUTS["system"], rows=1, model={"params": {"prompt_cache_key": "ours"}})
    assert provider.requests[0]["prompt_cache_key"] == "ours"


def wait_at_most(monkeypatch, seconds):
    preset = presets.PRESETS["anthropic"]
    caching = replace(preset.caching, warm_up_seconds=seconds)
    monkeypatch.setitem(presets.PRESETS, "anthropic", replace(preset, caching=caching))


def on_first_request(provider, act):
    answer, first = provider.reply_to, threading.Lock()
    provider.reply_to = lambda request: (first.acquire(blocking=False) and act()) or answer(request)


def test_one_refusal_for_another_cause_does_not_turn_caching_off(project):
    with CachingProvider(PROVIDERS["anthropic"], latency=0) as provider:
        on_first_request(provider, lambda: Http(400, {"error": {"message": "the upstream said no"}}))
        run(project, provider, LAYOUTS["system"], concurrency=1)
    assert misses(provider) == 2


def test_a_first_request_that_fails_lets_the_others_go_at_once(project, monkeypatch):
    wait_at_most(monkeypatch, 3600)
    with CachingProvider(PROVIDERS["anthropic"]) as provider:
        on_first_request(provider, lambda: Http(500, "down", {"Retry-After": "0.3"}))
        run(project, provider, LAYOUTS["system"], rows=3)
    failed, *rest = (request["messages"] for request in provider.requests)
    assert rest[0] != failed


def test_a_first_request_that_hangs_holds_the_others_only_for_a_while_and_off_their_clocks(
    project, monkeypatch
):
    wait_at_most(monkeypatch, 0.5)
    with CachingProvider(PROVIDERS["anthropic"], latency=0) as provider:
        on_first_request(provider, lambda: wait_until(lambda: len(provider.bills) == 2))
        run(project, provider, LAYOUTS["system"], rows=3)
    first, *others = (
        clock
        for (clock,) in project.sql("SELECT clock FROM events WHERE type = 'replied' ORDER BY clock DESC")
    )
    assert first - max(others) > 0.25
