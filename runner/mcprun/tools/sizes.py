"""How long and how full JSON from outside may be."""

LONGEST_MESSAGE = 128 << 20  # bytes
MOST_VALUES = 2_000_000  # once it is parsed, each takes up to a hundred times its bytes

_SLICE = 1 << 20


def excess(message: bytes | bytearray) -> str | None:
    """What a message has too much of, found without parsing it."""
    if len(message) > LONGEST_MESSAGE:
        return f"over {LONGEST_MESSAGE >> 20} MB"
    if len(message) <= MOST_VALUES or _marks(message) <= MOST_VALUES:
        return None
    unescaped, values, in_text = message.replace(b"\\\\", b"").replace(b'\\"', b""), 0, 0
    for start in range(0, len(unescaped), _SLICE):
        parts = unescaped[start : start + _SLICE].split(b'"')
        values += _marks(b"".join(parts[in_text::2]))
        if values > MOST_VALUES:
            return f"over {MOST_VALUES:,} values"
        in_text = (in_text + len(parts) - 1) % 2
    return None


def _marks(text: bytes | bytearray) -> int:
    return text.count(b",") + text.count(b"[") + text.count(b"{")
