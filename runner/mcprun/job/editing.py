"""Changing keys of a job's tasks in its own text, so that comments and each ${VAR} stay as they are."""

import json
import textwrap
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from mcprun.errors import JobError
from mcprun.job.plan import Job
from mcprun.parsing.documents import parse_yaml
from mcprun.parsing.values import infer_types

TaskChange = dict[str, Any]  # keys of a task, each with its new value
_Edit = tuple[int, int, str]  # the span of the text to replace, and what takes its place


def change_as_yaml(changes: Mapping[str, TaskChange]) -> str:
    return _block({"tasks": [{"id": id, **change} for id, change in changes.items()]})


def check_destination(job: Job, path: Path) -> None:
    """Raises `JobError` unless the changed job can be written there. It may replace the job itself."""
    if path.resolve() != job.path:
        job.protect(path, "-o")
    if path.resolve().parent != job.path.parent:
        raise JobError(
            "-o", f"a job's paths and .env are found from its folder; name a file in {job.path.parent}"
        )


def changed_text(text: str, changes: Mapping[str, TaskChange], path: Path) -> str:
    """The job with these changes. A task that is only in a base gets an entry that is merged over it.

    Raises `JobError` where the result would differ in anything else, as it may through an alias.
    """
    wanted = _by_task(text, path)
    for id, change in changes.items():
        wanted["tasks"][id] = wanted["tasks"].get(id, {}) | _plain(change)
    with suppress(yaml.YAMLError, JobError):
        if _by_task(changed := _edited(text.replace("\r\n", "\n"), changes), path) == wanted:
            return changed
    raise JobError("-o", f"the tasks of {path} share their keys through aliases; make the change by hand")


def _by_task(text: str, path: Path) -> Any:
    job = parse_yaml(text, path).value
    tasks = {str(task.pop("id")): task for task in map(dict, job.get("tasks") or ())}
    return infer_types(job | {"tasks": tasks})


def _edited(text: str, changes: Mapping[str, TaskChange]) -> str:
    for id, change in changes.items():
        for key, value in change.items():
            root = yaml.compose(text, yaml.BaseLoader)
            start, end, new = _set_task_key(text, root, id, key, value)
            text = text[:start] + new + text[end:]
    return text


def _set_task_key(text: str, root: Any, id: str, key: str, value: Any) -> _Edit:
    if not (tasks := _entry(root, "tasks")):
        return _set_key(text, root, "tasks", [{"id": id, key: value}])
    items = tasks[1]
    for task in items.value:
        if (own := _entry(task, "id")) and own[1].value == id:
            return _set_key(text, task, key, value)
    entry = {"id": id, key: value}
    if items.flow_style:
        return _at(items.start_mark.index + 1, _flow(entry) + (", " if items.value else ""))
    indent = " " * items.start_mark.column
    return _at(items.start_mark.index, _indented(_block([entry]), indent) + f"\n{indent}")


def _set_key(text: str, mapping: Any, key: str, value: Any) -> _Edit:
    """Replace a key's entry, or else put one before the prompt or the last key."""
    indent = " " * mapping.value[0][0].start_mark.column
    new = _flow({key: value})[1:-1] if mapping.flow_style else _indented(_block({key: value}), indent)
    if entry := _entry(mapping, key):
        return entry[0].start_mark.index, _end(text, *entry), new
    following, _ = _entry(mapping, "prompt") or mapping.value[-1]
    if following.value == "id" and not mapping.flow_style:
        return _at(_line_end(text, following.end_mark.index), f"\n{indent}{new}")
    return _at(following.start_mark.index, new + (", " if mapping.flow_style else f"\n{indent}"))


def _entry(mapping: Any, key: str) -> tuple[Any, Any] | None:
    entries = mapping.value if isinstance(mapping, yaml.MappingNode) else ()
    return next((entry for entry in entries if entry[0].value == key), None)


def _end(text: str, key: Any, value: Any) -> int:
    """Where an entry's text ends. A block's own mark lies past the comments that follow it."""
    if value.start_mark.index < key.end_mark.index:  # it is an alias, and the marks are its anchor's
        start = text.index("*", key.end_mark.index)
        return next((at for at in range(start, len(text)) if text[at] in " \t\r\n,]}"), len(text))
    if isinstance(value, yaml.ScalarNode) or value.flow_style:
        return len(text[: value.end_mark.index].rstrip())
    last = value.value[-1]
    return _end(text, *last) if isinstance(value, yaml.MappingNode) else _end(text, key, last)


def _line_end(text: str, index: int) -> int:
    return index + len(text[index:].partition("\n")[0])


def _at(index: int, new: str) -> _Edit:
    return index, index, new


def _indented(block: str, indent: str) -> str:
    """Lines to put where the text is already at this indent."""
    return textwrap.indent(block, indent).strip()


def _flow(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _block(value: Any) -> str:
    return yaml.dump(
        _plain(value),
        Dumper=_Dumper,
        allow_unicode=True,
        sort_keys=False,
        width=10_000,
        default_flow_style=False,
    )


def _plain(value: Any) -> Any:
    return json.loads(json.dumps(value))


class _Dumper(yaml.SafeDumper):
    """Writes YAML as the manual does: lists are indented, and arguments and names stand on one line."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def represent_mapping(self, tag: str, mapping: Any, flow_style: bool | None = None) -> yaml.MappingNode:
        node = super().represent_mapping(tag, mapping, flow_style)
        for key, value in node.value:
            if key.value in ("args", "tools") and not isinstance(value, yaml.ScalarNode):
                value.flow_style = True
        return node

    def choose_scalar_style(self) -> str:
        style = super().choose_scalar_style()
        return '"' if style == "'" and '"' not in self.event.value else style  # type: ignore[union-attr]
