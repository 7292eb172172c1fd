"""`model: local`: a small model on this machine's processor, served by llama.cpp for the length of a run."""

import asyncio
import importlib.util
import json
import os
import secrets
import sys
import tempfile
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import aiohttp

from mcprun.errors import RunError, how_to_install

SLOTS = 4
CONTEXT = 8192  # tokens for each slot
MAX_OUTPUT_TOKENS = 2048  # by default, since a small model may repeat itself until its context is full
MIN_SHARED_PREFIX = 500  # bytes; a slot reads fewer sooner than it would get them by waiting

_LIBRARIES = ("xllamacpp", "huggingface_hub", "gguf", "safetensors", "ml_dtypes")


class LocalModel:
    """One model file, or the built-in one. Runs that start together share it."""

    def __init__(self, file: Path | None, *, show_progress: bool) -> None:
        self._file, self._show_progress = file, show_progress
        self.key = secrets.token_urlsafe(24)
        self._process: asyncio.subprocess.Process | None = None
        self._starting: asyncio.Task[str] | None = None
        self._slot_files = tempfile.TemporaryDirectory(prefix="mcp-run-", ignore_cleanup_errors=True)
        self._shared: dict[int, asyncio.Event] = {}  # by the hash of a prefix
        self._waiting = Counter[int]()

    async def base_url(self) -> str:
        self._starting = self._starting or asyncio.create_task(self._start())
        return await asyncio.shield(self._starting)

    @asynccontextmanager
    async def sharing(self, prefix: bytes) -> AsyncIterator[None]:
        """Send the first request with a prefix alone, and then copy its slot for those that have waited.

        llama.cpp's slots share no cache, so each would otherwise spend seconds on reading the same tools.
        """
        key = hash(prefix)
        if len(prefix) < MIN_SHARED_PREFIX:
            yield
        elif key in self._shared:
            self._waiting[key] += 1
            await self._shared[key].wait()
            yield
        else:
            self._shared[key] = asyncio.Event()
            try:
                yield
                if self._waiting[key]:
                    with suppress(aiohttp.ClientError, OSError):  # the others are then merely slower
                        await self._copy_latest_slot(self._waiting[key], f"{key:x}")
            finally:
                self._shared[key].set()

    async def _copy_latest_slot(self, copies: int, file: str) -> None:
        url, headers = (await self.base_url()).removesuffix("/v1"), {"authorization": f"Bearer {self.key}"}
        async with aiohttp.ClientSession(url, headers=headers, raise_for_status=True) as session:
            slots = await (await session.get("/slots")).json()
            by_last_use = sorted(slots, key=lambda slot: slot.get("id_task", -1))
            idle = [slot["id"] for slot in by_last_use if not slot["is_processing"]]
            steps = (
                [(idle[-1], "save"), *((slot, "restore") for slot in idle[:-1][:copies])] if idle[1:] else []
            )
            for slot, action in steps:
                await (await session.post(f"/slots/{slot}?action={action}", json={"filename": file})).read()
        Path(self._slot_files.name, file).unlink(missing_ok=True)

    async def close(self) -> None:
        if self._starting:
            self._starting.cancel()
            await asyncio.gather(self._starting, return_exceptions=True)
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
            await self._process.communicate()
        self._slot_files.cleanup()

    async def _start(self) -> str:
        if not all(map(importlib.util.find_spec, _LIBRARIES)):
            raise RunError(f"the local model is not installed; {how_to_install('local')}")
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "mcprun.models.local.serve"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=None if self._show_progress else asyncio.subprocess.DEVNULL,
            # By default its threads spin for long, and beside a busy process they starve one another.
            env={"GOMP_SPINCOUNT": "10000", **os.environ},
            start_new_session=True,  # a Ctrl-C is the runner's to handle
        )
        assert self._process.stdin and self._process.stdout
        # The key goes by pipe, since other users can read a command line.
        request = {"file": self._file and str(self._file), "key": self.key, "slots": self._slot_files.name}
        self._process.stdin.write(json.dumps(request).encode() + b"\n")
        answer = json.loads(await self._process.stdout.readline() or "{}")
        if "url" not in answer:
            cause = answer.get("error") or f"its process exited with code {await self._process.wait()}"
            raise RunError(f"the local model did not start: {cause}")
        return f"{answer['url']}/v1"
