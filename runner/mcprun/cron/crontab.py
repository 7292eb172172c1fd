"""The user's crontab, and our lines in it.

It is edited as plain lines. python-crontab rewrites every line, and disables those that it cannot parse.
"""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock

from mcprun.errors import CrontabError

MAX_COMMAND_BYTES = 998  # bytes, in Debian's cron and the others that come from Vixie's
_EVERY_MINUTE, _MARKER = "* * * * * ", " # mcp-run"
_SETTING = re.compile(r"""\s*(?:export\s+)?(["']?)(\w+)\1\s*=\s*(["']?)(.*?)\3\s*""")


def quoted(word: str) -> str:
    """Quote a word so that the shell reads it the same whether or not cron has processed it.

    Cron ends a command at a bare "%", even within quotes, and Debian's makes one backslash of two.
    """
    if re.search(r"[\x00-\x1f\x7f]", word):
        raise CrontabError(f"a crontab cannot hold the control character in {word!r}; rename it")
    pieces = filter(None, re.split(r"([%\\])", word))
    return "".join(r"\%" if piece == "%" else shlex.quote(piece) for piece in pieces) or "''"


def command(settings: Mapping[str, str], *args: str) -> str:
    # -P, since cron starts in the home folder, and a file there must not shadow a module.
    words = map(quoted, [sys.executable, "-P", "-m", "mcprun", *args])
    return " ".join([*(f"{name}={quoted(value)}" for name, value in settings.items()), *words])


def line_for(path: Path, settings: Mapping[str, str], options: Sequence[str]) -> str:
    """The crontab line for a job or a folder. The path comes last, which is how it is found again."""
    text = command(settings, "due", "--quiet", *options, str(path)) + _MARKER
    if (size := len(os.fsencode(text))) > MAX_COMMAND_BYTES:
        raise CrontabError(
            f"the line for {path} would take {size:,} bytes, and cron allows {MAX_COMMAND_BYTES}; "
            "run this with only what the job needs on PATH, as in: PATH=/usr/bin:/bin mcp-run schedule …"
        )
    return _EVERY_MINUTE + text


def settings_in(lines: list[str]) -> dict[str, str]:
    """What lines of the form NAME=value set."""
    return {found[2]: found[4] for line in lines if (found := _SETTING.fullmatch(line))}


@dataclass
class Crontab:
    """The lines of the user's crontab, of which one per scheduled path is ours."""

    lines: list[str]

    @classmethod
    def read(cls) -> Self:
        listed = _crontab("-l")
        if listed.returncode and not re.search(rb"no crontab for|No such file", listed.stderr):
            raise CrontabError(f"cannot read your crontab: {_error_text(listed)}")
        text = os.fsdecode(listed.stdout)
        return cls(text.removesuffix("\n").split("\n") if text else [])

    def has(self, path: Path) -> bool:
        return bool(self._line_numbers(path))

    def settings_for(self, path: Path) -> dict[str, str]:
        """The variables that are set above the path's line, or above where it will go."""
        return settings_in(self.lines[: min(self._line_numbers(path), default=None)])

    def put(self, path: Path, line: str) -> None:
        number = min(self._line_numbers(path), default=len(self.lines))
        self.drop(path)
        self.lines.insert(number, line)

    def drop(self, path: Path) -> None:
        for number in reversed(self._line_numbers(path)):
            del self.lines[number]

    def _line_numbers(self, path: Path) -> list[int]:
        ending = f" {quoted(str(path))}{_MARKER}"
        ours = ((n, line) for n, line in enumerate(self.lines) if line.rstrip().endswith(ending))
        return [number for number, line in ours if not line.lstrip().startswith("#")]


@contextmanager
def editing(home: Path) -> Iterator[Crontab]:
    """Edit the crontab under a lock, and write it back if it was changed."""
    with FileLock(home / "crontab.lock", mode=0o600):
        crontab = Crontab.read()
        before = list(crontab.lines)
        yield crontab
        if crontab.lines != before:
            written = _crontab("-", text=os.fsencode("".join(f"{line}\n" for line in crontab.lines)))
            if written.returncode:
                raise CrontabError(f"cannot write your crontab: {_error_text(written)}")


def _crontab(option: str, text: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    # Debian's prints its own header if CRONTAB_NOHEADER says so, and that would be written back.
    env = {name: value for name, value in os.environ.items() if name != "CRONTAB_NOHEADER"} | {"LC_ALL": "C"}
    try:
        return subprocess.run(["crontab", option], input=text, capture_output=True, env=env, check=False)
    except OSError as error:
        fix = 'install cron, or have another timer run "mcp-run due" every minute'
        raise CrontabError(f"cannot run crontab: {error.strerror}; {fix}") from None


def _error_text(ran: subprocess.CompletedProcess[bytes]) -> str:
    return " ".join(ran.stderr.decode(errors="replace").split()) or f"crontab exited with {ran.returncode}"
