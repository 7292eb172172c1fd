"""Paths as a job writes them, and reading a file as bytes or text within a size limit."""

import json
import os
import stat
from pathlib import Path

from mcprun.errors import JobError, SourceLocation

MAX_FILE_BYTES = 20_000_000  # bytes of a job, a file of servers, a template, or rows in YAML
_CLEAR_LEAD = 2  # times the confidence of the next encoding


def resolve_path(folder: Path, written: str | Path) -> Path:
    # Path.expanduser() raises on a name such as ~draft.csv, where there is no such user.
    return folder / os.path.expanduser(written)  # noqa: PTH111


def real_path(path: Path) -> Path:
    """Like Path.resolve(), but leaves a loop of links to be reported by whatever opens the file."""
    return Path(os.path.realpath(path))


def path_text(path: Path) -> str:
    """A path as text that can be stored, whatever bytes the file system used for it."""
    return str(path).encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def job_id(path: Path) -> str:
    """What a job is stored under."""
    return path_text(real_path(path))


def follow_link(job: Path) -> Path:
    """The job file that a link leads to, so that a link does not change what its relative paths mean."""
    return job.resolve() if os.path.islink(job) and os.path.exists(job) else job  # noqa: PTH110, PTH114


def read_bytes(path: Path, named_at: SourceLocation, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
            raise JobError(named_at, f"cannot read {path}: it is {kind}; give a plain file")
        if status.st_size > max_bytes:
            problem = f"this file is over {max_bytes // 10**6:,} MB; make it smaller"
            raise JobError(SourceLocation(path), problem)
        return path.read_bytes()
    except OSError as error:
        if named_at.file == path:
            raise JobError(named_at, f"cannot read this file: {error.strerror}; check the path") from None
        problem = f"cannot read {path}: {error.strerror}; paths are relative to this file"
        raise JobError(named_at, problem) from None


def read_utf8(path: Path, named_at: SourceLocation) -> str:
    return _decode_strictly(read_bytes(path, named_at), "utf-8-sig", path)


def read_unicode(path: Path, named_at: SourceLocation, max_bytes: int = MAX_FILE_BYTES) -> str:
    """UTF-8, or the UTF-16 that PowerShell writes. Nothing is guessed, since a secret must be exact."""
    data = read_bytes(path, named_at, max_bytes)
    return _decode_strictly(data, json.detect_encoding(data), path)


def read_text(path: Path, named_at: SourceLocation) -> str:
    return decode_text(read_bytes(path, named_at), path)


def decode_text(data: bytes, path: Path) -> str:
    """Text in any encoding. A file that is not Unicode is refused unless its encoding is clear."""
    try:
        return _decode_strictly(data, json.detect_encoding(data), path)
    except JobError:
        encoding = detect_encoding(data, path, fix_if_unclear="save it as UTF-8")
        return data.decode(encoding, "replace").replace("\r\n", "\n")


def detect_encoding(data: bytes, path: Path, *, fix_if_unclear: str | None = None) -> str:
    """The likeliest encoding. Given a fix to suggest, it refuses if one nearly as likely gives other text."""
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    best, *others = chardet.detect_all(
        data, ignore_threshold=True, encoding_era=era, max_bytes=len(data) or 1, prefer_superset=False
    )
    if (encoding := best["encoding"]) is None:
        raise JobError(SourceLocation(path), "this does not look like text; save it as UTF-8")
    for other in others if fix_if_unclear else ():
        is_close = other["confidence"] * _CLEAR_LEAD >= best["confidence"]
        rival = other["encoding"]
        if is_close and rival and data.decode(rival, "replace") != data.decode(encoding, "replace"):
            problem = f"this file is not UTF-8, and may be {encoding}, {rival} or another encoding"
            raise JobError(SourceLocation(path), f"{problem}; {fix_if_unclear}")
    return encoding


def _decode_strictly(data: bytes, encoding: str, path: Path) -> str:
    try:
        text = data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
    else:
        if "\0" not in text:
            return text
        line = text.count("\n", 0, text.index("\0")) + 1
    kind = "is UTF-16, at least in part, and not" if b"\0" in data else "is not"
    raise JobError(SourceLocation(path, line), f"this {kind} UTF-8; save the file as UTF-8")
