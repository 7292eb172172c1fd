"""Saying what is wrong with a job, where, and what to do."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Place:
    file: Path
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else str(self.file)


class JobError(Exception):
    """A mistake in a job file, in a file that it names, or in an option."""

    def __init__(self, where: Place | str, problem: str) -> None:
        super().__init__(f"{where}: {problem}")
        self.where, self.problem = where, problem


def suggestion(wrong: str, valid: Iterable[str]) -> str:
    """The end of a message about a wrong name: the nearest right one, or else the choices."""
    names = {name.casefold(): name for name in valid}
    if nearest := difflib.get_close_matches(wrong.casefold(), names, n=1):
        return f'did you mean "{names[nearest[0]]}"?'
    if not names:
        return "none is defined"
    return "choose from " + ", ".join(list(names.values())[:20]) + (", …" if len(names) > 20 else "")
