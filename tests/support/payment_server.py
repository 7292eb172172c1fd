"""A stdio MCP server that pays orders, and keeps its own ledger in payments.jsonl in the working directory.

A payment has a delay before it takes effect and another before its reply, so that a kill can land on
either side. While a file `offline` exists the server does not start, and while a file `no_reply` exists
it confirms no payment. A file `faults.json` maps an order to what goes wrong with its payment: "error",
"exit", "go offline" or "hang", and then "before" or "after" it takes effect.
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
PROPERTIES = {"order": {"type": "integer"}, "amount": {"type": "integer"}, "memo": {"type": "string"}}
SCHEMA = {"type": "object", "properties": PROPERTIES, "required": ["order"]}
TOOLS = [
    {"name": name, "inputSchema": SCHEMA, "annotations": {"readOnlyHint": name != "pay"}}
    for name in ("price", "stock", "pay", "receipt")
]


def record(what, **facts):
    os.write(ledger, json.dumps({"what": what, "pid": os.getpid(), **facts}).encode() + b"\n")


def fail(fault):
    """Acts out a fault, and returns the reply if there is one."""
    if fault.startswith("go offline"):
        Path("offline").touch()
    if fault.startswith(("exit", "go offline")):
        os._exit(1)
    if fault.startswith("hang"):
        record("hung")
        time.sleep(3600)
    return {"content": [{"type": "text", "text": "upstream timed out"}], "isError": True}


def call(tool, args):
    order = args["order"]
    record("called", tool=tool, order=order)
    time.sleep(DELAY * (order % 5))  # or the cases would move in step, and a kill find all in one state
    if tool == "pay":
        fault = faults.get(str(order), "")
        if not fault.endswith("before"):
            record("paid", order=order, args=args)
        if fault:
            return fail(fault)
        time.sleep(3600 if Path("no_reply").exists() else DELAY)
    return {"content": [{"type": "text", "text": f"{tool} {order}"}]}


def answer(method, params):
    if method == "initialize":
        about = {"protocolVersion": "2025-06-18", "serverInfo": {"name": "payments", "version": "1"}}
        return {"result": {"capabilities": {"tools": {}}, **about}}
    if method == "tools/list":
        return {"result": {"tools": TOOLS}}
    if method == "tools/call":
        return {"result": call(params["name"], params["arguments"])}
    return {"error": {"code": -32601, "message": "Method not found"}}


def serve(request):
    reply = {"jsonrpc": "2.0", "id": request["id"], **answer(request["method"], request.get("params"))}
    with suppress(BrokenPipeError):
        os.write(1, json.dumps(reply).encode() + b"\n")


if Path("offline").exists():
    sys.exit("the payment server is offline")
faults = json.loads(Path("faults.json").read_text()) if Path("faults.json").exists() else {}
# A limit that the runner passes on must not cut the ledger short.
resource.setrlimit(resource.RLIMIT_FSIZE, (resource.getrlimit(resource.RLIMIT_FSIZE)[1],) * 2)
ledger = os.open("payments.jsonl", os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
for line in sys.stdin.buffer:
    if line.endswith(b"\n") and "id" in (request := json.loads(line)):
        threading.Thread(target=serve, args=[request], daemon=True).start()
time.sleep(DELAY / 4)  # some payments take effect after the runner has died, and some never do
record("closed")
os._exit(0)
