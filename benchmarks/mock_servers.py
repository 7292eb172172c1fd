"""A mock model and a mock MCP server that cost next to nothing, so that a benchmark times mcp-run alone.

    mock_servers.py model LATENCY RATE    prints its port, and also serves MCP at /mcp
    mock_servers.py server TOOLS DELAY    speaks stdio, after DELAY seconds

RATE is requests a second, or 0 for no limit.
A prompt begins with JSON: `turns` of `width` calls of `tool`, each with `size` and `delay`.
A call with `file` returns that file. The answer is the file that `answer` names, or with `echo`
the prompt's last line.
"""

import asyncio
import json
import sys
import threading
import time
from pathlib import Path

USAGE = {"prompt_tokens": 900, "completion_tokens": 30, "input_tokens": 900, "output_tokens": 30}


def next_reply(request):
    """Returns the answer, or else the calls as (id, name, arguments), for a request in any wire format."""
    items = request.get("messages") or request["input"]
    first = next(item["content"] for item in items if item.get("role") == "user")
    prompt = first if isinstance(first, str) else first[0]["text"]
    plan, _ = json.JSONDecoder().raw_decode(prompt)
    width = plan.get("width", 1)
    done = sum(item.get("role") == "assistant" for item in items)
    done += sum(item.get("type") == "function_call" for item in items) // width
    if done >= plan.get("turns", 0):
        if "answer" in plan:
            return Path(plan["answer"]).read_text(), []
        if "echo" in plan:
            return prompt.rpartition("\n")[2], []
        return f"Row {plan['row']} has 12345 units.", []
    names = (tool.get("function", tool)["name"] for tool in request["tools"])
    name = next(name for name in names if name.endswith(plan.get("tool", "fetch")))
    arguments = {"size": plan.get("size", 2000), "delay": plan.get("delay", 0)}
    arguments |= {"file": plan["file"]} if "file" in plan else {}
    return None, [(f"c{done}_{n}", name, arguments) for n in range(width)]


def chat(text, calls):
    """Returns a Chat Completions reply, both whole and as stream events."""
    tool_calls = [
        {"index": n, "id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(args)}}
        for n, (id, name, args) in enumerate(calls)
    ]
    message = {"role": "assistant", "content": text, **({"tool_calls": tool_calls} if tool_calls else {})}
    end = {"finish_reason": "tool_calls" if calls else "stop"}
    return {"choices": [{"message": message, **end}], "usage": USAGE}, [
        {"choices": [{"delta": message, **end}], "usage": USAGE}
    ]


def responses(text, calls):
    output = [
        {"type": "function_call", "call_id": id, "name": name, "arguments": json.dumps(args)}
        for id, name, args in calls
    ]
    message = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    reply = {"status": "completed", "output": output or [message], "usage": USAGE}
    return reply, [{"type": "response.completed", "response": reply}]


def messages(text, calls):
    blocks = [{"type": "tool_use", "id": id, "name": name, "input": args} for id, name, args in calls]
    blocks, end = (
        blocks or [{"type": "text", "text": text}],
        {"stop_reason": "tool_use" if calls else "end_turn"},
    )
    starts = [
        {"type": "content_block_start", "index": n, "content_block": one} for n, one in enumerate(blocks)
    ]
    events = [*starts, {"type": "message_delta", "delta": end, "usage": USAGE}, {"type": "message_stop"}]
    return {"content": blocks, "usage": USAGE, **end}, events


async def model(latency, rate):
    from aiohttp import web

    window = {"second": 0, "used": 0}
    wires = {"chat/completions": chat, "responses": responses, "messages": messages}

    async def complete(http):
        request = json.loads(await http.read())
        second = int(time.monotonic())
        window.update(second=second, used=window["used"] + 1 if window["second"] == second else 1)
        if rate and window["used"] > rate:
            return web.json_response({"error": {"message": "too many requests"}}, status=429)
        if latency:
            await asyncio.sleep(latency)
        whole, events = wires[http.match_info["wire"]](*next_reply(request))
        if not request.get("stream"):
            return web.json_response(whole)
        text = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
        return web.Response(text=text, content_type="text/event-stream")

    async def serve(http):
        request = await http.json()
        return web.json_response(answer(request, 20)) if "id" in request else web.Response(status=202)

    application = web.Application(client_max_size=1 << 30)
    application.add_routes([web.post("/v1/{wire:.+}", complete), web.post("/mcp", serve)])
    await (runner := web.AppRunner(application, access_log=None)).setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
    print(runner.addresses[0][1], flush=True)
    await asyncio.Event().wait()


def answer(request, tools):
    head = {"jsonrpc": "2.0", "id": request["id"]}
    if request["method"] == "tools/call":
        arguments = request["params"]["arguments"]
        size = arguments.get("size", 0)
        text = ("item 12345 is in stock. " * (size // 20))[:size]
        if "file" in arguments:
            text = Path(arguments["file"]).read_text()
        return head | {"result": {"content": [{"type": "text", "text": text}]}}
    if request["method"] == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "mock", "version": "1"}}
        return head | {"result": {"protocolVersion": "2025-06-18", **about}}
    if request["method"] != "tools/list":
        return head | {"error": {"code": -32601, "message": "no such method"}}
    schema = {"type": "object", "properties": {"size": {"type": "integer"}, "delay": {"type": "number"}}}
    listed = [
        {
            "name": name,
            "description": f"The {name} tool of a benchmark.",
            "inputSchema": schema,
            "annotations": {"readOnlyHint": name != "put"},
        }
        for name in ["fetch", "put", *(f"other_{n}" for n in range(int(tools) - 2))]
    ]
    return head | {"result": {"tools": listed}}


def server(tools, delay):
    lock = threading.Lock()

    def send(request):
        with lock:
            print(json.dumps(answer(request, tools)), flush=True)

    time.sleep(delay)
    for request in map(json.loads, sys.stdin):
        if wait := request.get("params", {}).get("arguments", {}).get("delay"):
            threading.Timer(wait, send, [request]).start()
        elif "id" in request:
            send(request)


if __name__ == "__main__":
    numbers = map(float, sys.argv[2:])
    asyncio.run(model(*numbers)) if sys.argv[1] == "model" else server(*numbers)
