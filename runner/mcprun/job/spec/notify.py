"""The schema of a job's `notify`."""

from typing import Any

from pydantic import Field

from mcprun.job.spec.fields import Duration, Section, Several


class NoticeSpec(Section):
    to: Several[str] = Field(
        min_length=1,
        description="An Apprise URL, or a list. `notify: URL` is short for a notice with only this key.",
    )
    when: Several[str] | None = Field(
        None,
        min_length=1,
        description="`always`; one or a list of `ok`, `failed`, `waiting`, `interrupted` and `skipped`; "
        "or a condition, such as `run.counts.error > 3`. By default, every run that is not "
        "`ok`.",
    )
    subject: str | None = Field(
        None, description="A template; by default, the job's name, the period and the status."
    )
    message: str | None = Field(
        None,
        description="A template; by default, the verdict, the command to go on, the first five cases that "
        "need attention and the report's path.",
    )
    attach: Several[str] | None = Field(
        None,
        description="Any of `report`, `outputs` and paths. By default, the report for mail and webhooks, "
        "unless the notice has its own `message`.",
    )
    cooldown: Duration | None = Field(None, description="How long a repeat for the same status is held back.")

    @classmethod
    def spell_out(cls, value: Any) -> Any:
        return {"to": value} if isinstance(value, str) else value
