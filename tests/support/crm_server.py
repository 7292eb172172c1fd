"""A stdio MCP server with tickets that lead to customers and plans, some spare tools, and writes."""

import json
import sys
from pathlib import Path

NUMBER, TEXT = {"type": "integer"}, {"type": "string"}
READS = {
    "get_ticket": {"id": NUMBER, "full": {"type": "boolean", "default": False}},
    "get_customer": {"id": TEXT},
    "get_plan": {"name": TEXT},
    "get_invoice": {"ticket": NUMBER},
    "search": {"query": TEXT},
    "lookup": {},
    "read_note": {"id": NUMBER},
}
WRITES = {"set_label": {"id": NUMBER, "label": TEXT}, "execute_sql": {"sql": TEXT}}


def result(tool, args):
    if tool == "get_ticket":
        return json.dumps({"customer": {"id": f"c{args['id'] * 7}"}, "disputed": args["id"] % 10 == 0})
    if tool == "get_customer":
        return json.dumps({"plans": [f"plan-{int(args['id'][1:]) + 1}"]})
    if tool == "get_plan":
        return json.dumps({"price": int(args["name"][5:]) * 100 + 5})
    if tool == "read_note":
        return f"Note {args['id']}\nCustomer: c{args['id'] * 7}\nState: open"
    return json.dumps(args["give"]) if "give" in args else f"{tool} is done"


def answer(method, params):
    if method == "initialize":
        about = {"serverInfo": {"name": "crm", "version": "1"}, "capabilities": {"tools": {}}}
        return {"result": {"protocolVersion": "2025-06-18", **about}}
    if method == "tools/list":
        tools = [
            {
                "name": name,
                "description": f"The {name} tool.",
                "inputSchema": {"type": "object", "properties": fields},
            }
            | {"annotations": {"readOnlyHint": name in READS}}
            for name, fields in (READS | WRITES).items()
        ]
        return {"result": {"tools": tools}}
    if method == "tools/call":
        tool, args = params["name"], params.get("arguments") or {}
        with Path("ledger.jsonl").open("a", encoding="utf-8") as ledger:
            ledger.write(json.dumps({"tool": tool, "args": args}) + "\n")
        return {"result": {"content": [{"type": "text", "text": result(tool, args)}]}}
    return {"error": {"code": -32601, "message": "Method not found"}}


for request in map(json.loads, sys.stdin.buffer):
    if "id" in request:
        reply = answer(request["method"], request.get("params") or {})
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
