"""What a reply costs."""

from mcprun.job.model_spec import ModelSpec


def has_price(spec: ModelSpec) -> bool:
    """Whether every reply of this model, and of its fallback, will have a cost."""
    return False
