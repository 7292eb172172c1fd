"""The `schedule` part of the job file's schema. `timetable_of` checks the cron expression."""

from typing import Any

from pydantic import Field

from mcprun.job.spec.fields import Section
from mcprun.job.ticks import CatchUp


class ScheduleSpec(Section):
    cron: str = Field(description='Minute, hour, day of month, month and day of week, as in "0 6 1 * *".')
    catch_up: CatchUp = Field("none", description="Which missed ticks are made up.")

    @classmethod
    def spell_out(cls, value: Any) -> Any:
        return {"cron": value} if isinstance(value, str) else value
