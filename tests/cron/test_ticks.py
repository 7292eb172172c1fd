"""Cron expressions, and the moments that they name."""

from datetime import datetime, timedelta
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

import pytest

from mcprun.job.schedule import Schedule

NEW_YORK = ZoneInfo("America/New_York")


@pytest.mark.parametrize("command", ["due", "check"])
@pytest.mark.parametrize(
    ("schedule", "words"),
    [
        ("0 0 6 * * *", "none for seconds"),
        ("daily", "has 1 field, and needs 5"),
        ("@reboot", "choose from @hourly"),
        ("０ ６ * * *", 'type it as "0 6 * * *"'),
        ("0 24 * * *", 'cannot have "24" as its hour; use 0-23'),
        ("0 9 ? * MON", '"*" in place of "?"'),
        ("0 0 30 2 *", "never comes"),
        ("0 0 */40 * 1#5", "never comes"),
        ({"cron": "@daily", "catch_up": "al"}, 'did you mean "all"?'),
    ],
)
def test_a_bad_schedule_is_named_with_its_line_and_fix(project, command, schedule, words):
    ran = project.command(command, project.job(schedule=schedule).name)
    lines = project.read("job.yaml").splitlines()
    assert ran.code == 2
    assert f"job.yaml:{len(lines)}: " in ran.err
    assert words in ran.err


@pytest.mark.parametrize(
    ("cron", "start", "shown"),
    [
        ("0 9 * * *", "2026-03-07", ["03-07 09:00 EST", "03-08 09:00 EDT", "03-09 09:00 EDT"]),
        ("30 2 * * *", "2026-03-07", ["03-07 02:30 EST", "03-08 03:00 EDT", "03-09 02:30 EDT"]),
        ("0,30 2,3 * * *", "2026-03-08", ["03-08 03:00 EDT", "03-08 03:30 EDT", "03-09 02:00 EDT"]),
        ("0 * * * *", "2026-03-08", ["03-08 01:00 EST", "03-08 03:00 EDT", "03-08 04:00 EDT"]),
        ("30 1 * * *", "2026-10-31", ["10-31 01:30 EDT", "11-01 01:30 EDT", "11-02 01:30 EST"]),
        ("0 * * * *", "2026-11-01", ["11-01 01:00 EDT", "11-01 01:00 EST", "11-01 02:00 EST"]),
    ],
)
def test_the_ticks_across_a_clock_change_are_the_same_from_whichever_minute_they_are_asked(
    cron, start, shown
):
    timetable = Schedule(cron, NEW_YORK)
    moment = datetime.fromisoformat(start).replace(tzinfo=NEW_YORK).astimezone(ZoneInfo("UTC"))
    ticks = list(islice(timetable.after(moment), 3))
    assert [timetable.show(tick)[5:] for tick in ticks] == shown
    while (moment := moment + timedelta(minutes=1)) < ticks[-1]:
        later = takewhile(lambda tick: tick <= ticks[-1], timetable.after(moment))
        assert list(later) == [tick for tick in ticks if tick > moment]
