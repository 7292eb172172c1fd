"""Prices, the rate, and the fallback."""

import subprocess
import sys
import time

import genai_prices
import pytest

from mcprun.errors import RunError
from mcprun.events import Prompt
from mcprun.job.prices import has_price
from mcprun.job.spec.model import ModelSpec
from mcprun.job.spec.presets import PRESETS
from support.endpoint import Http, completion
from support.provider import answer, answer_events, stream

GO = Prompt("Go.")
PRICE = {"input": 2, "cached_input": 0.5, "output": 10}


def billed(cost, **more):
    body = completion(content="done").body
    return Http(200, body | {"usage": body["usage"] | {"cost": cost, **more}})


def test_the_jobs_price_gives_the_runs_cost(project, model):
    ran = project.run({"each": [1, 2]}, model=project.model | {"price": PRICE}, servers={})
    assert ran.json["usage"]["cost"] == pytest.approx(2 * (60 * 2 + 40 * 0.5 + 7 * 10) / 1e6)


async def test_a_listed_model_is_priced_with_its_cache_reads_and_writes(provider):
    provider.play(answer("anthropic"))
    usage = genai_prices.Usage(input_tokens=100, cache_read_tokens=40, cache_write_tokens=10, output_tokens=7)
    listed = genai_prices.calc_price(usage, "claude-haiku-5-5", provider_id="anthropic").total_price
    assert (await provider.ask(GO, name="anthropic:claude-haiku-5-5")).usage.cost == float(listed) > 0


@pytest.mark.parametrize(
    ("api", "served"),
    [
        ("responses", Http(200, answer("responses").body | {"service_tier": "priority"})),
        ("chat", Http(200, answer("chat").body | {"service_tier": "priority"})),
        ("chat", stream({"choices": [], "service_tier": "priority"}, *answer_events("chat", "done"))),
    ],
)
async def test_a_reply_is_priced_at_the_tier_that_served_it(provider, api, served):
    provider.play(answer(api), served)
    standard, priority = [await provider.ask(GO, name="openai:gpt-6-luna", api=api) for _ in range(2)]
    assert priority.usage.cost == pytest.approx(2 * standard.usage.cost)


async def test_a_cache_write_for_an_hour_is_priced_as_one(provider):
    written = {"cache_creation_input_tokens": 1000, "cache_creation": {"ephemeral_1h_input_tokens": 1000}}
    provider.play(Http(200, answer("anthropic").body | {"usage": written}))
    assert (await provider.ask(GO, name="anthropic:claude-haiku-5-5")).usage.cost == pytest.approx(0.0002)


@pytest.mark.parametrize(
    ("keys", "reply", "cost"),
    [
        ({"name": "openrouter:unlisted"}, billed(0.25), 0.25),
        ({"name": "openrouter:unlisted"}, billed(0), 0),
        ({"name": "openrouter:unlisted"}, billed(0.25, cost_details={"upstream_inference_cost": 5}), 0.25),
        (
            {"name": "openrouter:a"},
            billed(0.25, is_byok=True, cost_details={"upstream_inference_cost": 5}),
            5.25,
        ),
        ({"name": "openrouter:unlisted"}, billed(0, is_byok=True), None),
        ({"name": "openrouter:unlisted"}, answer("chat"), None),
        ({"name": "deepseek-flash"}, billed(0.25), None),
        ({"name": "deepseek:unlisted"}, answer("chat"), None),
        ({"price": {"input": 1e6, "output": 0}}, answer("chat"), 100),
        ({"price": PRICE}, Http(200, answer("chat").body | {"usage": None}), None),
    ],
)
async def test_a_cost_that_is_not_known_is_none_and_never_zero(provider, keys, reply, cost):
    provider.play(reply)
    assert (await provider.ask(GO, **keys)).usage.cost == cost


def test_a_price_is_known_only_if_the_fallbacks_is_too():
    examples = [f"{name}:{each.example}" for name, each in PRESETS.items() if each.example and each.priced_as]
    for name in "local", "openrouter:unlisted", *examples:
        assert has_price(ModelSpec(name=name)), name
        assert not has_price(ModelSpec(name=name, fallback="qwen:m"))
    assert has_price(ModelSpec(name="qwen:m", price=PRICE, fallback="local"))


def test_the_price_list_is_not_imported_for_a_model_with_no_provider(project):
    command = [sys.executable, "-X", "importtime", "-m", "mcprun", project.job(servers={})]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "mcprun.job.prices" in imports and "genai_prices" not in imports


def test_the_rate_holds_over_all_of_a_jobs_tasks(project, provider):
    provider.play(answer("chat"))
    tasks = [{"id": f"t{n}", "prompt": "Go."} for n in range(4)]
    project.run(model=provider.spec(), servers={})  # so that no import is counted as waiting
    began = time.monotonic()
    assert project.run(model=provider.spec(rate="300/min"), tasks=tasks, servers={}).code == 0
    assert [sent - began >= n * 0.2 for n, sent in enumerate(sorted(provider.times[1:]))] == [True] * 4


async def test_a_fallback_speaks_its_own_format_with_its_own_key(provider):
    provider.play(answer("responses"))

    async with provider.model(api_key="first", fallback=provider.spec("b", api="responses")) as model:
        await model.fallback.wait_for_rate_limit()
        reply = await model.fallback.reply("", [GO], last=False)
    assert (model.fallback.name, reply.text) == ("b", "done")
    assert (provider.paths, provider.headers[0]["Authorization"]) == (["/v1/responses"], None)


async def test_a_local_fallback_starts_only_when_it_is_used(provider, monkeypatch):
    monkeypatch.setattr("mcprun.models.local._LIBRARIES", ["not_installed"])
    provider.play(answer("chat"))

    async with provider.model(fallback="local") as model:
        await model.wait_for_rate_limit()
        await model.reply("", [GO], last=False)
        with pytest.raises(RunError, match="not installed"):
            await model.fallback.wait_for_rate_limit()
