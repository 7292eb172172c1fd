"""Counts and hidden characters, as they are written for a reader."""

from collections.abc import Callable


def plural(count: int, one: str, many: str | None = None) -> str:
    """A count with the words that agree with it, such as "1 row" or "1,200 rows are"."""
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def spell_out_hidden(text: str, spell: Callable[[str], str], keep: str = "") -> str:
    """Spell out each character that shows nothing, passes for a space, or reorders its neighbours."""
    return "".join(one if one.isprintable() or one in keep else spell(one) for one in text)
