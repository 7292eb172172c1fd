"""What a reply costs: by the job's own `price`, by the provider's word, or by genai-prices."""

import math
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from mcprun.events import Usage
from mcprun.job.spec.model import ModelSpec, Price

BATCH_SHARE = 0.5  # of the standard price, where no batch price is listed
# Times the price of input, where the job's `price` does not say. Anthropic, OpenAI and Qwen charge these.
CACHE_WRITE_FACTOR, CACHE_WRITE_1H_FACTOR = 1.25, 2.0
_DEARER_TIERS = ("priority", "fast", "ultrafast")


@dataclass(frozen=True, slots=True)
class Tokens:
    """The token counts of one reply, and all else that its price depends on."""

    input: int = 0  # includes those read from the cache and written to it, and audio
    cache_read: int = 0
    cache_write: int = 0  # includes those written for an hour
    cache_write_1h: int = 0
    input_audio: int = 0
    output: int = 0  # includes reasoning and audio
    reasoning: int = 0
    output_audio: int = 0
    web_searches: int = 0  # by a tool of the provider's own
    file_searches: int = 0
    service_tier: str | None = None  # None where the reply does not say, and then `params` does
    speed: str | None = None  # likewise
    batch: bool = False
    billed: object = None  # what the reply's usage says that it cost, which may be anything


def has_price(spec: ModelSpec) -> bool:
    """Whether every reply that counts its tokens will have a cost, from this model and from its fallback."""
    return all(one.preset.reports_cost or _cost(one, Tokens(input=1)) is not None for one in spec.chain)


def usage_of(spec: ModelSpec, tokens: Tokens) -> Usage:
    return Usage(tokens.input, tokens.cache_read, tokens.output, _cost(spec, tokens))


def worst_case_cost(spec: ModelSpec, input_tokens: int, output_tokens: int, *, batch: bool) -> float | None:
    """The most that a request of that size can cost, or None if the model has no price."""
    uncached = Tokens(input=input_tokens, output=output_tokens, batch=batch)
    hour = input_tokens if spec.wire == "anthropic" else 0
    written = replace(uncached, cache_write=input_tokens, cache_write_1h=hour)
    costs = [cost for tokens in (uncached, written) if (cost := _cost(spec, tokens)) is not None]
    return max(costs, default=None)


def charges_for_cache_writes(spec: ModelSpec) -> bool | None:
    """Whether the model's list price has a surcharge for them, or None if it is not listed."""
    plain, written = (_listed_cost(spec, Tokens(input=1000, cache_write=count)) for count in (0, 1000))
    return None if plain is None or written is None else written > plain


def _cost(spec: ModelSpec, tokens: Tokens) -> float | None:
    billed = tokens.billed if spec.preset.reports_cost else None
    if spec.price is None and spec.local:
        return 0.0
    if spec.price is None and isinstance(billed, int | float) and 0 <= billed < math.inf:
        return float(billed)
    if not tokens.input and not tokens.output:  # it was not counted, which does not make it free
        return None
    return _listed_cost(spec, tokens) if spec.price is None else _own_cost(spec.price, tokens)


def _own_cost(price: Price, tokens: Tokens) -> float:
    def rate(given: float | None, factor: float) -> float:
        return price.input * factor if given is None else given

    millionths = (
        max(0, tokens.input - tokens.cache_read - tokens.cache_write) * price.input
        + tokens.cache_read * rate(price.cached_input, 1)
        + max(0, tokens.cache_write - tokens.cache_write_1h) * rate(price.cache_write, CACHE_WRITE_FACTOR)
        + tokens.cache_write_1h * rate(price.cache_write_1h, CACHE_WRITE_1H_FACTOR)
        + tokens.output * price.output
    )
    return millionths / 1_000_000 * (BATCH_SHARE if tokens.batch else 1)


def _listed_cost(spec: ModelSpec, tokens: Tokens) -> float | None:
    if spec.preset.priced_as is None:
        return None
    import genai_prices  # half a second and 85 MB

    counts = {
        "cache_write_1h_tokens": tokens.cache_write_1h,
        "input_audio_tokens": tokens.input_audio,
        "output_audio_tokens": tokens.output_audio,
        "output_reasoning_tokens": min(tokens.reasoning, tokens.output),
        "web_searches": tokens.web_searches,
        "storage_searches": tokens.file_searches,
    }
    context = _price_context(spec, tokens)
    try:
        usage = genai_prices.Usage(
            input_tokens=tokens.input,
            cache_read_tokens=tokens.cache_read,
            cache_write_tokens=tokens.cache_write,
            output_tokens=tokens.output,
            **{name: count for name, count in counts.items() if count},
        )
        standard = genai_prices.calc_price(usage, spec.id, provider_id=spec.preset.priced_as)
        # `calc_price` would drop the context for a model that Azure sells at its maker's prices.
        prices = standard.model.get_prices(datetime.now(UTC), context) if context else standard.model_price
        if prices != standard.model_price:
            return float(prices.calc_price(usage)["total_price"])
    except (LookupError, ValueError):  # it is not listed, or the counts do not add up
        return None
    if any(tier in _DEARER_TIERS for tier in context.values()):  # the standard price would be too low
        return None
    return float(standard.total_price) * (BATCH_SHARE if tokens.batch else 1)


def _price_context(spec: ModelSpec, tokens: Tokens) -> dict[str, str]:
    """How a reply was served, in the words of genai-prices."""
    if tokens.batch:
        return {"processing": "batch"}
    served = {"service_tier": tokens.service_tier, "speed": tokens.speed}
    return {key: str(tier) for key in served if (tier := served[key] or spec.params.get(key))}
