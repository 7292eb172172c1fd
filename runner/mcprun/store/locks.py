"""Which jobs and runs are under way. The locks are the operating system's, so they die with their process."""

import hashlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from mcprun.errors import Busy, StoreError
from mcprun.parsing.files import path_text

ALREADY_RUNNING = "this job is running already"


def job_lock(home: Path, job: str) -> AbstractContextManager[None]:
    return _locked(home, f"job-{_digest(job)}", wait=0)


def tick_lock(home: Path, job: str) -> AbstractContextManager[None]:
    """Held for the moment between seeing that a tick is free and storing its run."""
    return _locked(home, f"tick-{_digest(job)}", wait=0)


@contextmanager
def run_lock(home: Path, run: str, wait: float = 30) -> Iterator[None]:
    """Shows that a run is alive. Readers try this lock and not the job's, which would make a new run skip."""
    with _locked(home, f"run-{run}", wait):
        try:
            yield
        finally:
            with suppress(OSError):  # Windows will not remove an open file
                _path(home, f"run-{run}").unlink()


def index_lock(home: Path) -> AbstractContextManager[None]:
    return _locked(home, "index", wait=30)


def log_lock(home: Path, file: Path) -> AbstractContextManager[None]:
    """Held while a file is appended to. It waits, since the other job needs only a moment."""
    return _locked(home, f"log-{_digest(path_text(file).casefold())}", wait=-1)


def is_alive(home: Path, run: str) -> bool:
    if not _path(home, f"run-{run}").exists():
        return False
    try:
        with _locked(home, f"run-{run}", wait=0):
            return False
    except Busy:
        return True


def _digest(job: str) -> str:
    return hashlib.sha256(job.encode()).hexdigest()[:32]


def _path(home: Path, name: str) -> Path:
    return home / "locks" / f"{name}.lock"


@contextmanager
def _locked(home: Path, name: str, wait: float) -> Iterator[None]:
    import filelock

    path = _path(home, name)
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        held = filelock.FileLock(path, mode=0o600).acquire(timeout=wait)
    except filelock.Timeout:
        raise Busy(ALREADY_RUNNING) from None
    except OSError as error:
        raise StoreError(home, error) from None
    with held:
        yield
