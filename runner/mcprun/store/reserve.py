"""The reserve file: disk space that runs set aside, so that `prune` has room to work on a full disk."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

MIN_BYTES = 512 * 1024  # for the write-ahead log of the smallest step of `prune`
_CHUNK_BYTES = 128 * 1024


def reserve_size(home: Path) -> int:
    try:
        return (home / "reserve").stat().st_size
    except OSError:
        return 0


def resize_reserve(home: Path, size: int) -> None:
    """Make the reserve about this large, and no smaller. Raises `OSError` only if the disk has no room."""
    try:
        with open(home / "reserve", "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            if file.tell() > size:
                file.truncate(size)
            for _ in range(file.tell(), size, _CHUNK_BYTES):
                file.write(os.urandom(_CHUNK_BYTES))  # zeros take no room where the disk compresses
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise


def release_reserve(home: Path) -> None:
    with suppress(OSError):
        (home / "reserve").unlink()


@contextmanager
def reserve_released(home: Path) -> Iterator[None]:
    """Free the reserve for the block. Afterwards it is set aside again, as far as there is room."""
    size = reserve_size(home)
    release_reserve(home)
    try:
        yield
    finally:
        with suppress(OSError):
            log_remains = (home / "runs.db-wal").exists()
            resize_reserve(home, max(size, MIN_BYTES) if log_remains else MIN_BYTES)
