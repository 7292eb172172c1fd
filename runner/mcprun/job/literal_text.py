"""Finding text in a job that would be used as it stands, though it was meant as a variable or a file."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import Any

from mcprun.errors import JobError, SourceLocation
from mcprun.job.spec.server import CASE_DIR
from mcprun.job.variables import takes_variables
from mcprun.parsing.documents import Document, KeyPath
from mcprun.parsing.files import resolve_path

_VARIABLE = re.compile(r"(?<![$\\])\$\{([^\W\d]\w*)(?::?-[^{}]*)?\}|^\$([A-Z_][A-Z0-9_]*)/")
_RAW = re.compile(r"\{%[-+]?\s*raw\s*-?%\}.*?endraw", re.DOTALL)
_CODE = re.compile(
    r"""
      (?s: ```.*?``` | ~~~.*?~~~ | \#!/.* )             # a fence, or a script
    | `[^`\n]+`
    | ^[ ]*\$[ ].*                                      # a line after a shell's prompt
    | ^.*(?: \$\( | && | ;[ ]*(?:do|then)\b ).*         # a line with a shell's syntax
    | \bexport[ ]\w+=.*
    | \b(?:echo|printf|mkdir|chmod|sudo|curl|wget|grep|ssh|rsync|cd|ls|rm|cp|mv)[ ].*
    | \b[a-z]+[ ]--?[a-z].*                             # a command with an option
    """,
    re.VERBOSE | re.MULTILINE,
)
_FILE_NAME = re.compile(r"(?ai)(@|file: ?)?[\w./\\~-]+\.(md|markdown|txt|text|rst|prompt|j2|jinja2?|tmpl)")
_DATA = ("prompt", "output", "rows")  # these may be about any text at all
_PROSE = (*_DATA, "system", "expect")
_SEE_CASE_DIR = ("prompt", "system", "rows", "call", "expect")  # their text may reach a tool or `verify`
_TEMPLATES = ("prompt", "system", "expect", "attach", "key", "path", "each", "call")


def check_literal_text(document: Document, included: Iterable[tuple[str, str, SourceLocation]]) -> list[str]:
    """Refuses a `${VAR}` that is not filled in, and a prompt that is a file's name.

    In a prompt, a row or a schema a `${VAR}` may well be meant as text, so a note on it is returned.
    `included` has the key, text and place of each file that a prompt includes.
    """
    notes: dict[str, str] = {}
    texts = []
    for address, text in _texts(document.value, ()):
        key, place = _key_of(address), document.place(*address)
        if (start := document.place(*address, "text")).file != place.file:
            place = SourceLocation(start.file)  # it is a prompt's file
        elif key in ("prompt", "system") and not {"args", "from"} & set(address):
            _refuse_file_name(key, text.strip(), place)
        texts.append((key, text, place))
    has_sandbox = _has_sandbox(document.value)
    for key, text, place in (*texts, *included):
        may_name_copy = has_sandbox and key in _SEE_CASE_DIR
        if not (name := _variable_in(key, text.replace(CASE_DIR, "") if may_name_copy else text)):
            continue
        problem = f'${{{name}}} is not filled in within "{key}"; {_fix(key, name)}'
        if key not in _DATA:
            raise JobError(place, problem)
        notes.setdefault(key, f"{place}: {problem}")
    return list(notes.values())


def _has_sandbox(job: dict[str, Any]) -> bool:
    servers = job["servers"].values() if isinstance(job.get("servers"), dict) else ()
    return any(isinstance(server, dict) and server.get("sandbox") for server in servers)


def _texts(value: Any, address: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    """Each text in the parts of a job that take no variables."""
    if isinstance(value, str):
        yield address, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if not takes_variables((*address, key)):
                yield from _texts(item, (*address, key))


def _key_of(address: KeyPath) -> str:
    """The key of the job, a task or an output under which a value stands."""
    match address:
        case ("tasks", _, "each", int() | "rows", *_):
            return "rows"
        case ("tasks" | "outputs", _, key, *_):
            return str(key)
    return str(address[0])


def _variable_in(key: str, text: str) -> str | None:
    if "$" not in text:
        return None
    text = _RAW.sub(" ", text)
    found = _VARIABLE.search(_CODE.sub(" ", text) if key in _PROSE else text)
    return found and (found[1] or found[2])


def _fix(key: str, name: str) -> str:
    declare = f'add {name.lower()}: "${{{name}}}" to "vars", and write'
    if name == "CASE_DIR" and key in _SEE_CASE_DIR:
        return 'it names the copy of a folder, so give a server a "sandbox"'
    if key == "when":
        return f"{declare} vars.{name.lower()} here, without quotes"
    if key in _TEMPLATES:
        as_text = "if it is meant as text, put it between {% raw %} and {% endraw %}"
        return f"{declare} {{{{ vars.{name.lower()} }}}} here; {as_text}"
    return (
        'write the value itself, since variables work only in "model", "servers", "vars", "notify" and "ping"'
    )


def _refuse_file_name(key: str, text: str, place: SourceLocation) -> None:
    has_suffix = re.fullmatch(r".{1,200}\.\w{1,8}", text)
    # Chinese has no spaces, so a whole sentence can look like a name. There the file must exist.
    if _FILE_NAME.fullmatch(text) or (has_suffix and os.path.isfile(resolve_path(place.file.parent, text))):  # noqa: PTH113
        problem = f'"{key}" is text, so the model would get the name "{text}" and not the file'
        name = re.sub(r"(?i)^(@|file: ?)", "", text)
        fix = f"write {key}: {{file: {name}}}, or paste the text here"
        raise JobError(place, f"{problem}; {fix}")
