"""Cron expressions, and the moments that they name. `due` reads this every minute, so it imports little."""

import unicodedata
from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo
from typing import Literal

from cronsim import CronSim, CronSimError

CatchUp = Literal["none", "last", "all"]

_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_FIELDS = {
    "minute": "0-59",
    "hour": "0-23",
    "day-of-month": "1-31 or L",
    "month": "1-12 or JAN-DEC",
    "day-of-week": "0-7 or SUN-SAT (0 and 7 are Sunday)",
}
_FORM = 'write minute, hour, day of month, month and day of week, as in "0 6 * * 1-5"'


def five_fields(written: str) -> str:
    """The expression in its plain form. A `ValueError` says what is wrong with it."""
    if not written.isascii():
        plain = " ".join(unicodedata.normalize("NFKC", written).split())
        fix = f'type it as "{plain}"' if plain.isascii() and _mistake(plain) is None else _FORM
        raise ValueError(f'"{written}" holds full-width or other characters that cron does not know; {fix}')
    cron = " ".join(written.split())
    cron = _NICKNAMES.get(cron.lower(), cron)
    if mistake := _mistake(cron):
        raise ValueError(f'"{cron}" {mistake}')
    return cron


def _mistake(cron: str) -> str | None:
    fields = cron.split()
    if cron.startswith("@"):
        return f"is not a time; choose from {', '.join(_NICKNAMES)}, or {_FORM}"
    if len(fields) != len(_FIELDS):
        seconds = " (there is none for seconds or years)" if len(fields) > len(_FIELDS) else ""
        return f"has {len(fields)} field(s), and needs 5{seconds}; {_FORM}"
    for number, (name, values) in enumerate(_FIELDS.items()):
        alone = ["*"] * number + [fields[number]] + ["*"] * (len(fields) - number - 1)
        if not _comes(" ".join(alone)):
            star = ', and "*" in place of "?"' if "?" in fields[number] else ""
            return f'cannot have "{fields[number]}" as its {name}; use {values}{star}'
    return None if _comes(cron) else "names a day that never comes; check its day and month"


def _comes(cron: str) -> bool:
    try:
        return next(CronSim(cron, datetime(2000, 1, 1, tzinfo=UTC)), None) is not None
    except CronSimError:
        return False


def ticks_after(cron: str, zone: tzinfo, moment: datetime) -> Iterator[datetime]:
    """In UTC, since Python compares two times of one zone by their clock faces."""
    for local in CronSim(cron, moment.astimezone(zone)):
        # From within a repeated hour, cronsim gives a time in that hour's first pass, which is past.
        if (tick := local.astimezone(UTC)) > moment:
            yield (moment := tick)
