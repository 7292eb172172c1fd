"""Finding and reading `.env`."""

import io
import os
import re
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path

from dotenv.parser import Binding, parse_stream

from mcprun.errors import JobError, SourceLocation
from mcprun.parsing.files import read_unicode

MAX_DOTENV_BYTES = 1_000_000  # bytes

_PATH = "is a path whose backslashes would be read as escapes; remove the quotes"
_AMBIGUITIES = {  # by what stands after the "="
    r'"([A-Za-z]:|\.\.?|~)(\\[^\\"]+)*\\[abfnrtv]': _PATH,
    r"""["']\\\\\w""": _PATH,
    r"""[^"'#][^#]* #\d""": 'would be cut at the "#"; put it in quotes, or start the comment with "# "',
    r"[“”‘’].*[“”‘’]$": "is in curly quotes; type plain ones",
}


@dataclass(frozen=True)
class Dotenv:
    """The variables of a `.env` file, and an error for each whose value is ambiguous."""

    values: dict[str, str] = field(default_factory=dict)
    # Other programs share the file, so these are raised only for a job that uses the variable.
    errors: dict[str, JobError] = field(default_factory=dict)


def find_dotenv(folder: Path) -> Path | None:
    """The `.env` beside the job, else the nearest above it within its git repository."""
    folders = [folder, *folder.parents]
    top = next((n for n, above in enumerate(folders) if (above / ".git").exists()), 0)
    existing = filter(os.path.lexists, (above / ".env" for above in folders[: top + 1]))
    # A folder of that name is a virtual environment, and /dev/null masks the file.
    return next((each for each in existing if not (each.is_dir() or each.is_char_device())), None)


def read_dotenv(folder: Path) -> Dotenv:
    path = find_dotenv(folder)
    return read_env_file(path, SourceLocation(path)) if path else Dotenv()


def read_env_file(path: Path, named_at: SourceLocation) -> Dotenv:
    dotenv = Dotenv()
    # dotenv_values() would skip a line that it cannot read, and the job would then use a default.
    for line in parse_stream(io.StringIO(read_unicode(path, named_at, MAX_DOTENV_BYTES))):
        text = line.original.string
        place = SourceLocation(path, line.original.line + text[: -len(text.lstrip())].count("\n"))
        if line.error or (line.key and (line.value is None or not re.fullmatch(r"[\w.:/@-]+", line.key))):
            raise JobError(place, "cannot read this line; write it as NAME=value")
        if line.key:
            dotenv.errors.pop(line.key, None)
            if problem := _ambiguity(line, dotenv.values):
                dotenv.errors[line.key] = JobError(place, f"{line.key} {problem}")
            dotenv.values[line.key] = line.value or ""
    return dotenv


def _ambiguity(line: Binding, above: Container[str]) -> str | None:
    written = line.original.string.partition("=")[2].strip()
    value = "" if written.startswith("'") else line.value or ""
    # Many a password has a "$", so a bare $NAME counts only where there is such a variable.
    known = any(name in above or name in os.environ for name in re.findall(r"\$([A-Za-z]\w+)", value))
    if known or re.search(r"\$\{\w+[}:-]|\$\(\w+[ )]", value):
        return 'has a "$" that is not filled in here; write the value out, or keep it so with single quotes'
    return next((problem for pattern, problem in _AMBIGUITIES.items() if re.match(pattern, written)), None)
