from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from mcprun.job.periods import Period

NEW_YORK = ZoneInfo("America/New_York")


@pytest.mark.parametrize(
    ("unit", "facts"),
    [
        ("day", "2027-01-01 2027-01-01 2027-01-02 2027-01-01 2026-12-31"),
        ("week", "2026-W52 2026-12-21 2026-12-28 2026-12-27 2026-W51"),
        ("month", "2026-12 2026-12-01 2027-01-01 2026-12-31 2026-11"),
        ("quarter", "2026-Q4 2026-10-01 2027-01-01 2026-12-31 2026-Q3"),
        ("year", "2026 2026-01-01 2027-01-01 2026-12-31 2025"),
    ],
)
def test_the_last_complete_period(unit, facts):
    period = Period.around(unit, datetime(2027, 1, 2, 6, tzinfo=NEW_YORK)).previous
    assert f"{period} {period.start} {period.end} {period.last_day} {period.previous}" == facts
    assert Period.parse(unit, str(period), NEW_YORK) == period


@pytest.mark.parametrize(
    ("utc", "label"),
    [
        ("2026-03-08T07:30Z", "2026-03-08T01"),
        ("2026-11-01T06:30Z", "2026-11-01T01"),
        ("2026-11-01T07:30Z", "2026-11-01T01b"),
    ],
)
def test_an_hour_lasts_an_hour_when_the_clocks_change(utc, label):
    period = Period.around("hour", datetime.fromisoformat(utc).astimezone(NEW_YORK)).previous
    assert str(period) == label
    assert period.end.astimezone(UTC) - period.start.astimezone(UTC) == timedelta(hours=1)


@pytest.mark.parametrize(
    ("unit", "label"), [("month", "2026-1"), ("month", "2026-Q1"), ("week", "2026-03-05")]
)
def test_a_label_of_another_shape_is_refused(unit, label):
    with pytest.raises(ValueError, match="write it like"):
        Period.parse(unit, label, NEW_YORK)


def test_templates_see_the_period_and_the_zone(project, model):
    prompt = "{{ period }} {{ period.last_day }} {{ period.previous }} {{ now.strftime('%z') }}"
    project.run({"prompt": prompt}, "--period", "2024-02", period="month", timezone="Asia/Shanghai")
    assert model.prompts == ["2024-02 2024-02-29 2024-01 +0800"]
