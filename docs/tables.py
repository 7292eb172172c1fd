"""Writes the manual's reference tables from the code. `make docs` runs it, and a test fails if one is stale.

A table stands below a line `<!-- from the code: NAME -->`, where NAME is a key of `TABLES`.
"""

import re
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

import click

from mcprun.cli import commands
from mcprun.job.spec import expect, job, model, server
from mcprun.job.spec.presets import PRESETS
from mcprun.store.database import connect

PAGES = sorted(Path(__file__).parent.glob("*.md"))
_TABLE = re.compile(r"(<!-- from the code: (\w+) -->\n)(```.*?\n```\n|(?:\|[^\n]*\n)*)", re.DOTALL)


def table(head, rows):
    lines = [head, ["---"] * len(head), *rows]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)


def keys(section):
    rows = [
        [f"`{field.alias or name}`", _default(field), field.description]
        for name, field in section.model_fields.items()
    ]
    if any(default for _, default, _ in rows):
        return table(["key", "default", "meaning"], rows)
    return table(["key", "meaning"], [row[::2] for row in rows])


def _default(field):
    value = field.default
    if field.is_required():
        return "required"
    if field.default_factory or not value:
        return ""
    if isinstance(value, float):  # every such default is a duration
        return f"`{value / 60:g}m`" if value > 60 else f"`{value:g}s`"
    return f"`{', '.join(value) if isinstance(value, list) else value}`"


def usage():
    def row(name, command):
        arguments = command.collect_usage_pieces(click.Context(command))[1:]
        return [f"`{' '.join([name, *arguments])}`", " ".join(command.help.split())]

    return table(["`mcp-run …`", "what it does"], [row(*each) for each in commands.commands.items()])


def options():
    users = defaultdict(list)
    for name, command in commands.commands.items():
        for option in command.params:
            if record := isinstance(option, click.Option) and option.get_help_record(click.Context(command)):
                default = f" By default, {option.default}." if option.show_default else ""
                users[record[0], option.help + default + " May be repeated." * option.multiple].append(name)
    rows = [[f"`{option}`", ", ".join(names), text] for (option, text), names in users.items()]
    return table(["option", "of", "meaning"], rows)


def providers():
    rows = [
        [
            name,
            preset.key_variable,
            preset.api,
            preset.base_url,
            preset.example and f"{name}:{preset.example}",
        ]
        for name, preset in PRESETS.items()
    ]
    head = ["provider", "key", "`api`", "address", "example"]
    return table(head, [[f"`{cell}`" if cell else "" for cell in row] for row in rows])


def limits(rows):
    def amount(unit, name):
        value = resolve_name(f"mcprun.{name}")
        if unit == "MB":  # some are binary megabytes
            value = value // 10**6 if value % 10**6 == 0 else value >> 20
        return f"{value:,} {unit}"

    return table(
        ["what", "at most"], [[what, ", ".join(amount(*one) for one in each)] for what, *each in rows]
    )


def schema():
    with tempfile.TemporaryDirectory() as home, connect(Path(home)) as db:
        statements = db.execute("SELECT sql FROM sqlite_master WHERE sql NOTNULL ORDER BY rowid").fetchall()
    text = "".join(f"{sql};\n" for (sql,) in statements)
    # SQLite puts an added column, with its comment, just after the last word of the column before it.
    text = re.sub(r"(.*), (\w+) (.*) /\* (.*) \*/(,?)(.*)", _added_column, text)
    return f"```sql\n{text}```\n"


def _added_column(found):
    before, name, kind, comment, comma, rest = found.groups()
    column = f"    {name:13} {kind}{comma}  -- {comment}"
    return f"{before},{rest}\n{column}" if before else f"  , {column.lstrip()}\n{rest}"


