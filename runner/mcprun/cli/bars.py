"""The live display: a bar for each job."""

from contextlib import suppress

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    SpinnerColumn,
    TaskID,
    TextColumn,
    TimeElapsedColumn,
)
from rich.text import Text


class Bars:
    """The terminal may hang up at any moment, and the run must still be stored."""

    def __init__(self) -> None:
        self._progress = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TextColumn("{task.fields[tally]}", markup=False),
            TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._ids: dict[object, TaskID] = {}

    def add(self, key: object, name: str, total: int) -> None:
        with suppress(OSError):
            self._ids[key] = self._progress.add_task(name, total=total, tally="")

    def update(self, key: object, done: int, tally: str) -> None:
        if key in self._ids:
            self._progress.update(self._ids[key], completed=done, tally=tally)

    def resize(self, key: object, total: int) -> None:
        if key in self._ids:
            self._progress.update(self._ids[key], total=total)

    def print(self, line: str) -> None:
        with suppress(OSError):
            self._progress.console.print(Text.from_ansi(line), soft_wrap=True)

    def show(self) -> None:
        with suppress(OSError):
            self._progress.start()

    def hide(self) -> None:
        with suppress(OSError):
            self._progress.stop()
