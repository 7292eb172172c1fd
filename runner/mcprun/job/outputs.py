"""Compiling a job's output templates, so that data stays data in the format that each one writes."""

import csv
import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from mcprun.job.errors import JobError, Place
from mcprun.job.templates import Sandbox, Template, as_text
from mcprun.job.yamlfile import read_utf8

_MARKUP = {".html", ".htm", ".xhtml", ".xml", ".svg"}
_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_FORMULA = re.compile(r"\s*[=+\-@](?![\d.,]*\s*$)")


def output_template(file: Path, target: Path, place: Callable[..., Place]) -> Template:
    formats = {target.suffix.lower(), *map(str.lower, file.suffixes)}
    if ".pdf" in formats:
        raise JobError(place("path"), "an output is text, and PDF is not; write it as .html")
    separator = next((_SEPARATORS[suffix] for suffix in sorted(formats & _SEPARATORS.keys())), None)
    sandbox = Sandbox(
        loader=jinja2.FileSystemLoader(file.parent, encoding="utf-8-sig"),
        autoescape=bool(formats & _MARKUP),
        finalize=_cell_writer(separator) if separator else as_text,
        keep_trailing_newline=True,
    )
    return Template(read_utf8(file, place("template")), Place(file, 1), sandbox)


def _cell_writer(separator: str) -> Callable[[Any], str]:
    def cell(value: Any) -> str:
        text = str(as_text(value))
        if isinstance(value, Markup) or not text:
            return text
        line = io.StringIO()
        # A spreadsheet would run a cell that starts like a formula.
        csv.writer(line, delimiter=separator).writerow([f"'{text}" if _FORMULA.match(text) else text])
        return line.getvalue().removesuffix("\r\n")

    return cell
