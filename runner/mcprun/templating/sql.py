"""The filters that put values and names into SQL, so that a row's text stays text."""

import math
from decimal import Decimal
from itertools import chain
from typing import Any

from jinja2 import nodes

from mcprun.parsing.values import to_json
from mcprun_reports.documents.numbers import is_number, is_read_by_column, quoted

_BACKSLASH = r"substr('\\', 1, 1)"  # one backslash, whether or not the database takes it for an escape
_NAME_QUOTES = {"postgres": '"', "sqlite": '"', "mysql": "`"}


def sql_value(value: Any) -> str:
    """A value as SQL that means the same in Postgres, MySQL and SQLite."""
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int | float | Decimal):
        if not isinstance(value, int) and not math.isfinite(value):
            raise ValueError(f"{value} is not a number that SQL can hold")
        # After a minus, a second one would begin a comment.
        return f"({value})" if str(value).startswith("-") else str(value)
    if isinstance(value, list | tuple):
        if not value:  # (NULL) would make NOT IN match nothing
            raise ValueError('SQL has no empty list; test for one first, with "when" or {% if %}')
        return f"({', '.join(map(sql_value, value))})"
    if is_read_by_column(value) and is_number(value):
        problem = f"a database may read {quoted(value)} as another number than its column means"
        raise ValueError(f"{problem}; write | to_number | sql for the number, or | string | sql for the text")
    return _string(to_json(value) if isinstance(value, dict) else _text(value))


def _string(text: str) -> str:
    if "\0" in text:
        raise ValueError('SQL text cannot hold a NUL character; remove it, as in | replace("\\x00", "")')
    if "\\" not in text:
        return "'" + text.replace("'", "''") + "'"
    # No literal with a backslash reads the same everywhere, so another character stands for it.
    used, candidates = set(text), chain("~^|!#", map(chr, range(0xE000, 0x110000)))
    marker = next(one for one in candidates if one not in used)
    marked = _string(text.replace("\\", marker))
    return f"replace({marked}, '{marker}', {_BACKSLASH})"


def _text(value: Any) -> str:
    text = str(value)  # raises for what is undefined
    if callable(value):
        raise ValueError("this is a function; add () to call it")
    return text


def sql_name(name: Any, dialect: str = "postgres") -> str:
    """One table's or column's name, quoted."""
    if dialect not in _NAME_QUOTES:
        raise ValueError(f'sql_name does not know "{dialect}"; give one of {", ".join(_NAME_QUOTES)}')
    text, quote = "" if name is None else _text(name), _NAME_QUOTES[dialect]
    if not text or {"\\", "\0"} & set(text):
        raise ValueError(f"{text!r} cannot be a name in SQL, since it is empty or has a backslash or a NUL")
    return quote + text.replace(quote, quote * 2) + quote


def refuse_quoted_values(text: nodes.Output) -> None:
    """Refuses `'{{ row.name | sql }}'`, in which the two pairs of quotes would leave the text outside."""
    for before, value, after in zip(text.nodes, text.nodes[1:], text.nodes[2:], strict=False):
        is_value = isinstance(value, nodes.Filter) and value.name == "sql"
        opens = isinstance(before, nodes.TemplateData) and before.data.endswith(("'", "'%"))
        closes = isinstance(after, nodes.TemplateData) and after.data.startswith(("'", "%'"))
        if is_value and opens and closes:
            fix = 'remove those around it, and write a pattern like {{ ("%" ~ row.name ~ "%") | sql }}'
            raise ValueError(f'"sql" adds its own quotes; {fix}')
