"""A job's `outputs`, compiled: each one's path, its template or columns, and the paths of per-case files."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from mcprun.errors import JobError, Locator, SourceLocation, suggestion
from mcprun.job.names import ROW_CASE_ATTRIBUTES, NameChecker, require_known
from mcprun.job.spec.job import JobSpec, OutputSpec, TaskSpec
from mcprun.parsing.files import real_path, resolve_path
from mcprun.parsing.values import to_json
from mcprun.templating.outputs import output_template
from mcprun.templating.sandbox import Sandbox, as_text
from mcprun.templating.template import Scope, Template

CASE_NAMES = ("case", "reason", *ROW_CASE_ATTRIBUTES)  # what a column or a per-case file sees of its case
RESULT_COLUMNS = ("status", "answer", "output", "reason")  # those that follow the row's own, by default

_TAG = re.compile(r"\{\{.*?\}\}|\{%", re.DOTALL)
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|]|^\.')
_WINDOWS_DEVICE = re.compile(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))")


@dataclass(frozen=True)
class Document:
    """One file, rendered from a template."""

    path: Path
    partial: bool
    template: Template


@dataclass(frozen=True)
class Table:
    """A CSV or JSONL file with a line for each case of a task."""

    path: Path
    partial: bool
    task: str
    columns: Mapping[str, Template] | None  # by heading. None means the row's, and `RESULT_COLUMNS`
    append: bool
    place: SourceLocation


@dataclass(frozen=True)
class CaseFiles:
    """One file for each case of a task, all within the folder `path`."""

    path: Path
    partial: bool
    task: str
    template: Template
    prefix: str  # of each file's name
    name: Template  # the rest of its path, in which no value can hold a separator

    def file_for(self, scope: Scope) -> Path:
        """Raises `JobError` where the case's values name no file within the folder."""
        name = self.prefix + self.name.text(scope)
        if not all(part.strip(". ") for part in name.split("/")):
            raise JobError(self.name.place, f'"{name}" is not a file\'s name; a value in it may be blank')
        file = real_path(self.path / name)
        if not file.is_relative_to(self.path):
            raise JobError(self.name.place, f'"{name}" leads out of {self.path}')
        return file


Output = Document | Table | CaseFiles


def is_log(output: Output) -> bool:
    return isinstance(output, Table) and output.append


def folded_path(path: Path) -> str:
    """Text that is equal for two paths which some disk would take for one file."""
    parts = (unicodedata.normalize("NFD", part).casefold().rstrip(". ") for part in path.parts)
    return "/".join(parts)


