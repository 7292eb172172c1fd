"""What a reply costs."""

import math
from dataclasses import dataclass

from mcprun.events import Usage
from mcprun.job.spec.model import ModelSpec


@dataclass(frozen=True, slots=True)
class Tokens:
    """The token counts of one reply."""

    input: int = 0  # includes those read from the cache and written to it
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0
    billed: object = None  # what the reply's usage says that it cost, which may be anything


def has_price(spec: ModelSpec) -> bool:
    """Whether every reply that counts its tokens will have a cost, from this model and from its fallback."""
    return all(one.preset.reports_cost or _cost(one, Tokens(input=1)) is not None for one in spec.chain)


def usage_of(spec: ModelSpec, tokens: Tokens) -> Usage:
    return Usage(tokens.input, tokens.cache_read, tokens.output, _cost(spec, tokens))


def _cost(spec: ModelSpec, tokens: Tokens) -> float | None:
    billed = tokens.billed if spec.preset.reports_cost else None
    if spec.price is None and spec.local:
        return 0.0
    if spec.price is None and isinstance(billed, int | float) and 0 <= billed < math.inf:
        return float(billed)
    if not tokens.input and not tokens.output:  # it was not counted, which does not make it free
        return None
    if (price := spec.price) is None:
        return _listed_cost(spec, tokens)
    cached = price.input if price.cached_input is None else price.cached_input
    uncached = max(0, tokens.input - tokens.cache_read)
    return (uncached * price.input + tokens.cache_read * cached + tokens.output * price.output) / 1_000_000


def _listed_cost(spec: ModelSpec, tokens: Tokens) -> float | None:
    if spec.preset.priced_as is None:
        return None
    import genai_prices  # half a second and 85 MB

    usage = genai_prices.Usage(
        input_tokens=tokens.input,
        cache_read_tokens=tokens.cache_read,
        cache_write_tokens=tokens.cache_write,
        output_tokens=tokens.output,
    )
    try:
        return float(genai_prices.calc_price(usage, spec.id, provider_id=spec.preset.priced_as).total_price)
    except (LookupError, ValueError):  # it is not listed, or the counts do not add up
        return None
