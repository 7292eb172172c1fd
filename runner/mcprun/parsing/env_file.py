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
_DOUBTS = {  # by what stands after the "="
    r'"([A-Za-z]:|\.\.?|~)(\\[^\\"]+)*\\[abfnrtv]': _PATH,
    r"""["']\\\\\w""": _PATH,
    r"""[^"'#][^#]* #\d""": 'would be cut at the "#"; put it in quotes, or start the comment with "# "',
    r"[“”‘’].*[“”‘’]$": "is in curly quotes; type plain ones",
}


@dataclass(frozen=True)
class Dotenv:
    values: dict[str, str] = field(default_factory=dict)
    # Other programs share the file, so a value that has two readings is an error only for a job that uses it.
    doubts: dict[str, JobError] = field(default_factory=dict)


def read_dotenv(folder: Path) -> Dotenv:
    """The `.env` beside the job, else the nearest above it within its git repository."""
    folders = [folder, *folder.parents]
    top = next((n for n, above in enumerate(folders) if (above / ".git").exists()), 0)
    path = next(filter(_is_meant, (above / ".env" for above in folders[: top + 1])), None)
    dotenv = Dotenv()
    if path is None:
        return dotenv
    # dotenv_values() would pass over a line that it cannot read, and the job would then use a default.
    for line in parse_stream(io.StringIO(read_unicode(path, SourceLocation(path), MAX_DOTENV_BYTES))):
        text = line.original.string
        place = SourceLocation(path, line.original.line + text[: -len(text.lstrip())].count("\n"))
        if line.error or (line.key and (line.value is None or not re.fullmatch(r"[\w.:/@-]+", line.key))):
            raise JobError(place, "cannot read this line; write it as NAME=value")
        if line.key:
            dotenv.doubts.pop(line.key, None)
            if doubt := _doubt(line, dotenv.values):
                dotenv.doubts[line.key] = JobError(place, f"{line.key} {doubt}")
            dotenv.values[line.key] = line.value or ""
    return dotenv


def _is_meant(path: Path) -> bool:
    """A folder of that name is a virtual environment, and /dev/null masks the file."""
    return os.path.lexists(path) and not (path.is_dir() or path.is_char_device())


def _doubt(line: Binding, above: Container[str]) -> str | None:
    written = line.original.string.partition("=")[2].strip()
    value = "" if written.startswith("'") else line.value or ""
    # Many a password has a "$", so a bare $NAME counts only where there is such a variable.
    known = any(name in above or name in os.environ for name in re.findall(r"\$([A-Za-z]\w+)", value))
    if known or re.search(r"\$\{\w+[}:-]|\$\(\w+[ )]", value):
        return 'has a "$" that is not filled in here; write the value out, or keep it so with single quotes'
    return next((doubt for pattern, doubt in _DOUBTS.items() if re.match(pattern, written)), None)
