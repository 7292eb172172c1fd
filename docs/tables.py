"""Writes the manual's reference tables from the code. `make docs` runs it, and a test fails if one is stale.

A table stands below a line `<!-- from the code: NAME -->`, where NAME is a key of `TABLES`.
"""

import re
from collections import defaultdict
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

import click

from mcprun.cli import commands
from mcprun.job.spec import expect, job, model, notify, server
from mcprun.job.spec.presets import PRESETS
from mcprun.store.database import MIGRATIONS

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
    return "```sql\n" + "".join(path.read_text("utf-8") for path in MIGRATIONS) + "```\n"


LIMITS = {
    "file_limits": [
        ("a job, a file of servers, an output's template, rows in YAML", ("MB", "job.textfile:LARGEST_FILE")),
        ("`.env`", ("MB", "job.envfile:LARGEST_DOTENV")),
        ("nesting in any of them, and in a row", ("levels", "job.yamlfile:DEEPEST")),
        (
            "YAML, with its aliases spelled out",
            ("values", "job.yamlfile:MOST_VALUES"),
            ("characters", "job.yamlfile:MOST_CHARACTERS"),
        ),
        ("a file of rows", ("MB", "job.rows.files:LARGEST_ROW_FILE"), ("lines", "job.rows.files:MOST_LINES")),
        ("rows in one JSON list", ("MB", "job.rows.files:LARGEST_JSON_LIST")),
        ("one row", ("characters", "job.rows.tables:LONGEST_ROW")),
        ("a workbook, unpacked", ("MB", "job.rows.workbooks:LARGEST_UNPACKED")),
        ("a sheet, from A1 to its last filled cell", ("cells", "job.rows.workbooks:MOST_CELLS")),
        ("a workbook's merged and linked ranges", ("cells", "job.rows.workbooks:MOST_MERGED_CELLS")),
        ("an attachment", ("MB", "job.prompts:LARGEST_ATTACHMENT")),
    ],
    "work_limits": [
        *(
            (
                what,
                ("s", f"job.templating.limits:{name}.seconds"),
                ("characters", f"job.templating.limits:{name}.characters"),
            )
            for what, name in [
                ("a prompt, a condition or a notice", "TEMPLATE"),
                ("an output", "DOCUMENT"),
                ("more for either, for each case in `tasks`", "PER_CASE"),
            ]
        ),
        ("a number that `*` or `**` makes", ("digits", "job.templating.limits:MOST_DIGITS")),
        ("a regular expression, with its counts spelled out", ("characters", "job.patterns:LONGEST_PATTERN")),
        ("one search with it", ("s", "job.patterns:PATTERN_SECONDS")),
        ("checking an answer against `output`", ("s", "job.answers:ANSWER_SECONDS")),
        ("checking a call's arguments", ("s", "tools.catalog:ARGUMENT_SECONDS")),
    ],
    "peer_limits": [
        (
            "a server's message",
            ("MB", "tools.sizes:LONGEST_MESSAGE"),
            ("JSON values", "tools.sizes:MOST_VALUES"),
        ),
        (
            "its list of tools",
            ("tools", "tools.listing:MOST_TOOLS"),
            ("pages", "tools.listing:MOST_PAGES"),
            ("MB", "tools.listing:LONGEST_LIST"),
        ),
        ("a tool's schema", ("levels", "tools.listing:DEEPEST_SCHEMA")),
        ("a result", ("blocks", "tools.session:MOST_BLOCKS"), ("files", "tools.results:MOST_FILES")),
        (
            "a model's reply",
            ("MB", "models.bodies:LONGEST_REPLY"),
            ("levels", "models.client:DEEPEST_REPLY"),
            ("calls", "models.wires.wire:MOST_CALLS"),
        ),
        ("a call's arguments", ("levels", "tools.toolbox:DEEPEST_ARGUMENTS")),
    ],
}
TABLES = {
    "job": partial(keys, job.JobSpec),
    "task": partial(keys, job.TaskSpec),
    "case_limits": partial(keys, job.Limits),
    "budget": partial(keys, job.BudgetSpec),
    "notify": partial(keys, notify.NoticeSpec),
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