class OutputCompiler:
    """Compiles and checks a job's outputs. It adds the templates that they include to `inputs`."""

    def __init__(
        self, spec: JobSpec, folder: Path, scope: Scope, names: NameChecker, inputs: set[Path]
    ) -> None:
        self._specs, self._tasks = spec.outputs, {task.id: task for task in spec.tasks}
        self._folder, self._scope, self._names, self._inputs = folder, scope, names, inputs
        self._taken: set[Path] = set()

    def outputs(self, job_place: Locator) -> Iterator[Output]:
        for number, spec in enumerate(self._specs):
            place = partial(job_place, "outputs", number)
            path = Template(spec.path, place("path"))
            if path.uses("tasks"):
                raise JobError(path.place, 'a model cannot choose a path; build it from "vars" or "period"')
            if spec.each is not None:
                yield self._case_files(spec, self._task(spec.each, place("each")), path, place)
            elif spec.task is not None:
                yield self._table(spec, self._task(spec.task, place("task")), path, place)
            else:
                target = self._target(path)
                yield Document(target, spec.partial, self._template(spec, target, place))

    def _task(self, name: str, place: SourceLocation) -> TaskSpec:
        require_known("task", name, self._tasks, place)
        return self._tasks[name]

    def _target(self, path: Template) -> Path:
        self._names.check(path, ())
        target = real_path(resolve_path(self._folder, path.text(self._scope)))
        if target in self._taken | self._inputs or os.path.isdir(target):  # noqa: PTH112 (Path may raise)
            raise JobError(path.place, f"{target} is a folder or is in use by this job; choose another")
        self._taken.add(target)
        return target

    def _template(
        self, spec: OutputSpec, target: Path, place: Locator, also: Collection[str] = ()
    ) -> Template:
        assert spec.template is not None
        template = output_template(resolve_path(self._folder, spec.template), target, place)
        self._names.check(template, self._tasks, also)
        self._inputs |= {file.resolve() for file in template.files}
        return template

    def _table(self, spec: OutputSpec, task: TaskSpec, path: Template, place: Locator) -> Table:
        target = self._target(path)
        if target.suffix.lower() not in (".csv", ".jsonl"):
            raise JobError(path.place, "a task is written as a table; end the path with .csv or .jsonl")
        columns = None
        if isinstance(spec.columns, dict):
            columns = {
                heading: Template.of_expression(source, place("columns", heading))
                for heading, source in spec.columns.items()
            }
        elif spec.columns:
            columns = {
                name: Template.of_expression(self._expression_for(name, task), place("columns", n))
                for n, name in enumerate(spec.columns)
            }
        for column in (columns or {}).values():
            if column.uses("tasks"):
                raise JobError(column.place, 'a column sees only its own case; use "row" or "output"')
            self._check_case_names(column, task)
        return Table(target, spec.partial, task.id, columns, spec.append, path.place)

    def _expression_for(self, name: str, task: TaskSpec) -> str:
        """What a listed column means: a result, else the row's column, else a field of the output."""
        if name in ("case", *RESULT_COLUMNS) or re.fullmatch(r"(row|output|data)(\.\w+)+", name):
            return name
        quoted = to_json(name)
        if name in _output_fields(task):
            otherwise = f"output[{quoted}] | default(none)"
        elif name in (*CASE_NAMES, *self._scope) or not task.each:
            otherwise = name
        else:
            return f"row[{quoted}]"
        if not task.each:
            return otherwise
        return f"row.get({quoted}) if row is mapping and {quoted} in row else {otherwise}"

    def _case_files(self, spec: OutputSpec, task: TaskSpec, path: Template, place: Locator) -> CaseFiles:
        if not task.each:
            raise JobError(place("each"), f'"{task.id}" has no rows, so one file will do; remove "each"')
        if not any(map(path.uses, CASE_NAMES)):
            fix = 'put the case in it, as in "out/{{ key }}.md"'
            raise JobError(path.place, f"every case would get this one path; {fix}")
        self._check_case_names(path, task)
        split = next(tag.start() for tag in _TAG.finditer(spec.path) if _may_vary(tag[0], path.place))
        folder, prefix = os.path.split(Template(spec.path[:split], path.place).text(self._scope))
        name = Template(spec.path[split:], path.place, Sandbox(finalize=_within_a_name))
        target = real_path(resolve_path(self._folder, folder))
        if os.path.isfile(target):  # noqa: PTH113 (Path may raise)
            raise JobError(path.place, f"{target} is a file, and cannot hold others; choose another folder")
        ending = re.split(r"[}%]\}", spec.path)[-1]  # no case may choose the format, and so the escaping
        template = self._template(spec, Path(f"case{ending}"), place, CASE_NAMES)
        return CaseFiles(target, spec.partial, task.id, template, prefix, name)

    def _check_case_names(self, template: Template, task: TaskSpec) -> None:
        self._names.check(template, (), set(CASE_NAMES) - (set() if task.each else {"row", "key"}))
        fields = _output_fields(task)
        is_open = task.output and task.output.get("additionalProperties")
        for name, place in template.requires.items():
            if name[0] != "output" or not name[1:]:
                continue
            if task.output is None:
                raise JobError(place, f'"{task.id}" has no "output" schema; add one, or use its answer')
            if fields and not is_open and name[1] not in fields:
                raise JobError(place, f'"output.{name[1]}" is undefined; {suggestion(name[1], fields)}')


def _output_fields(task: TaskSpec) -> Collection[str]:
    return list((task.output or {}).get("properties", ()))


def _may_vary(tag: str, place: SourceLocation) -> bool:
    """Whether a path may differ between cases from this tag on."""
    return tag == "{%" or any(map(Template(tag, place).uses, CASE_NAMES))


def _within_a_name(value: Any) -> str:
    """A value as part of a file's name on any system. It cannot make a folder or a hidden file."""
    return _WINDOWS_DEVICE.sub("_", _NOT_IN_A_NAME.sub("_", str(as_text(value))))
