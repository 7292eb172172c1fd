"""What a task takes from the tasks that it needs: their results, and their figures that had no source."""

import re
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Any

from mcprun.agent.state import CaseState
from mcprun.checks import grounding
from mcprun.engine.context import RunContext
from mcprun.errors import JobError
from mcprun.job.cases import rows_from
from mcprun.job.plan import Case, Task
from mcprun.parsing.values import from_json, json_items, map_leaves
from mcprun.rows import as_row
from mcprun.store.reader import Reader
from mcprun.store.records import StoredCase
from mcprun.templating.template import Scope, Template
from mcprun.views.task_results import Rewrite, case_as_row, own_case, task_results

_PLAIN_RESULT = re.compile(r"""\s*\{\{\s*tasks(?:\.|\[["'])([\w-]+)(?:["']\])?\.(data|cases)\s*\}\}\s*""")
_MODEL_WRITTEN = frozenset({"answer", "output", "calls"})  # of a call, the arguments
_RESULTS = _MODEL_WRITTEN | {"data", "files", "status", "key", "row"}


def _with_text(leaf: Any, text: str) -> Any:
    """The value of this leaf's type that has this text."""
    if text == str(leaf):
        return leaf
    return text if isinstance(leaf, str) else from_json(text)


class FigureMasker:
    """Puts a harmless figure in place of each that a case's model wrote with no source. A run has one."""

    def __init__(self, reader: Reader, run: str) -> None:
        self._reader, self._run = reader, run
        self._sources = lru_cache(1)(self._read_sources)
        self._masked: dict[tuple[str, str, bool], str] = {}

    def mask(self, case: StoredCase, written: Any) -> Any:
        """Mask what a model wrote. Text is weighed as an answer is; a nested value has no context."""
        whole = not isinstance(written, dict | list)
        # Many tasks may read one that has no rows. To keep what all rows wrote would keep the whole run.
        return map_leaves(partial(self._mask_leaf, case.id, {} if case.key else self._masked, whole), written)

    def _mask_leaf(self, case: str, known: dict[tuple[str, str, bool], str], whole: bool, leaf: Any) -> Any:
        if (key := (case, text := str(leaf), whole)) not in known:
            known[key] = self._mask_text(case, text, whole) if grounding.figures(text) else text
        return _with_text(leaf, known[key])

    def _mask_text(self, case: str, text: str, whole: bool) -> str:
        state, sources = self._sources(case)
        if state.reused:
            return grounding.mask_figures(text, state.reused.unsourced)
        traced = sources.trace(text, weigh=whole, links=False)
        unsourced = [one.written(text) for one in traced if not one.source]
        return grounding.mask_figures(text, unsourced) if unsourced else text

    def _read_sources(self, case: str) -> tuple[CaseState, grounding.SourceIndex]:
        state = CaseState.of(self._reader.events(self._run, case))
        system = self._reader.text(state.started.system) if state.started else ""
        return state, grounding.SourceIndex(state, system)


def _input_templates(task: Task) -> list[Template]:
    """Those through which figures enter a case: its prompts, or with none, the arguments of its calls."""
    arguments = (one for call in task.calls for one in call.templates if not one.uses("calls"))
    return list(task.prompt_templates() if task.prompts else arguments)


