"""The exceptions, and the fixes that their messages suggest.

Only `NoResultError` and its subclasses are elsewhere, in `tools/results.py`, since they extend the MCP SDK's.
"""

import difflib
import re
import shlex
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True, slots=True)
class SourceLocation:
    file: Path
    line: int | None = None
    key: str = ""  # such as mcpServers.shop.env, in a JSON file, whose lines are not known

    def __str__(self) -> str:
        where = f"{self.file}:{self.line}" if self.line else str(self.file)
        return f"{where}: {self.key}" if self.key else where


Locator = Callable[..., SourceLocation]  # from the keys and indexes that lead to a value


class JobError(Exception):
    """A mistake in a job file, in a file that it names, or in an option."""

    def __init__(self, where: SourceLocation | str, problem: str) -> None:
        super().__init__(f"{where}: {problem}")
        self.where, self.problem = where, problem

    @property
    def is_in_option(self) -> bool:
        """Whether the mistake is the command line's, and not the job's."""
        return bool(re.fullmatch(r"--[a-z-]+", str(self.where)))


def suggestion(wrong: str, valid: Iterable[str]) -> str:
    """The end of a message about a wrong name: the nearest right one, or else the choices."""
    names = {name.casefold(): name for name in valid}
    if nearest := difflib.get_close_matches(wrong.casefold(), names, n=1):
        return f'did you mean "{names[nearest[0]]}"?'
    if not names:
        return "none is defined"
    return "choose from " + ", ".join(list(names.values())[:20]) + (", …" if len(names) > 20 else "")


def how_to_install(extra: str) -> str:
    """The end of a message, with a command that is right in any folder.

    It names the extra's own packages, since the folder, wheel or URL that mcp-run came from may be gone.
    """
    from importlib.metadata import distribution

    ours = distribution("mcp-run-jobs")
    marker = re.compile(rf"(.+?) *; *extra == ['\"]{extra}['\"]")
    packages = [found[1] for line in ours.requires or () if (found := marker.fullmatch(line))]
    if (ours.read_text("INSTALLER") or "").strip() == "uv":  # its environments have no pip
        installer = ["uv", "pip", "install", "--python", sys.executable]
    else:
        installer = [sys.executable, "-m", "pip", "install"]
    return "run: " + " ".join(map(_shell_word, [*installer, *packages]))


def _shell_word(word: str) -> str:
    if sys.platform == "win32":  # where cmd knows only double quotes
        return word if re.fullmatch(r"[\w.:\\-]+", word) else f'"{word}"'
    return shlex.quote(word)


class CaseError(Exception):
    """The model or a server failed in a way that leaves this case without an answer."""


class ContextOverflowError(CaseError):
    """The request is too large for the model. A case ends with this only once no result can be shortened."""

    def __init__(self, reason: str, fix: str) -> None:
        super().__init__(f"{reason}; {fix}")
        self.reason = reason


class OutageError(CaseError):
    """The provider or a connection failed, which says nothing of how the model would have done."""


class RunError(OutageError):
    """A fault that every other case would meet too, so the run stops."""


class LongOutageError(RunError):
    """A provider or server has been down for all of `limits.outage`. The run stops, and can be resumed."""


class ServerDownError(RunError):
    """A server failed at its first start in a way that may pass. Its address may also be wrong."""


class KeyRefusedError(RunError):
    """The provider does not accept the model's key or token."""


class ModelConfigError(RunError):
    """The model's name or its key's command is wrong. A fallback would only hide that, so none is tried."""


class BatchCancelledError(RunError):
    """Somebody has cancelled a batch. The run stops, and can be resumed."""


class BatchGoneError(RunError):
    """The provider has no such file or batch, or no Batch API at all."""


class BatchQueueFullError(RunError):
    """The provider will queue no more tokens for the account."""


class WaitingForBatch(Exception):
    """A case's next reply is to come in a batch. It leaves the loop, and is run again once that is in."""


