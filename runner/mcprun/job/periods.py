"""The span of time that a run is about, such as last month."""

import re
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Literal, Self

Unit = Literal["hour", "day", "week", "month", "quarter", "year"]

CatchUp = Literal["none", "last", "all"]  # which of a schedule's missed ticks are made up
ATTRIBUTES = ("start", "end", "last_day", "previous")
RANGE = ".."  # between the first and last periods of a back-fill
MAX_PERIODS = 1_000
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_FORMATS = {
    "hour": "%Y-%m-%dT%H",
    "day": "%Y-%m-%d",
    "week": "%G-W%V",
    "month": "%Y-%m",
    "quarter": "%Y-Q#",
    "year": "%Y",
}
_REPEAT = "b"  # ends the label of an hour that the clocks repeat, so that its outputs replace no others
_EXAMPLE = datetime(2026, 12, 24, 18, tzinfo=UTC)


class Period(str):
    """A period is its label, such as 2026-12. Its `start` and `end` are dates, or for an hour, times."""

    unit: Unit
    start: date

    def __new__(cls, unit: Unit, start: date) -> Self:
        quarter = str((start.month + 2) // 3)
        twice = isinstance(start, datetime) and start.utcoffset() != start.replace(fold=0).utcoffset()
        period = super().__new__(cls, start.strftime(_FORMATS[unit].replace("#", quarter)) + _REPEAT * twice)
        period.unit, period.start = unit, start
        return period

    @classmethod
    def around(cls, unit: Unit, moment: datetime) -> Self:
        day = moment.date()
        if unit == "hour":
            return cls(unit, moment.replace(minute=0, second=0, microsecond=0))
        if unit in _MONTHS:
            return cls(unit, day.replace(month=day.month - (day.month - 1) % _MONTHS[unit], day=1))
        return cls(unit, day - timedelta(days=day.weekday() if unit == "week" else 0))

    @classmethod
    def parse(cls, unit: Unit, label: str, zone: tzinfo | None) -> Self:
        text = {"year": f"{label}-01-01", "month": f"{label}-01"}.get(unit, label)
        if quarter := re.fullmatch(r"(\d{4})-Q([1-4])", label):
            text = f"{quarter[1]}-{int(quarter[2]) * 3:02}-01"
        try:
            moment = datetime.fromisoformat(text.removesuffix(_REPEAT))
            period = cls.around(unit, moment.replace(tzinfo=zone, fold=text.endswith(_REPEAT)))
            if period == label and period.previous.start < period.end:
                return period
        except (ValueError, OverflowError):
            pass
        raise ValueError(f'"{label}" is not one {unit}; write it like {cls.around(unit, _EXAMPLE)}')

    @property
    def end(self) -> date:
        return self._shifted(1)

    @property
    def last_day(self) -> date:
        return self.start.date() if isinstance(self.start, datetime) else self.end - timedelta(days=1)

    @property
    def previous(self) -> Self:
        return type(self)(self.unit, self._shifted(-1))

    def _shifted(self, steps: int) -> date:
        if isinstance(self.start, datetime):
            # Through UTC, because the local clock skips and repeats hours.
            return (self.start.astimezone(UTC) + timedelta(hours=steps)).astimezone(self.start.tzinfo)
        if self.unit in _MONTHS:
            year, month = divmod(self.start.year * 12 + self.start.month - 1 + steps * _MONTHS[self.unit], 12)
            return date(year, month + 1, 1)
        return self.start + timedelta(days=steps * (7 if self.unit == "week" else 1))


def periods_between(first: Period, last: Period) -> list[Period]:
    """Both, and all that lie between them. Raises `ValueError` if they are out of order or too far apart."""
    periods = [first]
    while periods[-1] != last and periods[-1].start <= last.end:
        if len(periods) == MAX_PERIODS:
            raise ValueError(f"{first}{RANGE}{last} has over {MAX_PERIODS:,} periods; check it, or split it")
        periods.append(Period(first.unit, periods[-1].end))
    if periods[-1] != last:
        raise ValueError(f"{first} is after {last}; write {last}{RANGE}{first}")
    return periods
