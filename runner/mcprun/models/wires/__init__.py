"""The wire formats. Each is a subclass of `Wire`, and does no I/O of its own."""

from mcprun.job.spec.presets import Api
from mcprun.models.wires import anthropic, chat, ollama, responses
from mcprun.models.wires.wire import Wire

WIRES: dict[Api, Wire] = {
    "chat": chat.ChatWire(),
    "responses": responses.ResponsesWire(),
    "anthropic": anthropic.AnthropicWire(),
    "ollama": ollama.OllamaWire(),
}
