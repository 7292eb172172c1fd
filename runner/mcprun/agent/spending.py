"""The limits on a case's tokens and cost. Only a request that is already under way can pass them."""

from mcprun.agent.state import State
from mcprun.events import Ended
from mcprun.job.spec.job import Limits


def overspent(state: State, limits: Limits) -> Ended | None:
    """Why the case may not go on, if it may not."""
    tokens, cost = state.usage.tokens, state.usage.cost
    if (state.uncounted and (limits.tokens or limits.cost)) or (limits.cost and cost is None):
        return Ended("error", "the provider did not say what its reply used, so the limit cannot be kept")
    if limits.tokens and tokens >= limits.tokens:
        return Ended("capped", f"it used {tokens:,} tokens, and its limit is {limits.tokens:,}")
    if limits.cost and cost is not None and cost >= limits.cost:
        return Ended("capped", f"it cost ${cost:.4g}, and its limit is ${limits.cost:g}")
    return None
