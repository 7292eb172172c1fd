"""Running jobs in the foreground: the event loop, the signals, and the display."""

import asyncio
import logging
import signal
from collections.abc import Sequence
from pathlib import Path

from mcprun.batch.host import Stop
from mcprun.batch.run import Setting, run_jobs
from mcprun.cli.progress import Display
from mcprun.job.plan import Job


def run_watched(
    jobs: Sequence[Job], home: Path, report: Path | None, *, quiet: bool, verbose: bool
) -> list[str]:
    display = Display(named=len(jobs) > 1, quiet=quiet, verbose=verbose)
    # The libraries' own logs quote what servers and providers send, unredacted.
    logging.getLogger().addHandler(logging.NullHandler())
    if verbose:
        logging.getLogger("mcprun").setLevel(logging.INFO)
        logging.getLogger("mcprun").addHandler(display)

    async def main() -> list[str]:
        stop, loop = Stop(), asyncio.get_running_loop()

        def on_signal() -> None:
            if not stop.asked.is_set():
                display.line("Stopping. Signal again to stop at once.")
            stop.ask()

        for name in "SIGINT", "SIGTERM", "SIGHUP":
            # Under nohup, SIGHUP stays ignored.
            if (number := getattr(signal, name, None)) and (name != "SIGHUP" or not signal.getsignal(number)):
                signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(on_signal))
        return await run_jobs(jobs, Setting(home, display, stop, report, show_downloads=not quiet))

    try:
        return asyncio.run(main())
    finally:
        display.close()
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, signal.SIG_DFL)
