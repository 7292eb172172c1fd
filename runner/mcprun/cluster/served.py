"""The jobs that a worker serves. Each is read from the worker's own file, and its servers stay up."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from mcprun.batch.equipment import Equipment
from mcprun.cluster.terms import Terms, outline
from mcprun.events import RunError
from mcprun.job.errors import JobError
from mcprun.job.plan import Job
from mcprun.models.sources import ModelSources

Load = Callable[[Path], Job]
SITTINGS = 64  # that are remembered; one that has been forgotten costs a reading of the file

log = logging.getLogger(__name__)


class _Rig:
    """One version of a job, with its servers and models."""

    def __init__(self, job: Job, home: Path) -> None:
        self.job, self._models = job, ModelSources(show_progress=False)
        self.equipment = Equipment(job, self._models, home)
        self.sittings: dict[str, Equipment] = {}
        self.users, self.broken = 0, False
        self._cached_for = "", 0

    def serves(self, job: Job) -> bool:
        if self.broken or any(connection.failed for connection in self.equipment.connections.values()):
            return False
        return job.stored == self.job.stored and job.redactor.spellings == self.job.redactor.spellings

    def freshen(self, sitting: str, writes: int) -> None:
        """A cached result must outlast neither its run nor a write that another worker has sent."""
        if self._cached_for != (sitting, writes):
            self._cached_for = sitting, writes
            for connection in self.equipment.connections.values():
                if connection.cache:
                    connection.cache.empty()

    async def close(self) -> None:
        await self.equipment.close()
        await self._models.close()


class ServedJobs:
    def __init__(self, paths: Sequence[Path], load: Load, home: Path) -> None:
        """Raises `JobError`."""
        self._load, self.home = load, home
        self._rigs: dict[str, _Rig] = {}
        for path in {path.resolve(): path for path in paths}.values():
            job = load(path)
            if twin := self._rigs.get(job.name):
                problem = f'{twin.job.path} is called "{job.name}" too; give one of them another "name"'
                raise JobError(str(path), problem)
            self._rigs[job.name] = _Rig(job, home)
        self._locks = {name: asyncio.Lock() for name in self._rigs}
        self._retired: set[_Rig] = set()

    @property
    def jobs(self) -> list[Job]:
        return [rig.job for rig in self._rigs.values()]

    async def start(self) -> None:
        """Raises `RunError`."""
        await asyncio.gather(*(rig.equipment.start() for rig in self._rigs.values()))
        for rig in self._rigs.values():
            if rig.equipment.fault:
                raise RunError(rig.job.redactor.text(f"{rig.job.name}: {rig.equipment.fault}"))

    async def close(self) -> None:
        await asyncio.gather(*(rig.close() for rig in (*self._rigs.values(), *self._retired)))

    def redact(self, text: str) -> str:
        for rig in (*self._rigs.values(), *self._retired):
            text = rig.job.redactor.text(text)
        return text

    @asynccontextmanager
    async def equipment(self, terms: Terms, writes: int = 0) -> AsyncIterator[Equipment]:
        """Raises `RunError`. After one from within, the job's servers and models are started anew."""
        if terms.job not in self._rigs:
            fix = "start every worker of a task queue with the same jobs, or set TEMPORAL_TASK_QUEUE"
            raise RunError(f'it does not serve the job "{terms.job}", only {", ".join(self._rigs)}; {fix}')
        async with self._locks[terms.job]:
            rig = await self._rig_for(terms)
        rig.freshen(terms.sitting, writes)
        rig.users += 1
        try:
            yield rig.sittings[terms.sitting]
        except RunError:
            rig.broken = True
            raise
        finally:
            rig.users -= 1
            await self._close_unused()

    async def _rig_for(self, terms: Terms) -> _Rig:
        """The file is read again whenever a run begins or goes on, as it would be on one machine."""
        rig = self._rigs[terms.job]
        if terms.sitting in rig.sittings and not rig.broken:
            return rig
        try:
            job = await asyncio.to_thread(self._load, rig.job.path)
        except JobError as error:
            raise RunError(f"its copy of the job does not load: {error}") from None
        if differences := terms.differences(outline(job)):
            fix = "give both the same files and --model, and the same variables but for secrets"
            raise RunError(
                f"its {job.path} differs from this run's job in {', '.join(differences[:8])}; {fix}"
            )
        if not rig.serves(job):
            log.info("%s: starting its servers anew", job.name)
            self._retired.add(rig)
            await self._close_unused()
            rig = self._rigs[terms.job] = _Rig(job, self.home)
            rig.broken = True  # unless the start both ends and succeeds
            await rig.equipment.start()
            if rig.equipment.fault:
                raise rig.equipment.fault
            rig.broken = False
        if len(rig.sittings) >= SITTINGS:
            del rig.sittings[next(iter(rig.sittings))]
        rig.sittings[terms.sitting] = rig.equipment.seeing(terms.scope())
        return rig

    async def _close_unused(self) -> None:
        unused = {rig for rig in self._retired if not rig.users}
        self._retired -= unused
        await asyncio.shield(asyncio.gather(*(rig.close() for rig in unused)))
