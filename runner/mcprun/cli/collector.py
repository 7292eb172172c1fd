"""Python's garbage collector, which would spend much of a short command on objects that never die."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_STARTING, _RUNNING = (500_000, 20, 100), (50_000, 20, 100)


@contextmanager
def held_back() -> Iterator[None]:
    """Around the whole process. Imports and cases make many objects and few cycles."""
    gc.set_threshold(*_STARTING)
    try:
        yield
    finally:
        gc.freeze()  # spares a last collection over all of them


def settle() -> None:
    """What has been imported and loaded by now is there to stay."""
    if gc.get_threshold()[0] == _STARTING[0]:
        gc.freeze()
        gc.set_threshold(*_RUNNING)
