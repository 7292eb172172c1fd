"""The `schedule` part of the job file's schema."""

from typing import Any, Literal

from pydantic import Field, field_validator

from mcprun.job.spec.fields import Section
from mcprun.job.ticks import five_fields


class ScheduleSpec(Section):
    cron: str = Field(description='Minute, hour, day of month, month and day of week, as in "0 6 1 * *".')
    catch_up: Literal["none", "last", "all"] = Field("none", description="Which missed ticks are made up.")

    @classmethod
    def spell_out(cls, value: Any) -> Any:
        return {"cron": value} if isinstance(value, str) else value

    @field_validator("cron")
    @classmethod
    def _is_cron(cls, written: str) -> str:
        return five_fields(written)
