"""A scripted Chat Completions endpoint on loopback, as strict about requests as real providers are."""

import json
import re
import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DRIP = object()  # one space at a time, without end
DROP = object()  # close the connection with no reply


@dataclass
class Http:
    """A scripted HTTP response."""

    status: int
    body: object = ""
    headers: dict = field(default_factory=lambda: {"Retry-After": "0"})


def call(name, /, **args):
    return raw_call(name, json.dumps(args))


def raw_call(name, arguments, **more):
    return {"type": "function", "function": {"name": name, "arguments": arguments}, **more}


def completion(finish="stop", **message):
    usage = {"prompt_tokens": 100, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 40}}
    choice = {"message": {"role": "assistant", **message}, "finish_reason": finish}
    return Http(200, {"choices": [choice], "usage": usage})


def prompt_of(request):
    """The first thing that the user said."""
    content = next(message["content"] for message in request["messages"] if message["role"] == "user")
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def results_in(request):
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


class Endpoint(ThreadingHTTPServer):
    """Answers model requests from a script, and records them.

    Each reply is text, a call, a list of calls, `Http`, DRIP, DROP, or a function of the request.
    """

    request_queue_size = 256
    largest = 1_000_000

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.headers, self.paths = [], [], []
        self.closing, self.dripping = threading.Event(), False
        self._scripts, self._played = {"": ["done"]}, {}

    @contextmanager
    def serving(self):
        """Answers requests in a thread, and then closes. `serve_forever` would be slow to notice the end."""

        def accept():
            while not self.closing.is_set():
                self.handle_request()

        accepting = threading.Thread(target=accept, daemon=True)
        accepting.start()
        with self:
            try:
                yield self
            finally:
                self.closing.set()
                socket.create_connection(self.server_address).close()  # wakes the thread
                accepting.join()

    def script(self, *replies, on=""):
        """Each prompt that holds `on` gets these replies in turn. The last one repeats."""
        self._scripts[on] = replies
        self._played.clear()

    @property
    def prompts(self):
        return [prompt_of(request) for request in self.requests]

    def reply_to(self, request):
        if problem := objection(request, self.largest):
            return Http(400, {"error": {"message": problem}})
        prompt = prompt_of(request)
        replies = self._scripts[max((on for on in self._scripts if on in prompt), key=len)]
        turn = self._played[prompt] = self._played.get(prompt, -1) + 1
        reply = replies[min(turn, len(replies) - 1)]
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, dict | list):
            calls = reply if isinstance(reply, list) else [reply]
            calls = [{"id": f"call_{turn}_{n}", **one} for n, one in enumerate(calls)]
            return completion("tool_calls", content=None, tool_calls=calls)
        return completion(content=reply) if isinstance(reply, str) else reply


def objection(request, largest=Endpoint.largest):
    """Returns why a real provider would reject the request, or None."""
    names = [tool["function"]["name"] for tool in request.get("tools", [])]
    if len(set(names)) < len(names) or not all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name) for name in names):
        return "bad tool names"
    if request.get("tools") == [] or len(json.dumps(request)) > largest:
        return "an empty list of tools, or too large"
    calls = [one for message in request["messages"] for one in message.get("tool_calls") or []]
    answered = [message["tool_call_id"] for message in request["messages"] if message["role"] == "tool"]
    if [one["id"] for one in calls] != answered or len(set(answered)) < len(answered) or not all(answered):
        return "each call needs its own id and one result, in order"
    if not all(re.fullmatch(r"\{.*\}", one["function"]["arguments"], re.DOTALL) for one in calls):
        return "broken arguments in the history"
    return None


class Handler(BaseHTTPRequestHandler):
    """Handles one connection to an `Endpoint`."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionResetError):  # the client has left a reply unread
            super().handle()

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append(self.headers)
        self.server.paths.append(self.path)
        reply = self.server.reply_to(request)
        self.close_connection = reply in (DRIP, DROP)
        with suppress(OSError):
            if reply is DRIP:
                self.server.dripping = True
                self.begin(200, {"Content-Length": "1000000"})
                while not self.server.closing.wait(0.2):
                    self.wfile.write(b" ")
            elif reply is not DROP:
                body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
                self.begin(reply.status, {"Content-Length": str(len(body)), **reply.headers})
                self.wfile.write(body)

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass
