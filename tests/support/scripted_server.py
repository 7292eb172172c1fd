"""An HTTP server of MCP 2026-07-28 that gives scripted replies, and records its requests."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CACHING = {"ttlMs": 0, "cacheScope": "private"}
TOOLS = [
    {"name": "look", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}},
    {"name": "pay", "inputSchema": {"type": "object"}},
]


class ScriptedServer(ThreadingHTTPServer):
    """`replies` maps a method to its results or HTTP statuses, in turn. The last one repeats."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/mcp"
        self.requests, self.encoding, self.streams = [], "utf-8", False
        offers = {"tools": {}, "extensions": {"io.modelcontextprotocol/tasks": {}}}
        self.replies = {
            "server/discover": [{"supportedVersions": ["2026-07-28"], "capabilities": offers, **CACHING}],
            "tools/list": [{"tools": TOOLS, **CACHING}],
        }

    def received(self, method):
        """The parameters of each such request, with its Mcp-Name header under `header`."""
        return [params for name, params in self.requests if name == method]


class Handler(BaseHTTPRequestHandler):
    """Handles one request to a `ScriptedServer`."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        method, params = request["method"], request.get("params", {})
        self.server.requests.append((method, params | {"header": self.headers["Mcp-Name"]}))
        replies = self.server.replies.get(method, [{}])
        reply = replies.pop(0) if replies[1:] else replies[0]
        if isinstance(reply, int):
            self.send_error(reply)
            return
        message = {"jsonrpc": "2.0", "id": request.get("id"), "result": {"resultType": "complete", **reply}}
        body = json.dumps(message, ensure_ascii=False)
        if self.server.streams:
            log = {
                "jsonrpc": "2.0",
                "method": "notifications/message",
                "params": {"level": "info", "data": "é"},
            }
            body = f": démarré\n\ndata: {json.dumps(log, ensure_ascii=False)}\n\ndata: {body}\r\n\r\n"
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if self.server.streams else "application/json")
        self.end_headers()
        self.wfile.write(body.encode(self.server.encoding))

    def log_message(self, *_):
        pass
