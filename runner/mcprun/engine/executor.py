"""Executing a case against its model and servers: its prompts, the agent loop, and then its checks."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

from mcprun.agent.consent import check_redone
from mcprun.agent.context import CaseContext
from mcprun.agent.failures import FailedCalls
from mcprun.agent.loop import STOPPED, AgentLoop, LoopConfig
from mcprun.agent.sandboxes import restore_sandboxes
from mcprun.checks.calls import calls_for_templates, is_expected_failure
from mcprun.checks.expectations import check_expectations
from mcprun.checks.judge import judge_answer
from mcprun.checks.verdict import case_verdict
from mcprun.checks.verify import verify
from mcprun.engine.prompts import PromptBuilder, scripted_call, turn_hashes
from mcprun.engine.resources import JobResources
from mcprun.errors import CaseError, JobError, LongOutageError, OutageError, RunError
from mcprun.events import CaseEnded, CheckReport, CheckResult
from mcprun.job.plan import Case, Task
from mcprun.job.spec.expect import Expect
from mcprun.parsing.values import to_json
from mcprun.store.recorder import text_hash
from mcprun.store.records import StoredServer
from mcprun.templating.template import Scope
from mcprun.tools.results import WaitStoppedError
from mcprun.tools.toolbox import Toolbox
from mcprun.tools.waiter import Waiter


@dataclass(frozen=True, slots=True)
class CaseInput:
    """All that an executor needs to know about a case, besides its events."""

    case: Case
    results: Scope = field(default_factory=dict)  # of the tasks that it reads
    needs: tuple[str, ...] = ()  # those tasks, and the ones that gave its row
    unsourced: tuple[str, ...] = ()  # the figures that those bring in, and that had no source there
    system: str | None = None  # the system prompt that a resumed case began with
    tools: str | None = None  # and the list of tools that it has been offered
    fingerprint_only: bool = False  # say what the model would be given, and ask it nothing


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """What a case would give its model, to compare with what an earlier run's case gave it."""

    prompts: tuple[str, ...]  # a hash for each turn
    own_system: str  # the job's part of `system`, without the servers' instructions
    system: str
    tools: str  # a hash


@dataclass(frozen=True, slots=True)
class CaseResult:
    """How a case ended, and the value of its answer."""

    ending: CaseEnded
    output: str | None = None  # JSON
    system: str = ""
    fingerprint: Fingerprint | None = None

    @classmethod
    def of_error(cls, error: Exception) -> "CaseResult":
        if isinstance(error, WaitStoppedError):
            return cls(STOPPED)
        if isinstance(error, LongOutageError):
            return cls(CaseEnded("pending", str(error), outage=True))
        if isinstance(error, CaseError | JobError):
            return cls(CaseEnded("error", str(error), outage=isinstance(error, OutageError)))
        return cls(CaseEnded("error", f"mcp-run failed unexpectedly: {error!r}"))


class Executor(Protocol):
    """Executes a run's cases, in this process or on other machines."""

    @property
    def error(self) -> RunError | None:
        """Why the servers or the model did not start. `execute` then raises this."""

    async def start(self) -> Iterable[str]:
        """Returns notes for the user. Raises `RunError` where no case is to be tried."""

    async def catch_up(self, case: CaseContext) -> None:
        """Record the steps that a case took on another machine after this process was killed."""

    async def execute(self, case: CaseContext, given: CaseInput) -> CaseResult | None:
        """Go on from the case's last event. Returns None if that was cut short and is to be done again."""

    async def close(self) -> Iterable[StoredServer]: ...


