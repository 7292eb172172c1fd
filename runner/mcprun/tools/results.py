"""What comes back from a server, as redacted text and files, and the errors for a call with no result."""

import base64
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from mcp import types
from mcp.shared._per_request_error import PerRequestError

from mcprun.events import Blob
from mcprun.secrets import Redactor

MAX_FILES = 1000  # in one result

_VALUES_COMPARED = 50

Content = types.ContentBlock | types.TextResourceContents | types.BlobResourceContents


@dataclass(frozen=True, slots=True)
class ServerResult:
    """The text and files of a tool's result, a resource or a prompt."""

    text: str
    failed: bool = False
    blobs: tuple[Blob, ...] = ()


class NoResultError(PerRequestError):
    """A call may have reached the server, and nothing that could be read came back.

    The base class makes the SDK's HTTP transports hand it to the one caller, and stay open for the rest.
    It is private, but its only public kind is the OAuth error, and the SSE transport dies of any other.
    """

    may_have_run = True

    def __init__(
        self, reason: str, *, server_died: bool = False, retryable: bool = False, wait: float | None = None
    ) -> None:
        super().__init__(reason)
        self.server_died = server_died
        self.retryable = retryable or server_died  # another attempt may fare better
        self.wait = wait  # the seconds that the server asked for


class NotSentError(NoResultError):
    """No tool got the call, for certain. Unless this is `retryable`, every other call would meet it."""

    may_have_run = False


class CallRefusedError(NoResultError):
    """The server answered, with an HTTP status that turns the call down."""

    may_have_run = False


def tool_result(result: types.CallToolResult, redactor: Redactor) -> ServerResult:
    content: list[Content] = [*result.content]
    if result.structured_content is not None and not _is_repeated(result):
        content.append(types.TextContent(text=json.dumps(result.structured_content, ensure_ascii=False)))
    return result_of(content, redactor, failed=result.is_error)


def _is_repeated(result: types.CallToolResult) -> bool:
    """Whether `content` holds the structured content too, as it should. Some servers put a summary there."""
    texts = [block.text for block in result.content if block.type == "text"]
    if not result.content or any(text.startswith(("{", "[")) for text in texts):
        return bool(texts)
    files = (block.model_dump() for block in result.content if block.type != "text")
    shown = "\n".join([*texts, *_values(list(files))])
    values = list(islice(_values(result.structured_content), _VALUES_COMPARED))
    return bool(shown.strip()) and all(value in shown for value in values)


def _values(data: object) -> Iterator[str]:
    if isinstance(data, dict | list):
        for inner in data.values() if isinstance(data, dict) else data:
            yield from _values(inner)
    elif data is not None:
        yield data if isinstance(data, str) else json.dumps(data)


def result_of(content: Iterable[Content], redactor: Redactor, *, failed: bool = False) -> ServerResult:
    lines, blobs = [], []
    for block in content:
        part = block.resource if isinstance(block, types.EmbeddedResource) else block
        if isinstance(part, types.TextContent | types.TextResourceContents):
            lines.append(part.text)
        elif isinstance(part, types.ResourceLink):
            lines.append(f"[link: {part.name} at {part.uri}]")
        elif blob := _blob(part, redactor):
            blobs.append(blob)
            if len(blobs) > MAX_FILES:
                raise NoResultError(f"it holds over {MAX_FILES} files; ask the server for fewer")
            about = filter(None, (blob.name, blob.mime_type, f"{len(blob.data)} bytes"))
            lines.append(f"[file: {', '.join(about)}]")
        else:
            lines.append("[a file that is not valid base64]")
    return ServerResult(redactor.text("\n".join(lines)), failed, tuple(blobs))


def _blob(
    part: types.ImageContent | types.AudioContent | types.BlobResourceContents, redactor: Redactor
) -> Blob | None:
    encoded, name = (part.blob, part.uri) if isinstance(part, types.BlobResourceContents) else (part.data, "")
    try:
        data = base64.b64decode("".join(encoded.split()), validate=True)
    except ValueError:
        return None
    try:
        data = redactor.text(data.decode()).encode()
    except UnicodeDecodeError:  # Latin-1 gives every other byte back as it was
        data = redactor.text(data.decode("latin-1")).encode("latin-1")
    name = "" if name.startswith("data:") else redactor.text(name)
    return Blob(data, redactor.text(part.mime_type or "application/octet-stream"), name)
