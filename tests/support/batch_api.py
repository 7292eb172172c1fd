"""A stand-in for OpenAI's Files and Batch APIs on loopback. Its replies come from an `Endpoint`'s script.

Whatever it takes or gives is checked against the types of the `openai` package.
"""

import json
import os
import signal
import threading
import time
from contextlib import contextmanager, suppress
from email import policy
from email.parser import BytesParser
from itertools import count
from urllib.parse import parse_qs, urlsplit

from openai.types import Batch, BatchCreateParams, FileDeleted, FileObject
from openai.types.chat import ChatCompletion
from openai.types.responses import Response
from pydantic import TypeAdapter

from mcprun.engine import remote_batches
from support.endpoint import DROP, Endpoint, Handler, Http, prompt_of

EXPIRED = Http(0)  # as a scripted reply: the batch expires before it gets to this request
MISSING = Http(-1)  # and this one is in neither file of results
PAGE = 2  # so that a listing has several pages

_TIMES = ("in_progress", "finalizing", "completed", "failed", "expired", "cancelling", "cancelled")
_NOT_FOUND = Http(404, {"error": {"message": "No such object.", "type": "invalid_request_error"}})


def hurry(patch=setattr):
    """Have the runner poll at once."""
    patch(remote_batches, "FIRST_POLL_SECONDS", 0.01)
    patch(remote_batches, "MAX_POLL_SECONDS", 0.01)
    patch(remote_batches, "LISTING_DELAY", 0.3)


def die_while_collecting():
    """Kill this process once two replies are on disk."""
    hurry()
    deliver, delivered = remote_batches.RemoteBatches._deliver, count(1)

    async def deliver_and_die(self, *args):
        await deliver(self, *args)
        if next(delivered) == 2:
            await self._recorder.sync()
            os.kill(os.getpid(), signal.SIGKILL)

    remote_batches.RemoteBatches._deliver = deliver_and_die


def checked(kind, data):
    """The data, if it is strictly of the SDK's type and has no field that the type lacks."""
    assert not kind.model_validate_json(json.dumps(data), strict=True).model_extra
    return data