class Upstream:
    """The results that one task reads, which must be on disk by now.

    A figure that one model made up must not count as sourced in the next task, merely because the prompt
    holds it. So where there are such figures, the prompt is rendered again with them masked, and the two are
    compared. The report cannot do that later, since it has no templates.
    """

    def __init__(self, context: RunContext, task: Task, masker: FigureMasker | None = None) -> None:
        self._context, self._job, self._task = context, context.job, task
        self._masker = masker or FigureMasker(context.reader, context.recorder.id)
        self._has_masked = False
        self._of_needed_tasks: dict[str, Upstream] = {}
        read = self._job.read_by(task.templates(), task.upstream)
        self.needs = tuple(read)
        in_rows = self._written_by_models(filter(None, [task.rows_from]))
        self._rows_may_be_made_up = bool(in_rows)
        self._inputs = _input_templates(task)
        self._may_be_made_up = in_rows | self._written_by_models(self._inputs)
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
        return self._unsourced_inputs(case) if self._task.prompts else ()

    def _unsourced_inputs(self, case: Case) -> tuple[str, ...]:
        if not self._may_be_made_up:
            return ()
        row = as_row(self._masked_rows.get(case.key)) if self._rows_may_be_made_up else case.row
        results = self._with_own_cases(self._masked_results, case, self._mask)
        if not (self._has_masked or any(name == "calls" for _, name in self._may_be_made_up)):
            return ()
        try:  # calls are masked only as a template reads them
            masked = self._input_parts({**self._job.scope, "tasks": results, "row": row})
        except JobError:  # the templates compute with such a figure, so none of theirs can be trusted
            masked = []
        if not self._has_masked:
            return ()
        real = self._input_parts(self._job.scope_for(case, self.results(case)))
        return () if real == masked else grounding.figures_added(map(self._job.redactor.text, real), masked)

    def _written_by_models(self, templates: Iterable[Template]) -> set[tuple[str, str]]:
        """The results that these templates may read and that a model wrote, as a task's id and a name."""
        found = set()
        for name in (name for template in templates for name in template.mentions if name[0] == "tasks"):
            read = name[3:4] if name[2:3] in (("case",), ("cases",)) else name[2:3]
            # What is not one of a case's results may lead to any of them, as `cases` does.
            results = {read[0]} if read and read[0] in _RESULTS else _RESULTS
            for task in (self._job.tasks[id] for id in self.needs if name[1:2] in ((id,), ())):
                found |= {(task.id, result) for result in results & self._may_be_written(task)}
        return found

    def _may_be_written(self, task: Task) -> frozenset[str]:
        """Which of a task's results may be a model's. Its rows and arguments may, through other tasks."""

        def passes_on(templates: Iterable[Template]) -> bool:
            return any(
                one.prompts or one.upstream for one in self._job.read_by(templates, task.upstream).values()
            )

        written = _MODEL_WRITTEN if task.prompts else frozenset()
        if task.rows_from and passes_on([task.rows_from]):
            return written | {"row", "calls"}
        return written | {"calls"} if passes_on(_input_templates(task)) else written

    def _input_parts(self, scope: Scope) -> list[str]:
        return [part for template in self._inputs for part in (*template.parts(scope), "\n")]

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
        """The rows by key, with their unsourced figures masked. Empty where such a figure chose them."""
        keys = [case.key for case in self._context.cases(self._task.id)]
        with suppress(JobError):
            rows, masked = self._rendered_rows(), self._rendered_rows(self._mask)
            if len(masked) == len(rows) and len(keys) == len(rows[: self._job.overrides.limit]):
                return dict(zip(keys, masked, strict=False))
        return {}

    def _mask(self, case: StoredCase, name: str, written: Any) -> Any:
        if (case.task, name) not in self._may_be_made_up:
            return written
        if name == "row":
            masked = self._of_task(case.task)._mask_own_row(case.key, written)
        elif self._job.tasks[case.task].prompts:
            masked = self._masker.mask(case, written)
        else:
            masked = self._of_task(case.task)._mask_own_arguments(case.case, written)
        self._has_masked |= masked != written
        return masked

    def _of_task(self, id: str) -> "Upstream":
        """What a needed task has itself taken from others."""
        if id not in self._of_needed_tasks:
            theirs = self._of_needed_tasks[id] = Upstream(self._context, self._job.tasks[id], self._masker)
            theirs._of_needed_tasks = self._of_needed_tasks  # so a task that many need is read once
        return self._of_needed_tasks[id]

    def _mask_own_row(self, key: str | None, row: Any) -> Any:
        if not self._rows_may_be_made_up:
            return row
        masked = self._masked_rows.get(key)  # which also finds out whether anything is masked
        return as_row(masked) if self._has_masked else row

    def _mask_own_arguments(self, case: Case, arguments: Any) -> Any:
        if not (figures := self._unsourced_inputs(case)):
            return arguments
        return map_leaves(
            lambda leaf: _with_text(leaf, grounding.mask_figures(str(leaf), figures)), arguments
        )
