"""The wire formats. Each is a module that fits `Wire`, and does no I/O of its own."""

from mcprun.job.spec.presets import Api
from mcprun.models.wires import anthropic, chat, ollama, responses
from mcprun.models.wires.wire import Wire

WIRES: dict[Api, Wire] = {"chat": chat, "responses": responses, "anthropic": anthropic, "ollama": ollama}
