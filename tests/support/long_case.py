"""Files for a case that outgrows its model's context, and a provider with a small context on any wire."""

import json

from support.endpoint import Http, call, completion, objection
from support.provider import Provider, error, message, output_text, response

FACT = "The mascot is a walrus."
OVERFLOWS = {
    "chat": error("This model's maximum context length is 32000 tokens.", code="context_length_exceeded"),
    "responses": error("Your input exceeds the context window of this model."),
    "anthropic": error("prompt is too long: 35000 tokens > 32000 maximum", type="invalid_request_error"),
    "ollama": {"error": "request (35000 tokens) exceeds the available context size (32000 tokens)"},
}


def write_result(project, name, text):
    """Returns the arguments for which the test server's tool `raw` gives this text."""
    project.write(name, json.dumps({"result": {"content": [{"type": "text", "text": text}]}}))
    return {"file": name}


def write_files(project, count=60, size=20_000):
    """Returns the arguments that read each file. The middle of the first one has the fact."""
    line = "2026-03-14, 09:30, room 12: nothing was decided.\n"
    half = line * (size // len(line) // 2)
    texts = [f"{half}{FACT if n == 0 else ''}\n{half}" for n in range(count)]
    return [write_result(project, f"{n + 1}.txt", text) for n, text in enumerate(texts)]


class SmallContext(Provider):
    """Makes its `calls` in turn, and then finds the fact. It refuses a request that is too large.

    On Anthropic's wire it signs its thinking over all that came before, and refuses it after any change.
    """

    def __init__(self):
        super().__init__()
        self.api, self.most_tokens, self.calls = "chat", 32_000, []
        self.accepted, self.refused, self._signed = [], 0, {}

    def reply_to(self, request):
        tokens = len(json.dumps(request)) // 4
        if tokens > self.most_tokens:
            self.refused += 1
            return Http(400, OVERFLOWS[self.api])
        if problem := self._objection(request):
            return Http(400, error(problem))
        self.accepted.append(request)
        if self.calls:
            return self._reply(request, self.calls.pop(0))
        if FACT in json.dumps(request):
            return self._reply(request, FACT)
        return self._reply(request, call("read_result", search="mascot"))

    def _objection(self, request):
        if self.api == "chat":
            return objection(request)
        messages = request["messages"] if self.api == "anthropic" else []
        for n, each in enumerate(messages):
            for block in each["content"]:
                if "signature" in block and self._signed[block["signature"]] != (
                    request["tools"],
                    messages[:n],
                ):
                    return "a thinking block is bound to a different conversation"
        return None

    def _reply(self, request, reply):
        id, function = f"c{len(self.accepted)}", None if isinstance(reply, str) else reply["function"]
        if self.api == "chat":
            return completion(tool_calls=[{"id": id, **reply}]) if function else completion(content=reply)
        if self.api == "responses":
            item = {"type": "function_call", "call_id": id, **function} if function else output_text(reply)
            return Http(200, response(item))
        name, args = (function["name"], json.loads(function["arguments"])) if function else (None, None)
        if self.api == "ollama":
            calls = {"tool_calls": [{"function": {"name": name, "arguments": args}}]}
            return Http(200, {"message": calls if function else {"content": reply}, "done": True})
        self._signed[id] = request.get("tools"), request["messages"]
        use = {"type": "tool_use", "id": id, "name": name, "input": args}
        thinking = {"type": "thinking", "thinking": "Hm.", "signature": id}
        return Http(200, message(thinking, use if function else {"type": "text", "text": reply}))
