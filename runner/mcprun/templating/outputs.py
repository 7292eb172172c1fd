"""Compiling a job's output templates, so that data stays data in the format that each one writes."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial, wraps
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import nodes
from markupsafe import Markup

from mcprun.errors import JobError, SourceLocation, how_to_install, suggestion
from mcprun.parsing.files import read_utf8
from mcprun.templating.limits import OUTPUT_LIMITS
from mcprun.templating.preflight import NUMBER_FILTERS, check_calls, fixed_text
from mcprun.templating.sandbox import Sandbox, as_text
from mcprun.templating.template import Template
from mcprun_reports.documents.inert import defused, in_one_cell
from mcprun_reports.documents.numbers import gap_text, is_missing

_MARKUP = {".html", ".htm", ".xhtml", ".xml", ".svg", ".pdf"}
_MARKDOWN = {".md", ".markdown"}
_TABLES = {".csv", ".tsv"}
_FORMULA = re.compile(r"\s*+[-+=@－＋＝＠](?!\s*+\Z)")
# A signed number and then only words. With no operator, bracket or reference, it can compute nothing.
_SIGNED_AMOUNT = re.compile(r" *[-+][$€£¥￥₹₩₽₺]?\.?\d(?:[\w .,%％€£¥，。、]|(?<=[a-z]{2})-(?=[a-z]{2}))*+")


class _MarkdownSandbox(Sandbox):
    """Keeps each value that is printed in a row of a hand-written table within its cell."""

    def rewrite(self, tree: nodes.Template, *, is_included: bool) -> nodes.Template:
        tree = super().rewrite(tree, is_included=is_included)
        self.filters["table_cell"] = _table_cell
        for text, n in list(_values_in_table_rows(tree)):
            value = text.nodes[n]
            # One such as `cells | join(" | ")` makes several cells on purpose.
            if not any("|" in str(one.value) for one in value.find_all(nodes.Const)):
                if isinstance(value, nodes.Filter) and value.name == "markdown" and value.node:
                    value = value.node  # `table_cell` does the same, and would pass over what is marked safe
                text.nodes[n] = nodes.Filter(value, "table_cell", [], [], None, None, lineno=value.lineno)
        return tree


def _values_in_table_rows(tree: nodes.Template) -> Iterator[tuple[nodes.Output, int]]:
    """The position of each value on a line whose own text has a `|`."""
    values, is_row = list[tuple[nodes.Output, int]](), False
    for text in tree.find_all(nodes.Output):
        for n, node in enumerate(text.nodes):
            if not isinstance(node, nodes.TemplateData):
                values.append((text, n))
                continue
            first, *others = node.data.split("\n")
            is_row |= "|" in first
            if others:
                yield from values if is_row else ()
                values, is_row = [], "|" in others[-1]
    yield from values if is_row else ()


def _table_cell(value: Any) -> Markup:
    return _escaped(lambda text: in_one_cell(defused(text)), value)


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
    sandbox = (_MarkdownSandbox if is_markdown else Sandbox)(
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
    template = Template(source, SourceLocation(file, 1), sandbox)
    check_calls(template, sandbox)
    if is_pdf(target):
        _check_page(template, sandbox)
    return template


def _check_page(template: Template, sandbox: Sandbox) -> None:
    from mcprun_reports.documents.pdf import PrintError, check_page

    has_fonts = any(re.search(r"@font-face|@import|<link", source) for source in template.sources)
    try:
        check_page(fixed_text(sandbox.parse(template.source)), template.place.file.parent, has_fonts)
    except PrintError as error:
        raise JobError(SourceLocation(template.place.file), str(error)) from None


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
        format = Svg() if ".svg" in suffixes else Html(printed=".pdf" in suffixes)
    else:
        format = Markdown() if suffixes & _MARKDOWN else Plain()

    def table(rows: Any, columns: Any = None, *, formats: Mapping[str, str] = {}, total: Any = None) -> str:
        if not isinstance(formats, Mapping):
            raise ValueError('give "formats" by heading, as in {"Share": "percent"}')
        for name in set(formats.values()) - set(NUMBER_FILTERS):
            raise ValueError(f'there is no format "{name}"; {suggestion(name, NUMBER_FILTERS)}')
        filters = {heading: partial(sandbox.call_filter, name) for heading, name in formats.items()}
        return format.table(tabulate(rows, columns, filters, total, _text))

    def markdown(text: Any) -> str:
        return format.markdown(_text(text))

    sandbox.filters |= {"markdown": markdown, "change": format.change}
    sandbox.filters |= {
        name: _passing_gaps(sandbox.filters[name]) for name in NUMBER_FILTERS if name != "to_number"
    }
    sandbox.globals |= {"markdown": markdown, "table": table, "chart": format.chart}


def _passing_gaps(write: Callable[..., str]) -> Callable[..., str]:
    """Makes a number filter print a dash for null, and "n/a" as it is, rather than fail the document."""

    @wraps(write)
    def written(value: Any, *args: Any, **options: Any) -> str:
        return gap_text(value) if is_missing(value) else write(value, *args, **options)

    return written


def _text(value: Any) -> str:
    return value if isinstance(value, Markup) else str(as_text(value))


def csv_cell(value: Any) -> str:
    text = str(as_text(value))
    if _FORMULA.match(text) and not _SIGNED_AMOUNT.fullmatch(text):  # a spreadsheet would run it
        text = f"'{text}"
    # Quoted for any separator, since only a template knows which it uses.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;|\t\r\n]', text) else text


def _escaped(escape: Callable[[str], str], value: Any) -> Markup:
    return value if isinstance(value, Markup) else Markup(escape(_text(value)))
