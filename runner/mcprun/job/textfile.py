"""From a path to bytes and text, refusing whatever would block or fill the memory."""

import json
import stat
from pathlib import Path

from mcprun.job.errors import JobError, Place

LARGEST_FILE = 20_000_000  # bytes of a job, a file of servers, a template, or rows in YAML


def read_bytes(path: Path, named_at: Place, largest: int = LARGEST_FILE) -> bytes:
    try:
        about = path.stat()
        if not stat.S_ISREG(about.st_mode):
            kind = "a folder" if stat.S_ISDIR(about.st_mode) else "a pipe or a device"
            raise JobError(named_at, f"cannot read {path}: it is {kind}; give a plain file")
        if about.st_size > largest:
            raise JobError(Place(path), f"this file is over {largest // 10**6:,} MB; make it smaller")
        return path.read_bytes()
    except OSError as error:
        if named_at.file == path:
            raise JobError(named_at, f"cannot read this file: {error.strerror}; check the path") from None
        problem = f"cannot read {path}: {error.strerror}; paths are relative to this file"
        raise JobError(named_at, problem) from None


def read_utf8(path: Path, named_at: Place) -> str:
    return _strictly(read_bytes(path, named_at), "utf-8-sig", path)


def read_unicode(path: Path, named_at: Place, largest: int = LARGEST_FILE) -> str:
    """UTF-8, or the UTF-16 that PowerShell writes. Nothing is guessed, since a secret must be exact."""
    data = read_bytes(path, named_at, largest)
    return _strictly(data, json.detect_encoding(data), path)


def detect_encoding(data: bytes, path: Path) -> str:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(data, encoding_era=era, max_bytes=len(data) or 1, prefer_superset=False)
    if found["encoding"] is None:
        raise JobError(Place(path), "this does not look like text; save it as UTF-8")
    return found["encoding"]


def decode(data: bytes, path: Path) -> str:
    return data.decode(detect_encoding(data, path), "replace").replace("\r\n", "\n")


def _strictly(data: bytes, encoding: str, path: Path) -> str:
    try:
        text = data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
    else:
        if "\0" not in text:
            return text
        line = text.count("\n", 0, text.index("\0")) + 1
    kind = "is UTF-16, at least in part, and not" if b"\0" in data else "is not"
    raise JobError(Place(path, line), f"this {kind} UTF-8; save the file as UTF-8")
