"""A case's turns as every wire format needs them: files read, no text blank, no call without a result."""

import base64
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from mcprun.errors import CaseError
from mcprun.events import ModelReply, Prompt, StoredFile, ToolResult, Turn

_PDF = "application/pdf"
SUPPORTED_MEDIA = {"image/png", "image/jpeg", "image/gif", "image/webp", _PDF}
UNSUPPORTED_MEDIA_NOTE = "\n[You cannot be shown: {}]"


@dataclass(frozen=True, slots=True)
class Media:
    """An image or PDF to send to the model."""

    name: str
    mime_type: str
    base64: str

    @property
    def is_image(self) -> bool:
        return self.mime_type != _PDF

    @property
    def url(self) -> str:
        return f"data:{self.mime_type};base64,{self.base64}"


@dataclass(frozen=True, slots=True)
class TextMessage:
    """A message from the job's prompt."""

    role: str
    text: str
    media: tuple[Media, ...] = ()


@dataclass(frozen=True, slots=True)
class ToolMessage:
    """A tool's result, as the model gets it."""

    id: str
    text: str
    failed: bool
    media: tuple[Media, ...] = ()

    @property
    def text_or_error(self) -> str:
        """The text, for a format that has no field for a failure."""
        return f"Error: {self.text}" if self.failed and not self.text.startswith("Error") else self.text


Message = TextMessage | ModelReply | ToolMessage


class MessageBuilder:
    """Prepares the conversations of one model, and remembers which of their files it has refused."""

    def __init__(self, read_result: str) -> None:
        """`read_result` is the name under which the model is offered that tool."""
        self._read_result = read_result
        # By the turn's identity, so that one case's refusal hides nothing from a case with the same file.
        # Holding the turn keeps its id from being used again.
        self._refused: dict[tuple[int, str], Turn] = {}

    def build(self, turns: Sequence[Turn]) -> list[Message]:
        messages: list[Message] = []
        unanswered: list[str] = []
        is_foreign = False  # the calls that are being answered were scripted, or another model's
        numbers = count(1)
        for turn in turns:
            match turn:
                case ToolResult() if is_foreign:
                    text = _call_as_text(turn, self._result_text(turn, next(numbers)))
                    _add_text(messages, *self._content(turn, text))
                case ToolResult():
                    unanswered = [call for call in unanswered if call != turn.call.id]
                    text, media = self._content(turn, self._result_text(turn, next(numbers)))
                    messages.append(ToolMessage(turn.call.id, text, turn.failed, media))
                case Prompt():
                    # A conversation may go on after a reply that was cut off or over a limit.
                    messages += (ToolMessage(call, "This call has no result.", True) for call in unanswered)
                    unanswered = []
                    if is_foreign and turn.role == "user":
                        _add_text(messages, *self._content(turn, turn.text))
                    else:
                        messages.append(TextMessage(turn.role, *self._content(turn, turn.text)))
                case ModelReply() if not turn.message:
                    is_foreign = True
                    messages += [] if turn.asks else [TextMessage("assistant", turn.text)]
                case ModelReply() if not turn.blank:
                    unanswered, is_foreign = [call.id for call in turn.asks], False
                    messages.append(turn)
        return messages

    def can_withhold(self, turns: Sequence[Turn]) -> bool:
        """Whether a tool's files are shown. Only those may be left out, never a prompt's attachments."""
        return any(self._shown(turn) for turn in turns if isinstance(turn, ToolResult))

    def withhold_files(self, turns: Sequence[Turn]) -> None:
        """Stop showing the likeliest cause of a refusal: the files that no reply has followed, PDFs first."""
        replied = max((n for n, turn in enumerate(turns) if isinstance(turn, ModelReply)), default=0)
        suspects = turns[replied:] if self.can_withhold(turns[replied:]) else turns
        results = (turn for turn in suspects if isinstance(turn, ToolResult))
        shown = [(turn, file) for turn in results for file in self._shown(turn)]
        pdfs = [(turn, file) for turn, file in shown if file.mime_type == _PDF]
        self._refused |= {(id(turn), file.path): turn for turn, file in pdfs or shown}

    def _result_text(self, result: ToolResult, number: int) -> str:
        """A stub is short, since a long case has hundreds of them."""
        if result.shown is None:
            return result.display_text
        if result.is_stub:
            return f"[Hidden to save room. Use {self._read_result}(result={number}).]"
        return (
            f"{result.text[: result.shown]}\n"
            f"[This result was cut to its first {result.shown} of {len(result.text)} characters. "
            f"Call {self._read_result}(result={number}, offset={result.shown}) to read on, "
            f"or {self._read_result}(result={number}, search=...) to search it.]"
        )

    def _shown(self, turn: Turn) -> list[StoredFile]:
        if isinstance(turn, ModelReply) or (isinstance(turn, Prompt) and turn.role == "assistant"):
            return []
        if _is_stub(turn):
            return []
        supported = (file for file in turn.files if file.mime_type in SUPPORTED_MEDIA)
        return [file for file in supported if (id(turn), file.path) not in self._refused]

    def _content(self, turn: Prompt | ToolResult, text: str) -> tuple[str, tuple[Media, ...]]:
        if not text.strip():
            text = "(no output)" if isinstance(turn, ToolResult) else "(no text)"
        if not turn.files or _is_stub(turn):
            return text, ()
        shown = self._shown(turn)
        # A model that is not told so may describe a file that it never saw.
        if unseen := [_name(file) for file in turn.files if file not in shown]:
            text += UNSUPPORTED_MEDIA_NOTE.format(", ".join(unseen))
        return text, tuple(map(_read, shown))


