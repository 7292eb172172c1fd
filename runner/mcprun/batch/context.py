"""What the cases of one run share."""

from dataclasses import dataclass

from mcprun.batch.budget import Budget
from mcprun.batch.equipment import Equipment
from mcprun.batch.host import Host
from mcprun.job.plan import Job
from mcprun.store.reader import Reader
from mcprun.store.recording import Recording


@dataclass(frozen=True, slots=True)
class Context:
    job: Job
    host: Host
    equipment: Equipment
    recording: Recording
    reader: Reader
    budget: Budget
    resumed: bool  # its cases may have events already

    @property
    def stopping(self) -> bool:
        return self.host.stop.asked.is_set() or self.budget.used_up is not None
