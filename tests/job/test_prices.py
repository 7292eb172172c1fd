"""What a reply costs, by tier, cache write and batch."""

from dataclasses import replace

import pytest

from mcprun.job.prices import Tokens, has_price, usage_of, worst_case_cost
from mcprun.job.spec.model import ModelSpec

# Luna and Haiku both list $0.10 for a million input tokens and $0.50 for output, so this is $0.01.
REPLY = Tokens(input=50_000, output=10_000)
LUNA, HAIKU = ModelSpec(name="openai:gpt-6-luna"), ModelSpec(name="anthropic:claude-haiku-5-5")
AZURE = ModelSpec(name="azure:gpt-6-luna", base_url="https://example.com/v1")
BEDROCK = ModelSpec(name="bedrock:global.openai.gpt-6-luna", base_url="https://example.com/v1")
OWN = ModelSpec.model_validate({"name": "qwen:any", "price": {"input": 0.1, "output": 0.5}})


def cost(spec, **changes):
    return usage_of(spec, replace(REPLY, **changes)).cost


@pytest.mark.parametrize("spec", [LUNA, AZURE])
@pytest.mark.parametrize(("tier", "dollars"), [("default", 0.01), ("flex", 0.005), ("priority", 0.02)])
def test_a_reply_costs_what_its_service_tier_does(spec, tier, dollars):
    assert cost(spec, service_tier=tier) == pytest.approx(dollars)


def test_the_tier_that_was_asked_for_counts_unless_the_reply_names_another():
    spec = LUNA.model_copy(update={"params": {"service_tier": "priority"}})
    assert cost(spec) == pytest.approx(0.02)
    assert cost(spec, service_tier="default") == pytest.approx(0.01)


def test_a_dearer_tier_with_no_listed_price_has_no_cost_rather_than_too_low_a_one():
    assert cost(BEDROCK, service_tier="priority") is None
    assert not has_price(HAIKU.model_copy(update={"params": {"speed": "fast"}}))


@pytest.mark.parametrize("spec", [LUNA, HAIKU, AZURE, BEDROCK, OWN])
def test_a_batch_costs_half(spec):
    assert cost(spec, batch=True) == pytest.approx(cost(spec) / 2)


@pytest.mark.parametrize("spec", [HAIKU, OWN])
def test_a_cache_write_costs_a_quarter_more_and_one_for_an_hour_double(spec):
    assert cost(spec, cache_write=50_000) == pytest.approx(0.00625 + 0.005)
    assert cost(spec, cache_write=50_000, cache_write_1h=50_000) == pytest.approx(0.01 + 0.005)


def test_a_job_may_give_its_own_prices_for_cache_writes():
    price = {"input": 1, "cached_input": 0, "cache_write": 3, "cache_write_1h": 7, "output": 0}
    spec = ModelSpec.model_validate({"name": "qwen:any", "price": price})
    spent = cost(spec, cache_read=10_000, cache_write=30_000, cache_write_1h=10_000)
    assert spent == pytest.approx(0.01 + 0.06 + 0.07)


def test_the_searches_of_a_providers_own_tools_are_paid_for():
    assert cost(LUNA, web_searches=2, file_searches=4) == pytest.approx(0.01 + 0.02 + 0.01)


def test_at_worst_all_of_a_request_is_written_to_the_cache():
    assert worst_case_cost(LUNA, 50_000, 10_000, batch=True) == pytest.approx((0.00625 + 0.005) / 2)
    assert worst_case_cost(HAIKU, 50_000, 10_000, batch=False) == pytest.approx(0.015)
    assert worst_case_cost(ModelSpec(name="qwen:any"), 1, 1, batch=True) is None
