"""What a task takes from the tasks that it needs: their results, and their figures that had no source."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from mcprun.agent.state import CaseState
from mcprun.checks import grounding
from mcprun.engine.context import RunContext
from mcprun.errors import JobError
from mcprun.job.cases import rows_from
from mcprun.job.plan import Case, Task
from mcprun.parsing.values import from_json
from mcprun.rows import as_row
from mcprun.templating.template import Scope
from mcprun.views.task_results import Rewrite, task_results


class Upstream:
    """The results that one task reads, which must be on disk by now.

    A figure that one model made up must not count as sourced in the next task, merely because the prompt
    holds it. So the prompt is rendered again with such figures masked, and the two are compared.
    """

    def __init__(self, context: RunContext, task: Task) -> None:
        self._context, self._job, self._task = context, context.job, task
        self._prompts_use_results = any(template.uses("tasks") for template in task.prompt_templates())
        self.results = self._read()

    def rows(self) -> list[object]:
        return rows_from(self._task, {**self._job.scope, "tasks": self.results})

    def unsourced_figures(self, case: Case) -> tuple[str, ...]:
        """The figures in this case's prompts that another task gave without a source."""
        if not (self._prompts_use_results or self._task.rows_from):
            return ()
        scope = self._job.scope_for(case, self.results)
        row = as_row(self._masked_rows.get(case.key)) if self._task.rows_from else scope["row"]
        try:
            masked = self._prompt_text({**scope, "tasks": self._masked_results, "row": row})
        except JobError:  # the templates compute with such a figure, so none of theirs can be trusted
            masked = ""
        return grounding.figures_added(self._job.redactor.text(self._prompt_text(scope)), masked)

    def _prompt_text(self, scope: Scope) -> str:
        return "\n".join(template.text(scope) for template in self._task.prompt_templates())

    def _read(self, rewrite: Rewrite | None = None) -> Scope:
        context, task = self._context, self._task
        tasks = self._job.read_by(task.templates(), task.upstream)
        return task_results(
            context.reader, context.recorder.id, tasks, task.spec.partial, context.trial, rewrite
        )

    @cached_property
    def _masked_results(self) -> Scope:
        return self._read(self._mask)

    @cached_property
    def _masked_rows(self) -> dict[str | None, object]:
        """By key. It is empty where an unsourced figure chose the rows, so that none of theirs is trusted."""
        keys = [case.key for case in self._context.cases(self._task.id)]
        with suppress(JobError):
            rows, masked = (
                self.rows(),
                rows_from(self._task, {**self._job.scope, "tasks": self._masked_results}),
            )
            if len(masked) == len(rows) and len(keys) == len(rows[: self._job.overrides.limit]):
                return dict(zip(keys, masked, strict=False))
        return {}

    def _mask(self, case: str, written: Any) -> Any:
        """What the model wrote in that case, with a harmless figure in place of each that has no source."""
        if not grounding.figures(text := str(written)):
            return written
        if isinstance(written, dict):
            return {name: self._mask(case, value) for name, value in written.items()}
        if isinstance(written, list):
            return [self._mask(case, item) for item in written]
        reader = self._context.reader
        state = CaseState.of(reader.events(self._context.recorder.id, case))
        if state.reused:
            masked = grounding.mask_figures(text, state.reused.unsourced)
        else:
            system = reader.text(state.started.system) if state.started else ""
            masked = grounding.mask_figures(text, grounding.unsourced(text, state, system))
        return masked if isinstance(written, str) else from_json(masked)
