"""Running jobs in the foreground: the event loop, the signals, and the display."""

import asyncio
import logging
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from mcprun.batch.host import Host, Stop
from mcprun.batch.run import run_jobs
from mcprun.cli.progress import Display
from mcprun.job.plan import Job


def run_watched(
    jobs: Sequence[Job], home: Path, report: Path | None, *, quiet: bool, verbose: bool
) -> list[str]:
    display = Display(named=len(jobs) > 1, quiet=quiet, verbose=verbose)

    async def main() -> list[str]:
        stop = Stop()

        def on_signal() -> None:
            if not stop.asked.is_set():
                display.line("Stopping. Signal again to stop at once.")
            stop.ask()

        with _handling_signals(on_signal):
            return await run_jobs(jobs, Host(home, display, stop, report, show_downloads=not quiet))

    with closing(display), _logging_to(display if verbose else logging.NullHandler()):
        return asyncio.run(main())


@contextmanager
def _handling_signals(handle: Callable[[], None]) -> Iterator[None]:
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