class SandboxError(Exception):
    """A `sandbox` folder cannot be read, or holds something that is not safe to copy."""


class PatternError(Exception):
    """A regular expression is invalid or too long, or a match could not be finished."""


class MatchTimeoutError(PatternError):
    """Matching a value against a regular expression or a JSON Schema took too long."""


class TemplateLimitError(Exception):
    """A template took too long, or made too much text or too large a number."""


class MissingResultError(Exception):
    """A template uses a result that a case does not have."""


class InvalidKeyError(ValueError):
    """A mistake that is one key's, found while looking at the whole mapping."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(problem)
        self.key = key


class NotScheduledError(JobError):
    """Nothing says that this file is meant to run on a schedule."""


class NoScheduleError(NotScheduledError):
    """It is a job, but has no `schedule`."""


class BaseFileError(NoScheduleError):
    """A file is a base that other jobs extend, so any schedule in it is theirs."""


class ServerStartError(Exception):
    """The server could not be started, or what it offers could not be listed."""


class RetryableModelError(Exception):
    """A request failed in a way that may pass."""

    def __init__(
        self,
        reason: str,
        *,
        wait: float | None = None,
        throttled: bool = False,
        unavailable: bool = False,
        unreachable: bool = False,
    ) -> None:
        super().__init__(reason)
        self.wait = wait  # seconds, if the provider named them
        self.throttled = throttled
        self.unavailable = unavailable  # the provider itself answered, with 5xx
        self.unreachable = unreachable
        # If throttled: for how long every case now waits, and how often in a row none has had a reply.
        self.pause, self.streak = 0.0, 0


class ModelHangError(RetryableModelError):
    """A request was still silent when its case's time ran out."""


class ProviderError(Exception):
    """An error as the provider gave it: not yet redacted, nor understood."""

    def __init__(self, status: int, body: Any, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(status)
        self.status, self.body, self.headers = status, body, headers or {}


class FilesRefusedError(RetryableModelError):
    """The same request may pass without its images or PDFs."""


_NO_ROOM = (
    "if the disk is full, make room, as `mcp-run prune --keep 3` does by erasing all but each job's "
    "latest 3 runs, and go on with `mcp-run resume`"
)

_OTHER_FORMAT = "it is in another format, so move it away"

_STORE_HINTS = {
    "database is locked": "close the program that holds it",
    **dict.fromkeys(("no such table", "no such column", "has no column"), _OTHER_FORMAT),
    **dict.fromkeys(("disk is full", "disk I/O error", "No space left"), _NO_ROOM),
}


class StoreError(RunError):
    """The database cannot be read or written."""

    def __init__(self, home: Path, cause: object) -> None:
        hint = next((f"; {hint}" for sign, hint in _STORE_HINTS.items() if sign in str(cause)), "")
        super().__init__(f"cannot use {home / 'runs.db'}: {cause}{hint}")


class Busy(Exception):
    """Another process, or another run in this one, holds the lock."""


class NotFound(Exception):
    """No one run or case goes by that name. The `hint` is advice for a terminal, which a page leaves out."""

    def __init__(self, problem: str, hint: str = "") -> None:
        super().__init__(f"{problem}; {hint}" if hint else problem)
        self.problem, self.hint = problem, hint


class DeliveryError(Exception):
    """Why a receiver did not take a message. It is not yet redacted."""


class AttachmentsRejectedError(DeliveryError):
    """The text alone might get through."""


class ExperimentStoppedError(Exception):
    """A signal, the budget or a fault has ended the sampling."""


class CrontabError(Exception):
    """The crontab cannot be read or written, or cannot hold a line."""


class WorkflowGoneError(Exception):
    """The workflow has ended, never began, or is past the namespace's retention."""


class TemporalUnreachableError(RunError):
    """Temporal has not answered for too long."""


class SubmitterGoneError(Exception):
    """The submitter has stopped the case, or has gone."""
