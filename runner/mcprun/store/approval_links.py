"""Signed links that let their holder decide some writes, and nothing else.

A link holds the hash of a list of writes, which is kept in the state folder. So its length is fixed.
"""

import hashlib
import json
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mcprun.errors import NotFound
from mcprun.store.pending_writes import WriteRef
from mcprun.store.serve_settings import ServeSettings, read_settings, write_private

LINK_DAYS = 7
_NOT_VALID = (
    "This link is not valid. If it was cut short, copy the whole of it from the message. "
    "Otherwise it has been withdrawn, so ask whoever runs the job for a new one."
)


def approval_link(home: Path, refs: Sequence[WriteRef]) -> str | None:
    """The URL of a page for just these writes, or None without a public URL. Raises `StoreError`."""
    settings = read_settings(home) if refs else None
    if not (settings and settings.public_url):
        return None
    return f"{settings.public_url}approve/{sign_writes(home, refs, 'link')}"


def sign_writes(home: Path, refs: Sequence[WriteRef], purpose: str) -> str:
    """Store a list of writes, and return the code with which `linked_writes` gives it back."""
    text = json.dumps(refs)
    name = f"{int(time.time()) + LINK_DAYS * 86_400:x}-{_digest(text)}"
    write_private(home, home / "links" / name, text)
    remove_expired_links(home)
    return f"{name}-{(read_settings(home) or ServeSettings()).sign(purpose, name)}"


def linked_writes(home: Path, code: str, purpose: str) -> list[WriteRef]:
    """The writes that a code stands for. Raises `NotFound` unless it is genuine and current."""
    (name, _, signature), settings = code.rpartition("-"), read_settings(home)
    if not (settings and settings.has_signed(purpose, name, signature)):
        raise NotFound(_NOT_VALID)
    if _has_expired(name):
        raise NotFound("This link has expired. Ask whoever runs the job for a new one, from their inbox.")
    with suppress(FileNotFoundError):
        if name.endswith(_digest(text := (home / "links" / name).read_text("utf-8"))):
            return [WriteRef(*ref) for ref in json.loads(text)]
    raise NotFound(_NOT_VALID)


def remove_expired_links(home: Path) -> None:
    for path in (home / "links").glob("[0-9a-f]*-*"):
        with suppress(OSError, ValueError):
            if _has_expired(path.name):
                path.unlink()


def _has_expired(name: str) -> bool:
    return int(name.partition("-")[0], 16) <= time.time()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
