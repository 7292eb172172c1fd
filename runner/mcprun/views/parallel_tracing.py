"""Tracing the figures of a large run in other processes, so that its report uses several cores.

The processes start from the report's last case, and the report from its first. It never waits for them:
whatever they have not reached, or fail on, it traces itself.
"""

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
from mcprun.store.records import StoredRun
from mcprun.views.case_cards import Traced, with_room
from mcprun.views.provenance import FigureTracer

CASES_A_PROCESS = 1000  # fewer are often traced before a process has started
MAX_PROCESSES = 3
_CASES_A_MESSAGE = 20
# Imports and tracing make many objects and few cycles.
_PROGRAM = f"import gc, sys; gc.set_threshold(200_000); import {__name__} as m; m.trace_share(*sys.argv[1:])"


@contextmanager
def traced_in_parallel(home: Path, run: StoredRun) -> Iterator[Traced]:
    """Gives a dictionary that fills with the figures of the run's cases, as traced without links."""
    traced = Traced()
    count = min(sum(run.counts.values()) // CASES_A_PROCESS, _cores() - 1, MAX_PROCESSES)
    with ExitStack() as stack:
        for number in range(count):
            command = [sys.executable, "-P", "-c", _PROGRAM, str(home), run.id, str(number), str(count)]
            with suppress(OSError):
                stack.enter_context(_process(command, traced))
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


def trace_share(home: str, run: str, number: str, count: str) -> None:
    """Prints every `count`th case's figures. If the report's process dies, the next write ends this one."""
    with open_reader(Path(home)) as reader:
        tracer = FigureTracer(reader, run)
        share = list(islice(with_room(reader.cases(run)), int(number), None, int(count)))
        while some := share[-_CASES_A_MESSAGE:]:
            del share[-_CASES_A_MESSAGE:]
            traced = {(case.id, case.answer): tracer.without_links(case) for case in some}
            pickle.dump(traced, sys.stdout.buffer)
            sys.stdout.buffer.flush()
