"""A loopback endpoint that plays back replies in any wire format, and a way to talk to it turn by turn."""

import json
import time
from contextlib import aclosing, asynccontextmanager

from mcprun.job.spec.model import ModelSpec
from mcprun.models.client import ModelRegistry
from mcprun.secrets import Redactor
from support.endpoint import Endpoint, Http, completion

APIS = ("chat", "responses", "anthropic")


class Provider(Endpoint):
    """Plays back its replies in turn, whatever is asked. The last one repeats."""

    def __init__(self):
        super().__init__()
        self.replies, self.times = [], []

    def play(self, *replies):
        self.replies = list(replies)

    def reply_to(self, request):
        self.times.append(time.monotonic())
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return reply(request) if callable(reply) else reply

    def spec(self, name="m", **keys):
        return {"name": name, "base_url": self.url, **keys}

    @asynccontextmanager
    async def model(self, secrets=(), **keys):
        async with aclosing(ModelRegistry(show_progress=False)) as sources:
            yield (await sources.start(ModelSpec(**self.spec(**keys)), Redactor(secrets)))({})

    async def ask(self, *turns, on_text=None, **keys):
        async with self.model(**keys) as model:
            return await model.reply("", turns, last=False, on_text=on_text)


def error(message="", **fields):
    return {"error": {"message": message, **fields}}


def stream(*events):
    body = "".join(f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n" for event in events)
    return Http(200, f": a comment\n\n{body}", {"Content-Type": "text/event-stream"})


def chunk(finish=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def response(*output, **more):
    usage = {"input_tokens": 100, "output_tokens": 7, "input_tokens_details": {"cached_tokens": 40}}
    return {"status": "completed", "error": None, "output": list(output), "usage": usage, **more}


def output_text(text, **more):
    return {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": text}],
        **more,
    }


def message(*content, stop="end_turn", **more):
    usage = {"input_tokens": 50, "cache_read_input_tokens": 40, "cache_creation_input_tokens": 10}
    return {"content": list(content), "stop_reason": stop, "usage": usage | {"output_tokens": 7}, **more}


def message_events(*blocks, stop="end_turn"):
    """Each block is its start and then its deltas."""
    yield {"type": "message_start", "message": {"usage": message()["usage"] | {"output_tokens": 1}}}
    yield {"type": "ping"}
    for index, (start, *deltas) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    usage = {"output_tokens": 7, "input_tokens": None}
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
    yield {"type": "message_stop"}


def answer(api, text="done"):
    """Like every answer here, it counts 100 tokens in, 40 of them cached, and 7 out."""
    if api == "chat":
        return completion(content=text)
    body = response(output_text(text)) if api == "responses" else message({"type": "text", "text": text})
    return Http(200, body)


def answer_events(api, *pieces):
    if api == "chat":
        usage = {"choices": [], "usage": completion().body["usage"]}
        return [*(chunk(content=piece) for piece in pieces), chunk("stop"), usage, "[DONE]"]
    if api == "responses":
        deltas = [{"type": "response.output_text.delta", "delta": piece} for piece in pieces]
        return [*deltas, {"type": "response.completed", "response": response(output_text("".join(pieces)))}]
    deltas = [{"type": "text_delta", "text": piece} for piece in pieces]
    return list(message_events([{"type": "text", "text": ""}, *deltas]))
