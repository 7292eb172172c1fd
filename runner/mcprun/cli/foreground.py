"""Runs a command's async work, with its event loop, signal handlers and logging."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from mcprun import cluster
from mcprun.cli.options import OutputOptions, default_reader
from mcprun.cli.progress import ProgressDisplay, at_terminal
from mcprun.cli.results import print_outcome
from mcprun.engine.context import RunOptions, StopSignal
from mcprun.engine.runner import Runner, run_all
from mcprun.event_loop import new_sleep_aware_loop
from mcprun.store.database import default_home

T = TypeVar("T")
Work = Callable[[Runner], Iterable[Awaitable[str | list[str] | None]]]  # each gives the ids of its runs

_GC_THRESHOLD = 50_000  # cases make many objects and few cycles


def run_and_print(
    work: Work,
    output: OutputOptions,
    *,
    named: bool = False,
    report: Path | None = None,
    notify_ok: bool = True,
) -> int:
    """Run the work, and print its runs. Returns the lowest of their exit codes that is not 0."""
    display = ProgressDisplay(named=named, quiet=output.quiet, verbose=output.verbose)
    options = RunOptions(
        default_home(),
        display,
        report=report,
        show_downloads=not output.quiet,
        notify=output.notify is not False,
        notify_ok=notify_ok,
        attended=at_terminal(),
        temporal_executor=cluster.temporal_executor,
    )
    with stoppable_loop(options.stop, display) as loop:
        results = loop.run(run_all(options, work))
    with default_reader() as reader:
        runs = [reader.run(id) for ids in results for id in ([ids] if isinstance(ids, str) else ids or ())]
        for run in runs:
            print_outcome(reader, run, as_json=output.as_json, quiet=output.quiet)
    return min({run.exit_code for run in runs if run.exit_code}, default=0)


@contextmanager
def stoppable_loop(stop: StopSignal, display: ProgressDisplay) -> Iterator[asyncio.Runner]:
    """An event loop in which a signal stops the runs, which are then stored."""

    def on_signal() -> None:
        if not stop.requested.is_set():
            display.line("Stopping. Signal again to stop at once.")
        stop.request()

    if gc.get_threshold()[0] > _GC_THRESHOLD:  # as `main` has raised it; what is loaded by now stays
        gc.freeze()
        gc.set_threshold(_GC_THRESHOLD)
    loop = asyncio.Runner(loop_factory=new_sleep_aware_loop)
    with closing(display), _logging_to(display), loop, _on_signals(loop, on_signal):
        yield loop


def run_cancellable(work: Coroutine[None, None, T], *, verbose: bool) -> T:
    """Run work that stores no run. A signal cancels it, so that it still stops its servers."""
    with _logging_to(ProgressDisplay(verbose=verbose, live=False)), asyncio.Runner() as loop:
        task = loop.get_loop().create_task(work)
        with _on_signals(loop, task.cancel), suppress(asyncio.CancelledError):
            return loop.get_loop().run_until_complete(task)
    sys.exit(3)


@contextmanager
def _on_signals(runner: asyncio.Runner, handle: Callable[[], object]) -> Iterator[None]:
    loop = runner.get_loop()
    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as nohup leaves it
        numbers.append(signal.SIGHUP)
    before = {n: signal.signal(n, lambda *_: loop.call_soon_threadsafe(handle)) for n in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _logging_to(display: ProgressDisplay) -> Iterator[None]:
    """Show our own log alone. The libraries' logs quote what servers and providers send, unredacted."""
    root, ours, discard = logging.getLogger(), logging.getLogger("mcprun"), logging.NullHandler()
    handler = display if display.verbose else discard
    root.addHandler(discard)
    ours.addHandler(handler)
    ours.setLevel(logging.INFO if display.verbose else logging.WARNING)
    try:
        yield
    finally:
        root.removeHandler(discard)
        ours.removeHandler(handler)