LIMITS = {
    "file_limits": [
        (
            "a job, a file of servers, an output's template, rows in YAML",
            ("MB", "parsing.files:MAX_FILE_BYTES"),
        ),
        ("`.env`", ("MB", "parsing.env_file:MAX_DOTENV_BYTES")),
        ("nesting in any of them, and in a row", ("levels", "parsing.documents:MAX_DEPTH")),
        (
            "YAML, with its aliases spelled out",
            ("values", "parsing.documents:MAX_VALUES"),
            ("characters", "parsing.documents:MAX_CHARACTERS"),
        ),
        (
            "a file of rows",
            ("MB", "rows:MAX_ROW_FILE_BYTES"),
            ("lines", "rows.files:MAX_LINES"),
        ),
        ("rows in one JSON list", ("MB", "rows.files:MAX_JSON_LIST_BYTES")),
        ("one row", ("characters", "rows.tables:MAX_ROW_LENGTH")),
        ("a workbook, unpacked", ("MB", "rows.workbooks:MAX_UNPACKED_BYTES")),
        ("a sheet, from A1 to its last filled cell", ("cells", "rows.workbooks:MAX_CELLS")),
        ("a workbook's merged and linked ranges", ("cells", "rows.workbooks:MAX_MERGED_CELLS")),
        ("an attachment", ("MB", "job.prompts:MAX_ATTACHMENT_BYTES")),
    ],
    "work_limits": [
        *(
            (
                what,
                ("s", f"templating.limits:{name}.seconds"),
                ("characters", f"templating.limits:{name}.characters"),
            )
            for what, name in [
                ("a prompt, a condition or a notice", "PROMPT_LIMITS"),
                ("an output", "OUTPUT_LIMITS"),
                ("more for either, for each case in `tasks`", "EXTRA_PER_CASE"),
            ]
        ),
        ("a number that `*` or `**` makes", ("digits", "templating.limits:MAX_DIGITS")),
        (
            "a regular expression, with its counts spelled out",
            ("characters", "parsing.patterns:MAX_PATTERN_LENGTH"),
        ),
        ("one search with it", ("s", "parsing.patterns:PATTERN_SECONDS")),
        ("checking an answer against `output`", ("s", "job.output_schema:ANSWER_SECONDS")),
        ("checking a call's arguments", ("s", "tools.catalog:ARGUMENT_SECONDS")),
    ],
    "peer_limits": [
        (
            "a server's message",
            ("MB", "network:MAX_MESSAGE_BYTES"),
            ("JSON values", "network:MAX_VALUES"),
        ),
        (
            "its list of tools",
            ("tools", "tools.session:MAX_TOOLS"),
            ("pages", "tools.session:MAX_PAGES"),
            ("MB", "tools.session:MAX_LIST_BYTES"),
        ),
        ("a tool's schema", ("levels", "tools.session:MAX_SCHEMA_DEPTH")),
        ("a result", ("blocks", "tools.session:MAX_BLOCKS"), ("files", "tools.results:MAX_FILES")),
        (
            "a model's reply",
            ("MB", "models.endpoint:MAX_REPLY_BYTES"),
            ("levels", "models.client:MAX_REPLY_DEPTH"),
            ("calls", "models.wires.wire:MAX_CALLS"),
        ),
        ("a call's arguments", ("levels", "tools.arguments:MAX_ARGUMENTS_DEPTH")),
    ],
}
TABLES = {
    "job": partial(keys, job.JobSpec),
    "task": partial(keys, job.TaskSpec),
    "case_limits": partial(keys, job.Limits),
    "budget": partial(keys, job.BudgetSpec),
    "notify": partial(keys, job.NoticeSpec),
    "expect": partial(keys, expect.Expect),
    "server": partial(keys, server.ServerSpec),
    "model": partial(keys, model.ModelSpec),
    "providers": providers,
    **{name: partial(limits, rows) for name, rows in LIMITS.items()},
    "commands": usage,
    "options": options,
    "schema": schema,
}


def refreshed(text):
    return _TABLE.sub(lambda found: found[1] + TABLES[found[2]](), text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(refreshed(page.read_text("utf-8")), "utf-8")
