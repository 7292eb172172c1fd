"""From a job's `model` to something that answers, and closing all of it afterwards."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Self

from mcprun.job.model_spec import ModelSpec
from mcprun.models.chat import ChatModel
from mcprun.models.endpoint import Endpoint
from mcprun.models.local.launch import LocalModel
from mcprun.models.protocol import Model, Tools
from mcprun.secrets import Redactor


class ModelSources:
    """The endpoints and local models of the runs in one command."""

    def __init__(self, *, show_progress: bool) -> None:
        self._show_progress = show_progress
        self._local: dict[Path | None, LocalModel] = {}
        self._endpoints: dict[tuple[object, ...], Endpoint] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*(endpoint.close() for endpoint in self._endpoints.values()))
        await asyncio.gather(*(model.close() for model in self._local.values()))

    async def start(self, spec: ModelSpec, redactor: Redactor) -> Callable[[Tools], Model]:
        """Get a model ready, and return what gives it a set of tools. Raises `RunError`."""
        endpoint = await self._endpoint(spec, redactor)
        return lambda tools: ChatModel(spec.name, spec.params, tools, endpoint)

    async def _endpoint(self, spec: ModelSpec, redactor: Redactor) -> Endpoint:
        url, key = spec.base_url, spec.api_key
        if url is None:
            if spec.gguf not in self._local:
                self._local[spec.gguf] = LocalModel(spec.gguf, show_progress=self._show_progress)
            url, key = await self._local[spec.gguf].base_url(), self._local[spec.gguf].key
        identity = (url, key, *spec.headers.items(), redactor)
        if identity not in self._endpoints:
            self._endpoints[identity] = Endpoint(url, key, spec.headers, redactor)
        return self._endpoints[identity]
