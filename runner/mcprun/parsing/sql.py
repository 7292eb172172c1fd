"""Deciding whether a SQL text is one statement that only reads.

The database is not known, and databases disagree on where a string or a comment ends. So the text is read
by each one's rules. It must be harmless in every reading, and sqlglot must parse one of them as a query.
"""

import logging
import re
from functools import lru_cache

from mcprun.parsing.sql_functions import KNOWN_NAMES

MAX_SQL_LENGTH = 100_000  # characters

# sqlglot backtracks, and some nested expressions would take exponential time.
_NODES_PER_CHARACTER, _MAX_NODES = 5, 20_000
# Any character past ASCII is a letter. As a range, that would take the compiler a tenth of a second in all.
_LETTER = r"[^\x00-@\[-^`{-\x7f]"
_LETTER_OR_DIGIT = r"[^\x00-/:-@\[-^`{-\x7f]"
_WORD = r"[^\x00-#%-/:-@\[-^`{-\x7f]"  # or a dollar sign
_INVALID = "`"  # marks a statement that the database would reject. Postgres has no such operator
_UNSAFE = "\\"  # marks one that it may run in a way that we cannot follow
_REPLACEMENTS = {"string": "'1'", "name": " quoted_name ", "comment": " ", "unclosed": _INVALID}

_PLAIN, _ESCAPED = r"'(?:[^']|'')*+'", r"'(?:[^'\\]|\\.|'')*+'"
_DOUBLE, _DOUBLE_ESCAPED = r'"(?:[^"]|"")*+"', r'"(?:[^"\\]|\\.|"")*+"'
_BACKTICKS, _BLOCK_COMMENT = r"`(?:[^`]|``)*+`", r"/\*.*?(?:\*/|\Z)"


def _lexer(**patterns: str) -> re.Pattern[str]:
    """Finds the tokens that hide text. Numbers and words are matched too, since no token begins in one."""
    groups = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in patterns.items())
    return re.compile(rf"{groups}|\d++(?:\.\d*+)?(?:[eE]\d++)?|{_LETTER}{_WORD}*+", re.DOTALL | re.ASCII)


def _postgres(string: str) -> re.Pattern[str]:
    with_prefix = rf"[eE]{_ESCAPED}(?:(?:\s|--[^\n\r]*+)*+{_ESCAPED})*+"  # it may go on in the next line
    dollar = rf"\$(?:{_LETTER}{_LETTER_OR_DIGIT}*+)?\$"
    return _lexer(
        string=rf"{with_prefix}|{string}|(?P<tag>{dollar}).*?(?P=tag)",
        name=_DOUBLE,
        comment=r"--[^\n\r]*+|/\*(?:(?!/\*).)*?\*/",
        unsafe=r"/\*.*",  # a comment within a comment
        unclosed=rf"""(?:[eE]?'|"|{dollar}).*""",
    )


def _mysql(string: str, name: str) -> re.Pattern[str]:
    return _lexer(
        unsafe=r"""/\*M?!|/\*\+[^*'"`]*+(?!\*/)""",  # comments that are run, and hints that may hide a */
        string=string,
        name=name,
        comment=rf"(?:#|--(?=[\x00-\x20\x7f]|\Z))[^\n]*+|{_BLOCK_COMMENT}",
        unclosed=r"""['"`].*""",
    )


_LEXERS = (
    ("postgres", _postgres(_PLAIN)),
    ("postgres", _postgres(_ESCAPED)),  # with standard_conforming_strings off
    ("mysql", _mysql(f"{_ESCAPED}|{_DOUBLE_ESCAPED}", _BACKTICKS)),
    ("mysql", _mysql(_ESCAPED, f"{_DOUBLE}|{_BACKTICKS}")),  # with ANSI_QUOTES
    ("mysql", _mysql(_PLAIN, f"{_DOUBLE}|{_BACKTICKS}")),  # with NO_BACKSLASH_ESCAPES
    (
        "sqlite",
        _lexer(
            unsafe=rf"""[@:#$]{_LETTER_OR_DIGIT}*+\([^\s()'"`\[/-]*+[^\s)]""",  # a variable such as @a(')
            string=_PLAIN,
            name=rf"{_DOUBLE}|{_BACKTICKS}|\[[^\]]*+\]",
            comment=rf"--[^\n]*+|{_BLOCK_COMMENT}",
            unclosed=r"""['"`\[].*""",
        ),
    ),
)