class BatchEndpoint(Endpoint):
    """An account with files and batches. `requests` holds only the ordinary ones.

    `once` maps "before OPERATION" or "after OPERATION" to a response to give in place of the real one, or
    to a function that may return one. The operations are the methods from `upload` down.
    """

    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = BatchHandler
        self.files, self.batches, self.once = {}, {}, {}
        self.submitted = []  # the lines of each batch that was accepted
        self.queue_size = 50_000  # in requests, though the real limit is on tokens
        self.holding = False  # no batch ends meanwhile
        self.failure = None  # why the next batch fails validation
        self.lock, self._ids, self._lines = threading.RLock(), count(1), {}

    @property
    def batched_prompts(self):
        return [[prompt_of(line["body"]) for line in lines] for lines in self.submitted]

    def answer(self, method, url, headers, body):
        path, query = urlsplit(url).path.split("/")[2:], parse_qs(urlsplit(url).query)
        match method, path:
            case "POST", ["files"]:
                operation, args = self.upload, (headers, body)
            case "GET", ["files" | "batches" as kind]:
                operation, args = self.list, (kind, *query.get("after", ()))
            case "GET", ["files", id]:
                operation, args = self.describe, (id,)
            case "GET", ["files", id, "content"]:
                operation, args = self.download, (id,)
            case "DELETE", ["files", id]:
                operation, args = self.delete, (id,)
            case "POST", ["batches"]:
                operation, args = self.create, (json.loads(body),)
            case "GET", ["batches", id]:
                operation, args = self.poll, (id,)
            case "POST", ["batches", id, "cancel"]:
                operation, args = self.cancel, (id,)
        with self.lock:
            if instead := self._interfere(f"before {operation.__name__}"):
                return instead
            if path[1:] and path[1] not in self.files | self.batches:
                return _NOT_FOUND
            result = operation(*args)
            result = result if isinstance(result, Http) else Http(200, result)
            return self._interfere(f"after {operation.__name__}") or result

    def _interfere(self, moment):
        action = self.once.pop(moment, None)
        return action() if callable(action) else action

    def upload(self, headers, body):
        head = f"Content-Type: {headers['Content-Type']}\r\n\r\n".encode()
        parts = BytesParser(policy=policy.HTTP).parsebytes(head + body).iter_parts()
        form = {part.get_param("name", header="Content-Disposition"): part for part in parts}
        file = form["file"]
        assert file.get_filename().endswith(".jsonl")
        return self._add_file(
            file.get_filename(), form["purpose"].get_payload(), file.get_payload(decode=True)
        )

    def list(self, kind, after=None):
        found = [file for file, _ in self.files.values()] if kind == "files" else [*self.batches.values()]
        found.reverse()
        rest = found[[one["id"] for one in found].index(after) + 1 :] if after else found
        return {"object": "list", "data": rest[:PAGE], "has_more": len(rest) > PAGE}

    def describe(self, id):
        return self.files[id][0]

    def download(self, id):
        return Http(200, self.files[id][1].decode(), {"Content-Type": "application/octet-stream"})

    def delete(self, id):
        del self.files[id]
        return checked(FileDeleted, {"id": id, "object": "file", "deleted": True})

    def create(self, params):
        is_azure = params["endpoint"] == "/chat/completions"  # which then goes by the file
        if not is_azure:
            assert TypeAdapter(BatchCreateParams).validate_python(params, strict=True) == params
        lines = [json.loads(line) for line in self.files[params["input_file_id"]][1].splitlines()]
        assert len({line["custom_id"] for line in lines}) == len(lines)
        assert len({(line["method"], line["url"], line["body"]["model"]) for line in lines}) == 1
        assert is_azure or lines[0]["url"] == params["endpoint"]
        assert not any(line["body"].get("stream") for line in lines)
        is_full = len(lines) > self.queue_size
        full = {"code": "token_limit_exceeded", "message": "Enqueued token limit reached."}
        if is_full and is_azure:
            return Http(400, {"error": full})
        batch = {"id": f"batch_{next(self._ids)}", "object": "batch", "status": "validating", **params}
        batch |= dict.fromkeys(("errors", "output_file_id", "error_file_id", "metadata", "model", "usage"))
        batch |= {f"{status}_at": None for status in _TIMES}
        batch |= {"created_at": int(time.time()), "expires_at": int(time.time()) + 86_400}
        batch["request_counts"] = {"total": 0, "completed": 0, "failed": 0}
        self.batches[batch["id"]], self._lines[batch["id"]] = batch, lines
        if problem := full if is_full else self.failure:
            batch["errors"], self.failure = {"object": "list", "data": [problem]}, None
        else:
            self.submitted.append(lines)
        return checked(Batch, batch)

    def poll(self, id):
        """Each poll moves the batch a step on."""
        batch, lines = self.batches[id], self._lines[id]
        if batch["status"] == "validating":
            batch["request_counts"]["total"] = 0 if batch["errors"] else len(lines)
            self._move(batch, "failed" if batch["errors"] else "in_progress")
        elif batch["status"] == "cancelling":
            self._serve(batch, lines[:1])
            self._move(batch, "cancelled")
        elif batch["status"] == "in_progress" and not self.holding:
            self._move(batch, "expired" if EXPIRED in self._serve(batch, lines) else "completed")
        return checked(Batch, batch)

    def cancel(self, id):
        """By then it has finished its first request."""
        self._move(self.batches[id], "cancelling")
        return checked(Batch, self.batches[id])

    def _move(self, batch, status):
        batch |= {"status": status, f"{status}_at": int(time.time())}

    def _serve(self, batch, lines):
        """Write the files of results, in another order than the requests'."""
        replies = [self._reply(line) for line in lines]
        results = {"output": [], "error": []}
        for line, reply in reversed([*zip(lines, replies, strict=True)]):
            result = {"id": f"batch_req_{next(self._ids)}", "custom_id": line["custom_id"]}
            if reply is EXPIRED:
                result |= {"response": None, "error": {"code": "batch_expired", "message": "Not in time."}}
            else:
                response = {"status_code": reply.status, "request_id": "r", "body": reply.body}
                result |= {"response": response, "error": None}
            if reply is not MISSING:
                results["output" if reply.status == 200 else "error"].append(json.dumps(result) + "\n")
        for kind, texts in results.items():
            if texts:
                file = self._add_file(f"{batch['id']}_{kind}.jsonl", "batch_output", "".join(texts).encode())
                batch[f"{kind}_file_id"] = file["id"]
        batch["request_counts"] |= {"completed": len(results["output"]), "failed": len(results["error"])}
        return replies

    def _reply(self, line):
        if line["url"] == "/v1/responses":
            return Http(200, checked(Response, _echo_as_response(line["body"])))
        if (reply := self.reply_to(line["body"])).status != 200:
            return reply
        body = reply.body | {"id": "c", "object": "chat.completion", "created": 1, "model": "m"}
        body["choices"], body["usage"]["total_tokens"] = [body["choices"][0] | {"index": 0}], 107
        return Http(200, checked(ChatCompletion, body))

    def _add_file(self, name, purpose, content):
        file = {"id": f"file-{next(self._ids)}", "object": "file", "filename": name, "purpose": purpose}
        file |= {"bytes": len(content), "created_at": int(time.time()), "status": "processed"}
        self.files[file["id"]] = checked(FileObject, file), content
        return file


def _echo_as_response(request):
    text = {"type": "output_text", "text": json.dumps(request["input"]), "annotations": []}
    message = {"id": "msg", "type": "message", "role": "assistant", "status": "completed", "content": [text]}
    usage = {"input_tokens": 100, "output_tokens": 7, "total_tokens": 107}
    usage["input_tokens_details"] = {"cached_tokens": 0, "cache_write_tokens": 0}
    usage["output_tokens_details"] = {"reasoning_tokens": 0}
    response = {"id": "resp", "object": "response", "created_at": 1.0, "model": request["model"]}
    response |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    return response | {"status": "completed", "output": [message], "usage": usage}


class BatchHandler(Handler):
    """Handles one connection to a `BatchEndpoint`."""

    def do_POST(self):
        if "/chat/completions" in self.path:
            return super().do_POST()
        return self.do_GET()

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.headers.append(self.headers)
        self.server.paths.append(self.path)
        reply = self.server.answer(self.command, self.path, self.headers, body)
        self.close_connection = reply is DROP
        if reply is not DROP:
            with suppress(OSError):
                body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
                self.begin(reply.status, {"Content-Length": str(len(body)), **reply.headers})
                self.wfile.write(body)

    do_DELETE = do_GET


@contextmanager
def open_batch_endpoint():
    with BatchEndpoint().serving() as endpoint:
        yield endpoint
