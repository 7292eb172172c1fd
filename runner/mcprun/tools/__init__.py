"""MCP servers: their processes and connections, the catalog of their tools, and the policy on writes."""

from pydantic import BaseModel

# The SDK defines some hundreds of models, and a run uses a few. Each is built when it is first needed.
_defaults, BaseModel.model_config = BaseModel.model_config, BaseModel.model_config | {"defer_build": True}
try:
    import mcp  # noqa: F401
finally:
    BaseModel.model_config = _defaults
