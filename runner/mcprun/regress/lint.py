"""Advice on tool definitions that needs no model: what is missing, vague or alike, and what each costs."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any, Literal

from mcprun.tools.catalog import Tool
from mcprun.tools.schemas import properties_of

MIN_SIMILARITY = 0.8  # of the terms that either of two descriptions has, the share that both have
MAX_NAMED = 3

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese, which put no spaces between words
_WORD = re.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+)")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ENDING = re.compile(r"(?<=...)(?:es|(?<!s)s|e)$")  # so that "searches" is "search", and "names" is "name"
# Roughly what a tokenizer takes as one token.
_TOKEN = re.compile(rf"([{_UNSPACED}])|[A-Za-z]{{1,10}}|\d{{1,3}}|[^\W\d_]{{1,2}}|[^\w\s]{{1,4}}")
_TOKENS_A_CHARACTER = 1.1  # in Chinese, on the local model

_GRAMMAR = (
    "a about an and any are as at be by can for from in is it its of on or some that the this to with you"
)
_VAGUE_VERBS = (
    "call do does fetch get give handle look manage perform process provide retrieve return run up use used"
)
_VAGUE_NOUNS = (
    "api data description detail fixme function general helper info information operation related relevant "
    "request result something stuff tbd thing todo tool useful utility value various"
)
_STOP_WORDS = frozenset(_ENDING.sub("", word) for word in f"{_GRAMMAR} {_VAGUE_VERBS} {_VAGUE_NOUNS}".split())
_VAGUE_CHINESE = re.compile(
    "获取|取得|查询|查看|返回|提供|处理|执行|进行|调用|使用|用于|用来|可以|相关|有关|一些|各种|一个|这个|这是"
    "|信息|数据|资料|内容|详情|结果|操作|工具|功能|函数|接口|东西|待补充|待定|的"
)
_FIX = "say what it does, to what, and within which limits"


@dataclass(frozen=True)
class Advice:
    """One finding about a tool's definition."""

    rule: Literal["missing", "vague", "parameters", "duplicate"]
    message: str


def lint(tools: Sequence[Tool]) -> list[list[Advice]]:
    """The advice for each tool, in order. Give it every tool that a model sees at once."""
    return [
        [*_check_description(tool), *_check_parameters(tool), *_check_duplicates(duplicates)]
        for tool, duplicates in zip(tools, _duplicates(tools), strict=True)
    ]


def estimated_tokens(tool: Tool) -> int:
    """What the definition adds to each request. Every model has its own tokenizer, so this is a guess."""
    function = {"name": tool.display_name, "description": tool.description, "parameters": tool.schema}
    pieces = _TOKEN.findall(json.dumps({"type": "function", "function": function}, ensure_ascii=False))
    return round(sum(_TOKENS_A_CHARACTER if character else 1 for character in pieces))


def _check_description(tool: Tool) -> Iterator[Advice]:
    if not _WORD.search(tool.description):
        yield Advice("missing", f"no description; {_FIX}")
    elif is_vague(tool.description):
        yield Advice("vague", f"vague description; {_FIX}")


def is_vague(description: str) -> bool:
    """Whether it has fewer than two content words, as "Get product info" has and "Open curtains" has not."""
    return len(content_words(description)) < 2


def content_words(text: str) -> frozenset[str]:
    """The words that tell one tool from another. In Chinese, each pair of neighbouring characters is one."""
    terms: set[str] = set()
    for unspaced, word in _WORD.findall(_VAGUE_CHINESE.sub(" ", _CAMEL_CASE.sub(" ", text).casefold())):
        if unspaced:
            terms.update(map("".join, pairwise(unspaced)) if len(unspaced) > 1 else [unspaced])
        elif (stem := _ENDING.sub("", word)) not in _STOP_WORDS:
            terms.add(stem)
    return frozenset(terms)


def _check_parameters(tool: Tool) -> Iterator[Advice]:
    bare = [
        name
        for name, field in properties_of(tool.schema).items()
        if not _explains_itself(field, tool.schema) and not _is_documented(name, tool.description)
    ]
    if bare:
        yield Advice("parameters", f"undescribed parameter{'s' * (len(bare) > 1)}: {', '.join(bare)}")


def _explains_itself(field: Any, root: dict[str, Any]) -> bool:
    """A description counts wherever schema generators put it, and so does a list of the choices."""
    pending, seen = [field], set()
    while pending:
        field = pending.pop()
        if not isinstance(field, dict) or id(field) in seen:
            continue
        seen.add(id(field))
        if str(field.get("description") or "").strip() or "enum" in field or "const" in field:
            return True
        pending += [field.get("items"), _resolve_ref(field.get("$ref"), root)]
        for key in ("anyOf", "oneOf", "allOf"):
            pending += field[key] if isinstance(field.get(key), list) else []
    return False


def _resolve_ref(ref: Any, root: dict[str, Any]) -> Any:
    if not isinstance(ref, str) or not ref.startswith("#/"):
        return None
    found: Any = root
    for key in ref[2:].split("/"):
        found = found.get(key) if isinstance(found, dict) else None
    return found


def _is_documented(name: str, description: str) -> bool:
    """Python servers often leave this to the docstring, as `name: …`, `name (str): …` or `:param name:`."""
    escaped = re.escape(name)
    entry = rf"`{escaped}`|^[-* \t]*(:param )?{escaped} ?(\([^()\n]*\))?([:：]| - )"
    return name in description and bool(re.search(entry, description, re.MULTILINE))


def _duplicates(tools: Sequence[Tool]) -> list[list[Tool]]:
    terms = [content_words(tool.description) for tool in tools]
    duplicates: list[list[Tool]] = [[] for _ in tools]
    for (first, ours), (second, theirs) in combinations(enumerate(terms), 2):
        shared = len(ours & theirs)
        if shared and shared / (len(ours) + len(theirs) - shared) >= MIN_SIMILARITY:
            duplicates[first].append(tools[second])
            duplicates[second].append(tools[first])
    return duplicates


def _check_duplicates(duplicates: Sequence[Tool]) -> Iterator[Advice]:
    if duplicates:
        named = ", ".join(other.label for other in duplicates[:MAX_NAMED])
        more = f" and {len(duplicates) - MAX_NAMED} more" if len(duplicates) > MAX_NAMED else ""
        yield Advice("duplicate", f"described much like {named}{more}; say when to use which")
