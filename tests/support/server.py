"""A stdio MCP server that can misbehave on request. It needs no SDK, so it starts in a few milliseconds.

Its first argument is JSON: `name`, `tools` (names to offer in place of the usual ones), faults,
`pages` (a file of cursor → a reply to tools/list), and
`replies` (any other method, with its cursor if it has one → the reply).
Every call is noted in ledger.jsonl, and every process in pids.txt, in the working directory.

The tests start it thousands of times, and importing `json`, `threading` and `pathlib` would double what that
costs. So it uses the built-in modules under them.
"""

import _json
import _thread
import os
import sys
import time


class Decoder:
    """The settings that `json.loads` gives its scanner."""

    strict, object_hook, object_pairs_hook, array_hook = True, None, None, None
    parse_int, parse_float, parse_constant = int, float, float


def loads(source):
    return _json.make_scanner(Decoder)(source.lstrip(), 0)[0]


def dumps(value, escape=_json.encode_basestring_ascii):
    return "".join(_json.make_encoder(None, None, escape, None, ": ", ", ", False, False, True)(value, 0))


CONFIG = loads(sys.argv[1])
NUMBER, TEXT = {"type": "number"}, {"type": "string"}
READS = {
    "echo": {"value": {}, "delay": NUMBER},
    "add": {"a": NUMBER, "b": NUMBER},
    "find": {
        "id": {"type": "integer"},
        "code": TEXT,
        "exact": {"type": "boolean"},
        "tags": {"type": "array"},
    },
    **{name: {} for name in ("fail", "hang", "die", "die_once", "meet", "big", "env", "raw")},
}
WRITES = {"save": {"then": TEXT}, "refund": {"amount": NUMBER}}
output = _thread.allocate_lock()
shared = {}


def listing():
    if "tools" in CONFIG:
        about, schema = CONFIG.get("description"), CONFIG.get("schema", {"type": "object"})
        tools = [{"name": name, "description": about, "inputSchema": schema} for name in CONFIG["tools"]]
        return [tool | CONFIG.get("marks", {"annotations": {"readOnlyHint": True}}) for tool in tools]
    return [
        {
            "name": name,
            "description": f"The {name} tool.",
            "inputSchema": {"type": "object", "properties": fields},
        }
        | ({"annotations": {"readOnlyHint": True}} if name in READS else {})
        for name, fields in (READS | WRITES).items()
    ]


def note(file, line):
    with open(file, "a", encoding="utf-8") as lines:
        lines.write(f"{line}\n")


def read(file):
    with open(file) as source:
        return source.read()


def in_thread(function, *args, delay=0):
    _thread.start_new_thread(lambda: (time.sleep(delay), function(*args)), ())


def hang():
    while True:
        time.sleep(3600)


def meet():
    """Passes only if three calls are under way at once."""
    import threading

    shared.setdefault("meeting", threading.Barrier(3)).wait(20)


def on_sigterm(handler):
    import signal

    signal.signal(signal.SIGTERM, handler or signal.SIG_IGN)


def text(value, error=False):
    return {"result": {"content": [{"type": "text", "text": str(value)}], "isError": error}}


def alone(seconds):
    """Fails if another such call is under way, in any process."""
    try:
        open("busy", "x").close()
    except FileExistsError:
        return text("not alone", error=True)
    time.sleep(seconds)
    os.remove("busy")
    return text("alone")


