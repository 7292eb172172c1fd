"""What is known, before the first request, to go wrong between a task and its provider."""

from collections.abc import Iterator

from mcprun.job.plan import Task
from mcprun.job.spec.presets import split_name
from mcprun.models.failures import FEWER_TOOLS


def cautions(task: Task, tools: int) -> Iterator[str]:
    """None of these stops a run, since a provider may have changed."""
    for model in task.model.chain:
        provider, most = split_name(model.name)[0], model.preset.most_tools
        if most and tools > most:
            offer = f'task "{task.id}" offers {tools} tools'
            yield f"{offer}, and {provider} may refuse more than {most}; {FEWER_TOOLS}"
        if provider == "ollama" and model.wire != "ollama":
            fix = "set `api: ollama` for the model, and a full context is an error"
            yield f"under /v1, Ollama silently drops old messages when its context is full; {fix}"
