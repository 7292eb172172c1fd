"""The schema of a job's `model`."""

import re
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Discriminator, Field, Tag, model_validator

from mcprun.errors import InvalidKeyError, suggestion
from mcprun.job.spec.fields import Section, Text, Values, check_header
from mcprun.job.spec.presets import PRESETS, Api, Caching, Preset, preset_of, split_name
from mcprun.network import is_url
from mcprun.parsing.values import UNIT_SECONDS

_RATE = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?/ ?(s|sec|second|m|min|minute|h|hour)")
_V1 = re.compile(r"/v1/?(?=$|\?)")  # where Ollama serves the formats that are not its own
_RESERVED_PARAMS = {"model", "messages", "input", "system", "instructions", "tools", "stream"}

PerMillion = Annotated[float, Field(ge=0, allow_inf_nan=False)]


def is_local(name: str) -> bool:
    return bool(re.fullmatch(r"local(:.+)?", name))


def _interval(rate: str) -> float:
    found = _RATE.fullmatch(rate.strip())
    if not found or not float(found[1]):
        raise ValueError(f'"{rate}" is not a rate above zero; write it like 5/s, 500/min or 1000/h')
    return UNIT_SECONDS[found[2][0]] / float(found[1])


def _check_rate(rate: str) -> str:
    _interval(rate)
    return rate


class Price(Section):
    """A model's prices."""

    input: PerMillion = Field(description="US dollars per million input tokens.")
    cached_input: PerMillion | None = Field(
        None, description="The same for cached ones; by default, as input."
    )
    cache_write: PerMillion | None = Field(
        None, description="The same for those written to the cache; by default, 1.25 times input."
    )
    cache_write_1h: PerMillion | None = Field(
        None, description="The same for those written for an hour; by default, twice input."
    )
    output: PerMillion = Field(description="US dollars per million output tokens.")


class KeyCommand(Section):
    """A program that prints a model's token."""

    command: list[Text] = Field(min_length=1, description="The program and its arguments. No shell is used.")
    cwd: str = Field(".", description="The folder in which it runs, relative to the job file.")


# Each tag is the key that an error message then names.
ApiKey = Annotated[
    Annotated[str, Tag("api_key")] | Annotated[KeyCommand, Tag("command")],
    Discriminator(lambda value: "command" if isinstance(value, dict | KeyCommand) else "api_key"),
]


