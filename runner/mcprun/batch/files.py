"""Writing a file whole or not at all."""

import os
import secrets
import zlib
from collections.abc import Iterable
from pathlib import Path


def write_whole(path: Path, pieces: Iterable[str]) -> None:
    write_bytes(path, map(str.encode, pieces))


def write_bytes(path: Path, pieces: Iterable[bytes]) -> None:
    if path.exists() and not path.is_file():  # such as /dev/null, which a rename would replace
        with path.open("wb") as device:
            device.writelines(pieces)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    drafts = f".mcp-run-{zlib.crc32(os.fsencode(path.name)):08x}-*.tmp"
    for abandoned in path.parent.glob(drafts):  # by a run that was killed
        abandoned.unlink(missing_ok=True)
    draft = path.with_name(drafts.replace("*", secrets.token_hex(4)))
    try:
        with draft.open("xb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
