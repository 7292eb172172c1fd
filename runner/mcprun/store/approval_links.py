"""Signed links that let their holder decide some writes, and nothing else.

A link holds the hash of a list of writes, which is kept in the state folder. So its length is fixed.
"""

import hashlib
import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mcprun.errors import NotFound
from mcprun.store.pending_writes import PendingWrite
from mcprun.store.serve_settings import read_settings, write_private

LINK_DAYS = 7
_NOT_VALID = "This link is not valid. It may have been cut short, or withdrawn."


@dataclass(frozen=True, slots=True)
class LinkedWrites:
    """What a link gives access to."""

    run: str
    cases: dict[str, str]  # by the id of each write, the id of its case


def approval_link(home: Path, run_id: str, writes: Sequence[PendingWrite]) -> str | None:
    """The URL of a page for just these writes, or None without a public URL. Raises `StoreError`."""
    settings = read_settings(home)
    if not (writes and settings and settings.public_url):
        return None
    text = json.dumps({"run": run_id, "cases": {write.id: write.case.id for write in writes}})
    name = f"{int(time.time()) + LINK_DAYS * 86_400:x}-{_digest(text)}"
    write_private(home, home / "links" / name, text)
    remove_expired_links(home)
    # The last character is a letter or digit, since mail programs leave punctuation out of a link.
    return f"{settings.public_url}approve/{name}-{settings.sign('link', name)}0"


def linked_writes(home: Path, code: str) -> LinkedWrites:
    """The writes of the link that ends in `code`. Raises `NotFound` unless it is genuine and current."""
    expiry, digest, signature = [*code.split("-", 2), "", ""][:3]
    name, settings = f"{expiry}-{digest}", read_settings(home)
    if not (settings and signature.endswith("0") and settings.has_signed("link", name, signature[:-1])):
        raise NotFound(_NOT_VALID)
    if _has_expired(name):
        raise NotFound("This link has expired. Ask whoever runs the job for a new one.")
    with suppress(FileNotFoundError):
        if _digest(text := (home / "links" / name).read_text("utf-8")) == digest:
            return LinkedWrites(**json.loads(text))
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
