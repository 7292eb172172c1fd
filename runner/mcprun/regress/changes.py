"""What differs between a baseline and a candidate, and the arm in which some of that is as it was."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from mcprun.errors import JobError
from mcprun.job.plan import Job
from mcprun.parsing.values import to_json
from mcprun.regress.baselines import Baseline
from mcprun.regress.experiment import Arm
from mcprun.regress.inputs import MODEL, changed_inputs
from mcprun.templating.template import Template
from mcprun.views.tool_diff import changed_tools, definition_diff, text_diff

SYSTEM = "system prompt"
Kind = Literal["tool", "description", "parameters", "definition", "instructions", "system", "model"]

_JINJA = re.compile(r"\{[{%#]")
_NAMED_AS_A_CHANGE = re.compile(rf"{MODEL}|servers\..+\.(tools|instructions)|tasks\..+\.(system|rows)")


@dataclass(frozen=True)
class Change:
    """One thing that the model is given, or the model itself, that is not as in the baseline."""

    label: str  # such as shop.refund, or shop (instructions)
    kind: Kind  # `tool` is a new or a missing one, and `definition` its description and parameters both
    name: str  # as `blamed` lists it
    diff: str
    undo: Arm | None = field(default=None, repr=False)  # None where the old form cannot be run


def models_of(job: Job, *, with_params: bool = False) -> list[str]:
    """The different models that a job's tasks have."""
    specs = (task.model for task in job.tasks.values() if task.model)
    texts = (f"{one.name} {to_json(one.params)}" if with_params and one.params else one.name for one in specs)
    return [job.redactor.text(text) for text in dict.fromkeys(texts)]


def system_prompts(job: Job) -> dict[str, str]:
    """Each task's system prompt as a template, with its `vars` and includes filled in where that can be."""
    prompts = {}
    for task in (task for task in job.tasks.values() if task.model):
        text = "\n".join(task.system.sources)
        if not any(map(task.system.uses, ("row", "tasks", "now", "period"))):
            with suppress(JobError):
                text = task.system.text(job.scope)
                text = f"{{% raw %}}{text}{{% endraw %}}" if _JINJA.search(text) else text
        prompts[task.id] = job.redactor.own.text(text)
    return prompts


def changes_between(old: Baseline, new: Baseline, job: Job, old_variant: str | None) -> Iterator[Change]:
    """What differs in the candidate's `job`. Only an `old_variant` has the key to run the old model."""
    for label in changed_tools(old.definitions, new.definitions):
        before, after = old.definitions.get(label), new.definitions.get(label)
        kind: Kind = "tool"
        if before and after:
            kind = "parameters" if before.description == after.description else "definition"
            kind = "description" if before.schema == after.schema else kind
        name = (after or old.definitions[label]).tool
        yield Change(label, kind, name, definition_diff(before, after), Arm("", "", {label: before}))
    for server, text in old.instructions.items():
        if new.instructions.get(server, text) != text:
            label, diff = f"{server} (instructions)", text_diff(text, new.instructions[server])
            yield Change(label, "instructions", label, diff, Arm("", "", instructions={server: text}))
    if systems := {task: text for task, text in old.system.items() if new.system.get(task, text) != text}:
        diffs = dict.fromkeys(text_diff(text, new.system[task]) for task, text in systems.items())
        yield Change(SYSTEM, "system", SYSTEM, "\n …\n".join(diffs), _with_systems(systems, job))
    if diff := _model_diff(old, new):
        undo = Arm("", "", models_of=old_variant) if old_variant else None
        yield Change(MODEL, "model", MODEL, diff, undo)


def other_changes(old: Baseline, new: Baseline) -> list[str]:
    """The parts of the job that have changed too, and are not reverted."""
    names = changed_inputs(old.inputs, new.inputs) if old.inputs else []
    return [name for name in names if not _NAMED_AS_A_CHANGE.fullmatch(name)]


def reverted(name: str, variant: str, changes: Iterable[Change]) -> Arm:
    """The candidate with these changes undone."""
    undone = [change.undo for change in changes if change.undo]
    return Arm(
        name,
        variant,
        {label: tool for one in undone for label, tool in one.overlay.items()},
        {server: text for one in undone for server, text in one.instructions.items()},
        {task: system for one in undone for task, system in one.systems.items()},
        next((one.models_of for one in undone if one.models_of), None),
    )


def _with_systems(systems: dict[str, str], job: Job) -> Arm | None:
    if any(re.search(r"\{%[-+]?\s*(include|extends|import|from)\b", text) for text in systems.values()):
        return None
    try:
        return Arm(
            "", "", systems={task: Template(text, job.tasks[task].place) for task, text in systems.items()}
        )
    except JobError:
        return None


def _model_diff(old: Baseline, new: Baseline) -> str:
    if not old.inputs:  # it records the name alone
        return text_diff(old.model, new.model)
    if old.inputs.get(MODEL) == new.inputs.get(MODEL):
        return ""
    return text_diff("\n".join(old.models), "\n".join(new.models)) or " its address, API or fallback"
