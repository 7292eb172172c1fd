"""Where OAuth tokens are kept, and keeping them out of everything else. This needs no OAuth code."""

import hashlib
from pathlib import Path

from mcprun.secrets import Redactor


def token_folder(home: Path, url: str) -> Path:
    """It exists once somebody has begun to sign in to that URL."""
    return home / "tokens" / hashlib.sha256(url.encode()).hexdigest()[:32]


class TokenRedactor(Redactor):
    """A job's redactor that also learns the tokens which signing in brings."""

    def __init__(self, known: Redactor) -> None:
        vars(self).update(vars(known))

    def learn(self, token: str) -> None:
        self.spellings = sorted({*self.spellings, *Redactor([token]).spellings}, key=len, reverse=True)
