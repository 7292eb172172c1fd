"""Comparing a tool's arguments with expected ones, which may hold `$any_of`, `$matches` and `$optional`."""

import difflib
import json
from collections.abc import Iterator, Mapping
from decimal import Decimal, InvalidOperation
from typing import Any

from mcprun.errors import PatternError, suggestion
from mcprun.parsing.patterns import compile_pattern, search
from mcprun.parsing.values import to_json
from mcprun_reports.documents.numbers import is_read_by_column, to_number

ANY_OF, MATCHES, OPTIONAL = MATCHERS = ("$any_of", "$matches", "$optional")
_ABSENT = object()
_MAX_SHOWN = 200  # characters of one value in a message


def is_matcher(value: Any) -> bool:
    return isinstance(value, dict) and len(value) == 1 and next(iter(value)) in MATCHERS


def check_matchers(args: dict[str, Any]) -> dict[str, Any]:
    """Raises `ValueError` for a matcher that is misspelt or malformed."""
    for name, value in args.items():
        if name in MATCHERS:
            raise ValueError(f'"{name}" stands for one argument\'s value; write {{NAME: {{{name}: …}}}}')
        _check(value)
    return args


def _check(value: Any) -> None:
    for key, item in value.items() if isinstance(value, dict) else ():
        if key not in MATCHERS and _is_misspelt(str(key), value):
            raise ValueError(f'there is no matcher "{key}"; {suggestion(key, MATCHERS)}')
        if key in MATCHERS and len(value) > 1:
            raise ValueError(f'"{key}" must be alone in its mapping; put one matcher inside the other')
        if key == ANY_OF and not (isinstance(item, list) and item):
            raise ValueError(f'"{key}" takes a list of values, such as [a, b]')
        if key == MATCHES:
            _check_pattern(item)
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _check(item)


def _check_pattern(pattern: Any) -> None:
    if isinstance(pattern, dict | list | None):
        raise ValueError(f'"{MATCHES}" takes a regular expression; put it in quotes')
    try:
        compile_pattern(str(pattern))
    except PatternError as error:
        raise ValueError(str(error)) from None


def _is_misspelt(key: str, holder: Mapping[str, Any]) -> bool:
    """Whether a key is nearly a matcher. Others that begin with "$" are data, as in a MongoDB query."""
    is_mongo = (key == "$match" and isinstance(holder[key], dict)) or (
        key == "$options" and "$regex" in holder
    )
    if is_mongo or not key.startswith(("$", "＄")):
        return False
    return bool(difflib.get_close_matches(key.casefold(), MATCHERS, cutoff=0.7))


def differences(
    wanted: Mapping[str, Any], sent: Mapping[str, Any], *, exact: bool, at: str = ""
) -> Iterator[str]:
    """How the arguments differ from those expected, each with its path. `exact` allows no other."""
    for name, value in wanted.items():
        yield from _differences(value, sent.get(name, _ABSENT), f"{at}{name}")
    if exact:
        yield from (f'"{at}{name}" was not expected' for name in sent if name not in wanted)


def _differences(wanted: Any, sent: Any, path: str) -> Iterator[str]:
    if isinstance(wanted, str) and isinstance(sent, dict | list):  # a cell that holds JSON
        wanted = _from_cell(wanted)
    if is_read_by_column(wanted) and isinstance(sent, int | float):
        try:
            wanted = to_number(wanted)
        except ValueError as error:
            yield f'"{path}": {error}'
            return
    if is_matcher(wanted):
        yield from _unmatched(wanted, sent, path)
    elif isinstance(wanted, dict) and isinstance(sent, dict):
        yield from differences(wanted, sent, exact=True, at=f"{path}.")
    elif isinstance(wanted, list) and isinstance(sent, list) and len(sent) <= len(wanted):
        for number, item in enumerate(wanted):
            yield from _differences(
                item, sent[number] if number < len(sent) else _ABSENT, f"{path}[{number}]"
            )
    elif not _is_equal(wanted, sent):
        yield _describe(path, sent, f"not {_shown(wanted)}")


def _unmatched(matcher: dict[str, Any], sent: Any, path: str) -> Iterator[str]:
    ((name, operand),) = matcher.items()
    if name == OPTIONAL:
        yield from () if sent is _ABSENT else _differences(operand, sent, path)
    elif name == ANY_OF:
        if all(any(_differences(option, sent, path)) for option in operand):
            yield _describe(path, sent, f"not one of {_shown(operand)}")
    else:
        try:
            is_there = sent is not _ABSENT and sent is not None
            if not (is_there and search(str(operand), sent if isinstance(sent, str) else to_json(sent))):
                yield _describe(path, sent, f"which does not match {operand}")
        except PatternError as error:
            yield f'"{path}": {error}'


def _is_equal(wanted: Any, sent: Any) -> bool:
    """Whether a plain value is as expected. It has passed the tool's schema, so its type decides."""
    if isinstance(wanted, dict | list):
        return False
    if isinstance(sent, bool) or isinstance(wanted, bool):
        return str(wanted).lower() == str(sent).lower()
    if isinstance(sent, str):
        return wanted is not None and sent == str(wanted)
    if isinstance(sent, int | float):
        try:
            return Decimal(str(wanted)) == Decimal(str(sent))
        except InvalidOperation:
            return False
    return sent is None and wanted in (None, "null")


def _from_cell(text: str) -> Any:
    try:
        value = json.loads(text)
        _check(value)
    except (ValueError, RecursionError):
        return text
    return value


def _describe(path: str, sent: Any, difference: str) -> str:
    return f'"{path}" is missing' if sent is _ABSENT else f'"{path}" was {_shown(sent)}, {difference}'


def _shown(value: Any) -> str:
    return text if len(text := to_json(value)) <= _MAX_SHOWN else f"{text[:_MAX_SHOWN]}…"
