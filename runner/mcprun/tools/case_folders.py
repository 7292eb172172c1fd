"""The copies of a server's `sandbox`, which `${CASE_DIR}` names: making, naming and removing them."""

import asyncio
import os
import re
import secrets
import shutil
import stat
import tempfile
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from mcprun.errors import RunError, SandboxError
from mcprun.job.plan import Server
from mcprun.job.sandbox import link_target, sandbox_entries
from mcprun.job.spec.server import CASE_DIR
from mcprun.parsing.files import real_path
from mcprun.parsing.values import map_leaves

_PREFIX = "mcp-run-case-"


def with_path(value: Any, folder: Path) -> Any:
    """The value with this copy's path in place of `${CASE_DIR}`."""
    return map_leaves(
        lambda leaf: leaf.replace(CASE_DIR, str(folder)) if isinstance(leaf, str) else leaf, value
    )


def without_path(value: Any) -> Any:
    """The value with `${CASE_DIR}` in place of any copy's path, so that it holds for every copy."""
    path = re.compile(re.escape(str(_root() / _PREFIX)) + "[0-9a-f]{16}")
    return map_leaves(lambda leaf: path.sub(CASE_DIR, leaf) if isinstance(leaf, str) else leaf, value)


def server_in(server: Server, folder: Path) -> Server:
    """The server as it is started on this copy."""
    spec = server.spec
    filled = spec.model_copy(update=with_path({"args": spec.args, "env": spec.env}, folder))
    cwd = Path(with_path(spec.cwd.replace("\\", "/"), folder)) if CASE_DIR in spec.cwd else server.cwd
    return replace(server, spec=filled, cwd=cwd)


@asynccontextmanager
async def case_folder(source: Path, home: Path) -> AsyncIterator[Path]:
    """A copy of the folder that lasts for the block. Raises `RunError` if it cannot be made."""
    copy, loop = _Copy(source, home / "sandboxes"), asyncio.get_running_loop()
    try:
        try:
            await loop.run_in_executor(None, copy.create)
        except (OSError, SandboxError) as error:
            raise RunError(f"the sandbox {source} could not be copied to {_root()}: {error}") from None
        yield copy.path
    finally:
        copy.is_unwanted = True
        # A cancellation does not stop the thread, and the event loop waits for it before it closes.
        await asyncio.shield(loop.run_in_executor(None, copy.remove))


class _Copy:
    """One copy. A file lock in the state folder shows that its process is alive."""

    def __init__(self, source: Path, locks: Path) -> None:
        import filelock

        self.path, self.is_unwanted = _root() / f"{_PREFIX}{secrets.token_hex(8)}", False
        self._source, self._locks, self._busy = source, locks, threading.Lock()
        self._in_use = filelock.FileLock(locks / self.path.name, thread_local=False)

    def create(self) -> None:
        with self._busy:
            if self.is_unwanted:
                return
            if self.path.is_relative_to(self._source):
                raise SandboxError("the copy would be inside it; choose a smaller folder, or set TMPDIR")
            self._locks.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._locks.mkdir(mode=0o700, exist_ok=True)
            _remove_abandoned(self._locks)
            self._in_use.acquire()
            self.path.mkdir(mode=0o700)
            for entry in sandbox_entries(self._source):
                if self.is_unwanted:
                    return
                _copy_entry(entry, self.path / entry.relative_to(self._source))

    def remove(self) -> None:
        with self._busy:
            if self._in_use.is_locked:
                _remove_tree(self.path)
                self._in_use.release()
                _forget(self._locks / self.path.name)


def _root() -> Path:
    """Not the state folder, which may be within a repository that git would then find above a copy."""
    return real_path(Path(tempfile.gettempdir()))


def _copy_entry(entry: Path, copy: Path) -> None:
    if entry.is_symlink():
        copy.symlink_to(link_target(entry), target_is_directory=entry.is_dir())
    elif entry.is_dir():
        copy.mkdir()
    else:
        shutil.copy2(entry, copy)


@cache  # once in a process
def _remove_abandoned(locks: Path) -> None:
    """Remove the copies of processes that were killed."""
    import filelock

    for lock in locks.glob(f"{_PREFIX}*"):
        with suppress(OSError):  # such as the timeout for a copy that is in use
            with filelock.FileLock(lock, timeout=0):
                _remove_tree(_root() / lock.name)
            _forget(lock)


def _forget(lock: Path) -> None:
    """Delete a copy's lock, unless the copy is left for a later process to try again."""
    if not (_root() / lock.name).exists():
        with suppress(OSError):
            lock.unlink()


def _remove_tree(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if folder.is_symlink():
        return
    # What is left is read-only. Windows keeps such a file, and other systems keep such a folder's files.
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in (".", *folders, *(files if os.name == "nt" else ()))):
            with suppress(OSError):
                if not path.is_symlink():
                    path.chmod(stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)
