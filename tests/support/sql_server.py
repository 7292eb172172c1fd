"""A stdio MCP server with one tool that runs any SQL on shop.db, and prints the rows as Python does.

It logs each statement in statements.jsonl, and never answers one that holds the word `hang`.
"""

import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

SCHEMA = {"type": "object", "properties": {"sql": {"type": "string"}}, "required": ["sql"]}


def execute(sql):
    with closing(sqlite3.connect("shop.db", isolation_level=None)) as db:
        db.row_factory = sqlite3.Row
        try:
            return {"content": [{"type": "text", "text": str(list(map(dict, db.execute(sql))))}]}
        except sqlite3.Error as error:
            return {"content": [{"type": "text", "text": str(error)}], "isError": True}


def answer(method, params):
    if method == "initialize":
        about = {"protocolVersion": "2025-06-18", "serverInfo": {"name": "sql", "version": "1"}}
        return {"result": {"capabilities": {"tools": {}}, **about}}
    if method == "tools/list":
        return {"result": {"tools": [{"name": "execute_sql", "inputSchema": SCHEMA}]}}
    if method == "tools/call":
        sql = params["arguments"]["sql"]
        with Path("statements.jsonl").open("a") as log:
            print(json.dumps(sql), file=log)
        return None if "hang" in sql else {"result": execute(sql)}
    return {"error": {"code": -32601, "message": "Method not found"}}


for line in sys.stdin.buffer:
    if "id" in (request := json.loads(line)) and (reply := answer(request["method"], request.get("params"))):
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