class LocalExecutor:
    """Executes cases in this process. A Temporal worker has one too, with `untrusted` rows and `vars`."""

    def __init__(self, resources: JobResources, *, untrusted: bool = False) -> None:
        self._resources, self._job, self._untrusted = resources, resources.job, untrusted

    @property
    def error(self) -> RunError | None:
        return self._resources.error

    async def start(self) -> Iterable[str]:
        await self._resources.start()
        return self._resources.notes()

    async def close(self) -> Iterable[StoredServer]:
        await self._resources.close()
        return self._resources.servers()

    async def catch_up(self, case: CaseContext) -> None:
        """Steps that were taken elsewhere are out of reach. Any write among them has its intent stored."""

    async def execute(self, case: CaseContext, given: CaseInput) -> CaseResult:
        """Raises `CaseError` or `JobError`."""
        task, scope = self._job.tasks[given.case.task], self._job.scope_for(given.case, given.results)
        resources, output = (
            self._resources.for_case(task, given.case, scope, is_new=not case.state.begun),
            None,
        )
        expect = task.expect.render(scope) if task.expect else None
        for_rules = {"calls": lambda: calls_for_templates(case.state.results)}
        if given.case.row_json is not None:
            for_rules["row"] = lambda: scope["row"]
        async with resources.toolbox.for_case(Waiter(case, task.limits.outage), for_rules) as toolbox:
            try:
                async with case.clock.running():
                    config = await self._loop_config(task, scope, expect, toolbox, case, given)
            except TimeoutError:
                return CaseResult(case.clock.timed_out("its prompts and attachments"))
            if given.fingerprint_only:
                own, tools = self._own_system(task, scope), text_hash(toolbox.listing)
                fingerprint = Fingerprint(turn_hashes(config.prompts), own, config.system, tools)
                return CaseResult(CaseEnded("ok"), fingerprint=fingerprint)
            if toolbox.case_dirs:
                await restore_sandboxes(toolbox, task.limits, case)
            loop = AgentLoop(config, resources.model, toolbox.offering(given.tools), case)
            ending = await loop.run()
            verified = await self._verify(task, expect, toolbox) if ending.status == "ok" else []
        if ending.status == "ok":
            ending = check_redone(case) or ending
        if ending.status != "ok":
            return CaseResult(ending)
        if task.output_schema:
            scope["output"] = self._job.redactor.data(task.output_schema.read(case.state.answer or ""))
            output = to_json(scope["output"])
        ending = await self._check(task, scope, expect, config, case, loop.failed_calls(), verified)
        return CaseResult(ending, output, config.system)

    async def _loop_config(
        self,
        task: Task,
        scope: Scope,
        expect: Expect | None,
        toolbox: Toolbox,
        case: CaseContext,
        given: CaseInput,
    ) -> LoopConfig:
        redactor, connections = self._job.redactor, self._resources.connections | toolbox.connections
        builder = PromptBuilder(
            task,
            redactor,
            connections,
            self._resources.home,
            untrusted=self._untrusted,
            waiter=toolbox.waiter,
        )
        prompts = await builder.build(scope, case.state.events)
        if prompts:
            prompts[0][0] = replace(prompts[0][0], unsourced=given.unsourced)
        if (system := given.system) is None:
            system = "\n\n".join(filter(None, (self._own_system(task, scope), toolbox.instructions)))
        expected = expect.calls if expect else []
        return LoopConfig(
            system,
            prompts,
            task.limits,
            allow_empty=task.spec.allow_empty,
            allow_truncated=task.spec.allow_truncated,
            choice_only=task.spec.choice_only,
            output_schema=task.output_schema,
            needs=given.needs,
            is_accepted=lambda result: task.spec.allow_tool_errors or is_expected_failure(result, expected),
            expects_no_call=any(wanted.is_no_call for wanted in expected),
            script=[partial(scripted_call, call, scope, redactor) for call in task.calls],
        )

    def _own_system(self, task: Task, scope: Scope) -> str:
        return self._job.redactor.own.text(task.system.text(scope))

    async def _verify(self, task: Task, expect: Expect | None, toolbox: Toolbox) -> list[CheckResult]:
        if not (expect and expect.verify):
            return []
        await toolbox.stop_instances()
        job, (folder,) = self._job, toolbox.case_dirs.values()
        return [await verify(expect.verify, folder, job.path.parent, task.limits.tool_time, job.redactor)]

    async def _check(
        self,
        task: Task,
        scope: Scope,
        expect: Expect | None,
        config: LoopConfig,
        case: CaseContext,
        failed: FailedCalls,
        verified: list[CheckResult],
    ) -> CaseEnded:
        redact, checks, no_verdict = self._job.redactor.text, [], None
        if expect and task.expect:
            checks = check_expectations(
                expect,
                task.expect.conditions,
                scope,
                config.system,
                case.state,
                choice_only=config.choice_only,
            )
            checks += verified
            rubrics = [redact(rubric) for rubric in expect.judge if rubric]
            judge = self._resources.for_task(task).judge
            judged = await judge_answer(rubrics, config, judge, case) if judge else []
            if isinstance(judged, CaseEnded):
                no_verdict = judged
            else:
                checks += judged
        if checks:
            case.record(CheckReport(tuple(replace(one, detail=redact(one.detail)) for one in checks)))
        ending = case_verdict(failed, checks)
        if no_verdict:
            return replace(no_verdict, reason="; ".join(filter(None, (ending.reason, no_verdict.reason))))
        return ending
