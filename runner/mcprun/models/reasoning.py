"""Separating the answer from reasoning that a model wrote into its text, as on a server with no parser."""

import re
from collections.abc import Callable
from typing import NamedTuple

_TAGS = {
    **{f"<{name}>": f"</{name}>" for name in ("think", "thinking", "thought", "reasoning", "seed:think")},
    "[THINK]": "[/THINK]",  # Mistral
    "◁think▷": "◁/think▷",  # Kimi
    "<|START_THINKING|>": "<|END_THINKING|>",  # Cohere
    "<|channel>thought": "<channel|>",  # Gemma
}
_OPENING = re.compile(rf"\s*({'|'.join(map(re.escape, _TAGS))})")
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*["{\[])')
_QUOTES = tuple("`\"'“”‘’()")

# Harmony, the format of gpt-oss. A message with a recipient is a tool call, and so is not matched.
HARMONY_STARTS = ("<|start|>", "<|channel|>")
_HARMONY_MESSAGE = re.compile(
    r"\s*(?:<\|start\|>assistant)?<\|channel\|>(analysis|commentary|final)\s*(?:<\|constrain\|>\w+)?"
    r"<\|message\|>(.*?)(<\|end\|>|<\|return\|>|\Z)",
    re.DOTALL,
)
# The same from a server that drops special tokens.
_BARE_HARMONY = re.compile(r"analysis(\S.*?)assistantfinal(.*)", re.DOTALL)


class SplitText(NamedTuple):
    """A reply's text in its two parts."""

    reasoning: str
    answer: str
    unclosed: bool = False  # the text ended within its reasoning


def split_reasoning(text: str) -> SplitText:
    """Take the reasoning off the start of a text. A tag later in the answer is part of the answer."""
    if text.lstrip().startswith(HARMONY_STARTS):
        return _split_harmony(text)
    if bare := _BARE_HARMONY.match(text):
        return SplitText(bare[1].strip(), bare[2].strip())
    text = _implied_opening(text) + text
    blocks: list[str] = []
    position = 0
    while opening := _OPENING.match(text, position):
        closing_tag = _TAGS[opening[1]]
        end = text.find(closing_tag, opening.end())
        if end < 0:
            return SplitText("".join([*blocks, text[opening.end() :]]).strip(), "", unclosed=True)
        blocks.append(text[opening.end() : end])
        position = end + len(closing_tag)
    return SplitText("".join(blocks).strip(), text[position:].lstrip()) if blocks else SplitText("", text)


def _split_harmony(text: str) -> SplitText:
    blocks: list[str] = []
    position = 0
    while message := _HARMONY_MESSAGE.match(text, position):
        channel, content, end = message.groups()
        if channel == "final":
            return SplitText("\n\n".join(blocks), content)
        blocks.append(content)
        if not end:
            return SplitText("\n\n".join(blocks), "", unclosed=True)
        position = message.end()
    return SplitText("\n\n".join(blocks), text[position:].removeprefix("<|start|>assistant"))


def _implied_opening(text: str) -> str:
    """The tag that the server's chat template wrote before the text, if a lone closing tag shows one."""
    if _OPENING.match(text) or _JSON_START.match(text):
        return ""
    for opening, closing in _TAGS.items():
        before, found, after = text.partition(closing)
        if found and opening not in before and not _is_mention(before, after):
            return opening
    return ""


def _is_mention(before: str, after: str) -> bool:
    """Whether a tag between these texts is in a code block, in quotes or in the middle of a sentence."""
    in_code = before.count("```") % 2 == 1
    in_quotes = before.endswith(_QUOTES) and after.startswith(_QUOTES)
    in_sentence = bool(re.fullmatch(r"[\w,:] ", before[-2:])) and not after.startswith("\n\n")
    return in_code or in_quotes or in_sentence


class AnswerStream:
    """Passes on the pieces of a streamed text from where its answer begins."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show
        self._buffer: str | None = ""  # None once the answer has begun

    def add(self, piece: str) -> None:
        if self._buffer is None:
            self._show(piece)
            return
        self._buffer += piece
        if self._buffer.lstrip().startswith(HARMONY_STARTS):
            return  # its answer is shown whole, at the end
        answer = split_reasoning(self._buffer).answer
        if not any(tag.startswith(answer.lstrip()) for tag in (*_TAGS, *HARMONY_STARTS)):
            self._buffer = None
            self._show(answer)
