"""The manual's examples work, and its tables name what the code has."""

import re
from dataclasses import fields
from typing import get_args

import pytest
import yaml

from mcprun.cli import commands
from mcprun.events import Event
from mcprun.job.load import load_job
from mcprun.job.spec import job as spec
from mcprun.job.spec.expect import Expect
from mcprun.job.spec.model import ModelSpec
from mcprun.job.spec.server import ServerSpec
from mcprun.store.database import MIGRATIONS
from support.endpoint import call
from support.project import ROOT

PAGES = {path.stem: path.read_text("utf-8") for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}


def blocks(language, *pages):
    return [block for page in pages for block in re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)]


@pytest.mark.parametrize("example", sorted(blocks("yaml", *PAGES.values())), ids=lambda text: text[:30])
def test_each_yaml_example_loads(project, example):
    presets = [f"{provider.upper()}_API_KEY" for provider in re.findall(r"(\w+):\S", example)]
    variables = {*re.findall(r"\$\{(\w+)\}", example), *presets, "DASHSCOPE_API_KEY", "AZURE_OPENAI_API_KEY"}
    project.write(".env", "".join(f"{name}=x\n" for name in variables))
    for file in re.findall(r"[\w./-]+\.(?:j2|py|js|txt|md|png)\b", example):
        if not file.startswith(("/", "..")):
            project.write(file, "")
    rest = {"model": "local", "period": "month", "tasks": [{"id": "a", "prompt": "Go."}]}
    missing = {key: value for key, value in rest.items() if key not in yaml.safe_load(example)}
    assert list(
        load_job(project.write("job.yaml", example + (yaml.safe_dump(missing) if missing else ""))).cases
    )


def test_the_documented_schema_is_the_real_one_and_its_queries_run(project, model):
    schema, *queries = blocks("sql", PAGES["database"])
    assert [schema] == [path.read_text("utf-8") for path in MIGRATIONS]
    model.script(call("fail"), "Sorry.")
    project.run()
    assert [len(project.sql(query)) for query in queries] == [1, 1, 1]


def test_every_event_is_documented_with_its_fields():
    for event in get_args(Event):
        *names, kind = fields(event)
        assert (
            f"| `{kind.default}` | {', '.join(f'`{field.name}`' for field in names)} |" in PAGES["database"]
        )


@pytest.mark.parametrize(
    ("section", "page"),
    [
        *((section, "job-file") for section in (spec.JobSpec, spec.TaskSpec, spec.Limits)),
        (Expect, "expectations"),
        (ServerSpec, "servers"),
        (ModelSpec, "models"),
    ],
)
def test_every_key_is_documented(section, page):
    assert [key for key in section.model_fields if f"`{key}`" not in PAGES[page]] == []


def test_every_option_is_documented():
    options = [
        option for command in commands.commands.values() for param in command.params for option in param.opts
    ]
    assert [option for option in options if option.startswith("--") and option not in PAGES["commands"]] == []


def test_the_python_example_runs(project, capsys):
    project.job()
    (example,) = blocks("python", PAGES["python"])
    exec(example, {})
    assert capsys.readouterr().out.endswith("a ok done\n")
