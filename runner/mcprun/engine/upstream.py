"""What a task takes from the tasks that it needs: their results, and their figures that had no source."""

import re
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from mcprun.agent.state import CaseState
from mcprun.checks import grounding
from mcprun.engine.context import RunContext
from mcprun.errors import JobError
from mcprun.job.cases import rows_from
from mcprun.job.plan import Case, Task
from mcprun.parsing.values import from_json, json_items
from mcprun.rows import as_row
from mcprun.templating.template import Scope, Template
from mcprun.views.task_results import Rewrite, case_as_row, own_case, task_results

_PLAIN_RESULT = re.compile(r"""\s*\{\{\s*tasks(?:\.|\[["'])([\w-]+)(?:["']\])?\.(data|cases)\s*\}\}\s*""")


class Upstream:
    """The results that one task reads, which must be on disk by now.

    A figure that one model made up must not count as sourced in the next task, merely because the prompt
    holds it. So the prompt is rendered again with such figures masked, and the two are compared.
    """

    def __init__(self, context: RunContext, task: Task) -> None:
        self._context, self._job, self._task = context, context.job, task
        read = self._job.read_by(task.templates(), task.upstream)
        self.needs = tuple(read)
        self._rows_may_be_made_up = self._reads_a_model(filter(None, [task.rows_from]))
        self._may_be_made_up = self._rows_may_be_made_up or self._reads_a_model(task.prompt_templates())
        per_case = [one for one in task.templates() if one is not task.rows_from]
        names = {name[1:3] for template in per_case for name in template.mentions if name[0] == "tasks"}
        self._by_row = [one for id, one in read.items() if (id, "case") in names]
        wholly_read = {name[:1] for name in names if name[1:] != ("case",)}
        self._whole = {id: one for id, one in read.items() if wholly_read & {(id,), ()}}

    def results(self, case: Case) -> Scope:
        """What this case's templates see as `tasks`."""
        return self._with_own_cases(self._results, case)

    def rows(self) -> Iterable[object]:
        """The task's rows. Where they are simply a call's data, they are streamed, as a file's would be."""
        if name := self._plain_source("data"):
            context = self._context
            source = next(context.cases(name))
            last = CaseState.of(context.reader.events(context.recorder.id, source.id)).last_scripted_result
            with suppress(ValueError, RecursionError):  # the template then says what is wrong
                if source.status == "ok" and last and not last.failed:
                    text = last.data or last.text
                    deque(json_items(text), maxlen=0)
                    return json_items(text)
        return self._rendered_rows()

    def _rendered_rows(self, rewrite: Rewrite | None = None) -> list[object]:
        assert self._task.rows_from
        sources = self._job.read_by([self._task.rows_from], self._task.upstream)
        results = self._read(sources, rewrite)
        if (name := self._plain_source("cases")) and isinstance(cases := results[name]["cases"], list):
            results = {name: {"cases": [case for case in cases if case.usable]}}
        rows = rows_from(self._task, {**self._job.scope, "tasks": results})
        return [case_as_row(row, self._task) for row in rows]

    def _plain_source(self, result: str) -> str | None:
        """The task whose `data` or `cases` are the rows, where no filter is applied to them."""
        found = self._task.rows_from and _PLAIN_RESULT.fullmatch(self._task.rows_from.source)
        return found[1] if found and found[2] == result else None

    def unsourced_figures(self, case: Case) -> tuple[str, ...]:
        """The figures in this case's prompts that another task gave without a source."""
        if not (self._task.prompts and self._may_be_made_up):
            return ()
        scope = self._job.scope_for(case, self.results(case))
        row = as_row(self._masked_rows.get(case.key)) if self._rows_may_be_made_up else scope["row"]
        try:
            results = self._with_own_cases(self._masked_results, case, self._mask)
            masked = self._prompt_text({**scope, "tasks": results, "row": row})
        except JobError:  # the templates compute with such a figure, so none of theirs can be trusted
            masked = ""
        return grounding.figures_added(self._job.redactor.text(self._prompt_text(scope)), masked)

    def _reads_a_model(self, templates: Iterable[Template]) -> bool:
        return any(task.prompts for task in self._job.read_by(templates, self._task.upstream).values())

    def _prompt_text(self, scope: Scope) -> str:
        return "\n".join(template.text(scope) for template in self._task.prompt_templates())

    def _read(self, tasks: dict[str, Task], rewrite: Rewrite | None = None) -> Scope:
        context, partial = self._context, self._task.spec.partial
        return task_results(context.reader, context.recorder.id, tasks, partial, context.trial, rewrite)

    def _with_own_cases(self, results: Scope, case: Case, rewrite: Rewrite | None = None) -> Scope:
        reader, run, keyed = self._context.reader, self._context.recorder.id, bool(self._task.key)
        case = replace(case, variant=self._context.trial.variant, repeat=self._context.trial.repeat)
        own = {task.id: {"case": own_case(reader, run, task, case, keyed, rewrite)} for task in self._by_row}
        return (
            {**results, **{id: results.get(id, {}) | found for id, found in own.items()}} if own else results
        )

    @cached_property
    def _results(self) -> Scope:
        return self._read(self._whole)

    @cached_property
    def _masked_results(self) -> Scope:
        return self._read(self._whole, self._mask)

    @cached_property
    def _masked_rows(self) -> dict[str | None, object]:
        """By key. It is empty where an unsourced figure chose the rows, so that none of theirs is trusted."""
        keys = [case.key for case in self._context.cases(self._task.id)]
        with suppress(JobError):
            rows, masked = self._rendered_rows(), self._rendered_rows(self._mask)
            if len(masked) == len(rows) and len(keys) == len(rows[: self._job.overrides.limit]):
                return dict(zip(keys, masked, strict=False))
        return {}

    def _mask(self, case: str, written: Any, whole: bool = True) -> Any:
        """What the model wrote in that case, with a harmless figure in place of each that has no source."""
        if not grounding.figures(text := str(written)):
            return written
        if isinstance(written, dict):
            return {name: self._mask(case, value, whole=False) for name, value in written.items()}
        if isinstance(written, list):
            return [self._mask(case, item, whole=False) for item in written]
        reader = self._context.reader
        state = CaseState.of(reader.events(self._context.recorder.id, case))
        if state.reused:
            masked = grounding.mask_figures(text, state.reused.unsourced)
        else:
            system = reader.text(state.started.system) if state.started else ""
            masked = grounding.mask_figures(text, grounding.unsourced(text, state, system, weigh=whole))
        return masked if isinstance(written, str) else from_json(masked)
