"""The providers that `provider:name` can name. All that sets one apart from another is here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Api = Literal["chat", "responses", "anthropic", "ollama"]
Mark = Literal["cache_control", "prompt_cache_breakpoint"]


@dataclass(frozen=True)
class Caching:
    """How a provider caches a prompt's prefix. By default it does so by itself, with no marks."""

    marks: Mapping[Api, Mark] = field(default_factory=dict)  # the field that ends a prefix, on each API
    routing_field: str | None = None  # requests with one value in it reach one cache
    splits_messages: bool = True  # a prefix may end within a message
    min_tokens: int = 1024  # in a prefix
    warm_up_seconds: float = 10.0  # the longest that other cases wait for the request that writes a prefix


_AUTOMATIC = Caching()
# Azure and Bedrock also sell Claude, on its own API.
_AS_OPENAI = Caching(
    {"chat": "prompt_cache_breakpoint", "responses": "prompt_cache_breakpoint", "anthropic": "cache_control"},
    routing_field="prompt_cache_key",
)


@dataclass(frozen=True)
class BatchRules:
    """What a provider's OpenAI-style Batch API takes. The sizes are OpenAI's, which the others allow too."""

    apis: tuple[Api, ...] = ("chat", "responses")
    most_requests: int = 50_000  # in one file
    most_bytes: int = 200_000_000
    most_request_bytes: int = 200_000_000
    imports_files: bool = False  # an uploaded file may take a moment before a batch can use it
    endpoint: str | None = None  # what it must be told, where that is not the URL of the file's requests


@dataclass(frozen=True)
class Preset:
    """A provider's address, key and quirks."""

    base_url: str | None = None  # None where each account has its own
    key_variable: str | None = None
    example: str | None = None  # a cheap model that needs no further settings
    api: Api = "chat"
    params: Mapping[str, Any] = field(default_factory=dict)  # sent on that API, under the job's own
    priced_as: str | None = None  # the provider's id in genai-prices
    reports_cost: bool = False  # in `usage.cost`, in US dollars
    flat_schemas: bool = False  # it takes OpenAPI's subset of JSON Schema, with no references
    quota_refills: bool = False  # its `insufficient_quota` is a limit per minute, not an empty account
    most_tools: int | None = None  # in one request
    batch: BatchRules | None = None
    caching: Caching | None = None


# In order of preference, for a user who has several keys.
PRESETS = {
    # On Chat, OpenAI's newer models refuse tools while they reason.
    "openai": Preset(
        "https://api.openai.com/v1",
        "OPENAI_API_KEY",
        "gpt-6-luna",
        api="responses",
        priced_as="openai",
        batch=BatchRules(),
        caching=_AS_OPENAI,
        most_tools=128,
    ),
    "anthropic": Preset(
        "https://api.anthropic.com/v1",
        "ANTHROPIC_API_KEY",
        "claude-haiku-5-5",
        api="anthropic",
        params={"cache_control": {"type": "ephemeral"}},
        priced_as="anthropic",
        caching=Caching({"anthropic": "cache_control"}, min_tokens=512),
    ),
    "openrouter": Preset(
        "https://openrouter.ai/api/v1",
        "OPENROUTER_API_KEY",
        "openai/gpt-6-luna",
        # Else a model with a small context silently loses the middle of a long conversation.
        params={"plugins": [{"id": "context-compression", "enabled": False}]},
        priced_as="openrouter",
        reports_cost=True,
        # It translates a mark for the model. With no session, each row may reach another provider.
        caching=Caching({"chat": "cache_control", "anthropic": "cache_control"}, routing_field="session_id"),
    ),
    "gemini": Preset(
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "GEMINI_API_KEY",
        "gemini-3.8-flash",
        priced_as="google",
        caching=_AUTOMATIC,
        flat_schemas=True,
    ),
    "deepseek": Preset(
        "https://api.deepseek.com",
        "DEEPSEEK_API_KEY",
        "deepseek-flash",
        priced_as="deepseek",
        caching=_AUTOMATIC,
        most_tools=128,
    ),
    "qwen": Preset(
        "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
        "DASHSCOPE_API_KEY",
        "qwen3.8-flash",
        quota_refills=True,
        caching=Caching({"chat": "cache_control", "anthropic": "cache_control"}, splits_messages=False),
        batch=BatchRules(apis=("chat",), most_request_bytes=6_000_000),
    ),
    "azure": Preset(
        None,
        "AZURE_OPENAI_API_KEY",
        api="responses",
        priced_as="azure",
        batch=BatchRules(imports_files=True, endpoint="/chat/completions"),
        most_tools=128,
        caching=_AS_OPENAI,
    ),
    # An account on a mainland host is separate from an international one, and has its own prices.
    "glm": Preset(
        "https://api.z.ai/api/paas/v4", "ZAI_API_KEY", "glm-5.3-flash", priced_as="zai", caching=_AUTOMATIC
    ),
    "glm-cn": Preset(
        "https://open.bigmodel.cn/api/paas/v4",
        "ZHIPUAI_API_KEY",
        "glm-5.3-flash",
        priced_as="zhipuai",
        caching=_AUTOMATIC,
    ),
    "kimi": Preset(
        "https://api.moonshot.ai/v1",
        "MOONSHOT_API_KEY",
        "kimi-k2.6",
        priced_as="moonshotai",
        caching=_AUTOMATIC,
    ),
    "kimi-cn": Preset("https://api.moonshot.cn/v1", "MOONSHOT_API_KEY", "kimi-k2.6", caching=_AUTOMATIC),
    "minimax": Preset(
        "https://api.minimax.io/v1", "MINIMAX_API_KEY", "MiniMax-M3", priced_as="minimax", caching=_AUTOMATIC
    ),
    "minimax-cn": Preset("https://api.minimaxi.com/v1", "MINIMAX_API_KEY", "MiniMax-M3", caching=_AUTOMATIC),
    # The address names a region, and where data may go is the user's choice.
    "bedrock": Preset(None, "AWS_BEARER_TOKEN_BEDROCK", priced_as="aws", caching=_AS_OPENAI),
    # It drops a parameter's `$ref` and `const` without a word.
    "ollama": Preset("http://localhost:11434/v1", api="ollama", flat_schemas=True),
    "llamacpp": Preset("http://localhost:8080/v1"),
    "vllm": Preset("http://localhost:8000/v1"),
}
NO_PRESET = Preset(batch=BatchRules())


def split_name(name: str) -> tuple[str | None, str]:
    """A model's provider and its id there. An id may hold a colon of its own, as in gpt-oss:20b."""
    provider, colon, model = name.partition(":")
    return (provider, model) if colon and provider in PRESETS else (None, name)


def preset_of(name: str) -> Preset:
    return PRESETS.get(split_name(name)[0] or "", NO_PRESET)
