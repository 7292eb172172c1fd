"""Paths as a job writes them, and as they are stored."""

import os
from pathlib import Path


def within(folder: Path, written: str | Path) -> Path:
    # Path.expanduser() raises on a name such as ~draft.csv, where there is no such user.
    return folder / os.path.expanduser(written)  # noqa: PTH111


def real(path: Path) -> Path:
    """Path.resolve() raises on a loop of links, which is better reported by whatever opens the file."""
    return Path(os.path.realpath(path))


def readable(path: Path) -> str:
    """A path as text that can be stored, whatever bytes the file system used for it."""
    return str(path).encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def job_id(path: Path) -> str:
    """What a job is stored under."""
    return readable(real(path))


def followed(job: Path) -> Path:
    """A job is its resolved path, so a link to it must not change what its relative paths mean."""
    return job.resolve() if os.path.islink(job) and os.path.exists(job) else job  # noqa: PTH110, PTH114
