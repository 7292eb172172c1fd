"""Printing, such that outside text cannot control the terminal and a closed pipe cannot end a run."""

import io
import os
import sys
from collections.abc import Iterable
from typing import NoReturn

import click

from mcprun.parsing.patterns import CONTROL_CHARACTERS

COLOURS = {
    "ok": "green",
    "declined": "bright_black",
    "skipped": "bright_black",
    "failed": "red",
    "capped": "red",
    "error": "red",
    "waiting": "yellow",
    "pending": "yellow",
    "interrupted": "yellow",
    "running": "blue",
}


def prepare_streams() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace"
            )


def escape_controls(text: str) -> str:
    """Spell out control characters, in a form that is valid inside JSON too."""
    return CONTROL_CHARACTERS.sub(lambda found: f"\\u{ord(found[0]):04x}", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return escape_controls(" ".join(text.split()))


def bold(text: str) -> str:
    return click.style(one_line(text), bold=True)


def coloured(status: str, width: int = 0) -> str:
    return click.style(status.ljust(width), fg=COLOURS[status])


def echo(text: object = "", *, err: bool = False, end: str = "\n") -> None:
    """Print any text, with its control characters escaped."""
    echo_styled(escape_controls(str(text)), err=err, end=end)


def echo_styled(text: str, *, err: bool = False, end: str = "\n") -> None:
    """Print text whose outside parts are escaped already. Colours are dropped where there is no terminal."""
    stream = sys.stderr if err else sys.stdout
    try:
        click.echo(text + end, file=stream, nl=False)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not err and not isinstance(error, BrokenPipeError):
            fail(f"cannot print the results: {error}", 1)


def echo_all(pieces: Iterable[str]) -> None:
    for piece in pieces:
        echo(piece, end="")


def fail(problem: object, code: int) -> NoReturn:
    echo(problem, err=True)
    sys.exit(code)
