"""The token, signing key and public URL of `serve`. They are in the state folder, so that cron finds them."""

import hashlib
import hmac
import json
import secrets
import tempfile
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from mcprun.errors import StoreError

FILE = "serve.json"


def _new_secret() -> str:
    return secrets.token_urlsafe(32)


@dataclass(frozen=True, slots=True)
class ServeSettings:
    """What the server and the runs that send its links share. The defaults are new secrets."""

    public_url: str | None = None  # ends with a slash
    token: str = field(default_factory=_new_secret, repr=False)
    signing_key: str = field(default_factory=_new_secret, repr=False)

    def sign(self, purpose: str, text: str) -> str:
        """A signature of 128 bits, which is good for one purpose only."""
        message = f"{purpose}\n{text}".encode(errors="replace")
        return hmac.new(self.signing_key.encode(), message, hashlib.sha256).hexdigest()[:32]

    def has_signed(self, purpose: str, text: str, signature: str) -> bool:
        return signature.isascii() and hmac.compare_digest(self.sign(purpose, text), signature)

    def is_token(self, given: str) -> bool:
        return bool(given) and given.isascii() and hmac.compare_digest(self.token.encode(), given.encode())


def read_settings(home: Path) -> ServeSettings | None:
    """The settings, or None if `serve` has never run here. Raises `StoreError`."""
    try:
        stored = json.loads((home / FILE).read_bytes())
        return ServeSettings(stored["public_url"], str(stored["token"]), str(stored["signing_key"]))
    except FileNotFoundError:
        return None
    except OSError as error:
        raise StoreError(home, error) from None
    except (ValueError, LookupError, TypeError):
        raise StoreError(home, f"{FILE} is damaged; delete it, and run mcp-run serve again") from None


def update_settings(home: Path, *, public_url: str | None = None, new_token: bool = False) -> ServeSettings:
    """Store the settings, and make them if there are none. An empty `public_url` removes the stored one."""
    stored = read_settings(home)
    settings = stored or ServeSettings()
    if new_token:
        settings = ServeSettings(settings.public_url)
    if public_url is not None:
        settings = replace(settings, public_url=public_url or None)
    if settings != stored:
        write_private(home, home / FILE, json.dumps(asdict(settings), indent=2))
    return settings


def write_private(home: Path, path: Path, text: str) -> None:
    """Replace a file in the state folder with one that only its owner could ever read."""
    try:
        for folder in home, path.parent:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as draft:
            draft.write(text.encode())
        Path(draft.name).replace(path)
    except OSError as error:
        raise StoreError(home, error) from None
