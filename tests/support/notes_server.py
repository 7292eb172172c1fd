"""A stdio server that appends to the files of a given folder. It imports little, to start fast."""

import json
import sys
from pathlib import Path

FOLDER = Path(sys.argv[1]).absolute()
TEXT = {"type": "string"}
TOOLS = [
    {
        "name": "append",
        "description": f"Appends to a file in {FOLDER}.",
        "inputSchema": {"type": "object", "properties": {"path": TEXT, "text": TEXT}},
    },
    {"name": "where", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}},
]


def call_tool(name, arguments):
    try:
        if name == "append":
            with (FOLDER / arguments["path"]).open("a") as file:
                file.write(arguments["text"])
    except OSError as error:
        return {"content": [{"type": "text", "text": str(error)}], "isError": True}
    return {"content": [{"type": "text", "text": "Appended." if name == "append" else str(FOLDER)}]}


def reply(method, params):
    if method == "initialize":
        info = {"name": "notes", "version": "1"}
        return {
            "result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": info}
        }
    if method == "tools/list":
        return {"result": {"tools": TOOLS}}
    if method == "tools/call":
        return {"result": call_tool(params["name"], params.get("arguments"))}
    return {"error": {"code": -32601, "message": "no such method"}}


for request in map(json.loads, sys.stdin):
    if "id" in request:
        answer = reply(request["method"], request.get("params"))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
