"""Working in the foreground: the event loop, the signals and the log."""

import asyncio
import logging
import signal
import sys
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TypeVar

from mcprun.batch.host import Host
from mcprun.batch.pool import Pool
from mcprun.batch.run import Work, run_jobs
from mcprun.cli.progress import Display
from mcprun.job.plan import Job

T = TypeVar("T")


def run_watched(jobs: Sequence[Job], host: Host, display: Display, work: Work = Pool.run) -> list[str]:
    """A signal stops the runs, which are then stored."""

    def on_signal() -> None:
        if not host.stop.asked.is_set():
            display.line("Stopping. Signal again to stop at once.")
        host.stop.ask()

    async def main() -> list[str]:
        with _handling_signals(on_signal):
            return await run_jobs(jobs, host, work)

    with closing(display), _logging_to(display if display.verbose else logging.NullHandler()):
        return asyncio.run(main())


def run_briefly(work: Coroutine[None, None, T], *, verbose: bool) -> T:
    """For work that stores no run. A signal cancels it, so that it still stops its servers."""

    async def main() -> T:
        task = asyncio.create_task(work)
        with _handling_signals(task.cancel):
            return await task

    try:
        with _logging_to(Display(verbose=True, live=False) if verbose else logging.NullHandler()):
            return asyncio.run(main())
    except asyncio.CancelledError:
        sys.exit(3)


@contextmanager
def _handling_signals(handle: Callable[[], object]) -> Iterator[None]:
    loop = asyncio.get_running_loop()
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
def _logging_to(handler: logging.Handler) -> Iterator[None]:
    """Show our own log alone. The libraries' logs quote what servers and providers send, unredacted."""
    root, ours, nowhere = logging.getLogger(), logging.getLogger("mcprun"), logging.NullHandler()
    root.addHandler(nowhere)
    ours.addHandler(handler)
    ours.setLevel(logging.INFO)
    try:
        yield
    finally:
        root.removeHandler(nowhere)
        ours.removeHandler(handler)