class ModelSpec(Section):
    """A model, and how to reach it."""

    shorthand_key = "name"
    name: str = Field(
        min_length=1,
        description="`provider:name`, `local`, `local:FILE.gguf`, or the model's id at `base_url`.",
    )
    base_url: str | None = Field(
        None,
        description="The URL before `/chat/completions`, `/responses`, `/messages` or Ollama's "
        "`/api/chat`; by default, the provider's.",
    )
    api_key: ApiKey | None = Field(
        None,
        description='Sent as a bearer token; by default, the provider\'s variable. `""` sends none. '
        "`{command: [...]}` runs a program that [prints a token](#tokens-that-expire).",
    )
    api: Api | None = Field(
        None,
        description="`chat`, `responses`, `anthropic` or `ollama`; by default the provider's, else `chat`.",
    )
    headers: dict[str, str] = Field(
        {},
        description="More HTTP headers. `OPENAI_ORG_ID` and the other variables of OpenAI's SDK are "
        "ignored, so set those here.",
    )
    params: Values = Field(
        {},
        description="More fields for each request, sent as given. `anthropic` starts from `max_tokens: "
        "32000`, and `responses` from `store: false`.",
    )
    stream: bool = Field(False, description="`true` asks for each reply as a stream.")
    batch: bool = Field(
        False, description="`true` sends a run's requests through the [Batch API](batch.md), at half price."
    )
    price: Price | None = Field(
        None,
        description="`input`, `output` and optionally `cached_input`, `cache_write` and `cache_write_1h`, "
        "in US dollars per million tokens. See [Cost](#cost).",
    )
    rate: Annotated[str, AfterValidator(_check_rate)] | None = Field(
        None,
        description="Requests per `s`, `min` or `h`, evenly spaced, such as `500/min`. Tasks and jobs in "
        "one command share it where their model, key and rate are the same.",
    )
    fallback: "ModelSpec | None" = Field(
        None,
        description="Another model, for a case to which this one fails to give a first reply within half "
        "of its remaining `time`. A local fallback starts when it is first needed.",
    )

    @property
    def preset(self) -> Preset:
        return preset_of(self.name)

    @property
    def caching(self) -> Caching | None:
        """How its prompts are cached, or None where no prefix is marked or warmed."""
        return self.preset.caching

    @property
    def id(self) -> str:
        """The name that the endpoint knows."""
        return split_name(self.name)[1]

    @property
    def url(self) -> str | None:
        """None for a local model, whose address is known once it has started."""
        url = self.base_url or self.preset.base_url
        return _V1.sub("", url) if url and self.wire == "ollama" else url

    @property
    def wire(self) -> Api:
        compatible = self.preset.api == "ollama" and _V1.search(self.base_url or "")
        return self.api or ("chat" if compatible else self.preset.api)

    @property
    def interval(self) -> float | None:
        """The seconds between two requests."""
        return _interval(self.rate) if self.rate else None

    @property
    def chain(self) -> list["ModelSpec"]:
        """It, and then each fallback."""
        return [self, *(self.fallback.chain if self.fallback else ())]

    @property
    def local(self) -> bool:
        return self.url is None

    @property
    def gguf(self) -> Path | None:
        return Path(self.name.removeprefix("local:")) if self.local and self.name != "local" else None

    @model_validator(mode="after")
    def _check_request(self) -> Self:
        if not self.id.strip():
            example = self.preset.example or "NAME"
            raise InvalidKeyError("name", f'"{self.name}" names no model; write it like {self.name}{example}')
        if self.base_url is not None and not is_url(self.base_url):
            raise InvalidKeyError("base_url", "base_url is not a URL; write it like https://example.com/v1")
        if self.url is None and not is_local(self.name):
            raise ValueError(f'"{self.name}" has no base_url; {self._base_url_hint()}')
        key = self.api_key if isinstance(self.api_key, str) else ""
        for name, value in {**self.headers, "api_key": key}.items():
            check_header("api_key" if name == "api_key" else "headers", name, value)
        if taken := self.params.keys() & _RESERVED_PARAMS:
            raise InvalidKeyError("params", f'"{min(taken)}" is set by mcp-run; remove it from params')
        if self.params.get("background") and not self.stream:
            fix = "remove it from params, and raise `limits.time` if replies are slow"
            raise InvalidKeyError("params", f'a "background" reply would never be collected; {fix}')
        return self

    @model_validator(mode="after")
    def _check_batch(self) -> Self:
        if self.fallback and self.fallback.batch:
            raise InvalidKeyError("fallback", 'a fallback makes ordinary requests; remove its "batch"')
        if not self.batch:
            return self
        if self.local or not (rules := self.preset.batch):
            known = ", ".join(name for name, preset in PRESETS.items() if preset.batch)
            fix = f"remove it, or use {known}, or another endpoint with that API by its base_url"
            raise InvalidKeyError(
                "batch",
                f'"batch" needs OpenAI\'s Batch API, and "{self.name}" is not known to have it; {fix}',
            )
        if self.wire not in rules.apis:
            fix = f'remove it, or set "api" to {" or ".join(rules.apis)}'
            raise InvalidKeyError("batch", f'"batch" cannot carry the {self.wire} format here; {fix}')
        return self

    def _base_url_hint(self) -> str:
        provider, colon, _ = self.name.partition(":")
        if colon and provider in PRESETS:
            return f"each {provider} account has its own, so write {{name: {self.name}, base_url: URL}}"
        if colon and provider != "local":
            return f'add one, or name a provider in place of "{provider}": {suggestion(provider, PRESETS)}'
        return f"add one, or write local, local:FILE.gguf or provider:name ({', '.join(PRESETS)})"
