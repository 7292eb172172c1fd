"""From a job's `model` to something that answers, and closing all of it afterwards."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Self

from mcprun.job.spec.model import ModelSpec
from mcprun.models.client import Client
from mcprun.models.endpoint import Endpoint
from mcprun.models.local.launch import LocalModel
from mcprun.models.pace import Pace
from mcprun.models.protocol import Model, Tools
from mcprun.models.wires import WIRES
from mcprun.secrets import Redactor


class ModelSources:
    """The endpoints, paces and local models of the runs in one command."""

    def __init__(self, *, show_progress: bool) -> None:
        self._show_progress = show_progress
        self._local: dict[Path | None, LocalModel] = {}
        self._endpoints: dict[tuple[object, ...], Endpoint] = {}
        self._paces: dict[tuple[object, ...], Pace] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await asyncio.gather(*(endpoint.close() for endpoint in self._endpoints.values()))
        await asyncio.gather(*(model.close() for model in self._local.values()))

    async def start(self, spec: ModelSpec, redactor: Redactor) -> Callable[[Tools], Model]:
        """Get a model ready, and return what gives it a set of tools. Raises `RunError`.

        Its fallback is got ready when it is first used.
        """
        await self._endpoint(spec, redactor)
        return partial(self._model, spec, redactor)

    def pace(self, spec: ModelSpec) -> Pace:
        """A provider counts requests by key and model, whichever task or job sends them."""
        return self._paces.setdefault((spec.url, spec.api_key, spec.id, spec.interval), Pace(spec.interval))

    def _model(self, spec: ModelSpec, redactor: Redactor, tools: Tools) -> Model:
        return Client(
            spec,
            tools,
            connect=partial(self._endpoint, spec, redactor),
            pace=self.pace(spec),
            redactor=redactor,
            fallback=self._model(spec.fallback, redactor, tools) if spec.fallback else None,
        )

    async def _endpoint(self, spec: ModelSpec, redactor: Redactor) -> Endpoint:
        url, key = spec.url, spec.api_key
        if url is None:
            if spec.gguf not in self._local:
                self._local[spec.gguf] = LocalModel(spec.gguf, show_progress=self._show_progress)
            url, key = await self._local[spec.gguf].base_url(), self._local[spec.gguf].key
        identity = (url, key, spec.wire, *spec.headers.items(), redactor)
        if identity not in self._endpoints:
            self._endpoints[identity] = Endpoint(url, key, WIRES[spec.wire].HEADERS | spec.headers, redactor)
        return self._endpoints[identity]
