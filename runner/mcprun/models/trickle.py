"""Passing on text as it arrives, though a secret may be split between two of its pieces."""

from collections.abc import Callable

from mcprun.secrets import Redactor, encodable


class Trickle:
    def __init__(self, redactor: Redactor, on_text: Callable[[str], None]) -> None:
        self._redact, self._secrets, self._on_text = redactor.text, redactor.spellings, on_text
        self._held = ""
        self._began = False

    def add(self, piece: str) -> None:
        """Hold back only what may yet turn out to be a secret."""
        self._began |= bool(piece)
        text = self._held = self._held + encodable(piece)
        cut = next((n for n in range(len(text)) if self._opens_secret(text, n)), len(text))
        ready = self._redact(text[:cut])
        # The end of a whole secret may look like the start of one, and the cut must not part it.
        if ready and ready + self._redact(text[cut:]) == self._redact(text):
            self._held = text[cut:]
            self._on_text(ready)

    def finish(self, answer: str) -> None:
        """An endpoint that was asked for a stream may have sent its answer whole."""
        if rest := self._redact(self._held) if self._began else answer:
            self._on_text(rest)

    def _opens_secret(self, text: str, start: int) -> bool:
        return any(len(text) - start < len(each) and each.startswith(text[start:]) for each in self._secrets)
