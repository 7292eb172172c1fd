"""Writes the manual's reference tables from the code. `make docs` runs it, and a test fails if one is stale.

A table stands below a line `<!-- from the code: NAME -->`, where NAME is a key of `TABLES`.
"""

import re
from collections import defaultdict
from functools import partial
from pathlib import Path

import click

from mcprun.cli import commands
from mcprun.job.spec import job, notify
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


def schema():
    return "```sql\n" + "".join(path.read_text("utf-8") for path in MIGRATIONS) + "```\n"


TABLES = {
    "job": partial(keys, job.JobSpec),
    "task": partial(keys, job.TaskSpec),
    "case_limits": partial(keys, job.Limits),
    "budget": partial(keys, job.BudgetSpec),
    "notify": partial(keys, notify.NoticeSpec),
    "commands": usage,
    "options": options,
    "schema": schema,
}


def refreshed(text):
    return _TABLE.sub(lambda found: found[1] + TABLES[found[2]](), text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(refreshed(page.read_text("utf-8")), "utf-8")