_FLAGS = re.IGNORECASE | re.ASCII
_EXPLAIN = re.compile(
    r"explain\b(?:\s*+\([\w\s,]*+\)|\s++(?:analy[sz]e|verbose|query\s++plan|format\s*+=\s*+\w++)\b)*+\s*+",
    _FLAGS,
)
_QUERY = re.compile(r"[\s(]*+(?:select|with|values|table)\b", _FLAGS)
_SCHEMA_QUERY = re.compile(
    rf"show\s(?:{_WORD}|[\s.'])++|desc(?:ribe)?\s++{_WORD}++(?:\s*+\.\s*+{_WORD}++)?"
    rf"|pragma\s++(?:table_x?info|index_(?:list|x?info)|foreign_key_list)\s*+\((?:{_WORD}|[\s'])++\)",
    _FLAGS,
)
# A digit may come just before a keyword, as in `SELECT 1INTO OUTFILE`.
_SIDE_EFFECT = re.compile(
    rf"(?<!{_LETTER})(?:into|update|delete|nextval|next\s++value|for\s++(?:key\s++)?share|lock\s++in)"
    rf"(?!{_WORD})|[\\\x00-\x08]",
    _FLAGS,
)
_CALL = re.compile(rf"(?<!{_WORD})(?:pg_catalog\s*+\.\s*+)?({_WORD}++)\s*+\(|\.\s*+{_WORD}++\s*+\(", _FLAGS)
# A table's name with its columns looks like a call. These are the places where no call can stand.
_ALIAS = re.compile(rf"(?<!{_WORD})(?:as|ordinality)\s++{_WORD}++\s*+\(", _FLAGS)
_BARE_ALIAS = re.compile(rf"\)\s*+{_WORD}++\s*+\(", _FLAGS)  # but one can, after DISTINCT ON (…)
_DISTINCT_ON = re.compile(r"distinct\s++on", _FLAGS)
_CTE_COLUMNS = re.compile(
    r"[^()]*+\)\s*+as\s*+(?:not\s++)?(?:materialized\s*+)?\([\s(]*+(?:select[\s(*]|values\s*+\(|with\s)",
    _FLAGS,
)

logging.getLogger("sqlglot").addHandler(logging.NullHandler())  # or its warnings would be printed


def is_select(sql: str) -> bool:
    """Whether this is one statement that takes no lock, and calls only functions without side effects."""
    if len(sql) > MAX_SQL_LENGTH or "\0" in sql:
        return False
    readings = dict.fromkeys((dialect, lexer.sub(_replacement, sql)) for dialect, lexer in _LEXERS)
    candidates = []
    for dialect, code in readings:
        statements = [statement for part in code.split(";") if (statement := part.strip(" \t\r\n\f"))]
        runnable = [one for one in statements if _INVALID not in one and not one.startswith(("#", "--"))]
        if len(runnable) > 1 or not all(map(_is_harmless, runnable)):
            return False
        if runnable and len(statements) == 1:
            candidates.append((runnable[0], dialect))
    return any(
        _SCHEMA_QUERY.fullmatch(code) or _parses_as_query(code, dialect) for code, dialect in candidates
    )


def _replacement(token: re.Match[str]) -> str:
    return _REPLACEMENTS.get(token.lastgroup, _UNSAFE) if token.lastgroup else token[0]


@lru_cache(16)  # most readings are equal
def _is_harmless(code: str) -> bool:
    """Whether a statement without its strings and comments could do nothing but read."""
    if _SIDE_EFFECT.search(code) or ("@" in code and ":=" in code):
        return False
    if _SCHEMA_QUERY.fullmatch(code):
        return True
    query = _without_explain(code)
    return bool(_QUERY.match(query)) and not _calls_unknown_function(query)


def _without_explain(code: str) -> str:
    return code[explain.end() :] if (explain := _EXPLAIN.match(code)) else code


def _calls_unknown_function(code: str) -> bool:
    """Looks at the text, since sqlglot's tree gives the functions of many dialects one name."""
    patterns = [_ALIAS] if _DISTINCT_ON.search(code) else [_ALIAS, _BARE_ALIAS]
    aliases = {alias.end() for pattern in patterns for alias in pattern.finditer(code)}
    for call in _CALL.finditer(code):
        name = call[1] or ""  # a function in a schema is not the built-in of that name
        is_known = name.isascii() and name.lower() in KNOWN_NAMES
        if not (is_known or call.end() in aliases or _CTE_COLUMNS.match(code, call.end())):
            return True
    return False


@lru_cache(128)
def _parses_as_query(code: str, dialect: str) -> bool:
    import sqlglot  # it takes a tenth of a second, and few jobs need it
    from sqlglot import exp

    most_nodes = min(_NODES_PER_CHARACTER * len(code), _MAX_NODES)
    try:
        tree = sqlglot.parse_one(_without_explain(code), read=dialect, max_nodes=most_nodes)
    except Exception:  # bad input also makes it raise errors that are not its own, such as RecursionError
        return False
    writes = (exp.DML, exp.DDL, exp.Command, exp.Into, exp.Lock, exp.WithTableHint)
    return isinstance(tree, exp.Query | exp.Values) and not tree.find(*writes)
