"""Finding templates that give the arguments with which a tool was called in every case.

A value that never varied is the hard part: the traces cannot tell a true constant from this month's date or
today's setting. So it is taken for one only where nothing that may change could have led to it.
"""

import json
import math
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from mcprun.errors import JobError, SourceLocation
from mcprun.job.plan import Task
from mcprun.parsing.documents import KeyPath
from mcprun.parsing.sql import is_select
from mcprun.parsing.values import to_json
from mcprun.rows import normalize_column
from mcprun.savings.sources import (
    MISSING,
    Source,
    calendar_numbers,
    evaluate,
    expression_of,
    prompt_inputs,
    sources_in,
)
from mcprun.secrets import REDACTED
from mcprun.templating.template import DottedName, Scope, Template
from mcprun.tools.catalog import Tool
from mcprun.tools.schemas import properties_of

Arguments = dict[str, Any]

MAX_ATTEMPTS = 2_000  # templates that are tried for one call
MAX_VALUES = 100  # in a call's arguments; with more, a list or a mapping must follow as a whole
MAX_PIVOTS = 4  # cases from which a text's template is drafted; in one, a row's 1 may also be a LIMIT 1

_SPELLINGS = {"": "", " | trim": "strip", " | lower": "lower", " | upper": "upper"}  # a filter → its method
_DATE = re.compile(r"(?<!\d)(?:(?:19|20)\d\d(?:[-/.年]?\d\d?){0,2}|1[5-9]\d{8}(?:\d{3})?)(?!\d)")
_TIME_NAME = re.compile(
    r"(?i)(?:year|quarter|month|week|day|hour)(?!s)|date|period|since|until|[年季月周日](?!数)"
)
_TIME_WORD = re.compile(
    r"(?i)(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|q[1-4]|h[12]|fy\d\d)(?![a-z\d])|[\d一二三四五六七八九十][月季]|(?:周|星期)[一二三四五六日天]|[上下]半年"
)
_COMPUTED = re.compile(r"\{%[-+]?\s*if\b.*endif|\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)  # parts of a template
_SQL_STRING = re.compile(r"('(?:[^']|'')*')")
_PLAIN_TEXT = re.compile(r"[\w\s./@#,+-]*")  # it is no query language, in which a value would need quoting


@dataclass(frozen=True)
class Example:
    """One case, as far as one tool is concerned."""

    scope: Scope  # with the `calls` that are scripted so far
    calls: list[Arguments]  # those of the tool that are not
    seen: str  # the prompts and results that the model had when it made the first


@dataclass(frozen=True)
class _Value:
    """A template or a constant for one argument."""

    written: Any
    sources: tuple[Source, ...] = ()
    literal: Any = None  # what of it is fixed


@dataclass
class ArgumentFinder:
    """Looks for one call's templates. Where there are none, `problem` says why."""

    task: Task
    tool: Tool
    examples: Sequence[Example]
    explained: set[DottedName]  # the prompt's inputs that earlier calls use; those of this one are added
    deadline: float = math.inf  # for `check_time`
    problem: str = "its arguments vary"
    _attempts: int = field(default=0, init=False)
    _is_small: bool = field(default=True, init=False)

    def __post_init__(self) -> None:
        self._sources = sources_in(self.task, self.examples[0].scope)
        texts = (text for template in self.task.prompt_templates() for text in template.sources)
        self._prompt = " ".join(_COMPUTED.sub(" ", text) for text in texts).casefold()  # what every run says
        self._calendar = calendar_numbers(self.task, self.examples[0].scope)

    def find(self, first: Arguments) -> Arguments | None:
        """The templates for a call like this one, which the first example made."""
        calls = [[one for one in example.calls if one.keys() == first.keys()] for example in self.examples]
        if not all(calls):
            return None
        self._is_small = _count_values(first) <= MAX_VALUES
        for values in self._solve([(name,) for name in first], [[first], *calls[1:]]):
            used = self.explained | {source.origin for value in values.values() for source in value.sources}
            doubts = (self._doubt(path, value.literal, used) for path, value in values.items())
            if doubt := next(filter(None, doubts), None):
                self.problem = doubt
                continue
            self.explained |= used
            return dict(_filled(first, values))
        return None

    def _solve(self, paths: list[KeyPath], calls: list[list[Arguments]]) -> Iterator[dict[KeyPath, _Value]]:
        """Every way to fill in these arguments. Each choice leaves fewer of the calls to fit."""
        if not paths:
            yield {}
            return
        (path, *rest), is_explained = paths, False
        own = _at(calls[0][0], path)
        for value in self._candidates(path, own, calls):
            if left := self._matching(path, value, calls):
                is_explained = True
                yield from ({path: value} | others for others in self._solve(rest, left))
        if isinstance(own, dict | list) and self._is_small:
            alike = [[one for one in some if _keys(_at(one, path)) == _keys(own)] for some in calls]
            if all(alike):
                yield from self._solve([*((*path, key) for key in _keys(own) or ()), *rest], alike)
                return
        if not is_explained:
            self.problem = f"its {_shown(path)} does not follow from the row, `vars` or an earlier result"

    def _candidates(self, path: KeyPath, own: Any, calls: list[list[Arguments]]) -> Iterator[_Value]:
        for source, value in self._sources.items():
            for suffix in _SPELLINGS if isinstance(value, str) and isinstance(own, str) else [""]:
                if _is_same(_respelled(value, suffix), own) and self._is_evidence(source, path, own):
                    conversion = "" if self._has_type(path) else _conversion(value, own)
                    yield _Value(f"{{{{ {source.expression}{suffix}{conversion} }}}}", (source,))
                    break
        if isinstance(own, str):
            for example, some in list(zip(self.examples, calls, strict=True))[:MAX_PIVOTS]:
                if value := self._text_template(_at(some[0], path), example.scope, path, calls):
                    yield value
        if not isinstance(own, dict | list) and not re.search(r"\{[{%#]", str(own)):
            yield _Value(own, literal=own)

    def _matching(
        self, path: KeyPath, value: _Value, calls: list[list[Arguments]]
    ) -> list[list[Arguments]] | None:
        """The calls of each example that have this value, unless one example has none."""
        check_time(self.deadline)
        self._attempts += 1
        if self._attempts > MAX_ATTEMPTS:
            return None
        left = []
        try:
            template = Template(value.written, SourceLocation(Path())) if value.sources else None
            for example, some in zip(self.examples, calls, strict=True):
                wanted = template.value(example.scope) if template else value.written
                left.append([one for one in some if _is_same(wanted, _at(one, path))])
                if not left[-1]:
                    return None
        except JobError:
            return None
        return left

    def _has_type(self, path: KeyPath) -> bool:
        """Whether the tool's schema says what a value must be converted to."""
        schema = properties_of(self.tool.schema).get(str(path[0]))
        return len(path) == 1 and isinstance(schema, dict) and isinstance(schema.get("type"), str)

    def _varies(self, expression: str) -> bool:
        check_time(self.deadline)
        first, *others = (example.scope for example in self.examples)
        value = evaluate(expression, first)
        return any(evaluate(expression, scope) != value for scope in others)

    def _is_evidence(self, source: Source, path: KeyPath, value: Any) -> bool:
        """Whether it means something that this source always equals the argument."""
        own, other = normalize_column(_name(path)), normalize_column(source.name)
        is_namesake = bool(other) and (own in other or other in own)
        if source.kind in ("time", "time_part"):
            return source.kind == "time" or (is_namesake and bool(_TIME_NAME.search(own)))  # not `days: 7`
        if self._varies(source.expression):
            return True
        if source.kind == "prompt":
            # The first rows of a sorted file share many a small number with a page or a limit.
            number, common = _number(value), 100 if source.origin[0] == "row" else 1
            is_common = isinstance(value, bool | None) or (number is not None and abs(number) <= common)
            return is_namesake or not is_common
        # From a list that was always the same, the model has picked an item by some rule of its own.
        is_distinctive = not isinstance(value, bool | None) and len(str(value)) > 3
        return source.kind == "result" and not source.is_list_item and (is_namesake or is_distinctive)

    def _text_template(
        self, text: Any, scope: Scope, path: KeyPath, calls: list[list[Arguments]]
    ) -> _Value | None:
        """The text with a source in place of each part that is that source's value in every example."""
        parts: dict[str, Source] = {}
        for source, first in self._sources.items():
            if (
                source.kind == "time_part"
                or not _is_scalar(first)
                or not _is_in(first, _at(calls[0][0], path))
            ):
                continue
            values = (evaluate(source.expression, example.scope) for example in self.examples)
            is_always_in = all(
                _is_scalar(value) and any(_is_in(value, _at(one, path)) for one in some)
                for value, some in zip(values, calls, strict=True)
            )
            if is_always_in and self._is_evidence(source, path, first):
                parts.setdefault(str(evaluate(source.expression, scope)), source)
        if not parts or not isinstance(text, str) or text in parts:
            return None
        return _sql_template(text, parts, scope) if is_select(text) else _plain_template(text, parts)

    def _doubt(self, path: KeyPath, literal: Any, explained: set[DottedName]) -> str | None:
        """Why a value that never varied may yet be another in the next run."""
        if literal is None or not str(literal).strip(" ./-"):
            return None
        text, always = str(literal), f"its {_shown(path)} was always {to_json(literal)[:60]}"
        if REDACTED in text:
            return f"its {_shown(path)} holds a secret"
        if _is_in(text.casefold(), self._prompt):
            return None
        if self._may_be_a_time(_name(path), text):
            return f"{always}, which may follow from the date"
        for name in prompt_inputs(self.task):
            is_fixed_for_now = name[0] in ("vars", "row", "tasks") and not self._varies(expression_of(name))
            if is_fixed_for_now and name not in explained:
                return f"{always}, which may follow from {'.'.join(name)}"
        if all(_is_in(text, example.seen) for example in self.examples):
            return f"{always}, which the model may have chosen from a result or an attachment"
        return None

    def _may_be_a_time(self, name: str, text: str) -> bool:
        parts = _DATE.findall(text)
        if self._calendar:
            parts += _TIME_WORD.findall(text)
            parts += [
                digits for digits in re.findall(r"[0-9]+", text) if digits.lstrip("0") in self._calendar
            ]
        is_named_so = bool(_TIME_NAME.search(name)) and any(map(str.isdigit, text))
        return is_named_so or not all(_is_in(part.casefold(), self._prompt) for part in parts)


def check_time(deadline: float) -> None:
    """Raises `TimeoutError` once this thread has used so much of the processor."""
    if time.thread_time() > deadline:
        raise TimeoutError


def _plain_template(text: str, parts: dict[str, Source]) -> _Value | None:
    pieces = _split(text, parts)
    sources, literal = tuple(parts[piece] for piece in pieces[1::2]), " ".join(pieces[::2])
    is_url = pieces[0].startswith(("http://", "https://"))
    is_safe = is_url or _PLAIN_TEXT.fullmatch(literal) or all(one.kind == "time" for one in sources)
    if not (sources and is_safe):
        return None
    quoting = " | urlencode" if is_url else ""
    pieces[1::2] = [f"{{{{ {source.expression}{quoting} }}}}" for source in sources]
    return _Value("".join(pieces), sources, literal)


def _sql_template(sql: str, parts: dict[str, Source], scope: Scope) -> _Value | None:
    """A query whose values go through the `sql` filter, so that no row can change what it does."""
    written, sources, literals = [], [], []
    for number, part in enumerate(_SQL_STRING.split(sql)):
        is_string = number % 2 == 1
        among = (
            parts if is_string else {text: one for text, one in parts.items() if _number(text) is not None}
        )
        pieces = _split(part[1:-1].replace("''", "'") if is_string else part, among)
        used = [among[piece] for piece in pieces[1::2]]
        sources += used
        literals += pieces[::2]
        if not is_string:
            conversions = (_conversion(evaluate(one.expression, scope), 0) for one in used)
            pieces[1::2] = [
                f"{{{{ {one.expression}{to} | sql }}}}" for one, to in zip(used, conversions, strict=True)
            ]
            written += pieces
        elif len(used) == 1 and not any(pieces[::2]):
            conversion = _conversion(evaluate(used[0].expression, scope), "")
            written.append(f"{{{{ {used[0].expression}{conversion} | sql }}}}")
        elif used:
            pieces[::2] = [piece and json.dumps(piece, ensure_ascii=False) for piece in pieces[::2]]
            pieces[1::2] = [source.expression for source in used]
            written.append(f"{{{{ ({' ~ '.join(filter(None, pieces))}) | sql }}}}")
        else:
            written.append(part)
    return _Value("".join(written), tuple(sources), " ".join(literals)) if sources else None


def _split(text: str, parts: dict[str, Source]) -> list[str]:
    """The text in pieces, of which every second one is among these parts. The longest part wins."""
    longest_first = sorted(parts, key=len, reverse=True)
    return re.split(f"({'|'.join(map(_as_a_word, longest_first))})", text) if parts else [text]


def _as_a_word(text: str) -> str:
    """A pattern that does not find 12 in 123 or "an" in "bank". Chinese has no spaces between its words."""

    def kind(character: str) -> str | None:
        return "[0-9]" if character.isdigit() else "[A-Za-z]" if re.match("[A-Za-z]", character) else None

    before, after = kind(text[0]), kind(text[-1])
    return (f"(?<!{before})" if before else "") + re.escape(text) + (f"(?!{after})" if after else "")


def _is_in(value: Any, text: Any) -> bool:
    if not (isinstance(text, str) and str(value)):
        return False
    forms = {str(value), str(value).replace("'", "''")}
    return any(form in text and re.search(_as_a_word(form), text) for form in forms)


def _is_scalar(value: Any) -> bool:
    return isinstance(value, str | int | float) and not isinstance(value, bool) and len(str(value)) < 1000


def _number(value: Any) -> Decimal | None:
    try:
        return number if (number := Decimal(str(value))).is_finite() else None
    except InvalidOperation:
        return None


def _is_same(value: Any, sent: Any) -> bool:
    """Whether a template's value is this argument, once it has the argument's type."""
    if value is MISSING or sent is MISSING:
        return False
    if isinstance(sent, bool | None | dict | list) or isinstance(value, bool | None | dict | list):
        return isinstance(sent, bool) == isinstance(value, bool) and bool(value == sent)
    return str(value) == sent if isinstance(sent, str) else _number(value) == _number(sent)


def _conversion(value: Any, sent: Any) -> str:
    if isinstance(value, str) == isinstance(sent, str):
        return ""
    return " | string" if isinstance(sent, str) else " | to_number"


def _respelled(value: Any, suffix: str) -> Any:
    return getattr(value, _SPELLINGS[suffix])() if suffix else value


def _keys(value: Any) -> list[str] | list[int] | None:
    if isinstance(value, dict):
        return sorted(value)
    return list(range(len(value))) if isinstance(value, list) else None


def _count_values(value: Any) -> int:
    return 1 + sum(_count_values(value[key]) for key in _keys(value) or ())


def _at(value: Any, path: KeyPath) -> Any:
    for key in path:
        if key not in (_keys(value) or ()):
            return MISSING
        value = value[key]
    return value


def _filled(value: Any, values: dict[KeyPath, _Value], *path: str | int) -> Any:
    if path in values:
        return values[path].written
    if isinstance(value, dict):
        return {key: _filled(item, values, *path, key) for key, item in value.items()}
    return [_filled(item, values, *path, number) for number, item in enumerate(value)]


def _name(path: KeyPath) -> str:
    return next(key for key in reversed(path) if isinstance(key, str))


def _shown(path: KeyPath) -> str:
    return f"`{'.'.join(map(str, path))}`"
