"""Tracing the figures of a large run in other processes, so that its report uses several cores.

The processes start from the report's last case, and the report from its first. It never waits for them:
whatever they have not reached, or fail on, it traces itself.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path
from threading import Thread
from typing import IO

from mcprun.store.reader import open_reader
from mcprun.views.provenance import FigureTracer, TracedFigure

CASES_A_PROCESS = 1000  # fewer are often traced before a process has started
MAX_PROCESSES = 3
_CASES_A_MESSAGE = 20

Traced = dict[tuple[str, str | None], list[TracedFigure]]  # by id and answer, which may change in a live run


@contextmanager
def traced_in_parallel(home: Path, run: str, cases: int) -> Iterator[Traced]:
    """Gives a dictionary that fills with the figures of a run's first `cases`, as traced without links."""
    traced = Traced()
    count = min(cases // CASES_A_PROCESS, _cores() - 1, MAX_PROCESSES)
    with ExitStack() as stack:
        for number in range(count):
            arguments = map(str, (home, run, cases, number, count))
            with suppress(OSError):
                stack.enter_context(_process([sys.executable, "-P", "-m", __name__, *arguments], traced))
        yield traced


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def _process(command: list[str], traced: Traced) -> Iterator[None]:
    nothing = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=nothing, stdout=subprocess.PIPE, stderr=nothing) as process:
        (collector := Thread(target=_collect, args=(process.stdout, traced))).start()
        try:
            yield
        finally:
            process.kill()
            collector.join()


def _collect(messages: IO[bytes], traced: Traced) -> None:
    with suppress(Exception):  # the end of the messages, one that is cut off, or other output
        while True:
            traced.update(pickle.load(messages))


def _trace_share(home: Path, run: str, cases: int, number: int, count: int) -> None:
    """Prints every `count`th case's figures. If the report's process dies, the next write ends this one."""
    with open_reader(home) as reader:
        tracer, share = FigureTracer(reader, run), list(islice(reader.cases(run), number, cases, count))
        while some := share[-_CASES_A_MESSAGE:]:
            del share[-_CASES_A_MESSAGE:]
            traced = {(case.id, case.answer): tracer.without_links(case) for case in some}
            pickle.dump(traced, sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    gc.set_threshold(50_000)  # tracing makes many objects and few cycles
    _trace_share(Path(sys.argv[1]), sys.argv[2], *map(int, sys.argv[3:]))
