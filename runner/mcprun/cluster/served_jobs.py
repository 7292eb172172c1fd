"""The jobs that a worker serves. Each is read from the worker's own file, and its servers stay up."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from mcprun.cluster.job_manifest import JobManifest, job_hashes
from mcprun.engine.resources import JobResources
from mcprun.errors import JobError, LongOutageError, RunError
from mcprun.job.plan import Job
from mcprun.models.client import ModelRegistry

Load = Callable[[Path], Job]
MAX_SESSIONS = 64  # that are remembered; one that has been forgotten costs a reading of the file

log = logging.getLogger(__name__)


class _JobInstance:
    """One version of a job, with its servers and models."""

    def __init__(self, job: Job, home: Path, *, after_outage: bool = False) -> None:
        self.job, self._models = job, ModelRegistry(show_progress=False)
        self.resources = JobResources(job, self._models, home, after_outage=after_outage)
        self.sessions: dict[str, JobResources] = {}
        self.users, self.broken = 0, False
        self.met_outage = False  # one that outlasted `limits.outage`
        self._cached_for = "", 0
        self._secrets = job.redactor.searched  # as loaded, before any token is added

    def serves(self, job: Job) -> bool:
        if self.broken or any(connection.failed for connection in self.resources.connections.values()):
            return False
        return job.stored == self.job.stored and job.redactor.searched == self._secrets

    def expire_cache(self, session: str, writes: int) -> None:
        """A cached result must outlast neither its run nor a write that another worker has sent."""
        if self._cached_for != (session, writes):
            self._cached_for = session, writes
            for connection in self.resources.connections.values():
                if connection.cache:
                    connection.cache.empty()

    async def close(self) -> None:
        await self.resources.close()
        await self._models.aclose()


class ServedJobs:
    """Keeps each job's servers and models running, and restarts them when its file has changed."""

    def __init__(self, paths: Sequence[Path], load: Load, home: Path) -> None:
        self._load, self.home = load, home
        self._instances: dict[str, _JobInstance] = {}
        for path in {path.resolve(): path for path in paths}.values():
            job = load(path)
            if other := self._instances.get(job.name):
                problem = f'{other.job.path} is called "{job.name}" too; give one of them another "name"'
                raise JobError(str(path), problem)
            self._instances[job.name] = _JobInstance(job, home)
        self._locks = {name: asyncio.Lock() for name in self._instances}
        self._retired: set[_JobInstance] = set()

    @property
    def jobs(self) -> list[Job]:
        return [instance.job for instance in self._instances.values()]

    async def start(self) -> None:
        await asyncio.gather(*(instance.resources.start() for instance in self._instances.values()))
        for instance in self._instances.values():
            if instance.resources.error:
                raise RunError(instance.job.redactor.text(f"{instance.job.name}: {instance.resources.error}"))

    async def close(self) -> None:
        await asyncio.gather(*(instance.close() for instance in (*self._instances.values(), *self._retired)))

    def redact(self, text: str) -> str:
        for instance in (*self._instances.values(), *self._retired):
            text = instance.job.redactor.text(text)
        return text

    @asynccontextmanager
    async def resources(self, manifest: JobManifest, writes: int) -> AsyncIterator[JobResources]:
        """The job's servers and models for one run. A `RunError` from within gets them restarted."""
        if manifest.job not in self._instances:
            fix = "start every worker of a task queue with the same jobs, or set TEMPORAL_TASK_QUEUE"
            raise RunError(
                f'it does not serve the job "{manifest.job}", only {", ".join(self._instances)}; {fix}'
            )
        async with self._locks[manifest.job]:
            instance = await self._instance_for(manifest)
        instance.expire_cache(manifest.session, writes)
        instance.users += 1
        try:
            yield instance.sessions[manifest.session]
        except RunError as error:
            instance.broken = True
            instance.met_outage |= isinstance(error, LongOutageError)
            raise
        finally:
            instance.users -= 1
            await self._close_unused()

    async def _instance_for(self, manifest: JobManifest) -> _JobInstance:
        """The file is read again whenever a run begins or goes on, as it would be on one machine."""
        instance = self._instances[manifest.job]
        if manifest.session in instance.sessions and not instance.broken:
            return instance
        instance.job.redactor.own.add_hashes(manifest.secret_hashes, manifest.job)
        try:
            job = await asyncio.to_thread(self._load, instance.job.path)
        except JobError as error:
            raise RunError(f"its copy of the job does not load: {error}") from None
        if differences := manifest.differences(job_hashes(job)):
            fix = "give both the same files and --model, and the same variables but for secrets"
            raise RunError(
                f"its {job.path} differs from this run's job in {', '.join(differences[:8])}; {fix}"
            )
        if not instance.serves(job):
            log.info("%s: restarting its servers", job.name)
            self._retired.add(instance)
            await self._close_unused()
            after_outage = instance.met_outage and job.stored == instance.job.stored
            instance = self._instances[manifest.job] = _JobInstance(job, self.home, after_outage=after_outage)
            job.redactor.own.add_hashes(manifest.secret_hashes, manifest.job)
            instance.broken = True  # unless the start both ends and succeeds
            await instance.resources.start()
            if instance.resources.error:
                instance.met_outage = isinstance(instance.resources.error, LongOutageError)
                raise instance.resources.error
            instance.broken = False
        if len(instance.sessions) >= MAX_SESSIONS:
            del instance.sessions[next(iter(instance.sessions))]
        for_run = replace(instance.job, scope=manifest.scope())
        instance.sessions[manifest.session] = instance.resources.shared_with(for_run)
        return instance

    async def _close_unused(self) -> None:
        unused = {instance for instance in self._retired if not instance.users}
        self._retired -= unused
        await asyncio.shield(asyncio.gather(*(instance.close() for instance in unused)))