def announce_change():
    with output:
        print(dumps({"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}), flush=True)


def add_tool(args):
    """Offers the tool `name`, and says so before the result, or `late` seconds after it."""
    (WRITES if args.get("write") else READS)[args["name"]] = {}
    if "tools" in CONFIG:
        CONFIG["tools"].append(args["name"])
    if "late" in args:
        in_thread(announce_change, delay=args["late"])
    else:
        announce_change()
    return text(f"added {args['name']}")


def call(tool, args):
    note("ledger.jsonl", dumps({"server": CONFIG["name"], "tool": tool, "args": args}))
    time.sleep(args.get("delay", 0))
    act = args.get("then", tool)
    if act == "die_once" and not os.path.exists("died"):
        open("died", "w").close()
        act = "die"
    if act == "die":
        print("out of luck", file=sys.stderr, flush=True)
        os._exit(7)
    if act == "hang":
        hang()
    if act == "meet":
        meet()
    if act == "env":
        value = os.environ.get(args["name"], "(unset)")
        print(f"asked for {value}", file=sys.stderr, flush=True)
        return text(args.get("before", "") + value)
    if act == "add_tool":
        return add_tool(args)
    if act == "pid":
        return text(os.getpid())
    if act == "alone":
        return alone(args.get("seconds", 0))
    if act == "raw":
        return loads(read(args["file"])) if "file" in args else args["reply"]
    if act == "add":
        return text(dumps({"sum": args["a"] + args["b"]}))
    if act == "big":
        return text("x" * args["size"])
    return text(args.get("value", f"{CONFIG['name']} did {tool}"), error=act == "fail")


def answer(method, params):
    if method == "initialize":
        facts = {
            "serverInfo": {"name": "test", "version": "1"},
            "instructions": CONFIG.get("instructions", ""),
        }
        offers = {
            kind: {} for kind in ("tools", "resources", "prompts") if kind == "tools" or "replies" in CONFIG
        } | CONFIG.get("offers", {})
        return {
            "result": {
                "protocolVersion": CONFIG.get("protocol", "2025-06-18"),
                "capabilities": offers,
                **facts,
            }
        }
    if method == "tools/list" and "pages" in CONFIG:
        return loads(read(CONFIG["pages"]))[params.get("cursor", "first")]
    if method == "tools/call" and "task" in params:
        times = dict.fromkeys(("createdAt", "lastUpdatedAt"), "2026-01-01T00:00:00Z")
        return {"result": {"task": {"taskId": params["name"], "status": "working", "ttl": None, **times}}}
    if method == "tasks/result":
        done = call(params["taskId"], {})
        return CONFIG.get("replies", {}).get(method, done)
    if method == "tasks/cancel":
        note("cancelled.txt", params["taskId"])
    if method == "tools/list" and "registers" in CONFIG:
        in_thread(add_tool, {"name": CONFIG.pop("registers")}, delay=0.1)
    if method == "tools/list":
        note("listings.txt", CONFIG["name"])
        start, size = int(params.get("cursor", 0)), CONFIG.get("page", 100)
        more = {"nextCursor": str(start + size)} if start + size < len(listing()) else {}
        return {"result": {"tools": listing()[start : start + size], **more}}
    if method == "tools/call":
        return call(params["name"], params.get("arguments") or {})
    if reply := CONFIG.get("replies", {}).get(f"{method} {params.get('cursor', '')}".strip()):
        return reply
    return {"error": {"code": -32601, "message": "Method not found"}}


def serve(request):
    reply = {"jsonrpc": "2.0", "id": request["id"], **answer(request["method"], request.get("params") or {})}
    with output:
        if CONFIG.get("noisy"):
            sys.stderr.write("chatter\n" * 131_072)
            sys.stdout.write('BANNER\n{"level": "info"}\nno newline…')
        if "encoding" in CONFIG:
            log = {
                "jsonrpc": "2.0",
                "method": "notifications/message",
                "params": {"level": "info", "data": "é"},
            }
            lines = ["démarré", *(dumps(each, _json.encode_basestring) for each in (log, reply)), ""]
            os.write(1, "\n".join(lines).encode(CONFIG["encoding"]))
        else:
            print("{ " + dumps(reply)[1:], flush=True)


note("pids.txt", os.getpid())
if "note_env" in CONFIG:
    note("environ.txt", os.environ[CONFIG["note_env"]])
if CONFIG.get("exit") or (CONFIG.get("only_once") and os.path.exists("ledger.jsonl")):
    sys.exit("cannot find my database")
if CONFIG.get("failed_starts") and 1 < len(read("pids.txt").split()) <= 1 + CONFIG["failed_starts"]:
    sys.exit("my database is restarting")
if CONFIG.get("stubborn"):
    on_sigterm(None)
if CONFIG.get("tidy"):
    on_sigterm(lambda *_: (time.sleep(0.2), note("tidied.txt", "yes"), os._exit(0)))
time.sleep(CONFIG.get("slow", 0))
while "gate" in CONFIG and os.path.exists(CONFIG["gate"]):
    time.sleep(0.02)
for line in sys.stdin.buffer:
    request = loads(line.decode())
    if CONFIG.get("initialize_first") and request.get("method") == "server/discover":
        sys.exit("expected initialize")
    if "id" in request and CONFIG.get("serial"):
        serve(request)
    elif "id" in request and not CONFIG.get("silent"):
        in_thread(serve, request)
if CONFIG.get("stubborn"):
    hang()
os._exit(0)
