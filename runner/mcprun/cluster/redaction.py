"""Taking the submitter's secrets out of what a worker sends. A worker has no hashes of the short ones.

Each field is redacted as a local run redacts it, by the rules in `secrets/`.
"""

import base64
from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from typing import Any, Literal, get_origin

from mcprun.cluster.messages import CaseDone, EventMessage, FileMessage, Message
from mcprun.engine.executor import CaseResult
from mcprun.events import ModelReply, Prompt, StoredFile, ToolResult
from mcprun.models.wires.wire import KEYWORDS
from mcprun.parsing.values import from_json, to_json
from mcprun.secrets import Redactor

# The fields that are made of the job's own data and names. Every other one counts as outside text.
_OWN_FIELDS = {"args", "arguments", "name", "server", "needs", "unsourced", "system", "own_system"}


def redacted(message: Message, redactor: Redactor) -> Message:
    """A worker's message, fit to store."""
    if not redactor.searched:
        return message
    if isinstance(message, FileMessage):
        return replace(message, base64=_file(message.base64, redactor))
    return _record(message, redactor) if isinstance(message, EventMessage | CaseDone) else message


def _record(record: Any, redactor: Redactor) -> Any:
    """A dataclass with each field redacted, except those whose type says that they hold a keyword."""
    names = [field.name for field in fields(record) if get_origin(field.type) is not Literal]
    return replace(record, **{name: _field(record, name, redactor) for name in names})


def _field(record: Any, name: str, redactor: Redactor) -> Any:
    value = getattr(record, name)
    match record, name:
        case (ToolResult(), "data") | (CaseResult(), "output"):
            return value and _json(value, redactor)
        case ModelReply(), "message":
            message = redactor.data(value, KEYWORDS)
            # That spares field names and KEYWORDS, which within a call's arguments are the model's words.
            leaks = any(any(redactor.own.spans(call.arguments)) for call in record.asks)
            return redactor.own.data(message) if leaks else message
        case Prompt(), "text":
            # The job's own words are mixed with attachments here, so a plain word stays wherever it stands.
            return Redactor(redactor.spellings).text(redactor.own.text(value))
        case StoredFile(), "name":
            return redactor.text(value)
        case StoredFile(), "path":  # it finds the file that was sent, and is not stored
            return value
    return _value(value, redactor.own.data if name in _OWN_FIELDS else redactor.data, redactor)


def _value(value: Any, redact: Callable[[Any], Any], redactor: Redactor) -> Any:
    if is_dataclass(value):
        return _record(value, redactor)
    if isinstance(value, tuple):
        return tuple(_value(item, redact, redactor) for item in value)
    return redact(value) if isinstance(value, str | dict) else value


def _json(text: str, redactor: Redactor) -> str:
    """Redacted as a value, since a mark in place of a number would break the text."""
    return to_json(redactor.data(from_json(text)))


def _file(encoded: str, redactor: Redactor) -> str:
    data = base64.b64decode(encoded)
    try:
        data = redactor.text(data.decode()).encode()
    except UnicodeDecodeError:  # Latin-1 gives every other byte back as it was
        data = redactor.text(data.decode("latin-1")).encode("latin-1")
    return base64.b64encode(data).decode()
