"""Working in the foreground: the event loop, the signals and the log."""

import asyncio
import logging
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NoReturn, TypeVar

from mcprun import cluster
from mcprun.batch.host import Host, Stop
from mcprun.batch.runner import Runner, open_runner
from mcprun.cli import collector
from mcprun.cli.options import Manner, job_errors, store_errors
from mcprun.cli.progress import Display
from mcprun.cli.results import print_outcome
from mcprun.store.database import default_home
from mcprun.store.reader import open_reader

T = TypeVar("T")
Work = Callable[[Runner], Awaitable[str | Iterable[str | None]]]


def run_and_exit(work: Work, how: Manner, *, named: bool = False, report: Path | None = None) -> NoReturn:
    sys.exit(run_and_print(work, how, named=named, report=report))


def run_and_print(work: Work, how: Manner, *, named: bool = False, report: Path | None = None) -> int:
    """Print the runs whose ids `work` returns. Returns one exit code over all."""
    display = Display(named=named, quiet=how.quiet, verbose=how.verbose)
    host = Host(
        default_home(),
        display,
        Stop(),
        report,
        show_downloads=not how.quiet,
        notify=how.notify,
        elsewhere=cluster.site,
    )
    with store_errors(), job_errors():
        ids = run_watched(work, host, display)
        with open_reader(host.home) as reader:
            runs = [reader.run(id) for id in ([ids] if isinstance(ids, str) else ids) if id]
            for run in runs:
                print_outcome(reader, run, as_json=how.as_json, quiet=how.quiet)
    return min({run.exit_code for run in runs if run.exit_code}, default=0)


def run_watched(work: Callable[[Runner], Awaitable[T]], host: Host, display: Display) -> T:
    """A signal stops the runs, which are then stored."""

    async def whole() -> T:
        async with open_runner(host) as runner:
            return await work(runner)

    return run_stoppable(whole, host.stop, display)


def run_stoppable(work: Callable[[], Awaitable[T]], stop: Stop, display: Display) -> T:
    def on_signal() -> None:
        if not stop.asked.is_set():
            display.line("Stopping. Signal again to stop at once.")
        stop.ask()

    async def main() -> T:
        with _handling_signals(on_signal):
            return await work()

    collector.settle()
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
