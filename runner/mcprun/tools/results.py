"""What comes back from a server, as redacted text and files, and the errors for a call with no result."""

import base64
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from mcp import MCPError, types
from mcp.shared._per_request_error import PerRequestError
from pydantic import ValidationError

from mcprun.errors import JobError
from mcprun.events import Blob
from mcprun.parsing.error_results import is_error_data, is_error_text
from mcprun.parsing.values import STRUCTURED_LABEL
from mcprun.secrets import Redactor
from mcprun.templating.template import Condition

MAX_FILES = 1000  # in one result

_SHORT_FIELD = 100  # characters; such a field is repeated, since it may explain the others
_JSON_START = re.compile(r'\s*+(?:[-\d"{\[]|true|false|NaN|Infinity)')
_WORD = re.compile(r"(-?\d++(?:\.\d++)?+)(?![a-z])|([a-z\d]++|[^\x00-\x7f])")

Content = types.ContentBlock | types.TextResourceContents | types.BlobResourceContents


@dataclass(frozen=True, slots=True)
class ServerResult:
    """The text and files of a tool's result, a resource or a prompt."""

    text: str
    failed: bool = False
    blobs: tuple[Blob, ...] = ()
    data: Any = None  # the structured content, where the text does not read as that; not yet redacted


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


class WaitStoppedError(Exception):
    """The run began to stop while a case was waiting for a server. The case stays `pending`."""


def explain(error: BaseException, redactor: Redactor) -> str:
    """An error of a request or of the SDK, as redacted text."""
    if isinstance(error, ValidationError):  # its own text quotes cut-off input, where redaction may miss
        first = error.errors()[0]
        return redactor.text(f"{'.'.join(map(str, first['loc']))}: {first['msg']}")
    if isinstance(error, MCPError):
        # The SDK's HTTP transport puts that same text into an error of its own.
        message = error.message.partition(":")[0] if "input_value=" in error.message else error.message
        return redactor.text(f"Error {error.code}: {message}")
    return redactor.text(str(error) or type(error).__name__)


def needs_a_person(error: BaseException) -> bool:
    """Whether waiting would not help, as with a key or a certificate that is refused."""
    return isinstance(error, NotSentError) and not error.retryable


def is_lost_reply(error: MCPError) -> bool:
    """Whether this is a lost reply, which the SDK or a bridge reports as the server's own error."""
    lost = "Connection closed" in error.message or error.message.startswith("SSE stream failed")
    return lost or error.code in (types.REQUEST_TIMEOUT, types.PARSE_ERROR)


def tool_result(
    result: types.CallToolResult, redactor: Redactor, error_if: Condition | None, *, write: bool
) -> ServerResult:
    """A call's result, which has failed if the server says so, or by `error_if` or else its default."""
    text = "\n".join(block.text for block in result.content if block.type == "text")
    structured = result.structured_content
    # A list that was read is no error, and may be so long that parsing it would double a run's memory.
    is_plain_list = (
        text.startswith("[") and text.endswith(("}]", "}\n]")) and not (write or error_if or structured)
    )
    data = [] if is_plain_list else _parse(text)
    content: list[Content] = [*result.content]
    if (missing := _missing_from_text(result, text, data)) is not None:
        label = "" if data is None else STRUCTURED_LABEL
        content.append(types.TextContent(text=label + json.dumps(missing, ensure_ascii=False)))
    shown = result_of(content, redactor, failed=result.is_error)
    if (beyond_text := _data_beyond_text(structured, text, data)) is not None:
        shown = replace(shown, data=beyond_text)
    if shown.failed:
        return shown
    if error_if is None:
        in_text = is_error_text(text, write=write) if data is None else is_error_data(data, write=write)
        return replace(shown, failed=True) if in_text or is_error_data(structured, write=write) else shown
    if isinstance(structured, dict) and isinstance(data, dict):
        data = structured | data
    data = structured if data is None else data
    try:
        scope = {"result": text} | ({} if data is None else {"data": data})
        return replace(shown, failed=error_if.is_true(scope))
    except JobError as error:
        note = redactor.text(
            f'[This call counts as failed, since "error_if" could not be evaluated: {error}]'
        )
        return replace(shown, text=f"{note}\n{shown.text}", failed=True)


def _parse(text: str) -> Any:
    if _JSON_START.match(text):  # most prose is spared the exception
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    return None


def _data_beyond_text(structured: Any, text: str, data: Any) -> Any:
    """The Python SDK wraps a list as {"result": […]}, and gives each of its items a text block of its own."""
    if not (isinstance(structured, dict) and structured.keys() == {"result"}):
        return structured if data is None else None
    value = structured["result"]
    first = value[0] if isinstance(value, list) and value else value
    repeats_blocks = isinstance(first, dict) and first.get("type") == "text" and "text" in first
    return None if repeats_blocks or value in (text, data) else value


def _missing_from_text(result: types.CallToolResult, text: str, data: Any) -> Any:
    """The structured content that `content` does not hold, or None. Some servers put only a summary there."""
    structured = result.structured_content
    if structured is None or (not text.strip() and all(block.type == "text" for block in result.content)):
        return structured
    if structured in (data, {"result": text}) or (data is not None and structured == {"result": data}):
        return None
    # The structured content may repeat the blocks themselves, or the JSON in them without its escapes.
    parsed = [_parse(block.text) for block in result.content if block.type == "text"]
    shown = _words([block.model_dump(by_alias=True) for block in result.content]) | _words(parsed)
    if _words(structured) <= shown:
        return None
    if not isinstance(structured, dict):
        return structured
    repeated = [
        key for key, item in structured.items() if len(str(item)) > _SHORT_FIELD and _words(item) <= shown
    ]
    return {key: item for key, item in structured.items() if key not in repeated} or structured


def _words(data: object) -> Counter[str]:
    """How often each word and number occurs in the values. An empty field counts once, by its name."""
    empty: set[str] = set()

    def values(value: object) -> Iterator[str]:
        if isinstance(value, dict):
            empty.update(key for key, item in value.items() if item in (None, [], {}))
            value = list(value.values())
        if isinstance(value, list):
            for item in value:
                yield from values(item)
        elif value is not None:
            yield str(value)

    def count(texts: Iterable[str]) -> Counter[str]:
        found = _WORD.findall("\n".join(texts).lower())
        return Counter(word or (n.rstrip("0").rstrip(".") if "." in n else n) for n, word in found)

    return count(values(data)) | count(empty)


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
