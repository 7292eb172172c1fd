"""Recognising a tool call that a model has written as text, as it does on an endpoint with no tool parser."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from itertools import islice
from typing import Any

LIKELY_CAUSE = (
    "the model writes its tool calls as text, so none is made; its endpoint probably has no tool parser "
    "(start vLLM with --enable-auto-tool-choice and --tool-call-parser, SGLang with --tool-call-parser, "
    "or llama.cpp with --jinja)"
)

_MARKUP = re.compile(
    r"""
    (?: <[\w|｜:]{0,20}?(?:tool|function)[ _▁-]?(?:calls?|use|code)[\w|｜▁]{0,20}>  # Qwen, GLM, Kimi and more
      | <\|(?:python_tag|python_start|action_start|start_action)\|>                # Llama, InternLM, Command
      | <tools>(?=\s*+\{)
      | <use_mcp_tool> | \[TOOL_(?:CALLS|REQUEST)\] | ✿FUNCTION✿:                  # Cline, Mistral, Qwen
    ) \s*+ (?: [<\[{] | [\w.:-]++[ ]?(?:[<\[{(\n]|\Z) )  # a call follows, so this is no mere mention
    | <function=[\w.-]++> | <(?:[\w|｜:]{0,20})invoke\s++name=                      # Llama, Claude, MiniMax
    | \bto=functions\.[\w.-] | \bfunctools\[\s*+\{                                 # gpt-oss, Phi
    | ^Action:.*+\n\s*+Action[ ]Input:                                             # ReAct
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_FENCE = re.compile(r"```(\w*+)(.*?)```", re.DOTALL)
_OPENING_FENCE = re.compile(r"\A(```\w*+\s*+|`)")
_WHOLE_CALL = re.compile(r"([\w-]++)\([^()]*+\)|<([\w-]++)>\s*+<.*</\2>", re.DOTALL)
_decode_start = json.JSONDecoder().raw_decode
_INLINE_CODE = re.compile(r"`[^`\n]++`")
_JSON_START = re.compile(r"(?:^|[:：.。])[ \t]*+(?=[\[{])", re.MULTILINE)
_PYTHON_CALL = re.compile(
    r"^[ \t]*+\[?(?:print\()?(?:\w++\.)?([\w-]++)\(\s*+(?:\)|\{|\w++\s*+=)", re.MULTILINE
)
_NAME_KEYS = {"name", "tool", "tool_name", "function", "action", "recipient_name"}
_ARGUMENT_KEYS = {"arguments", "parameters", "args", "params", "input", "tool_input", "action_input"}
_OTHER_KEYS = {"id", "type", "index", "thought", "tool_call_id"}


def is_text_call(text: str, tools: Collection[str], asked_for: str = "") -> bool:
    """Whether a reply is a call and no answer. `asked_for` is the JSON Schema that the answer must fit."""
    opening = _OPENING_FENCE.sub("", text.strip(), 1)
    if (whole := _WHOLE_CALL.fullmatch(opening.rstrip("`\n"))) and (whole[1] or whole[2]) in tools:
        return True
    with suppress(ValueError, RecursionError):
        if tools and opening[:1] in "[{" and _is_json_call(_decode_start(opening)[0], tools, asked_for):
            return True
    text = _without_quotations(text, tools)
    if _MARKUP.search(text):
        return True
    if not tools:
        return False
    last_paragraph = text.rpartition("\n\n")[2]
    if text.endswith((")", ")]")) and not set(tools).isdisjoint(_PYTHON_CALL.findall(last_paragraph)):
        return True
    return _is_json_call(_final_json(text), tools, asked_for)


def _without_quotations(text: str, tools: Collection[str]) -> str:
    """Leave out the code that an answer only quotes. A final block that names a tool is no quotation."""
    text = text.strip()

    def unquoted(block: re.Match[str]) -> str:
        is_call = block.end() == len(text) and any(name in block[2] for name in tools)
        if block[1] in ("tool_code", "tool_call"):
            return f"<tool_call>{block[2]}"
        return f"\n\n{block[2].strip()}" if is_call else " "

    return _INLINE_CODE.sub(" ", _FENCE.sub(unquoted, text)).strip()


def _final_json(text: str) -> Any:
    """The JSON value that the text ends with, if any."""
    if text.endswith(("}", "]")):
        for start in islice(_JSON_START.finditer(text.replace("};", "}.")), 20):
            with suppress(ValueError, RecursionError):
                return json.loads(text[start.end() :])
    return None


def _is_json_call(value: Any, tools: Collection[str], asked_for: str) -> bool:
    if isinstance(value, list):
        return bool(value) and _is_json_call(value[0], tools, asked_for)
    if not isinstance(value, dict) or all(f'"{key}"' in asked_for for key in value):
        return False
    for key in "function", "function_call", "tool_call", "tool_calls":
        if isinstance(value.get(key), dict | list):
            return _is_json_call(value[key], tools, asked_for)
    names = [str(value[key]).removeprefix("functions.") for key in value.keys() & _NAME_KEYS]
    if (
        not names
        or not value.keys() & _ARGUMENT_KEYS
        or value.keys() - _NAME_KEYS - _ARGUMENT_KEYS - _OTHER_KEYS
    ):
        return False
    return "arguments" in value or any(name in tools for name in names)
