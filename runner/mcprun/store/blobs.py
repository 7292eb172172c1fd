"""Images and other files, kept beside the database under the hash of their content."""

import hashlib
import mimetypes
import os
import tempfile
from pathlib import Path

from mcprun.events import Blob, File
from mcprun.store.database import StoreError


def folder(home: Path) -> Path:
    return home / "files"


def keep(home: Path, blob: Blob) -> File:
    # Nothing of the path comes from the server, which could otherwise point it anywhere.
    name = hashlib.sha256(blob.data).hexdigest()[:32] + (mimetypes.guess_extension(blob.mime_type) or ".bin")
    path = folder(home) / name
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
    return File(str(path), blob.mime_type, blob.name, len(blob.data))