def without_signed_reasoning(turns: Sequence[Turn]) -> list[Turn]:
    """Drop Claude's thinking, which is signed over all before it and so is refused once that has changed."""

    def is_signed(part: object) -> bool:
        return isinstance(part, dict) and (
            part.get("type") in ("thinking", "redacted_thinking")
            or str(part.get("format")).startswith("anthropic")  # as OpenRouter passes it on
        )

    def unsigned(reply: ModelReply) -> ModelReply:
        lists = {key: value for key, value in reply.message.items() if isinstance(value, list)}
        kept = {key: [part for part in parts if not is_signed(part)] for key, parts in lists.items()}
        return replace(reply, message=reply.message | kept)

    return [unsigned(turn) if isinstance(turn, ModelReply) else turn for turn in turns]


def of_another_model(turns: Sequence[Turn]) -> list[Turn]:
    """Drop the provider's own form of each reply, so that its calls and their results are shown as text."""
    return [replace(turn, message={}) if isinstance(turn, ModelReply) else turn for turn in turns]


def _is_stub(turn: Turn) -> bool:
    return isinstance(turn, ToolResult) and turn.is_stub


def _call_as_text(result: ToolResult, text: str) -> str:
    """A call that this model did not make. Some providers refuse a tool call that they have not signed."""
    call, status = result.call, "failed" if result.failed else "has been made"
    arguments = json.dumps(call.args or {}, ensure_ascii=False)
    return f"The call {call.name}({arguments}) {status}:\n<result>\n{text}\n</result>"


def _add_text(messages: list[Message], text: str, media: tuple[Media, ...]) -> None:
    """Add to the user's last message, since some chat templates need the roles to alternate."""
    if messages and isinstance(last := messages[-1], TextMessage) and last.role == "user":
        messages[-1] = TextMessage("user", f"{last.text}\n\n{text}", last.media + media)
    else:
        messages.append(TextMessage("user", text, media))


def _name(file: StoredFile) -> str:
    return file.name or Path(file.path).name


def _read(file: StoredFile) -> Media:
    try:
        return Media(_name(file), file.mime_type, base64.b64encode(Path(file.path).read_bytes()).decode())
    except OSError as error:
        raise CaseError(f"cannot read {file.path} to show it to the model: {error.strerror}") from None
