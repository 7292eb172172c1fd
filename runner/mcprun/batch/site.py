"""Where a run's cases meet their model and servers: in this process, unless the host knows another place."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Protocol

from mcprun.batch.attempt import Assignment, Attempt, Attempted
from mcprun.batch.equipment import Equipment
from mcprun.events import RunError
from mcprun.store.rows import StoredServer

if TYPE_CHECKING:
    from mcprun.batch.case import CaseRun
    from mcprun.batch.context import Context


class Site(Protocol):
    @property
    def fault(self) -> RunError | None:
        """What did not come up. Each attempt then raises this."""

    async def start(self, context: "Context") -> Iterable[str]:
        """Returns what to say before the first case. Raises `RunError` where none is to be attempted."""

    async def catch_up(self, case: "CaseRun") -> None:
        """Record whatever steps the case took after the process that had handed it over was killed."""

    async def attempt(self, case: "CaseRun", assignment: Assignment) -> Attempted | None:
        """None if it was cut short, and the case is to go on from its last event."""

    async def close(self) -> Iterable[StoredServer]: ...


class Here:
    def __init__(self, equipment: Equipment) -> None:
        self._equipment = equipment

    @property
    def fault(self) -> RunError | None:
        return self._equipment.fault

    async def start(self, context: "Context") -> Iterable[str]:
        await self._equipment.start()
        return [*self._equipment.holds(), *self._equipment.notes()]

    async def catch_up(self, case: "CaseRun") -> None:
        """Steps that were taken elsewhere are out of reach. Any write among them has its intent stored."""

    async def attempt(self, case: "CaseRun", assignment: Assignment) -> Attempted:
        return await Attempt(self._equipment, assignment, case).run(self._equipment.kit(case.task))

    async def close(self) -> Iterable[StoredServer]:
        await self._equipment.close()
        return self._equipment.servers()
