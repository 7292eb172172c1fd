"""Compiling one task."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from mcprun.job.answers import Shape
from mcprun.job.errors import JobError, Place
from mcprun.job.expectations import ExpectTemplate
from mcprun.job.models import compile_model
from mcprun.job.names import ABOUT_THE_CASE, Names
from mcprun.job.plan import Task
from mcprun.job.prompts import compile_attachment, compile_prompt
from mcprun.job.spec.job import JobSpec
from mcprun.job.templating.templates import Condition, Template
from mcprun.job.yamlfile import Document


def compile_task(job: JobSpec, number: int, upstream: set[str], document: Document, folder: Path) -> Task:
    spec, written = job.tasks[number], document.value["tasks"][number]
    place = partial(document.place, "tasks", number)
    servers = tuple(dict.fromkeys(job.servers if spec.servers is None else spec.servers))
    rows_from = spec.each and spec.each.source
    system = (job.system, document.place) if spec.system is None else (spec.system, place)
    return Task(
        spec=spec,
        place=place(),
        upstream=frozenset(upstream),
        model=compile_model(
            spec.model or job.model, folder, (place if spec.model else document.place)("model")
        ),
        servers=servers,
        limits=spec.limits.over(job.limits) if spec.limits else job.limits,
        prompts=tuple(
            compile_prompt(prompt, job.servers, _item(place, written, "prompt", n))
            for n, prompt in enumerate(spec.prompt)
        ),
        attachments=tuple(
            compile_attachment(attachment, servers, job.servers, folder, place("attach", n))
            for n, attachment in enumerate(spec.attach)
        ),
        system=Template(system[0], system[1]("system", "text")),
        rows_from=Template.of_expression(rows_from, place("each", "from")) if rows_from else None,
        key=None if spec.key is None else Template(spec.key, place("key", "text")),
        when=None if spec.when is None else Condition(spec.when, place("when", "text")),
        shape=None if spec.output is None else Shape(spec.output, place("output")),
        expect=ExpectTemplate(written["expect"], spec.expect.that, partial(place, "expect"))
        if spec.expect
        else None,
    )


def check_names(task: Task, names: Names) -> None:
    if task.key and task.key.uses("tasks"):
        raise JobError(task.key.place, 'a key names a row, so build it from "row"')
    for template in task.templates():
        also = ["row"] if task.spec.each and template is not task.rows_from else []
        if task.expect and template in task.expect.conditions:
            also += [*ABOUT_THE_CASE, *(["output"] if task.shape else [])]
        names.check(template, task.upstream, also)


def _item(
    place: Callable[..., Place], written: dict[str, Any], key: str, number: int
) -> Callable[..., Place]:
    """The place of an item in a list, which may have been written as that item alone."""
    return partial(place, key, number) if isinstance(written[key], list) else partial(place, key)
