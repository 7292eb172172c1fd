"""Counts, as they are written in messages."""


def plural(count: int, one: str, many: str | None = None) -> str:
    """A count with the words that agree with it, such as "1 row" or "1,200 rows are"."""
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"
