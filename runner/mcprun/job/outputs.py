"""Compiling a job's output templates, so that data stays data in the format that each one writes."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from mcprun.job.errors import JobError, Place
from mcprun.job.sandbox import Sandbox, as_text
from mcprun.job.templates import Template
from mcprun.job.yamlfile import read_utf8

_MARKUP = {".html", ".htm", ".xhtml", ".xml", ".svg"}
_TABLES = {".csv", ".tsv"}
_FORMULA = re.compile(r"\s*[=+\-@](?![\d.,]*%?\s*$)")


def output_template(file: Path, target: Path, place: Callable[..., Place]) -> Template:
    formats = {target.suffix.lower(), *map(str.lower, file.suffixes)}
    if ".pdf" in formats:
        raise JobError(place("path"), "an output is text, and PDF is not; write it as .html")
    is_table = bool(formats & _TABLES)
    sandbox = Sandbox(
        loader=jinja2.FileSystemLoader(file.parent, encoding="utf-8-sig"),
        autoescape=is_table or bool(formats & _MARKUP),  # which also marks what a macro has written
        finalize=_cell if is_table else as_text,
        keep_trailing_newline=True,
    )
    source = read_utf8(file, place("template"))
    if is_table and (quoted := re.search(r'"\{\{(?![^}]*\bsafe\b)', source)):
        line = source.count("\n", 0, quoted.start()) + 1
        raise JobError(
            Place(file, line), "each {{ value }} is quoted where it needs to be; remove these quotes"
        )
    return Template(source, Place(file, 1), sandbox)


def csv_cell(value: Any) -> str:
    if _FORMULA.match(text := str(as_text(value))):  # a spreadsheet would run it
        text = f"'{text}"
    # Quoted for any separator, since only a template knows which it uses.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;|\t\r\n]', text) else text


def _cell(value: Any) -> Markup:
    return value if isinstance(value, Markup) else Markup(csv_cell(value))
