"""A stdio MCP server that pays orders, and keeps its own ledger in till.jsonl in the working directory.

A payment takes a moment before it takes effect and another before its reply, so that a kill can land on
either side. While a file `shut` exists the server does not start, and while `mute` does it confirms
no payment.
"""

import json
import os
import resource
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

MOMENT = 0.01  # seconds
SCHEMA = {"type": "object", "properties": {"order": {"type": "integer"}}, "required": ["order"]}
TOOLS = [
    {"name": name, "inputSchema": SCHEMA, "annotations": {"readOnlyHint": name != "pay"}}
    for name in ("price", "stock", "pay", "receipt")
]


def note(what, **facts):
    os.write(ledger, json.dumps({"what": what, "pid": os.getpid(), **facts}).encode() + b"\n")


def call(tool, order):
    note("called", tool=tool, order=order)
    time.sleep(MOMENT * (order % 5))  # or the cases would move in step, and a kill find all in one state
    if tool == "pay":
        note("paid", order=order)
        time.sleep(3600 if Path("mute").exists() else MOMENT)
    return {"content": [{"type": "text", "text": f"{tool} {order}"}]}


def answer(method, params):
    if method == "initialize":
        about = {"protocolVersion": "2025-06-18", "serverInfo": {"name": "till", "version": "1"}}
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


if Path("shut").exists():
    sys.exit("the till is shut")
# A limit that the runner passes on must not cut the ledger short.
resource.setrlimit(resource.RLIMIT_FSIZE, (resource.getrlimit(resource.RLIMIT_FSIZE)[1],) * 2)
ledger = os.open("till.jsonl", os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
for line in sys.stdin.buffer:
    if line.endswith(b"\n") and "id" in (request := json.loads(line)):
        threading.Thread(target=serve, args=[request], daemon=True).start()
time.sleep(MOMENT / 4)  # some payments take effect after the runner has died, and some never do
note("closed")
os._exit(0)
