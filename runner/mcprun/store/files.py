"""Writing files atomically, and storing images and other blobs under the hash of their content."""

import hashlib
import mimetypes
import os
import secrets
import tempfile
import zlib
from collections.abc import Iterable
from pathlib import Path

from mcprun.errors import StoreError
from mcprun.events import Blob, StoredFile


def blob_folder(home: Path) -> Path:
    return home / "files"


def store_blob(home: Path, blob: Blob) -> StoredFile:
    # Nothing of the path comes from the server, which could otherwise point it anywhere.
    name = hashlib.sha256(blob.data).hexdigest()[:32] + (mimetypes.guess_extension(blob.mime_type) or ".bin")
    path = blob_folder(home) / name
    try:
        if path.exists():
            os.utime(path)  # so that `prune` leaves it, though no stored event may name it yet
        else:
            for private in home, path.parent:
                private.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
                draft.write(blob.data)
                draft.flush()
                os.fsync(draft.fileno())
            Path(draft.name).replace(path)
    except OSError as error:
        raise StoreError(home, error) from None
    return StoredFile(str(path), blob.mime_type, blob.name, len(blob.data))


def write_atomically(path: Path, pieces: Iterable[str]) -> None:
    write_bytes_atomically(path, map(str.encode, pieces))


def write_bytes_atomically(path: Path, pieces: Iterable[bytes], *, one_of_many: bool = False) -> None:
    """Replace a file through a draft. `one_of_many` fixes its name, to spare listing the folder."""
    if path.exists() and not path.is_file():  # such as /dev/null, which a rename would replace
        with path.open("wb") as device:
            device.writelines(pieces)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    drafts = f".mcp-run-{zlib.crc32(os.fsencode(path.name)):08x}-*.tmp"
    draft = path.with_name(drafts.replace("*", "0" if one_of_many else secrets.token_hex(4)))
    for abandoned in [draft] if one_of_many else path.parent.glob(drafts):  # by a run that was killed
        abandoned.unlink(missing_ok=True)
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
