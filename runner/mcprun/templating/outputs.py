"""Compiling a job's output templates, so that data stays data in the format that each one writes."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from mcprun.errors import JobError, SourceLocation, how_to_install, suggestion
from mcprun.parsing.files import read_utf8
from mcprun.templating.sandbox import OUTPUT_LIMITS, Sandbox, as_text
from mcprun.templating.template import Template
from mcprun_reports.documents.inert import defused

_MARKUP = {".html", ".htm", ".xhtml", ".xml", ".svg", ".pdf"}
_MARKDOWN = {".md", ".markdown"}
_TABLES = {".csv", ".tsv"}
_FORMULA = re.compile(r"\s*[=+\-@](?![\d.,]*+%?\s*+$)")
_COLUMN_FORMATS = ("number", "money", "percent", "change", "to_number")


def is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"


def output_template(file: Path, target: Path, place: Callable[..., SourceLocation]) -> Template:
    formats = {target.suffix.lower(), *map(str.lower, file.suffixes)}
    if is_pdf(target):
        _check_printable(formats, place)
    is_table = bool(formats & _TABLES)
    is_markdown = bool(formats & _MARKDOWN) and not formats & (_TABLES | _MARKUP)
    escape = csv_cell if is_table else defused
    built_in = jinja2.PrefixLoader({"mcp-run": jinja2.PackageLoader("mcprun_reports.documents")})
    sandbox = Sandbox(
        OUTPUT_LIMITS,
        loader=jinja2.ChoiceLoader([jinja2.FileSystemLoader(file.parent, encoding="utf-8-sig"), built_in]),
        autoescape=bool(formats & (_TABLES | _MARKDOWN | _MARKUP)),  # it also marks what a macro has written
        finalize=partial(_escaped, escape) if is_table or is_markdown else as_text,
        keep_trailing_newline=True,
    )
    _add_functions(sandbox, formats)
    source = read_utf8(file, place("template"))
    if is_table and (quoted := re.search(r'"\{\{(?![^}]*\bsafe\b)', source)):
        line = source.count("\n", 0, quoted.start()) + 1
        problem = "each {{ value }} is quoted where it needs to be; remove these quotes"
        raise JobError(SourceLocation(file, line), problem)
    return Template(source, SourceLocation(file, 1), sandbox)


def _check_printable(formats: set[str], place: Callable[..., SourceLocation]) -> None:
    from mcprun_reports.documents.pdf import PrintError, load_printer

    if formats & (_MARKDOWN | _TABLES):
        fix = 'write one that starts with {% extends "mcp-run/base.html" %}'
        raise JobError(place("template"), f"a PDF is printed from an HTML template; {fix}")
    try:
        load_printer()
    except ImportError:
        raise JobError(place("path"), f"writing PDF is not installed; {how_to_install('pdf')}") from None
    except PrintError as error:
        raise JobError(place("path"), str(error)) from None


def _add_functions(sandbox: Sandbox, suffixes: set[str]) -> None:
    """Adds the functions and filters whose output depends on the format, such as `table` and `chart`."""
    from mcprun_reports.documents.formats import Delimited, Html, Markdown, Plain, Svg
    from mcprun_reports.documents.tables import tabulate

    if suffixes & _TABLES:
        format: Plain = Delimited("\t" if ".tsv" in suffixes else ",", csv_cell)
    elif suffixes & _MARKUP:
        format = Svg() if ".svg" in suffixes else Html()
    else:
        format = Markdown() if suffixes & _MARKDOWN else Plain()

    def table(rows: Any, columns: Any = None, *, formats: Mapping[str, str] = {}, total: Any = None) -> str:
        for name in set(formats.values()) - set(_COLUMN_FORMATS):
            raise ValueError(f'there is no format "{name}"; {suggestion(name, _COLUMN_FORMATS)}')
        filters = {heading: partial(sandbox.call_filter, name) for heading, name in formats.items()}
        return format.table(tabulate(rows, columns, filters, total, _text))

    def markdown(text: Any) -> str:
        return format.markdown(_text(text))

    sandbox.filters |= {"markdown": markdown, "change": format.change}
    sandbox.globals |= {"markdown": markdown, "table": table, "chart": format.chart}


def _text(value: Any) -> str:
    return value if isinstance(value, Markup) else str(as_text(value))


def csv_cell(value: Any) -> str:
    if _FORMULA.match(text := str(as_text(value))):  # a spreadsheet would run it
        text = f"'{text}"
    # Quoted for any separator, since only a template knows which it uses.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;|\t\r\n]', text) else text


def _escaped(escape: Callable[[str], str], value: Any) -> Markup:
    return value if isinstance(value, Markup) else Markup(escape(_text(value)))
