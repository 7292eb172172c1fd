"""The schema of a job's `notify`."""

from typing import Any

from pydantic import Field

from mcprun.job.spec.fields import Duration, Section, Several


class NoticeSpec(Section):
    to: Several[str] = Field(min_length=1, description="Apprise URLs, such as mailtos://… or slack://….")
    when: Several[str] | None = Field(
        None,
        min_length=1,
        description="always, statuses of a run, or a condition (every run that is not ok).",
    )
    subject: str | None = Field(None, description="A template (the job's name and the run's status).")
    message: str | None = Field(None, description="A template (what went wrong, and how to go on).")
    attach: Several[str] | None = Field(
        None, description="report, outputs or paths (the report, for mail and webhooks)."
    )
    cooldown: Duration | None = Field(None, description="How long a repeat for the same status is held back.")

    @classmethod
    def spell_out(cls, value: Any) -> Any:
        return {"to": value} if isinstance(value, str) else value
