"""A stdio MCP server that pays orders, and keeps its own ledger in payments.jsonl in the working directory.

A payment has a delay before it takes effect and another before its reply, so that a kill can land on
either side. While a file `offline` exists the server does not start, and while a file `no_reply` exists
it confirms no payment.
"""

import json
import os
import resource
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

DELAY = 0.01  # seconds
SCHEMA = {"type": "object", "properties": {"order": {"type": "integer"}}, "required": ["order"]}
TOOLS = [
    {"name": name, "inputSchema": SCHEMA, "annotations": {"readOnlyHint": name != "pay"}}
    for name in ("price", "stock", "pay", "receipt")
]


def record(what, **facts):
    os.write(ledger, json.dumps({"what": what, "pid": os.getpid(), **facts}).encode() + b"\n")


def call(tool, order):
    record("called", tool=tool, order=order)
    time.sleep(DELAY * (order % 5))  # or the cases would move in step, and a kill find all in one state
    if tool == "pay":
        record("paid", order=order)
        time.sleep(3600 if Path("no_reply").exists() else DELAY)
    return {"content": [{"type": "text", "text": f"{tool} {order}"}]}


def answer(method, params):
    if method == "initialize":
        about = {"protocolVersion": "2025-06-18", "serverInfo": {"name": "payments", "version": "1"}}
        return {"result": {"capabilities": {"tools": {}}, **about}}
    if method == "tools/list":
        return {"result": {"tools": TOOLS}}
    if method == "tools/call":
        return {"result": call(params["name"], params["arguments"]["order"])}
    return {"error": {"code": -32601, "message": "Method not found"}}


def serve(request):
    reply = {"jsonrpc": "2.0", "id": request["id"], **answer(request["method"], request.get("params"))}
    with suppress(BrokenPipeError):
        os.write(1, json.dumps(reply).encode() + b"\n")


if Path("offline").exists():
    sys.exit("the payment server is offline")
# A limit that the runner passes on must not cut the ledger short.
resource.setrlimit(resource.RLIMIT_FSIZE, (resource.getrlimit(resource.RLIMIT_FSIZE)[1],) * 2)
ledger = os.open("payments.jsonl", os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
for line in sys.stdin.buffer:
    if line.endswith(b"\n") and "id" in (request := json.loads(line)):
        threading.Thread(target=serve, args=[request], daemon=True).start()
time.sleep(DELAY / 4)  # some payments take effect after the runner has died, and some never do
record("closed")
os._exit(0)
