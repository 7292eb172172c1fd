"""Asking the person at the terminal whether a write may be sent."""

import asyncio
import io
import json
import sys
import threading
from contextlib import suppress
from typing import Literal

from mcprun.cli.output import one_line, plain, say
from mcprun.events import Call

Answer = Literal["yes", "no", "always"]
_ANSWERS: tuple[Answer, ...] = ("yes", "no", "always")


def at_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


async def ask_about(who: str, call: Call) -> Answer | None:
    """None if the input ends."""
    if sys.platform != "win32":
        import termios

        with suppress(termios.error):
            termios.tcflush(sys.stdin, termios.TCIFLUSH)  # keys pressed before the question do not answer it
    say(f"{who} wants to write with {one_line(call.label)}:", err=True)
    say(plain(json.dumps(call.args, ensure_ascii=False, indent=2)), err=True)
    while True:
        say("Allow it? [y]es, [n]o, [a]lways for this tool in this run: ", err=True, end="")
        if not (line := await read_line()):
            say(err=True)
            return None
        for answer in _ANSWERS:
            if line.strip().lower() in (answer, answer[0]):
                return answer


async def read_line() -> str:
    """On a daemon thread, so that other cases go on and a signal can end the run meanwhile."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[bytes]()

    def read() -> None:
        line = b""
        with suppress(OSError):
            line = io.FileIO(0, closefd=False).readline()  # unbuffered, so it takes no more than the line
        with suppress(RuntimeError):  # the run has ended
            loop.call_soon_threadsafe(lines.put_nowait, line)

    threading.Thread(target=read, daemon=True).start()
    return (await lines.get()).decode("utf-8", "replace")
